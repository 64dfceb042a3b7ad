"""Questions on which any number of options can be ticked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from ...translating import gettext as _
from .base import Tally
from .options import OptionsKind

if TYPE_CHECKING:
    from ..definition import Question

BETWEEN = "|"


def join_ticks(question: "Question", codes: Iterable[str]) -> str:
    """As an answer or a key is stored: the options' codes, in their order."""
    return BETWEEN.join(sorted(set(codes), key=question.positions.__getitem__))


def split_ticks(answer: str) -> list[str]:
    """Of one option's code, too."""
    return answer.split(BETWEEN) if answer else []


def tick_columns(question: "Question") -> dict[str, str]:
    """By option, the name of its column in downloads: with its code or, unless all codes suit SPSS, its place."""
    codes = list(question.positions)
    are_plain = len({code.lower() for code in codes if re.fullmatch(r"[A-Za-z0-9]{1,16}", code)}) == len(codes)
    return {code: f"{question.code}__tick_{code if are_plain else place}" for place, code in enumerate(codes, 1)}


class TicksKind(OptionsKind):
    """In a quiz, an answer is right if it ticks all the right options and no other."""

    name = folder = "ticks"
    seconds = 15

    @property
    def title(self) -> str:
        return _("Tick all that apply")

    def validate(self, question: "Question") -> None:
        super().validate(question)
        if any(BETWEEN in code for code in question.positions):
            raise InputError(_("The options of %(code)s cannot have “|” in their codes.") % {"code": question.code})

    def parse(self, question: "Question", posted: Sequence[str]) -> str:
        ticked = set(posted) - {""}
        if not ticked <= question.positions.keys():
            raise InputError(_("Choose one of the options."))
        return join_ticks(question, ticked)

    def chosen(self, answer: str) -> list[str]:
        return split_ticks(answer)

    def is_key(self, question: "Question", key: str) -> bool:
        codes = split_ticks(key)
        return set(codes) <= question.positions.keys() and key == join_ticks(question, codes)

    def display(self, question: "Question", answer: str) -> str:
        return "; ".join(question.options[question.positions[code]].label for code in split_ticks(answer))

    def summarise(self, question: "Question", tally: Tally) -> list[dict[str, Any]] | None:
        """Each share is of those who ticked anything."""
        if not (answered := sum(tally.amounts.values())):
            return None
        counts: Counter[str] = Counter()
        amounts: defaultdict[str, float] = defaultdict(float)
        for answer, count in tally.given.items():
            for code in split_ticks(answer):
                counts[code] += count
                amounts[code] += tally.amounts[answer]
        keyed = split_ticks(question.key)
        return [
            {
                "option": each,
                "share": amounts[each.code] / answered,
                "count": counts[each.code],
                "is_key": each.code in keyed,
            }
            for each in question.options
        ]
