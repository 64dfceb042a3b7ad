"""Marks and mastery, for the student's page, the reports and the exports alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from questionnaires.guide import Standing
from questionnaires.schema.attempts import QuizResult, SkillResult
from questionnaires.schema.cells import Answers
from questionnaires.schema.definition import Question
from questionnaires.schema.responses import Matrix, Responses

from ..engine.core.arrays import Floats, Ints
from .protocol import Judge, Words


@dataclass(frozen=True, eq=False)
class Marked:
    """N students. Where nothing is predicted the figures are NaN, and the interval is all that is still possible."""

    questions: tuple[Question, ...]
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

    @cached_property
    def mastery(self) -> dict[str, Floats]:
        mastery = {}
        for skill in dict.fromkeys(skill for question in self.questions for skill in question.skills):
            own = self.expected[:, [skill in question.skills for question in self.questions]]
            known = (~np.isnan(own)).sum(axis=1)
            mastery[skill] = np.where(known, np.nansum(own, axis=1) / np.maximum(known, 1), np.nan)
        return mastery


@dataclass(frozen=True, eq=False)
class Marker(Judge[Marked]):
    """Marks what was asked, and predicts nothing."""

    def encode(self, responses: Responses) -> Matrix:
        return responses.marks(self.questions)

    def judge(self, encoded: Ints) -> Marked:
        right, asked = (encoded == 1).sum(axis=1), (encoded >= 0).sum(axis=1)
        unasked = len(self.questions) - asked
        return Marked(
            questions=self.questions,
            marks=encoded,
            right=right,
            asked=asked,
            predicted=np.where(unasked, np.nan, right),
            low=right,
            high=right + unasked,
            chances=np.full(encoded.shape, np.nan),
        )

    def describe(self, answers: Answers, words: Sequence[Words]) -> Standing:
        marked = self.judge(self.encode_one(answers))
        asked = [question for question in self.questions if question.code in answers]
        is_full, predicted = int(marked.asked[0]) == len(self.questions), float(marked.predicted[0])
        skills = [
            SkillResult(skill, round(float(levels[0]), 3), sum(skill in question.skills for question in asked))
            for skill, levels in marked.mastery.items()
            if not np.isnan(levels[0])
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
