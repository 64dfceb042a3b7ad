from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

from questionnaires.codes import make_key, make_pseudonym


def fill(apps: Any, editor: Any) -> None:
    """A new column's default is drawn once for all rows."""
    participants, seats, attempts = (
        apps.get_model("questionnaires", name).objects.using(editor.connection.alias)
        for name in ("Participant", "Seat", "Attempt")
    )
    for pk in list(participants.values_list("pk", flat=True)):
        participants.filter(pk=pk).update(pseudonym=make_pseudonym())
    for pk in list(seats.values_list("pk", flat=True)):
        seats.filter(pk=pk).update(key=make_key())

    of_round = attempts.filter(round=OuterRef("round"))
    own = of_round.filter(participant=OuterRef("participant"), finished_at__isnull=False)
    seats.filter(Exists(own)).update(finished=True)
    # Of an anonymous round it is known only whose code was used.
    seats.filter(~Exists(of_round.filter(finished_at=None)), round__named=False, used=True).update(finished=True)


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0016_groups_and_roster")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
