"""Signs of a badly worded question."""

from dataclasses import dataclass

import numpy as np

from questionnaires.schema.definition import Definition, Question
from questionnaires.schema.tabulating import Handled

FEWEST_TO_MARK, OFTEN = 10, 0.15
# Attempts come shuffled, so the first of them give a fair median.
MOST_TIMED = 2000


@dataclass(frozen=True)
class Handling:
    question: Question
    asked: int
    skipped: float
    changed: float
    comments: int
    seconds: float  # the median of its page's time, shared among the page's questions
    is_marked: bool

    @property
    def is_judged(self) -> bool:
        return self.asked >= FEWEST_TO_MARK


def examine_questions(definition: Definition, records: np.ndarray) -> list[Handling]:
    handled = np.ascontiguousarray(records["handled"])
    asked, skipped, changed, commented = ((handled & flag.value > 0).sum(axis=0).tolist() for flag in Handled)
    seconds = []
    for column in range(len(definition.questions)):
        rows = np.flatnonzero(handled[:, column] & Handled.ASKED.value)[:MOST_TIMED]
        seconds.append(float(np.median(records["seconds"][rows, column].astype(float))) if len(rows) else 0.0)
    usual = float(np.median([each for each, count in zip(seconds, asked, strict=True) if count] or [0]))

    found = []
    for j, question in enumerate(definition.questions):
        is_odd = max(skipped[j], changed[j], commented[j]) > OFTEN * asked[j] or seconds[j] > 2 * max(usual, 1)
        is_marked = is_odd and asked[j] >= FEWEST_TO_MARK and bool(question.options)
        count = asked[j] or 1
        found.append(
            Handling(question, asked[j], skipped[j] / count, changed[j] / count, commented[j], seconds[j], is_marked)
        )
    return found
