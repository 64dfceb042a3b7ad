"""The first of three steps. PostgreSQL cannot change a table's rows and its columns in one."""

import django.db.models.deletion
from django.db import migrations, models

ACTIONS = [
    ("find", "Find models in the responses"),
    ("tune", "Check other settings for a model"),
    ("theory", "Define profiles from theory"),
    ("upload", "Take a model from a questionnaire file"),
]


class Migration(migrations.Migration):
    dependencies = [("profiles", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Tuning",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.JSONField(default=dict)),
                (
                    "stored_model",
                    models.ForeignKey(
                        "profiles.storedmodel", django.db.models.deletion.CASCADE, related_name="tunings"
                    ),
                ),
            ],
        ),
        migrations.AddField("storedmodel", "chosen_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("fit", "action", models.CharField(choices=ACTIONS, default="find", max_length=10)),
        migrations.AddField("fit", "seen", models.BooleanField(default=False)),
        migrations.AlterField("fit", "options", models.JSONField(default=dict)),
        migrations.RenameField("fit", "base", "tuned"),
        migrations.RenameField("fit", "stopping", "settings"),
    ]
