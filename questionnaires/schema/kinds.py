"""The kinds of question. Each is one class, and a folder under templates/kinds/.

Nothing else names a kind: the editor, the student's page, the results and the exports ask the class. A new one
goes into KINDS. Until it says otherwise it stays out of every model, and out of an anonymous round's rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from ..errors import InputError
from ..translating import gettext as _
from .cells import DOES_NOT_APPLY, NOT_APPLICABLE, SKIPPED
from .numbers import is_plain_number

if TYPE_CHECKING:
    from .definition import Question

MOST_OPTIONS, LONGEST_TEXT = 30, 2000


@dataclass(frozen=True)
class Tally:
    """How many in a group gave each answer, and how many of those who were not asked are predicted to."""

    given: Mapping[str, int]
    predicted: Mapping[str, float] = field(default_factory=dict)


class Kind(ABC):
    name: ClassVar[str]  # in files
    folder: ClassVar[str]  # of its templates: field.html and summary.html
    has_options = False
    is_ordered = False
    is_modelled = False
    is_written = False  # its answers are listed with the comments
    may_identify = True
    seconds = 8  # that an answer usually takes

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name

    @property
    @abstractmethod
    def title(self) -> str:
        """What the editor calls it."""

    @property
    def field_template(self) -> str:
        return f"kinds/{self.folder}/field.html"

    @property
    def summary_template(self) -> str:
        return f"kinds/{self.folder}/summary.html"

    def validate(self, question: "Question") -> None:
        """Raise an InputError if the question cannot be of this kind."""
        if question.options:
            raise InputError(_("Question %(code)s is of a kind that takes no options.") % {"code": question.code})

    @abstractmethod
    def parse(self, question: "Question", posted: Sequence[str]) -> str:
        """The answer to store, "" for none, or an InputError for the student."""

    def encode(self, question: "Question") -> dict[str | None, int]:
        """Each stored answer's cell in a matrix. A kind without options has no column there."""
        return {}

    def display(self, question: "Question", answer: str) -> str:
        return answer

    def summarise(self, question: "Question", tally: Tally) -> Any:
        """What summary.html shows of a group's answers."""
        return tally.given

    def exports_numbers(self, question: "Question", *, labels: bool) -> bool:
        return False

    def export(self, question: "Question", answer: str, *, labels: bool) -> str | int | float:
        return self.display(question, answer) if labels else answer

    def layout(self, question: "Question") -> str:
        return "list"


class ChoiceKind(Kind):
    """One of several options."""

    name, folder = "choice", "options"
    has_options = is_modelled = True
    may_identify = False

    @property
    def title(self) -> str:
        return _("One choice from my own options")

    def validate(self, question: "Question") -> None:
        codes = question.positions.keys() - {NOT_APPLICABLE}
        if len(codes) != len(question.options) or not 1 <= len(codes) <= MOST_OPTIONS:
            message = _("Question %(code)s needs 1 to %(most)d options with codes of their own.")
            raise InputError(message % {"code": question.code, "most": MOST_OPTIONS})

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
        counts = {code: tally.given.get(code, 0) + tally.predicted.get(code, 0) for code in question.positions}
        total = sum(counts.values()) or 1
        return [
            {"option": option, "share": counts[option.code] / total, "count": tally.given.get(option.code, 0)}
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
        return "scale" if steps <= 7 else "list"


class TextKind(Kind):
    name = folder = "text"
    is_written = True
    seconds = 45

    @property
    def title(self) -> str:
        return _("Free text")

    def parse(self, question: "Question", posted: Sequence[str]) -> str:
        return parse_text(posted[-1])


def parse_text(posted: str) -> str:
    text = posted.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > LONGEST_TEXT:
        message = _("The text has %(length)d characters. Shorten it to %(most)d.")
        raise InputError(message % {"length": len(text), "most": LONGEST_TEXT})
    return text


SCALE, CHOICE, TEXT = ScaleKind(), ChoiceKind(), TextKind()
KINDS: dict[str, Kind] = {kind.name: kind for kind in (SCALE, CHOICE, TEXT)}
