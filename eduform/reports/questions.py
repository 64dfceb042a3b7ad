"""How a group answered each question.

Adaptive questioning puts a question to a selected few, so their plain average is biased. The estimate
for the whole group counts each student who was not asked by their predicted distribution.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from profiles.engine.core.arrays import Floats, Mask
from questionnaires.schema.cells import DOES_NOT_APPLY, NOT_ASKED, SKIPPED
from questionnaires.schema.definition import Part, Question
from questionnaires.schema.kinds import Tally

from .estimates import Mean, estimate_mean
from .respondents import Respondents
from .writings import Writing, gather_writings


@dataclass(frozen=True)
class QuestionSummary:
    question: Question
    writings: list[Writing]
    shown: Any  # what the question's kind makes of the answers, for its template
    mean: Mean | None = None
    asked: int = 0
    predicted: int = 0
    skipped: int = 0
    not_applicable: int = 0


@dataclass(frozen=True)
class Handling:
    """Signs of a badly worded question."""

    question: Question
    asked: int
    skipped: float
    changed: float
    comments: int
    seconds: float  # the median of its page's time, shared among the page's questions
    flagged: bool = False


def option_values(question: Question) -> Floats:
    """A scale of numbers counts as those numbers; one of words, from 1."""
    labels = [option.label for option in question.options]
    if all(label.removeprefix("-").isdecimal() for label in labels):
        return np.array(labels, dtype=float)
    return np.arange(1.0, len(labels) + 1)


def question_mean(respondents: Respondents, column: int, rows: Mask | slice = slice(None)) -> Mean | None:
    question = respondents.questions[column]
    values = option_values(question)
    shares = respondents.shares[rows, column, : len(values)]
    means = shares @ values
    variances = np.where(respondents.predicted[rows, column], np.maximum(shares @ values**2 - means**2, 1e-9), 0)
    span = float(values.min()), float(values.max())
    return estimate_mean(np.where(shares.any(axis=1), means, np.nan), variances, span) if question.ordered else None


def summarise_questions(respondents: Respondents) -> list[tuple[Part, list[QuestionSummary]]]:
    writings = gather_writings(respondents.definition, zip(respondents.names, respondents.states, strict=True))
    return [
        (part, [_summarise(respondents, question, writings.get(question.code, [])) for question in part.questions])
        for part in respondents.definition.parts
    ]


def _summarise(respondents: Respondents, question: Question, writings: list[Writing]) -> QuestionSummary:
    if not question.options:
        given = Counter(answer for state in respondents.states if (answer := state.answers.get(question.code)))
        return QuestionSummary(question, writings, question.kind.summarise(question, Tally(given)))
    column = respondents.columns[question.code]
    cells, unasked = respondents.cells[:, column], respondents.predicted[:, column]
    counts = np.bincount(cells[cells >= 0], minlength=len(question.options)).tolist()
    predicted = respondents.shares[unasked, column].sum(axis=0, dtype=float).tolist()
    tally = Tally(
        dict(zip(question.positions, counts, strict=True)), dict(zip(question.positions, predicted, strict=False))
    )
    return QuestionSummary(
        question,
        writings,
        question.kind.summarise(question, tally),
        mean=question_mean(respondents, column),
        asked=int((cells != NOT_ASKED).sum()),
        predicted=int(unasked.sum()),
        skipped=int((cells == SKIPPED).sum()),
        not_applicable=int((cells == DOES_NOT_APPLY).sum()),
    )


def examine_questions(respondents: Respondents) -> list[Handling]:
    times: dict[str, list[float]] = defaultdict(list)
    skipped, changed, commented = Counter[str](), Counter[str](), Counter[str]()
    for state in respondents.states:
        commented.update(state.comments.keys())
        for route in state.routes.values():
            changed.update(route.changed)
            for page in route.pages:
                for code in state.answers.keys() & page.codes:
                    times[code].append(page.seconds / len(page.codes))
                    skipped[code] += state.answers[code] is None

    usual = median([median(each) for each in times.values()] or [0])
    found = []
    for question in respondents.definition.questions:
        code, asked = question.code, len(times.get(question.code, []))
        skips, changes, seconds = (
            skipped[code] / (asked or 1),
            changed[code] / (asked or 1),
            median(times.get(code) or [0]),
        )
        odd = skips > 0.15 or changes > 0.15 or commented[code] > 0.15 * asked or seconds > 2 * max(usual, 1)
        flagged = odd and asked >= 10 and bool(question.options)
        found.append(Handling(question, asked, skips, changes, commented[code], seconds, flagged))
    return found
