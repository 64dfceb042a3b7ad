"""Subscale scores: the mean of a student's answers to a subscale's questions, reverse-keyed ones turned."""

from dataclasses import dataclass

import numpy as np

from profiles.engine.core.arrays import Floats, Ints, Mask, row_blocks
from questionnaires.models import Origin, Sample
from questionnaires.schema.definition import Definition, Part, Question, name_codes

from .estimates import Mean, estimate_mean
from .questions import option_values
from .respondents import Respondents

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
    return [Subscale(part, *each) for part in definition.parts for each in part.subscales.items()]


def score(respondents: Respondents, subscales: list[Subscale]) -> list[Scores]:
    found = []
    for subscale, variances in zip(subscales, _sum_variances(respondents, subscales), strict=True):
        shares = respondents.shares[:, [respondents.columns[question.code] for question in subscale.questions]]
        counted = shares.any(axis=2).sum(axis=1)
        divisor = np.maximum(counted, 1)
        means = np.tensordot(shares, subscale.values(shares.shape[2]), axes=2) / divisor
        enough = counted * 2 >= len(subscale.questions)
        found.append(Scores(subscale, np.where(enough, means, np.nan), variances / divisor**2))
    return found


def _sum_variances(respondents: Respondents, subscales: list[Subscale]) -> Floats:
    """(subscales, N): of each one's sum over its predicted answers."""
    variances = np.zeros((len(subscales), len(respondents)))
    for cohort in respondents.mixture_cohorts:
        model = cohort.model
        weights = np.zeros((len(subscales), *model.fitted.mixture.table.shape[1:]))
        unsure = np.zeros((len(subscales), len(cohort.rows)), dtype=bool)
        for index, subscale in enumerate(subscales):
            for question, keyed in zip(subscale.questions, subscale.values(respondents.shares.shape[2]), strict=True):
                if question.code in model.columns:
                    weights[index, model.columns[question.code]] = keyed[: weights.shape[2]]
                    unsure[index] |= respondents.predicted[cohort.rows, respondents.columns[question.code]]
        wanted = np.flatnonzero(unsure.any(axis=0))
        for rows in (wanted[block] for block in row_blocks(len(wanted), 1, 500)):
            sums = model.fitted.predictor.sum_variance(cohort.answers[rows], weights)
            variances[:, cohort.rows[rows]] += sums * unsure[:, rows]
    return variances


def measure_reliability(
    respondents: Respondents, subscales: list[Subscale], sample: Sample | None
) -> list[Reliability | None]:
    """Cronbach's alpha, from complete real answers only: the group's full forms or, if they are few, the sample's."""
    imported = sample.responses.unbiased if sample and subscales else None
    source = "simulated" if sample and sample.origin == Origin.SIMULATED else "sample"
    in_full = {part: respondents.responses.taking(~respondents.adaptive(part)) for part in {s.part for s in subscales}}
    found = []
    for subscale in subscales:
        own = in_full[subscale.part]
        if imported and len(own.answers) < ENOUGH_FOR_RELIABILITY:
            found.append(_alpha(subscale, imported.aligned(subscale.questions).answers, source))
        else:
            found.append(_alpha(subscale, own.aligned(subscale.questions).answers, "round"))
    return found


def _alpha(subscale: Subscale, answers: Ints, source: str) -> Reliability | None:
    complete, count = answers[(answers >= 0).all(axis=1)], len(subscale.questions)
    items = subscale.values(max(len(q.options) for q in subscale.questions))[np.arange(count), complete]
    if count < 2 or len(items) < FEWEST_FOR_RELIABILITY or not (total := items.sum(axis=1).var()):
        return None
    return Reliability(float(count / (count - 1) * (1 - items.var(axis=0).sum() / total)), len(items), source)
