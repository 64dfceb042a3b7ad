"""The family that marks a quiz, and predicts the marks of the questions that were not asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from questionnaires.errors import InputError
from questionnaires.schema.definition import Part, PartKind, Question
from questionnaires.schema.plain import to_data
from questionnaires.schema.responses import Matrix, Responses
from questionnaires.schema.upgrades import Data, Format
from questionnaires.translating import gettext as _

from ..engine.core.arrays import Ints, Progress, ignore_progress
from ..engine.core.questioning import Rule
from ..engine.quiz.fitted import FittedQuiz, QuizSettings, fit_quiz, tune_quiz
from ..engine.quiz.scoring import Scorer
from ..engine.quiz.shift import ClassMarks
from .data import read_questions
from .marking import Marked, Marker
from .protocol import FitOptions, Model, NoResponses
from .quiz_data import read_fitted, write_fitted
from .sentences import summarise_quiz


@dataclass(frozen=True)
class QuestionFigures:
    question: Question
    difficulty: float  # the share of wrong answers
    discrimination: float
    implies: list[str]


@dataclass(frozen=True, eq=False)
class QuizModel(Marker, Model[Marked]):
    fitted: FittedQuiz

    part_kind = PartKind.QUIZ
    format = Format("eduform-quiz")
    settings_type = QuizSettings
    tuned_fields = ("settings", "predictor", "spread", "missing_rows", "gains", "stops")

    @classmethod
    def questions_of(cls, part: Part) -> tuple[Question, ...]:
        return part.keyed

    @classmethod
    def unfitted(cls, part: Part) -> Marker | None:
        return Marker(part.keyed) if part.keyed else None

    @classmethod
    def fit(
        cls,
        questions: tuple[Question, ...],
        sources: Sequence[Responses],
        options: FitOptions,
        settings: QuizSettings,
        progress: Progress = ignore_progress,
    ) -> Self:
        marks = _enough(_usable_marks(questions, sources))
        skills = Marker(questions).skill_members
        fitted = fit_quiz(
            marks, settings, skills=skills, tests=options.link_tests, seed=options.seed, progress=progress
        )
        return cls(questions, fitted)

    def tune(
        self,
        sources: Sequence[Responses],
        settings: QuizSettings,
        *,
        own_rows: bool,
        progress: Progress = ignore_progress,
    ) -> Self:
        marks = _enough(_usable_marks(self.questions, sources))
        return replace(self, fitted=tune_quiz(self.fitted, marks, settings, own_rows=own_rows, progress=progress))

    @classmethod
    def read(cls, data: Data) -> Self:
        questions = read_questions(data["questions"])
        return cls(questions, read_fitted(data, Marker(questions).skill_members))

    def write(self) -> Data:
        return {"questions": to_data(self.questions), **write_fitted(self.fitted)}

    def suits(self, part: Part) -> bool:
        """The score is of the whole quiz, so it must have just these questions, with the same keys."""
        return {(each.code, each.key) for each in part.keyed} == {(each.code, each.key) for each in self.questions}

    def worded(self, part: Part) -> Self:
        return replace(self, questions=tuple(part.by_code[code] for code in self.columns)) if self.suits(part) else self

    def count_rows(self, sources: Sequence[Responses]) -> int:
        return len(_usable_marks(self.questions, sources))

    def judge(self, encoded: Ints) -> Marked:
        """A model that could not be checked predicts nothing."""
        marked = super().judge(encoded)
        if not self.rule.stops_early:
            return marked
        belief = self.fitted.scorer.believe(encoded)
        low, high = belief.interval
        return replace(
            marked, predicted=belief.score, low=low, high=high, chances=self.fitted.scorer.knowledge.chances(encoded)
        )

    def class_marks(self, marks: Ints) -> ClassMarks:
        return ClassMarks(self.fitted.estimates.irt if self.rule.stops_early else None, self.skill_members, marks)

    def predictor(self, seed: int = 0) -> Scorer:
        return replace(self.fitted.scorer, seed=seed)

    @property
    def rule(self) -> Rule:
        return self.fitted.rule

    @property
    def settings(self) -> QuizSettings:
        return self.fitted.settings

    @property
    def rows(self) -> int:
        return self.fitted.rows

    @property
    def summary(self) -> str:
        return summarise_quiz(self.fitted, len(self.questions))

    def describe_questions(self, part: Part) -> list[QuestionFigures]:
        """In the part's order, if it suits the model."""
        poks, irt = self.fitted.estimates.poks, self.fitted.estimates.irt
        figures = []
        for question in part.keyed if self.suits(part) else self.questions:
            column = self.columns[question.code]
            implies = [self.questions[other].code for other in np.flatnonzero(poks.links[column])]
            difficulty = float(expit(-poks.prior[column]))
            figures.append(QuestionFigures(question, difficulty, float(irt.discrimination[column]), implies))
        return figures


def _usable_marks(questions: tuple[Question, ...], sources: Sequence[Responses]) -> Matrix:
    """Of the rows that were not adaptive: links and covariances would be biased by the others."""
    none = np.empty((0, len(questions)), dtype=np.int8)
    marks = np.vstack([none, *(source.unbiased.marks(questions) for source in sources)])
    return marks[(marks >= 0).any(axis=1)]


def _enough(marks: Matrix) -> Matrix:
    if not len(marks):
        raise NoResponses
    if len(marks) < 2:
        raise InputError(_("A quiz needs the results of at least two students."))
    return marks
