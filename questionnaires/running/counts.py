from dataclasses import dataclass

from django.db.models import Count, Q

from ..models import Round


@dataclass(frozen=True)
class Counts:
    finished: int
    unfinished: int
    expected: int | None  # the size of the group, where it is known

    @property
    def response_rate(self) -> float | None:
        return self.finished / self.expected if self.expected else None


def count_attempts(round_: Round) -> Counts:
    counts = round_.attempts.aggregate(begun=Count("pk", filter=Q(revision__gt=0)), finished=Count("finished_at"))
    expected = round_.seats.count() if round_.uses_codes else round_.group_size
    return Counts(counts["finished"], counts["begun"] - counts["finished"], expected)
