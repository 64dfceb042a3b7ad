"""An outcome's mean in each profile, by the weights of Bolck, Croon and Hagenaars.

Dimensions: V columns of the outcome, which are one for a number and one for each category.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from ...core.arrays import Floats, Mask
from .assignment import Assignment
from .intervals import LEVEL, ChiSquare, effective_count, share_interval, wald_test

# The weights are partly negative, so a profile's may sum to next to nothing. Its mean could then be anything.
FEWEST_EFFECTIVE = 3
SPARSE = 5


@dataclass(frozen=True)
class Contrast:
    """One profile's mean less another's."""

    first: int
    second: int
    column: int
    size: float
    error: float
    freedom: float

    @property
    def p(self) -> float:
        return 2 * float(stdtr(self.freedom, -abs(self.size) / self.error))

    def interval(self, rate: float = LEVEL) -> tuple[float, float]:
        half = -float(stdtrit(self.freedom, rate / 2)) * self.error
        return self.size - half, self.size + half


@dataclass(frozen=True, eq=False)
class ProfileMeans:
    values: Floats  # (K, V), and NaN for a profile with too few
    covariance: Floats  # (K, V, K, V)
    counts: Floats  # (K,): as many respondents, assigned without error, would tell as much
    are_shares: bool
    is_clipped: bool  # whether the weights took any beyond the values that were seen

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.values[:, 0])

    @property
    def errors(self) -> Floats:
        return np.where(self.known[:, None], np.sqrt(np.einsum("kvkv->kv", self.covariance)), np.nan)

    @property
    def intervals(self) -> tuple[Floats, Floats]:
        counts = np.maximum(self.counts, FEWEST_EFFECTIVE)[:, None]
        if self.are_shares:
            return share_interval(self.values, self.errors**2, counts)
        half = -stdtrit(counts - 1, LEVEL / 2) * self.errors
        return self.values - half, self.values + half

    @property
    def test(self) -> tuple[ChiSquare, float] | None:
        """That all profiles have the same means, with its p-value. That is by Welch's F, since in small profiles
        the variances are themselves unsure."""
        known, width = np.flatnonzero(self.known), self.values.shape[1]
        if len(known) < 2:
            return None
        each = np.eye(len(self.values))
        # Shares sum to 1, so the first says nothing more.
        contrasts = np.kron(each[known[1:]] - each[known[0]], np.eye(width)[int(self.are_shares) :])
        covariance = self.covariance.reshape(self.values.size, -1)
        test = wald_test(contrasts @ np.nan_to_num(self.values).ravel(), contrasts @ covariance @ contrasts.T)
        if test is None:
            return None
        precisions, groups = 1 / (self.errors[known] ** 2).sum(axis=1), len(known)
        doubt = ((1 - precisions / precisions.sum()) ** 2 / (self.counts[known] - 1)).sum() / (groups**2 - 1)
        ratio = test.statistic / test.freedom / (1 + 2 * (groups - 2) * doubt)
        return test, float(fdtrc(test.freedom, 1 / (3 * doubt), ratio))

    @property
    def contrasts(self) -> list[Contrast]:
        """Of every pair. Of two categories, only the second is compared."""
        pairs, width = list(combinations(np.flatnonzero(self.known).tolist(), 2)), self.values.shape[1]
        return [self._contrast(*pair, column) for column in range(int(width == 2), width) for pair in pairs]

    def _contrast(self, first: int, second: int, column: int) -> Contrast:
        pair = [first, second]
        covariance = self.covariance[:, column, :, column][np.ix_(pair, pair)]
        variances = covariance.diagonal()
        freedom = variances.sum() ** 2 / (variances**2 / (self.counts[pair] - 1)).sum()
        error = max(variances.sum() - 2 * covariance[0, 1], 1e-6 * variances.sum()) ** 0.5
        size = self.values[first, column] - self.values[second, column]
        return Contrast(first, second, column, float(size), float(error), float(freedom))


def estimate_means(assignment: Assignment, values: Floats, categories: int = 0) -> ProfileMeans:
    """`values` (N,) are numbers, or the places of so many categories, with NaN where unknown. They must vary."""
    rows, profiles = np.flatnonzero(~np.isnan(values)), assignment.profiles
    outcome = np.eye(categories)[values[rows].astype(int)] if categories else values[rows, None]
    forms, assigned, weights = assignment.forms[rows], assignment.assigned[rows], assignment.weights[rows]
    belonging = assignment.inverses[forms, assigned]
    members = belonging * weights[:, None]
    counts = effective_count(members)
    known = counts >= FEWEST_EFFECTIVE - 1e-9
    totals = np.where(known, members.sum(axis=0), np.inf)
    means = members.T @ outcome / totals[:, None]

    residuals = (outcome[:, None] - means) / totals[:, None]  # (N, K, V)
    by_label = np.zeros((*assignment.tables.shape[:2], *means.shape))
    np.add.at(by_label, (forms, assigned), residuals * weights[:, None, None])
    slopes = -np.einsum("gskv,gst,guk->gtukv", by_label, assignment.inverses, assignment.inverses, optimize=True)
    direct = (residuals * belonging[:, :, None]).reshape(len(rows), -1)
    covariance = assignment.covariance(rows, np.arange(len(rows)), direct, slopes.reshape(-1, means.size))

    clipped = means.clip(outcome.min(axis=0), outcome.max(axis=0))
    is_clipped = bool((np.abs(clipped - means)[known] > 1e-3 * np.ptp(outcome)).any())
    if categories:
        clipped /= np.maximum(clipped.sum(axis=1, keepdims=True), 1e-12)
    sizes = np.maximum(counts, FEWEST_EFFECTIVE)[:, None]
    widening = np.sqrt(sizes / (sizes - 1)).repeat(means.shape[1])
    covariance *= np.outer(widening, widening)
    least = _least_share_variance(clipped, sizes) if categories else outcome.var() / sizes**2
    covariance += np.diag(np.maximum(least.ravel() - covariance.diagonal(), 0))
    covariance = covariance.reshape(profiles, -1, profiles, means.shape[1])
    return ProfileMeans(np.where(known[:, None], clipped, np.nan), covariance, counts, bool(categories), is_clipped)


def _least_share_variance(shares: Floats, counts: Floats) -> Floats:
    """An empty cell does not prove that it would always be. Sparse ones get Agresti and Caffo's variance."""
    drawn_in = (shares * counts + 1) / (counts + 2)
    is_sparse = np.minimum(shares, 1 - shares) * counts < SPARSE
    return np.where(is_sparse, drawn_in * (1 - drawn_in) / (counts + 2), 0)
