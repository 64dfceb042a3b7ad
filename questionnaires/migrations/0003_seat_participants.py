from typing import Any

from django.db import migrations


def make_participants(apps: Any, schema_editor: Any) -> None:
    """Names were unique within a class list, so this last join by name is exact."""
    alias = schema_editor.connection.alias
    seats, participants, attempts = (
        apps.get_model("questionnaires", name).objects.using(alias) for name in ("Seat", "Participant", "Attempt")
    )
    seated = {}
    for seat in seats.select_related("round").order_by("pk"):
        participant = participants.create(questionnaire_id=seat.round.questionnaire_id, name=seat.name)
        seats.filter(pk=seat.pk).update(participant=participant)
        seated[seat.round_id, seat.name] = participant
    on_lists = attempts.filter(round__named=True, round__access="codes")
    for pk, round_id, name in list(on_lists.values_list("pk", "round_id", "name")):
        attempts.filter(pk=pk).update(participant=seated.get((round_id, name)))


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0002_states_and_participants")]

    operations = [migrations.RunPython(make_participants)]
