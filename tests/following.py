"""Simulated participants' finished attempts, in named rounds."""

from hashlib import sha256

from django.utils import timezone

from questionnaires.models import Attempt, Origin
from questionnaires.schema.attempts import Asking, AttemptState, Route, ServedPage


def record_rows(round_, rows, pin=None):
    """A row for each seat in turn, with a position or -1 for each question; None for one who did not answer."""
    attempts, definition = [], round_.definition
    for seat, row in zip(round_.seats.select_related("participant"), rows, strict=False):
        if row is None:
            continue
        given = {q.code: q.options[cell].code for q, cell in zip(definition.questions, row, strict=True) if cell >= 0}
        routes = {
            part.code: Route(
                Asking(pin, adaptive=not part.by_code.keys() <= given.keys()),
                [ServedPage(tuple(code for code in part.by_code if code in given))],
            )
            for part in definition.parts
        }
        attempts.append(
            Attempt(
                id=sha256(f"{round_.pk} {seat.pk}".encode()).hexdigest()[:32],
                round=round_,
                participant=seat.participant,
                name=seat.participant.name,
                group_id=seat.group_id,
                origin=Origin.FULL_FORM,
                state=AttemptState(answers=given, routes=routes),
                revision=1,
                finished_at=timezone.now(),
            )
        )
    Attempt.objects.bulk_create(attempts)
    return round_
