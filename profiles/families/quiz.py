"""The family that marks a quiz, and predicts the marks of the questions that were not asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from questionnaires.errors import InputError
from questionnaires.guide import Advice
from questionnaires.schema.cells import Answers
from questionnaires.schema.definition import Part, PartKind, Question
from questionnaires.schema.plain import to_data
from questionnaires.schema.responses import Matrix, Responses
from questionnaires.schema.upgrades import Data, Format
from questionnaires.translating import gettext as _

from ..engine.core.arrays import Floats, Ints, Progress, ignore_progress
from ..engine.core.questioning import Rule
from ..engine.quiz.doubts import Doubt
from ..engine.quiz.fitted import FittedQuiz, QuizSettings, fit_quiz, tune_quiz
from ..engine.quiz.points import PLACES, Points
from ..engine.quiz.scoring import RULE, Scorer
from ..engine.quiz.shift import ClassMarks
from .advising import advise_adaptively
from .data import read_questions
from .keys import check_keys
from .marking import Marked, Marker
from .protocol import FitOptions, Model, NoResponses
from .quiz_data import read_fitted, write_fitted
from .sentences import summarise_quiz


@dataclass(frozen=True)
class QuestionFigures:
    question: Question
    difficulty: float | None  # the share of wrong answers among those who had it
    discrimination: float
    implies: list[str]
    doubt: Doubt | None


@dataclass(frozen=True, eq=False)
class QuizModel(Marker, Model[Marked]):
    """Its questions are those that are marked now. After a key was corrected, `fitted` speaks only for the first of
    them. The rest are always asked and marked directly, and nothing is predicted from them."""

    fitted: FittedQuiz
    doubts: Mapping[str, Doubt] | None = None  # by code; None if its keys were not checked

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
        marker = Marker(questions)
        fitted = fit_quiz(
            marks,
            settings,
            skills=marker.skill_members,
            points=marker.points,
            tests=options.link_tests,
            seed=options.seed,
            progress=progress,
        )
        checks = check_keys(questions, [source.unbiased for source in sources])
        return cls(questions, fitted, {each.question.code: each.doubt for each in checks if each.doubt})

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
        marker = Marker(read_questions(data["questions"], are_marked=True))
        if not all(question.points > 0 for question in marker.questions):
            raise ValueError("each of its questions must be worth some points.")
        doubts = msgspec.convert(data.get("doubts"), dict[str, Doubt] | None)
        return cls(marker.questions, read_fitted(data, marker.skill_members, marker.points), doubts)

    def write(self) -> Data:
        return {"questions": to_data(self.questions), **write_fitted(self.fitted), "doubts": to_data(self.doubts)}

    @cached_property
    def learnt(self) -> tuple[Question, ...]:
        return self.questions[: len(self.fitted.points.each)]

    @property
    def unlearnt(self) -> tuple[Question, ...]:
        return self.questions[len(self.learnt) :]

    def suits(self, part: Part) -> bool:
        """The score is of the whole quiz, so it must have just these questions, with the same keys and points."""
        has_the_same = {each.code for each in part.keyed} == {each.code for each in self.learnt}
        return has_the_same and not self.marked_otherwise(part.by_code)

    def marked_otherwise(self, questions: Mapping[str, Question]) -> list[Question]:
        """Those of these whose key or points are not what it learnt."""
        pairs = ((own, questions.get(own.code, own)) for own in self.learnt)
        return [now for own, now in pairs if (now.marking, now.points) != (own.marking, own.points)]

    def worded(self, part: Part) -> Self:
        """An attempt keeps the model that it began with, also when a key or points are corrected."""
        if self.suits(part):
            return replace(self, questions=tuple(part.by_code[own.code] for own in self.learnt))
        now = {question.code: question for question in part.keyed}
        kept = [now.pop(own.code) for own in self.learnt if own.code in now and now[own.code].marking == own.marking]
        columns = np.array([self.columns[question.code] for question in kept], dtype=int)
        fitted = self.fitted.taking(columns, Points.of(question.points for question in kept))
        return replace(self, questions=(*kept, *now.values()), fitted=fitted)

    def count_rows(self, sources: Sequence[Responses]) -> int:
        return len(_usable_marks(self.questions, sources))

    def judge(self, encoded: Ints) -> Marked:
        """A model that could not be checked predicts nothing."""
        marked = super().judge(encoded)
        if not self.rule.stops_early:
            return marked
        known, rest = np.hsplit(encoded, [len(self.learnt)])
        belief, chances = self.fitted.scorer.believe(known), marked.chances.copy()
        chances[:, : len(self.learnt)] = self.fitted.scorer.knowledge.chances(known)
        # An unlearnt question that was not asked counts like the student's others, and the range allows for any mark.
        points, (low, high) = Points.of(question.points for question in self.unlearnt), belief.interval
        earned, unasked = points.earned(rest), points.unasked(rest)
        return replace(
            marked,
            chances=chances,
            predicted=belief.score + earned + unasked * belief.score / self.fitted.points.total,
            low=(low + earned).round(PLACES),
            high=(high + earned + unasked).round(PLACES),
        )

    def guide(self, part: Part, answers: Answers, *, leaving: bool, seed: int) -> Advice:
        if not self.learnt:
            unasked = tuple(code for code in part.by_code if code not in answers)
            return Advice(unasked[:1], may_stop=False, left=len(unasked), is_last=len(unasked) <= 1)
        columns = {question.code: column for column, question in enumerate(self.learnt)}
        marks = self.encode_one(answers)[:, : len(columns)]
        return advise_adaptively(part, columns, self.predictor(seed), self.rule, marks, answers, leaving, seed)

    def class_marks(self, marks: Ints, weights: Floats | None = None) -> ClassMarks:
        irt = self.fitted.estimates.irt if self.rule.stops_early else None
        return ClassMarks(irt, self.skill_members, marks, weights)

    def predictor(self, seed: int = 0) -> Scorer:
        return replace(self.fitted.scorer, seed=seed)

    @property
    def rule(self) -> Rule:
        return self.fitted.rule if self.learnt else replace(RULE, stops_early=False)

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
        """Those that it has learnt, in the part's order."""
        fitted, places = self.fitted, {code: place for place, code in enumerate(part.by_code)}
        figures = [
            QuestionFigures(
                question=question,
                difficulty=float(fitted.wrong[column] / fitted.asked[column]) if fitted.asked[column] else None,
                discrimination=float(fitted.estimates.irt.discrimination[column]),
                implies=[self.questions[other].code for other in np.flatnonzero(fitted.estimates.poks.links[column])],
                doubt=(self.doubts or {}).get(question.code),
            )
            for column, question in enumerate(self.learnt)
        ]
        return sorted(figures, key=lambda each: places.get(each.question.code, len(places)))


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
