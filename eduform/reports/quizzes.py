"""A class's results in a quiz."""

from dataclasses import dataclass

import numpy as np

from profiles.charts import Plot, histogram
from profiles.engine.core.arrays import Floats, Ints
from profiles.families.marking import Marker
from questionnaires.schema.definition import Part, Question

from .respondents import Cohort, Respondents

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


def summarise_quizzes(respondents: Respondents) -> list[QuizSummary]:
    parts = {cohort.part.code: cohort.part for cohort in respondents.quiz_cohorts}
    return [
        _summarise(part, [each for each in respondents.quiz_cohorts if each.part is part]) for part in parts.values()
    ]


def _summarise(part: Part, cohorts: list[Cohort[Marker]]) -> QuizSummary:
    orders = [[cohort.model.columns[question.code] for question in part.keyed] for cohort in cohorts]
    marks = np.vstack([cohort.answers[:, order] for cohort, order in zip(cohorts, orders, strict=True)])
    expected = np.vstack([each.verdicts.expected[:, order] for each, order in zip(cohorts, orders, strict=True)])
    scores = _known(np.concatenate([cohort.verdicts.predicted for cohort in cohorts]))
    levels = {
        skill: _known(np.concatenate([c.verdicts.mastery[skill] for c in cohorts]))
        for skill in cohorts[0].verdicts.mastery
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
