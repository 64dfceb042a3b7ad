"""The first of three steps. PostgreSQL cannot change a table's rows and its columns in one."""

import django.db.models.deletion
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Participant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "questionnaire",
                    models.ForeignKey("questionnaires.questionnaire", CASCADE, related_name="participants"),
                ),
            ],
        ),
        migrations.AddField(
            "seat",
            "participant",
            models.ForeignKey("questionnaires.participant", CASCADE, null=True, related_name="seats"),
        ),
        migrations.AddField(
            "attempt",
            "participant",
            models.ForeignKey("questionnaires.participant", CASCADE, blank=True, null=True, related_name="attempts"),
        ),
        migrations.AddField("attempt", "state", models.TextField(default="")),
    ]
