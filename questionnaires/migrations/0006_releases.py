from django.db import migrations, models

import questionnaires.models.attempts


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaires", "0005_tabulations_and_advice"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="plan",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="attempt",
            name="released_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="attempt",
            name="safe_state",
            field=questionnaires.models.attempts.StateField(blank=True, null=True),  # type: ignore[misc]
        ),
        migrations.AddField(
            model_name="round",
            name="safe_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["round", "released_at", "plan", "finished_at", "id"], name="attempts_by_release"
            ),
        ),
    ]
