"""Many respondents' answers as one matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .definition import Question

NO_ANSWER = -1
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
        return (self.answers != NO_ANSWER).any(axis=1)

    def aligned(self, questions: Sequence[Question]) -> "Responses":
        """The answers to these questions, matched by the codes of questions and options."""
        columns = {question.code: column for column, question in enumerate(self.questions)}
        answers = np.full((len(self.answers), len(questions)), NO_ANSWER, dtype=np.int8)
        for target, question in enumerate(questions):
            if (column := columns.get(question.code)) is not None:
                moved = [question.positions.get(code, NO_ANSWER) for code in self.questions[column].positions]
                answers[:, target] = np.array([*moved, NO_ANSWER], dtype=np.int8)[self.answers[:, column]]
        return Responses(tuple(questions), answers, self.adaptive)


def to_matrix(questions: Sequence[Question], attempts: Sequence[Mapping[str, str | None]]) -> Matrix:
    """From attempts' answers, which map a question's code to an option's code."""
    lookups = [(question.code, question.positions) for question in questions]
    cells = [[places.get(answers.get(code) or "", NO_ANSWER) for code, places in lookups] for answers in attempts]
    return np.array(cells, dtype=np.int8).reshape(len(attempts), len(questions))
