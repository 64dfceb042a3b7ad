"""Each student's scores, with what their unasked answers could have been."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, row_blocks
from .normal import Conditioned, Normal
from .shift import Shift
from .subscales import Subscales

COVERAGE = 0.9
# The half-width of the interval in standard deviations, until replays have measured it.
DEFAULT_SPREAD = 1.85
# As shares of a question's scale: how near its ends an answer is expected, and the room that it has there.
EDGE, ROOM_AT_THE_END = 0.005, 0.05


@dataclass(frozen=True, eq=False)
class Scores:
    """Each (N, S), and NaN where there is no score. One that rests on no prediction has no width."""

    values: Floats
    deviations: Floats
    low: Floats
    high: Floats


def are_within(low: Floats, high: Floats, precision: Floats) -> Mask:
    """Whether scores are sure enough to act on."""
    return high - low <= 2 * precision + 1e-6


@dataclass(frozen=True, eq=False)
class Completion:
    """Answers, with predictions for the `unasked` questions. Skipped ones stay unknown, and do not count."""

    normal: Normal
    subscales: Subscales
    answers: Ints
    unasked: Mask
    shift: Shift | None = None
    solved: Conditioned | None = None  # for these answers, if that work has been done

    @cached_property
    def conditioned(self) -> Conditioned:
        return self.solved or Conditioned(self.normal, (self.answers >= 0) & self.subscales.ordered)

    @cached_property
    def counted(self) -> Mask:
        return (self.answers >= 0) | self.unasked

    @cached_property
    def mean(self) -> Floats:
        return self.normal.mean + self.shift.mean if self.shift else self.normal.mean

    @cached_property
    def positions(self) -> Floats:
        """(N, J): answered or expected."""
        if not self.unasked.any():
            return self.answers.astype(float)
        last = self.subscales.sizes - 1
        expected = np.clip(self.conditioned.expect(self.answers, self.mean), EDGE * last, (1 - EDGE) * last)
        return np.where(self.answers >= 0, self.answers, expected)

    @cached_property
    def values(self) -> Floats:
        """(N, S): the scores."""
        return self.subscales.average(self.subscales.count_as(self.positions), self.counted)

    def weights(self, rows: slice = slice(None)) -> Floats:
        """(N, S, J): how each score moves with each unasked answer. An answer that is expected near an end of
        its scale has less room to vary than the normal distribution knows."""
        last = np.maximum(self.subscales.sizes - 1, 1)

        def room(positions: Floats) -> Floats:
            return (positions + ROOM_AT_THE_END * last) * (last - positions + ROOM_AT_THE_END * last)

        members, unasked = self.subscales.members, self.unasked[rows]
        scale = unasked * np.sqrt(room(self.positions[rows].clip(0)) / room(self.normal.mean.clip(0, last)))
        counts = np.maximum(self.counted[rows] @ members.T.astype(float), 1)
        return members * (self.subscales.slopes * scale)[:, None] / counts[:, :, None]

    def scores(self, spread: float) -> Scores:
        """With 90% intervals, which never reach beyond what is still possible."""
        deviations = np.where(np.isnan(self.values), np.nan, np.sqrt(self._variances()))
        answered = self.subscales.count_as(self.answers)
        lowest, highest = (
            self.subscales.average(np.where(self.unasked, end, answered), self.counted)
            for end in np.sort(self.subscales.ends, axis=0)
        )
        low, high = self.values - spread * deviations, self.values + spread * deviations
        return Scores(self.values, deviations, np.maximum(low, lowest), np.minimum(high, highest))

    def _variances(self) -> Floats:
        variances = np.zeros(self.values.shape)
        if not (self.unasked & self.subscales.members.any(axis=0)).any():
            return variances
        blocks = list(row_blocks(len(variances), self.subscales.members.size, 1_500_000))
        for rows in blocks:
            conditioned = Conditioned(self.normal, self.conditioned.seen[rows]) if blocks[1:] else self.conditioned
            weights = self.weights(rows)
            flat = weights.reshape(-1, weights.shape[2])
            prior = (flat @ self.normal.covariance).reshape(weights.shape)
            explained = conditioned.solve(prior)
            variances[rows] = np.einsum("nsj,nsj->ns", prior, weights - explained)
            if self.shift:
                leaning = (weights - explained).reshape(flat.shape)
                variances[rows] += (leaning @ self.shift.covariance * leaning).sum(axis=1).reshape(len(prior), -1)
        return np.maximum(variances, 0)


def learn_spread(errors: Floats) -> float:
    """From held-out errors in standard deviations. Few of them leave it near the default."""
    if not len(errors):
        return DEFAULT_SPREAD
    trust = len(errors) / (len(errors) + 30)
    return float(np.clip(trust * np.quantile(np.abs(errors), COVERAGE) + (1 - trust) * DEFAULT_SPREAD, 0.5, 5))
