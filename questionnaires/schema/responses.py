"""Many respondents' answers as one matrix."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .definition import MARKS, NOT_APPLICABLE, Question

# A cell that holds no option's position. The engine gets only NO_ANSWER; reports and exports tell them apart.
NO_ANSWER, SKIPPED, DOES_NOT_APPLY, NOT_ASKED, WITHHELD = -1, -2, -3, -4, -5
STATES = {
    NO_ANSWER: "missing",
    SKIPPED: "skipped",
    DOES_NOT_APPLY: "not_applicable",
    NOT_ASKED: "not_asked",
    WITHHELD: "withheld",
}
ORIGINS = ("imported", "full_form", "adaptive", "simulated")
Matrix = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Responses:
    questions: tuple[Question, ...]
    answers: Matrix  # a row per respondent, a column per question: the option's position from 0
    adaptive: NDArray[np.bool_] | None = None  # the rows whose questions were chosen for them, if any

    @property
    def sizes(self) -> NDArray[np.integer]:
        return np.array([len(question.options) for question in self.questions])

    @property
    def answered(self) -> NDArray[np.bool_]:
        """The rows that hold any answer."""
        return self.answers.max(axis=1, initial=NO_ANSWER) >= 0

    @property
    def unbiased(self) -> "Responses":
        """The rows whose questions were not chosen for them."""
        return self if self.adaptive is None else self.taking(~self.adaptive)

    def marks(self, questions: Sequence[Question]) -> Matrix:
        """1 for right and 0 for wrong, which a skipped question is; else NO_ANSWER."""
        chosen = self.aligned(questions).answers
        marked = self.aligned([replace(question, options=MARKS, key="") for question in questions]).answers
        given = {question.code: question for question in self.questions}
        ready = [q.code in given and (not q.key or _are_marks_of(given[q.code], q)) for q in questions]
        right = chosen == [question.positions.get(question.key, NO_ANSWER) for question in questions]
        own = np.where((chosen >= 0) | (chosen == SKIPPED), right, NO_ANSWER)
        return np.where(ready, np.maximum(marked, NO_ANSWER), own).astype(np.int8)

    def taking(self, rows: NDArray[np.bool_]) -> "Responses":
        return Responses(self.questions, self.answers[rows], None if self.adaptive is None else self.adaptive[rows])

    def aligned(self, questions: Sequence[Question], absent: int = NO_ANSWER) -> "Responses":
        """The answers to these questions, matched by the codes of questions and options."""
        columns = {question.code: column for column, question in enumerate(self.questions)}
        answers = np.full((len(self.answers), len(questions)), absent, dtype=np.int8)
        for target, question in enumerate(questions):
            column = columns.get(question.code)
            if column is not None and not _are_marks_of(self.questions[column], question):
                moved = [question.positions.get(code, NO_ANSWER) for code in self.questions[column].positions]
                answers[:, target] = np.array([*moved, *sorted(STATES)], dtype=np.int8)[self.answers[:, column]]
        return Responses(tuple(questions), answers, self.adaptive)


def _are_marks_of(given: Question, question: Question) -> bool:
    """Marks say whether an answer was right, and not which option it was."""
    return bool(question.key) and given.holds_marks and question.positions.keys() != {"0", "1"}


def to_cells(questions: Sequence[Question], attempts: Sequence[Mapping[str, str | None]]) -> Matrix:
    """From attempts' answers. It goes through those that there are, since an adaptive attempt has few."""
    width, others = len(questions), {None: SKIPPED, NOT_APPLICABLE: DOES_NOT_APPLY}
    places = {question.code: (column, question.positions) for column, question in enumerate(questions)}
    cells = array("b", [NOT_ASKED]) * (len(attempts) * width)
    for row, answers in enumerate(attempts):
        for code, answer in answers.items():
            if place := places.get(code):
                position = place[1].get(answer or "")
                cells[row * width + place[0]] = others.get(answer, NO_ANSWER) if position is None else position
    return np.frombuffer(cells, dtype=np.int8).reshape(len(attempts), width)


def to_matrix(questions: Sequence[Question], attempts: Sequence[Mapping[str, str | None]]) -> Matrix:
    return np.maximum(to_cells(questions, attempts), NO_ANSWER)
