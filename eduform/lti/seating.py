"""Making groups and seats. Each function is called inside `roster_lock`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from django.db import transaction

from questionnaires.models import Group, Membership, Participant, Questionnaire, Round, Seat
from questionnaires.participants.following import following_rounds
from questionnaires.participants.groups import find_or_add_group, lock_roster
from questionnaires.participants.seats import seat_invited, untouched
from questionnaires.reading.rosters.entries import group_key


@contextmanager
def roster_lock(questionnaire_id: int) -> Iterator[None]:
    """So that two launches at once, or a launch and a roster, make a person only once."""
    with transaction.atomic():
        lock_roster(questionnaire_id)
        yield


def name_new_group(questionnaire: Questionnaire, title: str) -> str:
    """Another group of the same name is somebody else's course."""
    taken = set(map(group_key, questionnaire.groups.values_list("name", flat=True)))
    candidates = (title if number == 1 else f"{title[:190]} ({number})" for number in count(1))
    return next(name for name in candidates if group_key(name) not in taken)


def add_group(questionnaire: Questionnaire, title: str) -> Group:
    return find_or_add_group(questionnaire, name_new_group(questionnaire, title))


def give_seats(round_: Round, people: Sequence[Participant], group: Group) -> list[Seat]:
    """Whoever has a seat in another group keeps it: a course takes no student away from their teacher.
    A new seat puts them on the roster as an import would. The round must serve the group."""
    seats, newcomers = [], []
    for person in people:
        seat, is_new = round_.seats.get_or_create(participant=person, defaults={"group": group})
        if seat.group_id is None and untouched(round_.seats.filter(pk=seat.pk)).update(group=group):
            seat.group = group
        if person.group_id is None:
            Participant.objects.filter(pk=person.pk, group=None).update(group=group)
        if is_new and person.membership == Membership.FORMER:
            Participant.objects.filter(pk=person.pk).update(membership=Membership.LASTING)
        seats.append(seat)
        newcomers += [person.pk] if is_new else []
    if newcomers:
        for other in following_rounds(round_.questionnaire):
            seat_invited(other, newcomers)
    return seats
