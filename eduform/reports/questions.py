"""How a group answered each question.

Adaptive questioning puts a question to a selected few, so their plain average is biased. The estimate for the
whole group counts each student who was not asked by what is predicted for a member of this group.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from profiles.engine.scores.differences import FEWEST_ASKED, Estimate, pick
from questionnaires.schema.cells import DOES_NOT_APPLY, NOT_ASKED, SKIPPED, WITHHELD
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import Tally

from .respondents import PartAnswers
from .writings import Excerpt, Writings


@dataclass(frozen=True)
class QuestionSummary:
    question: Question
    shown: Any  # what the question's kind makes of the answers, for its template; None if too few were asked
    comments: int
    excerpt: Excerpt | None = None
    mean: Estimate | None = None
    asked: int = 0
    predicted: int = 0
    margin: float = 0  # the widest of its shares' 95% intervals, either way
    skipped: int = 0
    not_applicable: int = 0
    withheld: int = 0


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
    comments = writings.count(question, comments=True)
    if question.kind.is_written:
        return QuestionSummary(question, None, comments, writings.excerpt(question))
    if not question.options:
        return QuestionSummary(question, question.kind.summarise(question, Tally(writings.tally(question))), comments)

    responses = answers.respondents.responses
    cells = np.ascontiguousarray(responses.answers[:, responses.columns[question.code]])
    given = {code: int(np.count_nonzero(cells == position)) for code, position in question.positions.items()}
    predicted, margin, mean = {}, 0.0, None
    if not question.key:
        column = answers.scoring.columns[question.code]
        predicted = dict(zip(question.positions, answers.figures.predicted[column].tolist(), strict=False))
        margin = float(answers.figures.options.half_widths[column, : len(question.options)].max())
        mean = question_mean(answers, question) if question.ordered else None
    is_known = not any(predicted.values()) or sum(given.values()) >= FEWEST_ASKED
    return QuestionSummary(
        question,
        question.kind.summarise(question, Tally(given, predicted)) if is_known else None,
        comments,
        mean=mean,
        asked=int((cells != NOT_ASKED).sum()),
        predicted=round(sum(predicted.values())),
        margin=margin,
        skipped=int((cells == SKIPPED).sum()),
        not_applicable=int((cells == DOES_NOT_APPLY).sum()),
        withheld=int((cells == WITHHELD).sum()),
    )
