"""How rounds follow a change on the roster. Closed ones keep their groups, and no anonymous attempt changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from ..anonymity import lock_round
from ..models import Access, Attempt, Invited, Participant, Questionnaire, Round, Seat
from .seats import invited_seats, replace_links, seat_invited, untouched


@dataclass(frozen=True)
class SavedPerson:
    participant: Participant  # as they are now
    before: dict[str, Any]  # the fields that have changed; none for someone new


def following_rounds(questionnaire: Questionnaire) -> QuerySet[Round]:
    """In a round of the LMS, the course says who is there and in which group."""
    not_closed = Q(closes_at=None) | Q(closes_at__gt=timezone.now())
    return questionnaire.rounds.filter(not_closed, sealed=False, access=Access.CODES)


def follow_roster(questionnaire: Questionnaire, saved: Sequence[SavedPerson]) -> None:
    """In the transaction that saved them, with the roster's lock."""
    moved = [each.participant for each in saved if "group_id" in each.before]
    for round_ in following_rounds(questionnaire):
        lock_round(round_)
        if moved:
            _move(round_, moved)
        seat_invited(round_, [each.participant.pk for each in saved])
    rename_attempts([each.participant.pk for each in saved if "name" in each.before])
    # The old address may be a stranger's. This is for closed rounds too, since they can be opened again.
    readdressed = [each.participant.pk for each in saved if _has_lost_address(each)]
    replace_links(Seat.objects.filter(participant__in=readdressed, round__access=Access.CODES))


def rename_attempts(participant_ids: Sequence[int]) -> None:
    name = Participant.objects.filter(pk=OuterRef("participant")).values("name")
    Attempt.objects.filter(participant__in=participant_ids).update(name=Subquery(name))


def _move(round_: Round, moved: list[Participant]) -> None:
    if round_.invited == Invited.GROUPS:
        invited = set(round_.invited_groups.values_list("pk", flat=True))
        leaving = [person.pk for person in moved if person.group_id not in invited]
        untouched(invited_seats(round_).filter(participant__in=leaving)).delete()
    by_group = defaultdict(list)
    for person in moved:
        by_group[person.group_id].append(person.pk)
    # An anonymous attempt cannot follow its seat, and a group's counts must be of the same people as its answers.
    movable = round_.seats.all() if round_.named else round_.seats.filter(used=False, finished=False)
    for group_id, people in by_group.items():
        if movable.filter(participant__in=people).update(group=group_id):
            round_.attempts.filter(participant__in=people).update(group=group_id)
            round_.groups.add(*filter(None, [group_id]))


def _has_lost_address(saved: SavedPerson) -> bool:
    """Someone's first address voids no slip that has been printed."""
    earlier = saved.before.get("email", "")
    return bool(earlier) and earlier.lower() != saved.participant.email.lower()
