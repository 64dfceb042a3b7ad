from dataclasses import dataclass

from django.db.models import Count, F, Q
from django.http import HttpRequest
from django.utils import timezone

from ..access import list_rounds, of_own_groups
from ..models import Attempt, Participant, Round, Seat
from .filtering import attempts_in_view, is_narrowed

TALLIES = {"begun": Count("pk", filter=Q(revision__gt=0)), "finished": Count("finished_at")}


@dataclass(frozen=True)
class Counts:
    finished: int
    unfinished: int
    expected: int | None  # the size of the group, where it is known

    @property
    def response_rate(self) -> float | None:
        return self.finished / self.expected if self.expected else None


def count_attempts(round_: Round) -> Counts:
    """Of the groups in view."""
    counts = attempts_in_view(round_).aggregate(**TALLIES)
    if round_.uses_codes:
        expected: int | None = round_.seats_in_scope.filter(round_.group_filter.of_group()).count()
    elif not round_.has_class_list and (group := round_.group_filter.only):
        expected = Participant.objects.on_roster().filter(group=group).count()
    else:
        expected = None if is_narrowed(round_) else round_.group_size
    return Counts(counts["finished"], counts["begun"] - counts["finished"], expected)


def count_running(request: HttpRequest) -> list[tuple[Round, Counts]]:
    """Their rounds that are open or will open, each with its questionnaire's `title`, in three queries."""
    not_closed = Q(closes_at=None) | Q(closes_at__gt=timezone.now())
    rounds = list_rounds(request).filter(not_closed, sealed=False, simulated=False)
    are_theirs = Q(round__in=rounds) & of_own_groups(request)
    attempts = Attempt.objects.filter(are_theirs).values_list("round").annotate(**TALLIES).order_by()
    tallies = {pk: (finished, begun - finished) for pk, begun, finished in attempts}
    seats = dict(Seat.objects.filter(are_theirs).values_list("round").annotate(Count("pk")).order_by())
    counted: list[tuple[Round, Counts]] = []
    for round_ in rounds.annotate(title=F("questionnaire__title")):
        finished, unfinished = tallies.get(round_.pk, (0, 0))
        size = None if round_.see_some_groups else round_.group_size  # type: ignore[attr-defined]
        counted.append((round_, Counts(finished, unfinished, seats.get(round_.pk, 0) if round_.uses_codes else size)))
    return counted
