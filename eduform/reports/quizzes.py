"""A class's results in a quiz."""

from dataclasses import dataclass

import numpy as np

from profiles.charts import Plot, histogram
from profiles.engine.core.arrays import Floats, Ints
from questionnaires.schema.definition import Part, Question

from .group import Group, QuizCohort

MASTERED, FEWEST_TO_CORRELATE = 0.7, 10


@dataclass(frozen=True)
class QuizSummary:
    part: Part
    model_id: int | None
    students: int
    asked: float
    right: float
    score: float | None  # the mean full score, real or predicted
    scores: Plot | None
    skills: list[tuple[str, float, int]]  # each one's mean mastery, and how many have mastered it
    questions: list[tuple[Question, int, float | None, float | None]]  # how many were asked; difficulty; discrimination


def summarise_quizzes(group: Group) -> list[QuizSummary]:
    parts = {cohort.part.code: cohort.part for cohort in group.quizzes}
    return [_summarise(part, [each for each in group.quizzes if each.part is part]) for part in parts.values()]


def _summarise(part: Part, cohorts: list[QuizCohort]) -> QuizSummary:
    marks = np.vstack([cohort.marks for cohort in cohorts])
    expected = np.where(marks >= 0, marks, np.vstack([cohort.marked.chances for cohort in cohorts]))
    scores = _known(np.concatenate([cohort.marked.predicted for cohort in cohorts]))
    levels = {
        skill: _known(np.concatenate([c.marked.mastery[skill] for c in cohorts])) for skill in cohorts[0].marked.mastery
    }
    return QuizSummary(
        part=part,
        model_id=cohorts[-1].model_id,
        students=len(marks),
        asked=float((marks >= 0).sum(axis=1).mean()),
        right=float((marks == 1).sum(axis=1).mean()),
        score=float(scores.mean()) if len(scores) else None,
        scores=histogram(np.bincount(scores.round().astype(int), minlength=len(part.keyed) + 1).tolist(), 0)
        if len(scores)
        else None,
        skills=[
            (skill, float(each.mean()), int((each >= MASTERED).sum())) for skill, each in levels.items() if len(each)
        ],
        questions=[
            (
                question,
                int((marks[:, j] >= 0).sum()),
                1 - float(own.mean()) if len(own := _known(expected[:, j])) else None,
                _discrimination(marks, j),
            )
            for j, question in enumerate(part.keyed)
        ],
    )


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _discrimination(marks: Ints, column: int) -> float | None:
    """The correlation with the score on the other questions, among those who took the whole quiz."""
    complete = marks[(marks >= 0).all(axis=1)]
    own, rest = complete[:, column], complete.sum(axis=1) - complete[:, column]
    return float(np.corrcoef(own, rest)[0, 1]) if len(own) >= FEWEST_TO_CORRELATE and own.std() and rest.std() else None
