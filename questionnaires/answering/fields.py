"""A page's questions as they are drawn: each alone, or as the rows of a grid."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import get_language

from ..schema.definition import Option, Question
from ..schema.kinds import NUMBER
from .shuffling import offer_options

# Beyond these, a grid's options do not fit across a table.
MOST_COLUMNS, MOST_NUMBERED_COLUMNS, LONGEST_HEADING = 7, 11, 40


class Offered(NamedTuple):
    value: str  # what the page posts for it
    option: Option
    is_chosen: bool
    takes_text: bool


@dataclass(frozen=True)
class Field:
    number: int  # on its page
    question: Question
    seed: int  # 0 unless its options are shuffled
    choice: str | None
    other: str
    comment: str
    error: str

    @property
    def layout(self) -> str:
        return self.question.kind.layout(self.question)

    @property
    def offered(self) -> list[Offered]:
        question, chosen = self.question, self.question.kind.chosen(self.choice or "")
        return [
            Offered(value, option, option.code in chosen, question.has_other and option is question.options[-1])
            for value, option in offer_options(question, self.seed).items()
        ]

    @property
    def typed(self) -> str:
        """What was refused is shown as it was typed."""
        return self.choice or "" if self.error else self.question.kind.display(self.question, self.choice or "")

    @property
    def range_hint(self) -> str:
        return NUMBER.describe_range(self.question)

    @property
    def html(self) -> str:
        """An untouched question looks the same to everyone, so it is rendered once."""
        is_untouched = self.choice is None and not (self.seed or self.other or self.comment or self.error)
        return (_render if is_untouched else _render.__wrapped__)(self, get_language())


@lru_cache(maxsize=4096)
def _render(field: Field, _language: str) -> str:
    return render_to_string("answering/question.html", {"field": field})


@dataclass(frozen=True)
class GridRows:
    fields: list[Field]

    @property
    def question(self) -> Question:
        """Any of them has the stem and the options."""
        return self.fields[0].question

    @property
    def is_table(self) -> bool:
        """Whether a wide screen can show it as one."""
        questions, options = [field.question for field in self.fields], self.question.options
        most = MOST_NUMBERED_COLUMNS if self.fields[0].layout == "numbers" else MOST_COLUMNS
        fits = 0 < len(options) <= most and all(len(option.label) <= LONGEST_HEADING for option in options)
        is_uniform = len({(question.shuffled, question.labels) for question in questions}) == 1
        return fits and is_uniform and not any(question.image or question.has_other for question in questions)

    @property
    def may_not_apply(self) -> bool:
        return any(field.question.may_not_apply for field in self.fields)

    @property
    def may_skip(self) -> bool:
        return self.question.picks_one and not all(field.question.required for field in self.fields)

    @property
    def html(self) -> str:
        return render_to_string("answering/grid.html", {"grid": self})
