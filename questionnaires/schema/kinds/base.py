"""What every kind of question does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from ...errors import InputError
from ...translating import gettext as _

if TYPE_CHECKING:
    from ..definition import Question


@dataclass(frozen=True)
class Tally:
    """How many in a group gave each answer, and how many of those who were not asked are predicted to."""

    given: Mapping[str, int]
    predicted: Mapping[str, float] = field(default_factory=dict)
    weighted: Mapping[str, float] | None = None  # the survey weights of those who gave each, on the predictions' scale

    @property
    def amounts(self) -> Mapping[str, float]:
        """What shares and means go by."""
        return self.given if self.weighted is None else self.weighted


class Kind(ABC):
    name: ClassVar[str]  # in files
    folder: ClassVar[str]  # of its templates: field.html and summary.html
    has_options = False
    picks_one = False  # an answer is one of the options, and so a cell in a matrix
    is_ordered = False
    is_modelled = False
    is_written = False  # its answers are listed with the comments
    may_identify = True
    may_be_marked = False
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

    def chosen(self, answer: str) -> list[str]:
        """The codes of the options that an answer holds."""
        return [answer] if answer and self.picks_one else []

    def is_key(self, question: "Question", key: str) -> bool:
        """Whether this is an answer as `parse` stores them."""
        return False

    def matches(self, question: "Question", answer: str, key: str) -> bool:
        return answer == key

    def encode(self, question: "Question") -> dict[str | None, int]:
        """Each stored answer's cell in a matrix. Only a kind that picks one option has a column there."""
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
