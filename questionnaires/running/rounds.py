from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ..codes import make_code
from ..errors import InputError
from ..models import Attempt, Questionnaire, Round, Seat
from ..schema.definition import fold

# What students were promised, which cannot change once one of them has started.
PROMISED = ("named", "access", "consent", "practice")


@transaction.atomic
def open_round(questionnaire: Questionnaire, *, names: Sequence[str] = (), **settings: Any) -> Round:
    if questionnaire.latest_version is None:
        raise InputError(_("Publish the questionnaire first."))
    zone = timezone.get_current_timezone_name()
    round_ = questionnaire.rounds.create(version=questionnaire.latest_version, time_zone=zone, **settings)
    add_seats(round_, names if round_.uses_codes else ())
    return round_


@transaction.atomic
def change_round(round_: Round, **settings: Any) -> None:
    current = Round.objects.select_for_update().get(pk=round_.pk)
    if current.attempts.exists() and any(
        settings.get(name, getattr(current, name)) != getattr(current, name) for name in PROMISED
    ):
        raise InputError(_("A student has started, so anonymity, access, consent and practice can no longer change."))
    Round.objects.filter(pk=round_.pk).update(time_zone=timezone.get_current_timezone_name(), **settings)


def set_open(round_: Round, *, is_open: bool) -> None:
    if is_open != round_.is_open:
        closes_at = round_.closes_at if round_.is_waiting else None if is_open else timezone.now()
        Round.objects.filter(pk=round_.pk).update(opens_at=None, closes_at=closes_at)


def reissue_code(round_: Round, seat_id: int) -> None:
    """For a student who has lost their way back. What they had saved stays, as an unfinished attempt."""
    round_.seats.filter(pk=seat_id).update(code=make_code(), used=False)


def seal_round(round_: Round) -> None:
    Round.objects.filter(pk=round_.pk).update(sealed=True)


def add_seats(round_: Round, names: Sequence[str]) -> None:
    """Names that are on the list already are passed over, so that a whole list can be pasted again."""
    listed = set(map(fold, round_.seats.values_list("name", flat=True)))
    Seat.objects.bulk_create(Seat(round=round_, name=name) for name in names if fold(name) not in listed)


@transaction.atomic
def delete_attempt(attempt: Attempt) -> None:
    """A named student's code works again afterwards."""
    if attempt.name:
        Seat.objects.filter(round_id=attempt.round_id, name=attempt.name).update(used=False)
    attempt.delete()
