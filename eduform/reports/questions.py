"""How a group answered each question.

Adaptive questioning puts a question to a selected few, so their plain average is biased. The estimate for the
whole group counts each student who was not asked by what is predicted for a member of this group.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from profiles.engine.scores.differences import FEWEST_ASKED, Estimate, pick
from questionnaires.schema.cells import DOES_NOT_APPLY, NOT_ASKED, ROUTED_OUT, SKIPPED, WITHHELD
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import Tally

from .respondents import PartAnswers
from .routing import answers_to
from .writings import Excerpt, Writings

LETTERS_ACROSS = 42


@dataclass(frozen=True)
class QuestionSummary:
    question: Question
    shown: Any  # what the question's kind makes of the answers, for its template; None if too few were asked
    comments: int
    excerpt: Excerpt | None = None  # of its answers, or of the texts beside its “Other”
    mean: Estimate | None = None
    asked: int = 0
    answered: int = 0
    predicted: int = 0
    margin: float = 0  # the widest of its shares' 95% intervals, either way
    skipped: int = 0
    not_applicable: int = 0
    withheld: int = 0
    routed_out: int = 0

    @property
    def has_long_labels(self) -> bool:
        """Whether a word would be broken in its column of a grid, on a phone."""
        words = [word for option in self.question.options for word in option.label.split()]
        return max(map(len, words), default=0) * len(self.question.options) > LETTERS_ACROSS


def question_mean(answers: PartAnswers, question: Question) -> Estimate | None:
    """As it was answered, whether or not it is reversed in its subscale."""
    column = answers.scoring.columns[question.code]
    mean = pick(answers.figures.questions, column, question.values)
    if mean is None or not (question.reversed and question.counts_towards):
        return mean
    if mean.measured < 1:
        return mean.turned()
    given = answers.figures.given[column, : len(question.values)]
    return replace(mean, value=float(given @ question.values / given.sum()))


def option_shares(answers: PartAnswers, question: Question) -> list[Estimate | None]:
    column = answers.scoring.columns[question.code]
    return [pick(answers.figures.options, (column, c), (0, 1), is_share=True) for c in range(len(question.options))]


def summarise_question(answers: PartAnswers, question: Question, writings: Writings) -> QuestionSummary:
    """Of those who were given the part."""
    if not question.stays_in_row:
        return _summarise_written(answers, question, writings)
    column = answers_to(question, answers.respondents.given)
    cells, given = column.cells, column.tally()
    # Of a question with a condition, it is also withheld whether it was asked.
    unasked = (NOT_ASKED, ROUTED_OUT, WITHHELD) if question.condition else (NOT_ASKED, ROUTED_OUT)
    summary = QuestionSummary(
        question,
        None,
        writings.count(question, comments=True),
        excerpt=writings.excerpt(question) if question.has_other else None,
        asked=int(np.isin(cells, unasked, invert=True).sum()),
        answered=sum(given.values()),
        skipped=int((cells == SKIPPED).sum()),
        not_applicable=int((cells == DOES_NOT_APPLY).sum()),
        withheld=int((cells == WITHHELD).sum()),
        routed_out=int((cells == ROUTED_OUT).sum()),
    )
    if question.kind.is_written:
        return replace(summary, excerpt=writings.excerpt_of(question, given))
    if question.picks_one and not question.key:
        return _with_predictions(summary, answers, given)
    return replace(
        summary,
        shown=question.kind.summarise(question, Tally(given, weighted=column.weigh(answers.respondents.given.weights))),
    )


def _summarise_written(answers: PartAnswers, question: Question, writings: Writings) -> QuestionSummary:
    routed_out = int(np.sum(answers.respondents.routed_out.get(question.code, 0)))
    summary = QuestionSummary(question, None, writings.count(question, comments=True), routed_out=routed_out)
    if question.condition:
        deciding = answers.respondents.definition.by_code[question.condition.question]
        summary = replace(
            summary, withheld=int((answers_to(deciding, answers.respondents.given).cells == WITHHELD).sum())
        )
    if question.kind.is_written:
        return replace(summary, excerpt=writings.excerpt(question))
    given = answers.respondents.given
    if given.weights is None:
        return replace(summary, shown=question.kind.summarise(question, Tally(writings.tally(question))))
    column = answers_to(question, given)
    tally = Tally(column.tally(), weighted=column.weigh(given.weights))
    return replace(summary, shown=question.kind.summarise(question, tally))


def _with_predictions(summary: QuestionSummary, answers: PartAnswers, given: dict[str, int]) -> QuestionSummary:
    question = summary.question
    column = answers.scoring.columns[question.code]
    predicted = dict(zip(question.positions, answers.figures.predicted[column].tolist(), strict=False))
    amounts = dict(zip(question.positions, answers.figures.given[column].tolist(), strict=False))
    is_known = summary.answered >= (FEWEST_ASKED if any(predicted.values()) else 1)
    return replace(
        summary,
        shown=question.kind.summarise(question, Tally(given, predicted, amounts)) if is_known else None,
        mean=question_mean(answers, question) if question.ordered else None,
        predicted=int(answers.figures.unasked[:, column].sum()),
        margin=float(answers.figures.options.half_widths[column, : len(question.options)].max()),
    )
