"""A round's class list: its participants, each with a one-use code."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from ..codes import make_code
from ..errors import InputError
from ..models import Participant, Questionnaire, Round, Seat
from ..schema.definition import fold


@transaction.atomic
def add_seats(round_: Round, names: Sequence[str]) -> None:
    """Names that are on this list already are passed over, so that a whole list can be pasted again.
    A name on another round's list may be another person's, so each of the others is a new participant."""
    listed = set(map(fold, round_.seats.values_list("participant__name", flat=True)))
    participants = Participant.objects.bulk_create(
        Participant(questionnaire_id=round_.questionnaire_id, name=name) for name in names if fold(name) not in listed
    )
    Seat.objects.bulk_create(Seat(round=round_, participant=participant) for participant in participants)


def reissue_code(round_: Round, seat: Seat) -> None:
    """For a student who has lost their way back. A named one goes on with their attempt. An anonymous one starts
    afresh, since nothing leads from them to theirs."""
    if seat.finished:
        raise InputError(_("%(name)s has finished.") % {"name": seat.participant.name})
    round_.seats.filter(pk=seat.pk, used=True, finished=False).update(code=make_code(), used=False, way_back="")


def split_seats(round_: Round) -> tuple[list[Seat], list[Seat]]:
    """Those who are still to finish, and those who have."""
    seats = list(round_.seats_in_scope.select_related("participant"))
    return [seat for seat in seats if not seat.finished], [seat for seat in seats if seat.finished]


def forget_unseated(questionnaire: Questionnaire) -> None:
    """A name is kept no longer than the last class list that has it."""
    questionnaire.participants.filter(seats=None).delete()
