"""A class's results in a quiz."""

from dataclasses import dataclass

import numpy as np

from profiles.charts import Plot, histogram
from profiles.engine.core.arrays import Floats, Ints
from profiles.engine.quiz.shift import share_right
from profiles.engine.scores.differences import Estimate, pick
from questionnaires.schema.definition import Part, Question

from .respondents import PartAnswers

MASTERED, FEWEST_TO_CORRELATE = 0.7, 10


@dataclass(frozen=True)
class QuizFigures:
    """A figure is None where too few were asked."""

    mark: Estimate | None  # on the whole quiz
    skills: dict[str, Estimate | None]
    right: dict[Question, Estimate | None]  # each question's share


@dataclass(frozen=True)
class SkillRow:
    name: str
    mastery: Estimate | None
    mastered: int


@dataclass(frozen=True)
class QuizQuestionRow:
    question: Question
    asked: int
    wrong: Estimate | None
    discrimination: float | None


@dataclass(frozen=True)
class QuizSummary:
    part: Part
    model_id: int | None
    asked: float
    right: float
    mark: Estimate | None
    marks: Plot | None
    skills: list[SkillRow]
    questions: list[QuizQuestionRow]


def measure_quiz(answers: PartAnswers) -> QuizFigures:
    marker, marks, count = answers.marker, answers.marks, len(answers.part.keyed)
    whole = pick(marks.means(np.ones((1, count), dtype=bool)), 0, (0, 1))
    skills, questions = marks.means(marker.skill_members), marks.means(np.eye(count, dtype=bool))
    return QuizFigures(
        mark=whole.times(count) if whole else None,
        skills={skill: pick(skills, index, (0, 1)) for index, skill in enumerate(marker.skills)},
        right={each: pick(questions, marker.columns[each.code], (0, 1), is_share=True) for each in answers.part.keyed},
    )


def summarise_quiz(answers: PartAnswers) -> QuizSummary:
    figures, marker, marks = measure_quiz(answers), answers.marker, answers.marks.marks
    mastered = (np.nan_to_num(share_right(answers.marks.expected, marker.skill_members)) >= MASTERED).sum(axis=0)
    questions = []
    for question, right in figures.right.items():
        column = marker.columns[question.code]
        asked = int((marks[:, column] >= 0).sum())
        questions.append(
            QuizQuestionRow(question, asked, right.turned() if right else None, _discrimination(marks, column))
        )
    return QuizSummary(
        part=answers.part,
        model_id=answers.marked[-1].model_id,
        asked=float((marks >= 0).sum(axis=1).mean()),
        right=float((marks == 1).sum(axis=1).mean()),
        mark=figures.mark,
        marks=_plot(np.concatenate([cohort.verdicts.predicted for cohort in answers.marked]), len(questions)),
        skills=[SkillRow(*each, int(count)) for each, count in zip(figures.skills.items(), mastered, strict=True)],
        questions=questions,
    )


def _plot(marks: Floats, most: int) -> Plot | None:
    known = marks[~np.isnan(marks)].round().astype(int)
    return histogram(np.bincount(known, minlength=most + 1).tolist(), 0) if len(known) else None


def _discrimination(marks: Ints, column: int) -> float | None:
    """The correlation with the score on the other questions, among those who took the whole quiz."""
    complete = marks[(marks >= 0).all(axis=1)]
    own, rest = complete[:, column], complete.sum(axis=1) - complete[:, column]
    return float(np.corrcoef(own, rest)[0, 1]) if len(own) >= FEWEST_TO_CORRELATE and own.std() and rest.std() else None
