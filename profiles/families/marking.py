"""Marks and mastery, for the student's page, the reports and the exports alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from questionnaires.guide import Standing
from questionnaires.schema.attempts import QuizResult, SkillResult
from questionnaires.schema.cells import Answers
from questionnaires.schema.responses import Matrix, Responses

from ..engine.core.arrays import Floats, Ints, Mask
from ..engine.quiz.shift import ClassMarks, share_right
from .protocol import Judge, Words


@dataclass(frozen=True, eq=False)
class Marked:
    """N students. Where nothing is predicted the figures are NaN, and the interval is all that is still possible."""

    marks: Ints  # (N, J)
    right: Ints
    asked: Ints
    predicted: Floats
    low: Ints
    high: Ints
    chances: Floats  # (N, J)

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
        right, asked = (encoded == 1).sum(axis=1), (encoded >= 0).sum(axis=1)
        unasked = len(self.questions) - asked
        return Marked(
            marks=encoded,
            right=right,
            asked=asked,
            predicted=np.where(unasked, np.nan, right),
            low=right,
            high=right + unasked,
            chances=np.full(encoded.shape, np.nan),
        )

    def class_marks(self, marks: Ints) -> ClassMarks:
        return ClassMarks(None, self.skill_members, marks)

    @cached_property
    def skills(self) -> list[str]:
        return list(dict.fromkeys(skill for question in self.questions for skill in question.skills))

    @cached_property
    def skill_members(self) -> Mask:
        """(skills, J)"""
        members = [[skill in question.skills for question in self.questions] for skill in self.skills]
        return np.array(members, dtype=bool).reshape(len(self.skills), len(self.questions))

    def describe(self, answers: Answers, words: Sequence[Words]) -> Standing:
        marked = self.judge(self.encode_one(answers))
        asked = [question for question in self.questions if question.code in answers]
        is_full, predicted = int(marked.asked[0]) == len(self.questions), float(marked.predicted[0])
        skills = [
            SkillResult(skill, round(level, 3), sum(skill in question.skills for question in asked))
            for skill, level in zip(
                self.skills, share_right(marked.expected, self.skill_members)[0].tolist(), strict=True
            )
            if not np.isnan(level)
        ]
        result = QuizResult(
            right=int(marked.right[0]),
            asked=int(marked.asked[0]),
            total=len(self.questions),
            predicted=None if is_full or np.isnan(predicted) else round(predicted, 2),
            low=int(marked.low[0]),
            high=int(marked.high[0]),
            skills=tuple(skills),
        )
        return Standing(chances=(), profile=None, name="", explanation="", full=is_full, confirmed=True, quiz=result)
