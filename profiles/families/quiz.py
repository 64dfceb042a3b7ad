"""A quiz's model: what one fit produced for a part whose questions have keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from questionnaires.errors import InputError
from questionnaires.schema.definition import Part, Question
from questionnaires.translating import gettext as _

from ..engine.core.arrays import Ints, Progress, ignore_progress, join_records
from ..engine.quiz import study
from ..engine.quiz.ensemble import Ensemble, fit_ensemble
from ..engine.quiz.irt import Irt, fit_irt
from ..engine.quiz.poks import LinkTests, Poks, fit_poks, without_inference
from ..engine.quiz.scoring import NORMAL_90, Knowledge, Scorer

PREDICTORS = ("poks", "best")
# Students with a mark for every question, before an interval from their errors is trusted.
FEWEST_TO_STOP_EARLY = 100


@dataclass(frozen=True)
class QuizSettings:
    precision: float | None = None  # in points either way; by default a tenth of the questions
    predictor: str = ""  # by default, the one that cross-validation prefers
    variety: int = 1

    def points(self, questions: int) -> float:
        return self.precision or max(1, round(questions / 10))


@dataclass(frozen=True, eq=False)
class Quiz:
    questions: tuple[Question, ...]
    settings: QuizSettings
    predictor: str
    poks: Poks
    ensemble: Ensemble
    irt: Irt
    spread: float
    rows: int
    missing_rows: int
    gains: dict[str, float]  # each predictor's cross-validated accuracy gain, and that of "none"
    stops: study.Stops | None  # on held-out students

    @cached_property
    def columns(self) -> dict[str, int]:
        return {question.code: column for column, question in enumerate(self.questions)}

    @cached_property
    def scorer(self) -> Scorer:
        knowledge = self.poks if self.predictor == "poks" else self.ensemble
        return Scorer(
            knowledge, self.irt, self.settings.points(len(self.questions)), self.spread, self.settings.variety
        )

    @property
    def summary(self) -> str:
        if self.missing_rows or self.stops is None:
            message = _(
                "Every question is asked: it takes about %(count)d more complete results "
                "to know how precise a shorter quiz is."
            )
            return message % {"count": self.missing_rows}
        return _(
            "About %(asked)d of %(all)d questions; the score’s range is %(width).1f points wide, "
            "and holds the full score for %(covered)d in 100."
        ) % {
            "asked": round(self.stops.asked),
            "all": len(self.questions),
            "width": self.stops.width,
            "covered": round(100 * self.stops.coverage),
        }

    def suits(self, part: Part) -> bool:
        """The score is of the whole quiz, so it must have just these questions, with the same keys."""
        return {(q.code, q.key) for q in part.keyed} == {(q.code, q.key) for q in self.questions}


def fit_quiz(
    questions: Sequence[Question],
    marks: Ints,
    settings: QuizSettings,
    *,
    tests: LinkTests | None = None,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Quiz:
    marks = marks[(marks >= 0).any(axis=1)]
    if len(marks) < 2:
        raise InputError(_("A quiz needs the results of at least two students."))

    def knowledge(name: str, rows: Ints) -> Knowledge:
        return fit_poks(rows, tests) if name == "poks" else fit_ensemble(rows, seed)

    walks: dict[str, list[study.Walks]] = {name: [] for name in PREDICTORS}
    folds = list(study.split(marks, seed))
    for index, (train, test) in enumerate(folds):
        progress(index / len(folds))
        irt = fit_irt(train)
        for name in PREDICTORS:
            walks[name].append(study.walk(Scorer(knowledge(name, train), irt, variety=settings.variety), test))
    gains = {name: study.accuracy_gain(study.accuracy_curve(join_records(each))) for name, each in walks.items()}
    predictor, kept = settings.predictor or max(gains, key=gains.__getitem__), marks[: study.MOST_TRAINED * 5]
    gains["none"] = study.accuracy_gain(study.cross_validate(marks, without_inference, seed))
    complete = [_complete(each) for each in walks[predictor]]
    missing = max(0, FEWEST_TO_STOP_EARLY - sum(len(each.available) for each in complete))
    spread, stops = (NORMAL_90, None) if missing else _calibrate(complete, settings.points(len(questions)))
    fitted = fit_poks(marks, tests), fit_ensemble(marks, seed), fit_irt(kept)
    return Quiz(tuple(questions), settings, predictor, *fitted, spread, len(marks), missing, gains, stops)


def _complete(walks: study.Walks) -> study.Walks:
    rows = walks.available == walks.score.shape[1] - 1
    return replace(walks, **{name: values[rows] for name, values in vars(walks).items()})


def _calibrate(folds: list[study.Walks], precision: float) -> tuple[float, study.Stops]:
    """The spread from all folds, and how each fold fares under the one from the others."""
    crossed = [study.learn_spread(folds[:fold] + folds[fold + 1 :], precision) for fold in range(len(folds))]
    spreads = np.repeat(crossed, [len(each.available) for each in folds])
    return study.learn_spread(folds, precision), study.stop_at(join_records(folds), precision, spreads)
