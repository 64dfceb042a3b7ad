"""What teachers and exports may see of an anonymous round."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

from django.utils.translation import gettext as _

from .models import Round
from .models.attempts import AttemptQuerySet

SMALLEST_GROUP = 5
Key = TypeVar("Key", bound=Hashable)


def reason_to_withhold(round_: Round) -> str:
    """Why the round shows only counts for now, or "" if its answers may be seen."""
    if round_.named:
        return ""
    if round_.uses_codes and not round_.sealed:
        return _(
            "You can see who has used their code, so watching the answers arrive would tell you whose they are. "
            "They appear once you close the round for good."
        )
    if round_.attempts.finished()[:SMALLEST_GROUP].count() < SMALLEST_GROUP:
        if round_.sealed:
            return _("Fewer than five finished before it was closed for good, so its answers stay hidden.")
        return _("In an anonymous round, answers appear once five students have finished.")
    return ""


def smallest_group(round_: Round) -> int:
    return 1 if round_.named else SMALLEST_GROUP


def released(round_: Round) -> AttemptQuerySet:
    """The attempts whose answers may be seen. While an anonymous round is open they come five at a time,
    since whatever is new after one student has finished is that student's."""
    if reason_to_withhold(round_):
        return round_.attempts.none()
    if round_.named or not round_.is_open:
        return round_.attempts.begun()
    times = round_.attempts.finished().order_by("finished_at").values_list("finished_at", flat=True)
    return round_.attempts.filter(finished_at__lte=times[times.count() // SMALLEST_GROUP * SMALLEST_GROUP - 1])


def safe_groups(keys: Iterable[Key]) -> set[Key]:
    """The groups that may be told apart. Those left over must not be a small group themselves, since
    they are the whole minus the rest."""
    counts = Counter(keys)
    shown = [key for key, count in counts.most_common() if count >= SMALLEST_GROUP]
    if 0 < counts.total() - sum(counts[key] for key in shown) < SMALLEST_GROUP:
        shown = shown[:-1]
    return set(shown)
