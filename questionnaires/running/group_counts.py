"""How far each group of a round has come. These are counts only, so an anonymous round has them too."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet

from ..models import Group, Participant, Round
from ..schema.anonymising import SMALLEST_GROUP


@dataclass(frozen=True)
class GroupProgress:
    group: Group | None
    started: int  # those who have finished too
    finished: int
    expected: int  # 0 where it is not known

    @property
    def response_rate(self) -> float | None:
        return self.finished / self.expected if self.expected else None

    @property
    def is_small(self) -> bool:
        return self.group is not None and 0 < self.expected < SMALLEST_GROUP


def count_groups(round_: Round) -> list[GroupProgress]:
    """Within its scope, and last those in no group. With links, a group's size is what the roster now has."""
    groups: list[Group | None] = [*round_.groups_in_scope]
    if round_.has_class_list:
        rows: QuerySet[Any] = round_.seats_in_scope
        started, finished, sizes = Q(used=True) | Q(finished=True), Q(finished=True), _count(rows)
    else:
        rows = round_.attempts_in_scope
        started, finished = Q(revision__gt=0), Q(finished_at__isnull=False)
        sizes = _count(Participant.objects.on_roster().filter(group__in=round_.groups_in_scope))
    starts, finishes = _count(rows.filter(started)), _count(rows.filter(finished))
    if None in starts or None in sizes:
        groups.append(None)
    ids = [group.pk if group else None for group in groups]
    return [
        GroupProgress(group, started=starts.get(pk, 0), finished=finishes.get(pk, 0), expected=sizes.get(pk, 0))
        for group, pk in zip(groups, ids, strict=True)
    ]


def _count(rows: QuerySet[Any]) -> dict[int | None, int]:
    return dict(rows.values_list("group").annotate(Count("pk")).order_by())
