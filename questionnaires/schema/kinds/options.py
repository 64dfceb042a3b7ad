"""Questions that are answered with one of their options."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from ...translating import gettext as _
from ..cells import DOES_NOT_APPLY, NOT_APPLICABLE, SKIPPED
from ..numbers import is_plain_number
from .base import Kind, Tally

if TYPE_CHECKING:
    from ..definition import Question

MOST_OPTIONS = 30
# Of the longest word of each label, side by side on a wide screen.
LETTERS_ACROSS = 58


class OptionsKind(Kind):
    has_options = may_be_marked = True
    may_identify = False

    def validate(self, question: "Question") -> None:
        codes = question.positions.keys() - {NOT_APPLICABLE}
        if len(codes) != len(question.options) or not 1 <= len(codes) <= MOST_OPTIONS:
            message = _("Question %(code)s needs 1 to %(most)d options with codes of their own.")
            raise InputError(message % {"code": question.code, "most": MOST_OPTIONS})


class ChoiceKind(OptionsKind):
    """One of several options."""

    name, folder = "choice", "options"
    picks_one = is_modelled = True

    @property
    def title(self) -> str:
        return _("One choice from my own options")

    def is_key(self, question: "Question", key: str) -> bool:
        return key in question.positions

    def parse(self, question: "Question", posted: Sequence[str]) -> str:
        choice = posted[-1]
        does_not_apply = choice == NOT_APPLICABLE and question.may_not_apply
        if choice and choice not in question.positions and not does_not_apply:
            raise InputError(_("Choose one of the options."))
        return choice

    def encode(self, question: "Question") -> dict[str | None, int]:
        cells: dict[str | None, int] = {None: SKIPPED, NOT_APPLICABLE: DOES_NOT_APPLY}
        cells.update(question.positions.items())
        return cells

    def display(self, question: "Question", answer: str) -> str:
        return question.options[question.positions[answer]].label

    def summarise(self, question: "Question", tally: Tally) -> list[dict[str, Any]]:
        counts = {code: tally.amounts.get(code, 0) + tally.predicted.get(code, 0) for code in question.positions}
        total = sum(counts.values()) or 1
        return [
            {
                "option": option,
                "share": counts[option.code] / total,
                "count": tally.given.get(option.code, 0),
                "is_key": option.code in question.keys,
            }
            for option in question.options
        ]

    def exports_numbers(self, question: "Question", *, labels: bool) -> bool:
        return not labels and all(map(is_plain_number, question.positions))

    def export(self, question: "Question", answer: str, *, labels: bool) -> str | int | float:
        if self.exports_numbers(question, labels=labels):
            return int(answer)
        return super().export(question, answer, labels=labels)


class ScaleKind(ChoiceKind):
    """One of several options that run from low to high."""

    name = "scale"
    is_ordered = True

    @property
    def title(self) -> str:
        return _("A scale with my own labels")

    def exports_numbers(self, question: "Question", *, labels: bool) -> bool:
        return (not labels and question.label_numbers is not None) or super().exports_numbers(question, labels=labels)

    def export(self, question: "Question", answer: str, *, labels: bool) -> str | int | float:
        if labels or question.label_numbers is None:
            return super().export(question, answer, labels=labels)
        number = question.label_numbers[question.positions[answer]]
        return int(number) if number.is_integer() else number

    def layout(self, question: "Question") -> str:
        """A scale of bare numbers fits across a phone; one of words, only across a wider screen."""
        steps = len(question.options)
        if steps <= 11 and all(len(option.label) <= 3 for option in question.options):
            return "numbers"
        longest_words = (max(map(len, option.label.split()), default=0) for option in question.options)
        return "scale" if steps <= 7 and sum(longest_words) <= LETTERS_ACROSS else "list"
