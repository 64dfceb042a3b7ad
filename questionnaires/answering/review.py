"""What a student is shown of a quiz's right answers."""

from dataclasses import dataclass
from typing import NamedTuple

from ..models import Review, Round
from ..schema.cells import NOT_APPLICABLE
from ..schema.definition import Option, Question
from ..schema.kinds import NUMBER
from ..schema.typed_numbers import localise
from .itinerary import Itinerary
from .shuffling import offer_options


class ReviewedOption(NamedTuple):
    option: Option
    is_chosen: bool
    is_right: bool


@dataclass(frozen=True)
class Reviewed:
    question: Question
    answer: str  # "" if it was skipped
    seed: int

    @property
    def is_right(self) -> bool:
        return self.question.is_right(self.answer)

    @property
    def options(self) -> list[ReviewedOption]:
        """In the order in which they were offered."""
        question, kind = self.question, self.question.kind
        # Of several right sets of ticks, the student's own is the one to show.
        keys = question.keys if question.picks_one else [self.answer if self.is_right else question.key]
        chosen, right = kind.chosen(self.answer), {code for key in keys for code in kind.chosen(key)}
        offered = offer_options(question, self.seed).values()
        return [ReviewedOption(option, option.code in chosen, option.code in right) for option in offered]

    @property
    def typed(self) -> str:
        return self.question.kind.display(self.question, self.answer)

    @property
    def typed_key(self) -> str:
        question = self.question
        key = question.kind.display(question, question.key)
        has_tolerance = question.kind == NUMBER and question.tolerance > 0
        return f"{key} ± {localise(f'{question.tolerance:.15g}')}" if has_tolerance else key


def review(itinerary: Itinerary, questions: list[Question]) -> list[Reviewed]:
    given = {code: answer for code, answer in itinerary.state.answers.items() if answer and answer != NOT_APPLICABLE}
    shown = map(itinerary.language.question, questions)
    return [Reviewed(question, given.get(question.code, ""), itinerary.attempt.seed) for question in shown]


def review_part(itinerary: Itinerary, part_index: int) -> list[Reviewed]:
    """At the end, if the round allows it. What was not asked is not shown, since classmates may yet get it."""
    part = itinerary.parts[part_index]
    if not (part.is_quiz and allows_review(itinerary.attempt.round)):
        return []
    asked = (part.by_code[code] for code in itinerary.state.asked(part.code))
    return review(itinerary, [question for question in asked if question.key])


def allows_review(round_: Round) -> bool:
    """A round that has closed still takes answers for a while."""
    is_due = round_.review == Review.CLOSED and not round_.takes_answers
    return round_.practice or round_.review == Review.AFTER or is_due
