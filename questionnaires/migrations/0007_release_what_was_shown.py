"""What an anonymous round has shown is its first release. The rest wait with those that are asked alike."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from django.db import migrations
from django.utils import timezone

BEFORE_RELEASES, SMALLEST_GROUP = datetime(2000, 1, 1, tzinfo=UTC), 5


def release_what_was_shown(apps: Any, schema_editor: Any) -> None:
    rounds = apps.get_model("questionnaires", "Round").objects.using(schema_editor.connection.alias)
    for round_ in rounds.filter(named=False):
        _shown(round_).update(released_at=BEFORE_RELEASES)
        _name_plans(round_)


def _shown(round_: Any) -> Any:
    times = list(
        round_.attempts.exclude(finished_at=None).order_by("finished_at").values_list("finished_at", flat=True)
    )
    if len(times) < SMALLEST_GROUP or (round_.access == "codes" and not round_.sealed):
        return round_.attempts.none()
    now = timezone.now()
    if round_.sealed or (round_.closes_at and round_.closes_at <= now) or (round_.opens_at and now < round_.opens_at):
        return round_.attempts.filter(revision__gt=0)
    return round_.attempts.filter(finished_at__lte=times[len(times) // SMALLEST_GROUP * SMALLEST_GROUP - 1])


def _name_plans(round_: Any) -> None:
    askings = {
        pk: [route.asking for route in state.routes.values()]
        for pk, state in round_.attempts.values_list("pk", "state").iterator(200)
    }
    shortening = {asking.pin for own in askings.values() for asking in own if asking.adaptive}
    for pk in list(round_.attempts.filter(released_at=None).values_list("pk", flat=True)):
        if pins := sorted(asking.pin for asking in askings[pk] if asking.pin in shortening):
            plan = sha256(f"{pins} {round_.full_form_percent}".encode()).hexdigest()[:32]
            round_.attempts.filter(pk=pk).update(plan=plan)


class Migration(migrations.Migration):
    dependencies = [("questionnaires", "0006_releases")]
    operations = [migrations.RunPython(release_what_was_shown)]
