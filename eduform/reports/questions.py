"""How a group answered each question.

Adaptive questioning puts a question to a selected few, so their plain average is biased. The estimate
for the whole group counts each student who was not asked by their predicted distribution.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np

from profiles.engine.core.arrays import Floats, Mask
from questionnaires.anonymity import released
from questionnaires.models import Round
from questionnaires.running.writings import Writing
from questionnaires.schema.cells import DOES_NOT_APPLY, NOT_ASKED, SKIPPED
from questionnaires.schema.definition import Part, Question

from .estimates import Mean, estimate_mean
from .group import Group


@dataclass(frozen=True)
class QuestionSummary:
    question: Question
    writings: list[Writing]
    bars: tuple[tuple[str, float, int], ...] = ()  # each option's label, share, and count of real answers
    mean: Mean | None = None
    asked: int = 0
    predicted: int = 0
    skipped: int = 0
    not_applicable: int = 0

    @property
    def key_position(self) -> int | None:
        return self.question.positions.get(self.question.key)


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


def question_mean(group: Group, column: int, rows: Mask | slice = slice(None)) -> Mean | None:
    question = group.questions[column]
    values = option_values(question)
    shares = group.shares[rows, column, : len(values)]
    means = shares @ values
    variances = np.where(group.predicted[rows, column], np.maximum(shares @ values**2 - means**2, 1e-9), 0)
    span = float(values.min()), float(values.max())
    return estimate_mean(np.where(shares.any(axis=1), means, np.nan), variances, span) if question.ordered else None


def summarise_questions(group: Group, writings: dict[str, list[Writing]]) -> list[tuple[Part, list[QuestionSummary]]]:
    return [
        (part, [_summarise(group, question, writings.get(question.code, [])) for question in part.questions])
        for part in group.definition.parts
    ]


def _summarise(group: Group, question: Question, writings: list[Writing]) -> QuestionSummary:
    if not question.options:
        return QuestionSummary(question, writings)
    column = group.columns[question.code]
    cells, totals = group.cells[:, column], group.shares[:, column].sum(axis=0, dtype=float)
    counts = np.bincount(cells[cells >= 0], minlength=len(totals))
    shares = totals / (totals.sum() or 1)
    return QuestionSummary(
        question,
        writings,
        bars=tuple((option.label, float(shares[c]), int(counts[c])) for c, option in enumerate(question.options)),
        mean=question_mean(group, column),
        asked=int((cells != NOT_ASKED).sum()),
        predicted=int(group.predicted[:, column].sum()),
        skipped=int((cells == SKIPPED).sum()),
        not_applicable=int((cells == DOES_NOT_APPLY).sum()),
    )


def examine_questions(round_: Round) -> list[Handling]:
    times: dict[str, list[float]] = defaultdict(list)
    skipped, changed, commented = Counter[str](), Counter[str](), Counter[str]()
    attempts = released(round_).finished().values_list("answers", "routes", "comments")
    for answers, routes, comments in attempts.iterator(100):
        commented.update(comments.keys())
        for route in routes.values():
            changed.update(route["changed"])
            for page, seconds in zip(route["pages"], route["seconds"], strict=True):
                for code in page:
                    if code in answers:
                        times[code].append(seconds / len(page))
                        skipped[code] += answers[code] is None
    usual = median([median(each) for each in times.values()] or [0])
    found = []
    for question in round_.definition.questions:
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
