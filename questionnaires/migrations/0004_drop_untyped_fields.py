"""The states have been filled by now: that needs the stored models, so the profiles app does it."""

import django.db.models.deletion
from django.db import migrations, models

from questionnaires.models.attempts import StateField
from questionnaires.schema.attempts import AttemptState

GONE = ("answers", "comments", "routes", "told", "profiles", "log", "guide_reference", "part_index", "page_index")


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0003_seat_participants")]

    operations = [
        *(migrations.RemoveField("attempt", name) for name in GONE),
        migrations.AlterField("attempt", "state", StateField(default=AttemptState)),
        migrations.RemoveField("seat", "name"),
        migrations.AlterField(
            "seat",
            "participant",
            models.ForeignKey("questionnaires.participant", django.db.models.deletion.CASCADE, related_name="seats"),
        ),
    ]
