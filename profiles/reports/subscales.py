"""Subscale scores: the mean of a student's answers to a subscale's questions, reverse-keyed ones turned."""

from dataclasses import dataclass

import numpy as np

from questionnaires.definition import Definition, Part, Question, name_codes
from questionnaires.models import Origin, Sample

from ..engine.arrays import Floats, Ints, Mask, row_blocks
from .estimates import Mean, estimate_mean
from .group import Group
from .questions import option_values

FEWEST_FOR_RELIABILITY, ENOUGH_FOR_RELIABILITY = 10, 30


@dataclass(frozen=True)
class Subscale:
    part: Part
    name: str
    questions: tuple[Question, ...]

    @property
    def code(self) -> str:
        """Its name in the exports' columns."""
        return f"{self.part.code}__{name_codes(question.subscale for question in self.part.questions)[self.name]}"

    @property
    def span(self) -> tuple[float, float]:
        values = np.concatenate([option_values(question) for question in self.questions])
        return float(values.min()), float(values.max())

    def values(self, width: int) -> Floats:
        """(questions, width): what each option counts as."""
        keyed = [option_values(question)[:: -1 if question.reversed else 1] for question in self.questions]
        return np.array([np.pad(values, (0, width - len(values))) for values in keyed])


@dataclass(frozen=True, eq=False)
class Scores:
    subscale: Subscale
    values: Floats  # (N,); NaN where under half of the questions count
    variances: Floats  # (N,): 0 unless the score rests on predictions

    def mean(self, rows: Mask | slice = slice(None)) -> Mean | None:
        return estimate_mean(self.values[rows], self.variances[rows], self.subscale.span)

    def of(self, row: int) -> Mean | None:
        """One student's score, with the 95% interval of what the predicted answers could have been."""
        value, half, (low, high) = float(self.values[row]), 1.96 * float(self.variances[row]) ** 0.5, self.subscale.span
        return (
            None
            if np.isnan(value)
            else Mean(value, max(low, value - half), min(high, value + half), 1, half > 0, (low, high))
        )


@dataclass(frozen=True)
class Reliability:
    alpha: float
    rows: int
    source: str  # "round", "sample" or "simulated"


def find_subscales(definition: Definition) -> list[Subscale]:
    return [
        Subscale(part, name, tuple(q for q in part.modelled if q.ordered and q.subscale == name))
        for part in definition.parts
        for name in dict.fromkeys(q.subscale for q in part.modelled if q.ordered and q.subscale)
    ]


def score(group: Group, subscale: Subscale) -> Scores:
    columns = np.array([group.columns[question.code] for question in subscale.questions])
    shares, values = group.shares[:, columns], subscale.values(group.shares.shape[2])
    counted = shares.any(axis=2).sum(axis=1)
    means = np.where(counted * 2 >= len(columns), np.tensordot(shares, values, axes=2) / np.maximum(counted, 1), np.nan)
    variances = np.zeros(len(means))
    for cohort in group.cohorts:
        model, unsure = cohort.stored.model, group.predicted[np.ix_(cohort.rows, columns)].any(axis=1)
        weights = np.zeros(model.mixture.table.shape[1:])
        for question, keyed in zip(subscale.questions, values, strict=True):
            if question.code in model.columns:
                weights[model.columns[question.code]] = keyed[: len(weights.T)]
        rows, answers = cohort.rows[unsure], cohort.answers[unsure]
        for block in row_blocks(len(rows) if weights.any() else 0, 1, 500):
            variances[rows[block]] = model.predictor.sum_variance(answers[block], weights) / counted[rows[block]] ** 2
    return Scores(subscale, means, variances)


def measure_reliability(group: Group, subscales: list[Subscale], sample: Sample | None) -> list[Reliability | None]:
    """Cronbach's alpha, from complete real answers only: the group's full forms or, if they are few, the sample's."""
    source, responses = "round", group.responses.unbiased
    if subscales and sample and len(responses.answers) < ENOUGH_FOR_RELIABILITY:
        source, responses = "simulated" if sample.origin == Origin.SIMULATED else "sample", sample.responses.unbiased
    return [_alpha(subscale, responses.aligned(subscale.questions).answers, source) for subscale in subscales]


def _alpha(subscale: Subscale, answers: Ints, source: str) -> Reliability | None:
    complete, count = answers[(answers >= 0).all(axis=1)], len(subscale.questions)
    items = subscale.values(max(len(q.options) for q in subscale.questions))[np.arange(count), complete]
    if count < 2 or len(items) < FEWEST_FOR_RELIABILITY or not (total := items.sum(axis=1).var()):
        return None
    return Reliability(float(count / (count - 1) * (1 - items.var(axis=0).sum() / total)), len(items), source)
