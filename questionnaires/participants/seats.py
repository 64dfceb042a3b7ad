"""A round's class list: its participants, each with a one-use code and a personal link."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..codes import make_code, make_key
from ..errors import InputError
from ..models import Attempt, Invited, Letter, Membership, Participant, Questionnaire, Round, Seat
from .groups import lock_roster


def add_seats(round_: Round, people: QuerySet[Participant]) -> int:
    """For those of them who have none, each in their group on the roster. It needs the roster's lock."""
    lacking = list(people.exclude(seats__round=round_).order_by("pk").values_list("pk", "group"))
    seats = [Seat(round=round_, participant_id=pk, group_id=group_id) for pk, group_id in lacking]
    round_.groups.add(*{seat.group_id for seat in seats if seat.group_id})
    Seat.objects.bulk_create(seats)
    return len(seats)


def seat_invited(round_: Round, among: Collection[int] | None = None) -> None:
    """Those of the roster whom the round is for. It needs the roster's lock."""
    if round_.invited == Invited.LISTED:
        return
    people = Participant.objects.filter(questionnaire=round_.questionnaire_id).on_roster().exclude(excused_from=round_)
    if round_.invited == Invited.GROUPS:
        people = people.filter(group__in=round_.invited_groups.all())
    add_seats(round_, people if among is None else people.filter(pk__in=among))


def catch_up(round_: Round) -> None:
    """With those who joined or left the roster while the round was closed. It needs the roster's lock."""
    if round_.uses_codes:
        lock_round(round_)
        untouched(round_.seats.filter(participant__membership=Membership.FORMER)).delete()
        forget_unseated(round_.questionnaire)
        seat_invited(round_)


def invited_seats(round_: Round) -> QuerySet[Seat]:
    """Those that the roster accounts for. The others were listed by hand."""
    if round_.invited == Invited.GROUPS:
        return round_.seats.filter(group__in=round_.invited_groups.all())
    return round_.seats.all() if round_.invited == Invited.EVERYONE else round_.seats.none()


def untouched(seats: QuerySet[Seat]) -> QuerySet[Seat]:
    """A named student with a new code has an attempt, though their seat is not marked as used."""
    attempts = Attempt.objects.filter(round=OuterRef("round"), participant=OuterRef("participant"))
    return seats.filter(~Exists(attempts), used=False, finished=False)


@transaction.atomic
def remove_seat(seat: Seat) -> None:
    """The roster does not bring it back."""
    round_ = seat.round
    lock_roster(round_.questionnaire_id)
    lock_round(round_)
    check_removable(seat)
    seat.participant.excused_from.add(round_)
    seat.delete()
    forget_unseated(round_.questionnaire)


def check_removable(seat: Seat) -> None:
    if untouched(Seat.objects.filter(pk=seat.pk)).exists():
        return
    if seat.round.named:
        message = _("%(name)s has started. To remove them, first delete their attempt under Students.")
    else:
        message = _("%(name)s has started, and so stays on the list. Nothing tells which answers are theirs.")
    raise InputError(message % {"name": seat.participant.name})


def reissue_code(round_: Round, seat: Seat) -> None:
    """For a student who has lost their way back. A named one goes on with their attempt. An anonymous one starts
    afresh, since nothing leads from them to theirs."""
    if seat.finished:
        raise InputError(_("%(name)s has finished.") % {"name": seat.participant.name})
    round_.seats.filter(pk=seat.pk, used=True, finished=False).update(code=make_code(), used=False, way_back="")


@transaction.atomic
def replace_links(seats: QuerySet[Seat]) -> None:
    """The codes go too, since downloads have both. A named attempt under way moves to an address that nobody has,
    from where the new link takes it over. Nothing leads to an anonymous one."""
    renewed = [Seat(pk=pk, key=make_key(), code=make_code()) for pk in seats.values_list("pk", flat=True)]
    Seat.objects.bulk_update(renewed, ["key", "code"])
    letters = Letter.objects.filter(seat__in=seats)
    letters.withdraw(_("Their link was replaced."))
    letters.update(is_outdated=True)
    seats.filter(round__named=True).update(way_back="")
    is_theirs = Exists(seats.filter(round=OuterRef("round"), participant=OuterRef("participant")))
    under_way = Attempt.objects.filter(is_theirs, participant__in=seats.values("participant"), finished_at=None)
    for attempt in under_way.select_for_update():
        attempt.state.seed = attempt.seed
        Attempt.objects.filter(pk=attempt.pk).update(id=make_key(), state=attempt.state)


def forget_unseated(questionnaire: Questionnaire) -> None:
    """A name that came only by a class list, or has left the roster, is kept no longer than its last round."""
    questionnaire.participants.exclude(membership=Membership.LASTING).filter(seats=None, attempts=None).delete()
