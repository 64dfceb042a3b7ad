"""Many respondents' answers as one matrix."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .cells import MARKED_RIGHT, MARKED_WRONG, NO_ANSWER, NOT_ASKED, SKIPPED, STATES, Answers
from .definition import Question
from .texts import TextCell, TextColumn

ORIGINS = ("imported", "full_form", "adaptive", "simulated")
Matrix = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Responses:
    questions: tuple[Question, ...]
    answers: Matrix  # a row per respondent, a column per question: the option's position from 0
    adaptive: NDArray[np.bool_] | None = None  # the rows whose questions were chosen for them, if any
    texts: Mapping[str, TextColumn] = field(default_factory=dict)  # for the questions of other kinds, by code
    weights: NDArray[np.float64] | None = None  # the rows' survey weights, if any; 0 leaves a row out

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

    @property
    def weighed_in(self) -> "Responses":
        """Without the rows whose weight is 0."""
        return self if self.weights is None or self.weights.all() else self.taking(self.weights > 0)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {question.code: column for column, question in enumerate(self.questions)}

    def marks(self, questions: Sequence[Question]) -> Matrix:
        """1 for right and 0 for wrong, which a skipped question is; else NO_ANSWER."""
        marks = np.full((len(self.answers), len(questions)), NO_ANSWER, dtype=np.int8)
        for target, question in enumerate(questions):
            if (column := self.columns.get(question.code)) is not None:
                marks[:, target] = _mark_cells(self.questions[column], question)[self.answers[:, column]]
            elif texts := self.texts.get(question.code):
                marks[:, target] = _with_states([question.is_right(answer) for answer in texts.answers])[texts.cells]
        return marks

    def positions(self, questions: Sequence[Question]) -> Matrix:
        """The chosen options of these questions, with NO_ANSWER whatever the reason for an empty cell."""
        return np.maximum(self.aligned(questions).answers, NO_ANSWER)

    def taking(self, rows: NDArray[np.bool_] | NDArray[np.integer] | slice) -> "Responses":
        texts = {code: column.taking(rows) for code, column in self.texts.items()}
        adaptive = None if self.adaptive is None else self.adaptive[rows]
        weights = None if self.weights is None else self.weights[rows]
        return Responses(self.questions, self.answers[rows], adaptive, texts, weights)

    def aligned(self, questions: Sequence[Question], absent: int = NO_ANSWER) -> "Responses":
        """The answers to these questions, matched by the codes of questions and options."""
        if questions is self.questions:
            return self
        answers = np.full((len(self.answers), len(questions)), absent, dtype=np.int8)
        for target, question in enumerate(questions):
            if (column := self.columns.get(question.code)) is not None:
                answers[:, target] = _move_cells(self.questions[column], question)[self.answers[:, column]]
        return Responses(tuple(questions), answers, self.adaptive, self.texts, self.weights)


def holds_anything(cells: Matrix) -> NDArray[np.bool_]:
    """The rows that have an answer or a mark."""
    return np.asarray(((cells >= 0) | (cells == MARKED_WRONG) | (cells == MARKED_RIGHT)).any(axis=1))


def _move_cells(asked: Question, wanted: Question) -> Matrix:
    """What each cell of the one question is as a cell of the other. Negative cells index it from the end."""
    if asked.holds_marks_for(wanted):
        moved = [MARKED_RIGHT if code == "1" else MARKED_WRONG for code in asked.positions]
    else:
        moved = [wanted.positions.get(code, NO_ANSWER) for code in asked.positions]
    return np.array([*moved, *sorted(STATES)], dtype=np.int8)


def _mark_cells(asked: Question, keyed: Question) -> Matrix:
    """The mark that each cell of the question earns, indexed as above. Without a key, the answers are marks."""
    right = ("1",) if asked.holds_marks_for(keyed) or not keyed.key else keyed.keys
    return _with_states([code in right for code in asked.positions])


def _with_states(marks: Sequence[bool]) -> Matrix:
    empty = [{SKIPPED: 0, MARKED_WRONG: 0, MARKED_RIGHT: 1}.get(state, NO_ANSWER) for state in sorted(STATES)]
    return np.array([*marks, *empty], dtype=np.int8)


def to_responses(questions: tuple[Question, ...], attempts: Sequence[Answers]) -> Responses:
    """With the reason for each empty cell. It goes through the answers, since an adaptive attempt has few."""
    texts = {
        question.code: TextColumn.of(_text_cell(answers, question.code) for answers in attempts)
        for question in questions
        if not question.picks_one
    }
    if texts:
        questions = tuple(question for question in questions if question.picks_one)
    width = len(questions)
    places = {question.code: (column, question.cells) for column, question in enumerate(questions)}
    cells = array("b", [NOT_ASKED]) * (len(attempts) * width)
    for row, answers in enumerate(attempts):
        for code, answer in answers.items():
            if place := places.get(code):
                cells[row * width + place[0]] = place[1].get(answer, NO_ANSWER)
    return Responses(questions, np.frombuffer(cells, dtype=np.int8).reshape(len(attempts), width), texts=texts)


def _text_cell(answers: Answers, code: str) -> TextCell:
    return (answers[code] or SKIPPED) if code in answers else NOT_ASKED


def join_responses(questions: tuple[Question, ...], sources: Sequence[Responses]) -> Responses:
    """Every source's rows, with the chosen options of these questions. Each source's weights are scaled to a mean
    of 1, and a row of a source without any has 1, so that a source counts for as many as it has respondents."""
    answers = [np.empty((0, len(questions)), dtype=np.int8), *(source.positions(questions) for source in sources)]
    adaptive = [np.zeros(len(each.answers), dtype=bool) if each.adaptive is None else each.adaptive for each in sources]
    weights = None
    if any(source.weights is not None for source in sources):
        weights = np.concatenate(
            [_scale_weights(each.weights, own) for each, own in zip(sources, answers[1:], strict=True)]
        )
    flags = np.concatenate([np.empty(0, dtype=bool), *adaptive])
    return Responses(questions, np.vstack(answers), flags, weights=weights)


def _scale_weights(weights: NDArray[np.float64] | None, answers: Matrix) -> NDArray[np.float64]:
    if weights is None:
        return np.ones(len(answers))
    counted = weights[(weights > 0) & (answers >= 0).any(axis=1)]
    return weights / counted.max() / (counted / counted.max()).mean() if len(counted) else np.sign(weights)


def usable_weights(weights: NDArray[np.float64] | None) -> NDArray[np.float64] | None:
    """A row without a weight is left out, as in SPSS and Stata. Where no row has one, nothing is weighted."""
    if weights is None or not (weights > 0).any():
        return None
    return np.where(weights > 0, weights, 0)
