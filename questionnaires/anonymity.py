"""What teachers and exports may see of an anonymous round."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

from django.utils.translation import gettext as _

from .models import Round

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
        return _("In an anonymous round, answers appear once %(count)d students have finished.") % {
            "count": SMALLEST_GROUP
        }
    return ""


def safe_groups(keys: Iterable[Key]) -> set[Key]:
    """The groups that may be told apart. Those left over must not be a small group themselves, since
    they are the whole minus the rest."""
    counts = Counter(keys)
    shown = [key for key, count in counts.most_common() if count >= SMALLEST_GROUP]
    if 0 < counts.total() - sum(counts[key] for key in shown) < SMALLEST_GROUP:
        shown = shown[:-1]
    return set(shown)
