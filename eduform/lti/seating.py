"""Making groups and seats. Each function is called inside `roster_lock`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from django.db import transaction

from questionnaires.models import Group, Participant, Questionnaire, Round, Seat
from questionnaires.participants.groups import find_or_add_group, lock_roster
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


def give_seat(round_: Round, participant: Participant, group: Group) -> Seat:
    """Whoever has a seat in another group keeps it: a course takes no student away from their teacher.
    The round must serve the group."""
    seat, _is_new = round_.seats.get_or_create(participant=participant, defaults={"group": group})
    if seat.group_id is None and round_.seats.filter(pk=seat.pk, group=None, used=False).update(group=group):
        seat.group = group
    if participant.group_id is None:
        Participant.objects.filter(pk=participant.pk, group=None).update(group=group)
    return seat
