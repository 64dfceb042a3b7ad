"""Questions that are answered with a number."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ...errors import InputError
from ...translating import gettext as _
from ..typed_numbers import is_spelt, localise, spell_number, value_of
from .base import Kind, Tally
from .distribution import MOST_BARS, Distribution, NumberBar, as_values, describe_values

if TYPE_CHECKING:
    from ..definition import Question


class NumberKind(Kind):
    """An answer is stored as `spell_number` spells it."""

    name = folder = "number"
    may_identify = False
    may_be_marked = True
    seconds = 12

    @property
    def title(self) -> str:
        return _("A number")

    def validate(self, question: "Question") -> None:
        super().validate(question)
        if question.least is not None and question.most is not None and question.least >= question.most:
            raise InputError(_("The range of %(code)s must run from low to high.") % {"code": question.code})

    def parse(self, question: "Question", posted: Sequence[str]) -> str:
        if not posted[-1].strip():
            return ""
        answer = spell_number(posted[-1])
        if not self.is_in_range(question, answer):
            raise InputError(self.describe_range(question))
        return answer

    def is_in_range(self, question: "Question", answer: str) -> bool:
        value = float(value_of(answer))
        return (question.least is None or value >= question.least) and (question.most is None or value <= question.most)

    def describe_range(self, question: "Question") -> str:
        ends = {"least": question.least, "most": question.most}
        given = {name: localise(f"{end:.15g}") for name, end in ends.items() if end is not None}
        if len(given) == 2:
            return _("Give a number from %(least)s to %(most)s.") % given
        if "least" in given:
            return _("Give a number that is at least %(least)s.") % given
        return _("Give a number that is at most %(most)s.") % given if given else ""

    def is_key(self, question: "Question", key: str) -> bool:
        return is_spelt(key) and self.is_in_range(question, key)

    def matches(self, question: "Question", answer: str, key: str) -> bool:
        return abs(value_of(answer) - value_of(key)) <= Fraction(str(question.tolerance))

    def display(self, question: "Question", answer: str) -> str:
        return localise(answer)

    def summarise(self, question: "Question", tally: Tally) -> Distribution | None:
        """A quiz's few different answers are shown as they were typed, with the right ones ticked."""
        if not tally.given:
            return None
        counts, weights = list(tally.given.values()), None
        if tally.weighted is not None:
            weights = np.repeat([tally.weighted[answer] / count for answer, count in tally.given.items()], counts)
        spread = describe_values(as_values(tally.given).repeat(counts), weights)
        if not question.key or len(tally.given) > MOST_BARS:
            return spread
        total = sum(tally.amounts.values())
        bars = [
            NumberBar(f"{answer} ✓" if question.is_right(answer) else answer, count, tally.amounts[answer] / total)
            for answer, count in sorted(tally.given.items(), key=lambda each: value_of(each[0]))
        ]
        return replace(spread, bars=bars)

    def exports_numbers(self, question: "Question", *, labels: bool) -> bool:
        return True

    def export(self, question: "Question", answer: str, *, labels: bool) -> str | int | float:
        value = value_of(answer)
        return int(value) if value.denominator == 1 and abs(value) < 2**53 else float(value)
