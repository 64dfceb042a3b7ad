"""The same students in two rounds: how their mean changed, and whether one student's change is more than noise.

Each round is completed under a shift of its own, so that neither is drawn towards the sample or the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from ..core.arrays import Floats
from .differences import ERROR_RATE, FEWEST_ASKED, LEADING_SHARE
from .figures import ALLOWANCE, NORMAL_95, ClassFigures, Means, summarise_columns
from .normal import Normal
from .subscales import Subscales

FEWEST_PAIRS = 5
# Answers are only roughly normal, and more students do not average that out. So errors are allowed of these
# shares: of a prediction's deviation, in each round's mean; of the part of the change that is predicted; and of the
# part of the variance that is predicted, in the effect size's divisor.
MISFIT_OF_A_MEAN, MISFIT_OF_A_CHANGE, MISFIT_OF_A_SPREAD = 0.02, 0.07, 0.3


@dataclass(frozen=True, eq=False)
class Occasion:
    """Some measures of the paired students in one round."""

    values: Floats  # (N, S), and NaN where there is none
    influences: Floats  # (N, S): N times how far each student moves the mean. On full forms, their value.
    means: Means
    allowance: float = 1  # by which the means' errors were widened for a misfit that the influences show themselves

    @classmethod
    def measured(cls, values: Floats) -> "Occasion":
        """Where nothing is predicted."""
        known = ~np.isnan(values)
        counts, none = known.sum(axis=0), np.zeros(values.shape[1])
        return cls(values, values, summarise_columns(values, known, none, none, counts, counts, none))

    @classmethod
    def of_scores(cls, figures: ClassFigures) -> "Occasion":
        values = figures.completion.values
        return cls(values, values + _through_the_shift(figures), figures.scores, ALLOWANCE)

    def unexplained(self, index: int) -> float:
        """The variance of a student's full-form value about their prediction."""
        if self.means.measured[index] == 1:
            return 0
        return max(0.0, float(self.means.variances[index] - np.nanvar(self.values[:, index], ddof=1)))


def _through_the_shift(figures: ClassFigures) -> Floats:
    """(N, S): a student's answers move the class's shift, and with it everyone's predictions."""
    if figures.shift is None:
        return np.zeros(figures.completion.values.shape)
    completion, rows = figures.completion, len(figures.answers)
    covariance, conditioned = completion.normal.covariance, completion.conditioned
    unexplained = rows * np.eye(len(covariance)) - covariance @ conditioned.total
    pulls = conditioned.solve((figures.answers - completion.mean)[:, None])[:, 0]
    return pulls @ (figures.subscales.weights @ unexplained @ figures.shift.covariance).T


@dataclass(frozen=True)
class PairedChange:
    """Of the full form's mean, for students like these."""

    pairs: int
    before: float
    after: float
    deviation: float  # the standard error of the change
    measured: float  # the share of the answers behind it that are real
    effect: float | None  # the change in the two rounds' average standard deviation; None where nobody differs
    effect_deviation: float

    @property
    def size(self) -> float:
        return self.after - self.before

    def critical(self, rate: float = ERROR_RATE) -> float:
        return -float(stdtrit(self.pairs - 1, rate / 2))

    @cached_property
    def interval(self) -> tuple[float, float]:
        half = self.critical() * self.deviation
        return self.size - half, self.size + half

    @cached_property
    def effect_interval(self) -> tuple[float, float] | None:
        half = self.critical() * self.effect_deviation
        return None if self.effect is None else (self.effect - half, self.effect + half)

    @property
    def strength(self) -> float:
        return abs(self.size) / self.deviation


def find_change(before: Occasion, after: Occasion, index: int, span: Sequence[float]) -> PairedChange | None:
    """Of one measure, among those who have it in both rounds. None where they are too few, or too few were asked."""
    rounds = before, after
    both = ~np.isnan(before.values[:, index] + after.values[:, index])
    pairs = int(both.sum())
    is_guessed = any(each.means.measured[index] < 1 and each.means.asked[index] < FEWEST_ASKED for each in rounds)
    if pairs < FEWEST_PAIRS or is_guessed:
        return None
    values = np.array([each.values[both, index] for each in rounds])
    influences = np.array([each.influences[both, index] for each in rounds])
    unexplained = np.array([each.unexplained(index) for each in rounds])
    variances = values.var(axis=1, ddof=1) + unexplained

    # What the students' influences do not show of a round's own doubt counts as independent of the other round.
    doubts = variances / pairs + [each.means.errors[index] / each.allowance**2 for each in rounds]
    unshown = np.maximum(doubts - influences.var(axis=1, ddof=1) / pairs, 0)
    # A few who all changed alike do not prove that everyone would, so it allows for one a quarter of the scale away.
    least = ((max(span) - min(span)) / 4) ** 2 / pairs
    between = max(float((influences[1] - influences[0]).var(ddof=1)), least, 1e-12)
    first, second = values.mean(axis=1).tolist()
    measured = [float(each.means.measured[index]) for each in rounds]
    misfit = (
        MISFIT_OF_A_MEAN**2 * unexplained.sum() + (MISFIT_OF_A_CHANGE * (1 - min(measured)) * (second - first)) ** 2
    )
    doubt = between / pairs + float(unshown.sum() + misfit)
    effect, effect_doubt = _standardise(second - first, doubt, values, unexplained)
    return PairedChange(
        pairs=pairs,
        before=first,
        after=second,
        deviation=doubt**0.5,
        measured=sum(measured) / 2,
        effect=effect,
        effect_deviation=effect_doubt**0.5,
    )


def _standardise(size: float, doubt: float, values: Floats, unexplained: Floats) -> tuple[float | None, float]:
    """Cohen's d with the average variance, and its own variance by the delta method."""
    covariance = np.cov(values) + np.diag(unexplained)
    average = float(covariance.trace()) / 2
    if average < 1e-9:
        return None, 0
    effect = size / average**0.5
    of_the_divisor = (covariance**2).sum() / (8 * (values.shape[1] - 1) * average**2)
    misfit = (MISFIT_OF_A_SPREAD * unexplained.max() / average) ** 2
    return effect, doubt / average + effect**2 * float(of_the_divisor + misfit)


def are_clear(changes: Sequence[PairedChange], *, leading: bool) -> list[bool]:
    """By Bonferroni's bound, with the share of a page's error rate that Compare gives to such measures."""
    rate = ERROR_RATE * (LEADING_SHARE if leading else 1 - LEADING_SHARE) / max(len(changes), 1)
    return [change.strength > change.critical(rate) for change in changes]


def score_noise(normal: Normal, subscales: Subscales) -> Floats:
    """(S,): a full-form score's error variance, which is its variance times 1 - alpha. NaN for a single question."""
    weights, counts = subscales.weights, subscales.members.sum(axis=1)
    total = (weights @ normal.covariance * weights).sum(axis=1)
    separately = weights**2 @ normal.covariance.diagonal()
    alpha = counts / np.maximum(counts - 1, 1) * (1 - separately / np.maximum(total, 1e-12))
    return np.where(counts > 1, total * (1 - alpha.clip(0, 1)), np.nan)


def mark_noise(score: float, points: Floats) -> float:
    """The binomial error variance of one student's points. Even with all right, they could have missed one."""
    share = (score / points.sum() * len(points) + 1) / (len(points) + 2)
    return float(share * (1 - share) * (points**2).sum())


def least_reliable_change(variances: Sequence[float]) -> float:
    """What one student's change must exceed, at 95%, given the variances of all its errors."""
    return NORMAL_95 * float(np.sum(variances)) ** 0.5
