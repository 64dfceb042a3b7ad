"""Marks and mastery, for the student's page, the reports and the exports alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from questionnaires.guide import Standing
from questionnaires.schema.attempts import PointsResult, QuizResult, SkillResult
from questionnaires.schema.cells import Answers
from questionnaires.schema.responses import Matrix, Responses

from ..engine.core.arrays import Floats, Ints, Mask
from ..engine.quiz.points import Points
from ..engine.quiz.shift import ClassMarks, share_right
from .protocol import Judge, Words


def tidy(points: float) -> int | float:
    """As it is written: 2, 2.5 or 0.33."""
    rounded = round(float(points), 2)
    return int(rounded) if rounded.is_integer() else rounded


@dataclass(frozen=True, eq=False)
class Marked:
    """N students. Where nothing is predicted the figures are NaN, and the interval is all that is still possible."""

    marks: Ints  # (N, J)
    right: Ints
    asked: Ints
    chances: Floats  # (N, J)
    # These are in points.
    earned: Floats
    possible: Floats  # from the questions that were asked
    predicted: Floats
    low: Floats
    high: Floats

    @property
    def expected(self) -> Floats:
        """(N, J): the mark, or else its chance."""
        return np.where(self.marks >= 0, self.marks, self.chances)


@dataclass(frozen=True, eq=False)
class Marker(Judge[Marked]):
    """Marks what was asked, and predicts nothing."""

    def encode(self, responses: Responses) -> Matrix:
        return responses.marks(self.questions)

    def judge(self, encoded: Ints) -> Marked:
        is_asked, earned = encoded >= 0, self.points.earned(encoded)
        return Marked(
            marks=encoded,
            right=(encoded == 1).sum(axis=1),
            asked=is_asked.sum(axis=1),
            chances=np.full(encoded.shape, np.nan),
            earned=earned,
            possible=self.points.sum(is_asked),
            predicted=np.where(is_asked.all(axis=1), earned, np.nan),
            low=earned,
            high=self.points.sum(encoded != 0),
        )

    @cached_property
    def points(self) -> Points:
        return Points.of(question.points for question in self.questions)

    def class_marks(self, marks: Ints, weights: Floats | None = None) -> ClassMarks:
        return ClassMarks(None, self.skill_members, marks, weights)

    @cached_property
    def skills(self) -> list[str]:
        return list(dict.fromkeys(skill for question in self.questions for skill in question.skills))

    @cached_property
    def skill_members(self) -> Mask:
        """(skills, J)"""
        members = [[skill in question.skills for question in self.questions] for skill in self.skills]
        return np.array(members, dtype=bool).reshape(len(self.skills), len(self.questions))

    def describe(self, answers: Answers, words: Sequence[Words]) -> Standing | None:
        if not self.questions:
            return None
        marked = self.judge(self.encode_one(answers))
        asked = [question for question in self.questions if question.code in answers]
        levels = share_right(marked.expected, self.skill_members)[0].tolist()
        skills = tuple(
            SkillResult(skill, round(level, 3), sum(skill in question.skills for question in asked))
            for skill, level in zip(self.skills, levels, strict=True)
            if not np.isnan(level)
        )
        result = self.result(marked, 0, skills)
        is_full = result.asked == result.total
        return Standing(chances=(), profile=None, name="", explanation="", full=is_full, confirmed=True, quiz=result)

    def result(self, marked: Marked, row: int, skills: tuple[SkillResult, ...] = ()) -> QuizResult:
        asked, predicted = int(marked.asked[row]), float(marked.predicted[row])
        points = PointsResult(tidy(marked.earned[row]), tidy(marked.possible[row]), tidy(self.points.total))
        return QuizResult(
            right=int(marked.right[row]),
            asked=asked,
            total=len(self.questions),
            predicted=None if asked == len(self.questions) or np.isnan(predicted) else round(predicted, 2),
            low=tidy(marked.low[row]),
            high=tidy(marked.high[row]),
            skills=skills,
            weighted=None if (self.points.each == 1).all() else points,
        )
