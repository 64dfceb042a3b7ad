"""What the families' plain data have in common. Readers raise ValueError, and `registry` words it."""

from typing import Any

import numpy as np

from questionnaires.schema.checking import check_question
from questionnaires.schema.definition import MOST_QUESTIONS, Question
from questionnaires.schema.plain import from_data

from ..engine.core.arrays import Floats


def read_questions(data: Any) -> tuple[Question, ...]:
    questions = from_data(data, tuple[Question, ...])
    codes = {question.code for question in questions if question.modelled}
    if len(codes) != len(questions) or not 1 <= len(codes) <= MOST_QUESTIONS:
        raise ValueError(f"it needs 1 to {MOST_QUESTIONS} questions with options, each with a code of its own.")
    for question in questions:
        check_question(question)
    return questions


def bounded_array(values: Any, shape: tuple[int, ...], name: str, bound: float) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not (np.abs(array) <= bound).all():
        raise ValueError(f"{name} must be within ±{bound}, in the shape {tuple(map(int, shape))}.")
    return array
