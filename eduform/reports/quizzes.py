"""A class's results in a quiz."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from profiles.charts import Plot, histogram
from profiles.engine.core.arrays import Floats, Mask
from profiles.engine.quiz.shift import share_right
from profiles.engine.scores.differences import Estimate, pick
from profiles.families.keys import KeyCheck, check_keys
from profiles.families.marking import tidy
from profiles.families.quiz import QuizModel
from questionnaires.schema.definition import Part, Question

from .marks import number_questions
from .respondents import PartAnswers

MASTERED = 0.7


@dataclass(frozen=True)
class QuizFigures:
    """A figure is None where too few were asked."""

    mark: Estimate | None  # in points, on the whole quiz
    skills: dict[str, Estimate | None]
    right: dict[Question, Estimate | None]  # each question's share


@dataclass(frozen=True)
class SkillRow:
    name: str
    mastery: Estimate | None
    mastered: int


@dataclass(frozen=True)
class QuizQuestionRow:
    number: int
    check: KeyCheck
    share_wrong: float | None  # of those who were asked
    predicted_wrong: Estimate | None  # in the whole class, if only some were asked


@dataclass(frozen=True)
class OutdatedModel:
    questions: list[Question]  # whose key or points it learnt otherwise
    is_replaced: bool


@dataclass(frozen=True)
class QuizSummary:
    part: Part
    model_id: int | None
    outdated: OutdatedModel | None
    students: int  # who have marks
    total: float
    possible: float  # the mean points of the questions that were asked
    earned: float
    mark: Estimate | None
    marks: Plot | None
    skills: list[SkillRow]
    questions: list[QuizQuestionRow]

    @property
    def doubtful(self) -> list[QuizQuestionRow]:
        return [row for row in self.questions if row.check.doubt]

    @property
    def typed(self) -> list[QuizQuestionRow]:
        """Those that have wrong answers which the teacher might accept."""
        return [row for row in self.questions if row.check.commonest and not row.check.question.options]

    @property
    def left_out(self) -> list[Question]:
        return [question for question in self.part.questions if question.key and not question.is_marked]

    @property
    def is_weighted(self) -> bool:
        return any(question.points != 1 for question in self.part.keyed)

    @property
    def has_discriminations(self) -> bool:
        return any(row.check.discrimination is not None for row in self.questions)

    @property
    def has_predictions(self) -> bool:
        return any(row.predicted_wrong for row in self.questions)


def measure_quiz(answers: PartAnswers, *, with_questions: bool = True) -> QuizFigures:
    marker, marks, count = answers.marker, answers.marks, len(answers.part.keyed)
    whole = pick(marks.means(marker.points.each[None]), 0, (0, 1))
    skills, right = marks.means(marker.skill_members), {}
    if with_questions:
        questions = marks.means(np.eye(count, dtype=bool))
        right = {each: pick(questions, marker.columns[each.code], (0, 1), is_share=True) for each in answers.part.keyed}
    return QuizFigures(
        mark=whole.times(marker.points.total) if whole else None,
        skills={skill: pick(skills, index, (0, 1)) for index, skill in enumerate(marker.skills)},
        right=right,
    )


def check_part(answers: PartAnswers) -> list[KeyCheck]:
    return check_keys(answers.part.keyed, [replace(answers.respondents.given, adaptive=answers.adaptive)])


def find_outdated(answers: PartAnswers) -> OutdatedModel | None:
    """Of the models that these students had, or that the next ones would have had."""
    respondents, part = answers.respondents, answers.part
    in_use = respondents.catalogue.in_use(part, respondents.version_id)
    stored = [cohort.stored for cohort in answers.marked if not cohort.afterwards]
    stored.append(in_use or respondents.catalogue.last_chosen(part))
    models = [each.model for each in stored if each and isinstance(each.model, QuizModel)]
    changed = {question for model in models for question in model.marked_otherwise(part.by_code)}
    pinned = [cohort.model for cohort in answers.marked if isinstance(cohort.model, QuizModel)]
    changed.update(question for model in pinned for question in model.unlearnt)
    return OutdatedModel([each for each in part.questions if each in changed], in_use is not None) if changed else None


def summarise_quiz(answers: PartAnswers) -> QuizSummary:
    figures, marker, numbers = measure_quiz(answers), answers.marker, number_questions(answers.part)
    marks = answers.marks.marks[answers.marks.took]
    weights = answers.respondents.weights_of(answers.marks.took)
    mastered = (np.nan_to_num(share_right(answers.marks.expected, marker.skill_members)) >= MASTERED).sum(axis=0)
    scores = [cohort.verdicts.predicted[cohort.verdicts.asked > 0] for cohort in answers.marked]
    return QuizSummary(
        part=answers.part,
        model_id=answers.marked[-1].model_id if answers.marked else None,
        outdated=find_outdated(answers),
        students=len(marks),
        total=tidy(marker.points.total),
        possible=_average(marker.points.sum(marks >= 0), weights) or 0,
        earned=_average(marker.points.earned(marks), weights) or 0,
        mark=figures.mark,
        marks=_plot(np.concatenate([np.empty(0), *scores]), marker.points.total),
        skills=[SkillRow(*each, int(count)) for each, count in zip(figures.skills.items(), mastered, strict=True)],
        questions=[
            QuizQuestionRow(
                numbers[check.question.code],
                check,
                _share_wrong(answers, check),
                _predicted_wrong(figures.right[check.question]),
            )
            for check in check_part(answers)
        ],
    )


def _average(values: Floats | Mask, weights: Floats | None) -> float | None:
    return float(np.average(values, weights=weights)) if len(values) else None


def _share_wrong(answers: PartAnswers, check: KeyCheck) -> float | None:
    marks = answers.marks.marks[:, answers.marker.columns[check.question.code]]
    return _average(marks[marks >= 0] == 0, answers.respondents.weights_of(marks >= 0))


def _predicted_wrong(right: Estimate | None) -> Estimate | None:
    return right.turned() if right and right.measured < 1 else None


def _plot(marks: Floats, most: float) -> Plot | None:
    known = np.floor(marks[~np.isnan(marks)] + 0.5).astype(int)
    return histogram(np.bincount(known, minlength=ceil(most) + 1).tolist(), 0) if len(known) else None
