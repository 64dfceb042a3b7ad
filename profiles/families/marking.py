"""Scores, mastery and questions' figures, for the student's page, the reports and the exports alike."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from questionnaires.schema.definition import Part, Question

from ..engine.core.arrays import Floats, Ints
from .quiz import Quiz


@dataclass(frozen=True, eq=False)
class Marked:
    """N students. Where there is no checked model, nothing is predicted: the figures are NaN, and the
    interval is all that is still possible."""

    right: Ints
    asked: Ints
    predicted: Floats
    low: Ints
    high: Ints
    chances: Floats  # (N, J), in the part's order
    mastery: dict[str, Floats]


@dataclass(frozen=True)
class QuestionFigures:
    number: int
    question: Question
    difficulty: float  # the share of wrong answers
    discrimination: float
    implies: list[str]


def mark_quiz(part: Part, quiz: Quiz | None, marks: Ints) -> Marked:
    right, asked = (marks == 1).sum(axis=1), (marks >= 0).sum(axis=1)
    low, high = right, right + len(part.keyed) - asked
    predicted, chances = np.where(low == high, right, np.nan), np.full(marks.shape, np.nan)
    if quiz and not quiz.missing_rows:
        order = [quiz.columns[question.code] for question in part.keyed]
        belief = quiz.scorer.believe(marks[:, np.argsort(order)])
        predicted, (low, high) = belief.score, belief.interval
        chances = quiz.scorer.knowledge.chances(belief.marks)[:, order]
    expected, mastery = np.where(marks >= 0, marks, chances), {}
    for skill in dict.fromkeys(skill for question in part.keyed for skill in question.skills):
        own = expected[:, [skill in question.skills for question in part.keyed]]
        known = (~np.isnan(own)).sum(axis=1)
        mastery[skill] = np.where(known, np.nansum(own, axis=1) / np.maximum(known, 1), np.nan)
    return Marked(right, asked, predicted, low, high, chances, mastery)


def describe_questions(quiz: Quiz, part: Part) -> list[QuestionFigures]:
    columns = [quiz.columns[question.code] for question in part.keyed]
    return [
        QuestionFigures(
            number,
            question,
            float(expit(-quiz.poks.prior[column])),
            float(quiz.irt.discrimination[column]),
            [quiz.questions[other].code for other in np.flatnonzero(quiz.poks.links[column])],
        )
        for number, (question, column) in enumerate(zip(part.keyed, columns, strict=True), 1)
    ]
