"""The profiles' shares in each category of a covariate, and which categories differ."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints
from .covariates import Regression
from .intervals import LEVEL, effective_count, share_interval

# A share under this is at the bound, where the delta method gives it no variance.
AT_BOUND = 1e-3


@dataclass(frozen=True)
class Gap:
    """A profile's share in one category less that in another."""

    profile: int
    higher: int
    lower: int
    size: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class CategoryShares:
    values: Floats  # (categories, K)
    variances: Floats
    counts: Floats  # (categories, 1): effective

    def intervals(self, rate: float = LEVEL) -> tuple[Floats, Floats]:
        return share_interval(self.values, self.variances, self.counts, rate)

    def clear_gaps(self, rate: float = LEVEL) -> list[Gap]:
        """For each profile, the surest pair of categories if it is more than chance. The intervals are Newcombe's,
        and hold all together by Bonferroni's bound. Of two profiles, the second says nothing more."""
        categories, profiles = self.values.shape
        tested = 1 if profiles == 2 else profiles
        low, high = self.intervals(rate / (tested * categories * (categories - 1) / 2))
        gaps = []
        for profile in range(tested):
            shares = self.values[:, profile]
            sizes, below, above = shares[:, None] - shares, shares - low[:, profile], high[:, profile] - shares
            lows, highs = sizes - np.hypot(below[:, None], above), sizes + np.hypot(above[:, None], below)
            higher, lower = pair = divmod(int(lows.argmax()), categories)
            if lows[pair] > 0:
                gaps.append(Gap(profile, higher, lower, float(sizes[pair]), float(lows[pair]), float(highs[pair])))
        return sorted(gaps, key=lambda gap: -gap.low)


def encode_categories(places: Floats, count: int) -> Floats:
    """(N, count - 1): a column for each but the first, with NaN where the place is unknown."""
    return np.where(np.isnan(places)[:, None], np.nan, places[:, None] == np.arange(1, count))


def share_by_category(regression: Regression, columns: Ints, places: Floats) -> CategoryShares:
    """`places` (N,) are the categories that these columns encode."""
    assignment, count = regression.assignment, len(columns) + 1
    shares, variances = regression.shares_at(columns, np.eye(count)[:, 1:])
    members = [regression.rows[places[regression.rows] == place] for place in range(count)]
    counts = np.array([[effective_count(assignment.weights[rows])] for rows in members])
    # A share at the bound gets the variance that the assignments' errors would give it without the bound.
    noise = assignment.tables @ assignment.inverses**2 - np.eye(assignment.profiles)
    forms = np.array([np.bincount(assignment.forms[rows], minlength=len(noise)) / len(rows) for rows in members])
    unbound = (shares * (1 - shares) + np.einsum("cg,ct,gtk->ck", forms, shares, noise)) / counts
    is_at_bound = (shares < AT_BOUND).any(axis=1, keepdims=True)
    return CategoryShares(shares, np.where(is_at_bound, np.maximum(variances, unbound), variances), counts)
