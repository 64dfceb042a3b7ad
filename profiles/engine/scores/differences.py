"""One figure of one class, and which differences between classes are more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import stdtrit

from ..core.arrays import Floats, Mask, wilson_interval
from ..core.weights import scale_weights
from .figures import NORMAL_95, Means
from .weighted import weigh_columns

# A figure that rests on predictions is given only if this many students really answered some of it.
FEWEST_ASKED = 5
# The chance of any false difference on a page, and how much of it goes to the measures that lead.
ERROR_RATE, LEADING_SHARE = 0.05, 0.8


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float  # the variance around this very class's full-form figure
    variance: float  # between its students
    count: int
    asked: int
    measured: float  # the share of the answers behind it that are real
    span: tuple[float, float]  # the ends of its scale
    is_share: bool = False  # of the students
    effective: float | None = None  # under survey weights, how many unweighted students it is worth

    @property
    def size(self) -> float:
        """What its intervals and tests go by."""
        return self.count if self.effective is None else self.effective

    @property
    def has_interval(self) -> bool:
        return self.error > 0 or self.effective is not None

    @property
    def interval(self) -> tuple[float, float]:
        """95%, for this class. It has no width where nothing is predicted. A weighted figure is not meant to be
        that of those who answered, so its interval is for their population."""
        if self.effective is not None:
            return self.wider_interval
        half = NORMAL_95 * self.error**0.5
        return max(self.span[0], self.value - half), min(self.span[1], self.value + half)

    @property
    def wider_interval(self) -> tuple[float, float]:
        """95%, for students like these."""
        if self.is_share and not self.error:
            return wilson_interval(self.value, self.size)
        half = float(stdtrit(self.size - 1, 0.975)) * self.doubt**0.5 if self.size > 1 else np.inf
        return max(self.span[0], self.value - half), min(self.span[1], self.value + half)

    def times(self, factor: float) -> "Estimate":
        span = self.span[0] * factor, self.span[1] * factor
        return replace(
            self, value=self.value * factor, error=self.error * factor**2, variance=self.variance * factor**2, span=span
        )

    def turned(self) -> "Estimate":
        return replace(self, value=sum(self.span) - self.value)

    @property
    def doubt(self) -> float:
        """Its variance as a figure for students like these. A few who all agree do not prove that everyone
        would, so it allows for one answer half the scale away."""
        least = ((self.span[1] - self.span[0]) / 2) ** 2 / self.size
        return max(self.variance, least) / self.size + self.error


def pick(
    means: Means, index: int | tuple[int, int], span: Floats | Sequence[float], *, is_share: bool = False
) -> Estimate | None:
    """None where nobody counts, or too few were asked."""
    asked, measured = int(means.asked[index]), float(means.measured[index])
    if np.isnan(means.values[index]) or (measured < 1 and asked < FEWEST_ASKED):
        return None
    return Estimate(
        value=float(means.values[index]),
        error=float(means.errors[index]),
        variance=float(means.variances[index]),
        count=round(means.counts[index]),
        asked=asked,
        measured=measured,
        span=(float(min(span)), float(max(span))),
        is_share=is_share,
        effective=None if means.effective is None else float(means.effective[index]),
    )


def count_share(count: int, total: int) -> Estimate:
    share = count / total
    return Estimate(share, 0, share * (1 - share), total, total, 1, (0, 1), is_share=True)


def measure_share(members: Mask, weights: Floats | None) -> Estimate:
    """Of one or more rows, with their survey weights if they have any."""
    counted = count_share(int(members.sum()), len(members))
    if (weights := scale_weights(weights)) is None:
        return counted
    weighted = weigh_columns(members[:, None], np.ones((len(members), 1), dtype=bool), weights)
    share = min(float(weighted.values[0]), 1)
    return replace(counted, value=share, variance=share * (1 - share), effective=float(weighted.sizes[0]))


@dataclass(frozen=True)
class Measure:
    estimates: dict[int, Estimate]  # by side, for two or more
    leads: bool


@dataclass(frozen=True)
class Difference:
    """The surest one among a measure's pairs of sides."""

    higher: int
    lower: int
    size: float
    low: float
    high: float
    strength: float  # the size in half-widths of its interval

    @property
    def is_clear(self) -> bool:
        return self.low > 0


def find_differences(measures: Sequence[Measure]) -> list[Difference]:
    """Their intervals hold all together 95 times in 100, by Bonferroni's bound over every pair of every measure."""
    pairs = {True: 0, False: 0}
    for measure in measures:
        pairs[measure.leads] += len(measure.estimates) * (len(measure.estimates) - 1) // 2
    shares = {True: LEADING_SHARE, False: 1 - LEADING_SHARE} if all(pairs.values()) else {True: 1, False: 1}
    differences = []
    for measure in measures:
        rate = ERROR_RATE * shares[measure.leads] / pairs[measure.leads]
        rising = sorted(measure.estimates.items(), key=lambda side: side[1].value)
        found = (_differ(higher, lower, rate) for lower, higher in combinations(rising, 2))
        differences.append(max(found, key=lambda difference: difference.strength))
    return differences


def _differ(higher: tuple[int, Estimate], lower: tuple[int, Estimate], rate: float) -> Difference:
    """Welch's interval. For shares it is Agresti and Caffo's, which first adds some students on either side."""
    estimates = higher[1], lower[1]
    size, length = estimates[0].value - estimates[1].value, estimates[0].span[1] - estimates[0].span[0]
    if estimates[0].is_share:
        critical = -float(stdtrit(1e6, rate / 2))
        added = critical**2 / 4
        shares = [(each.value * each.size + added) / (each.size + 2 * added) for each in estimates]
        doubts = [p * (1 - p) / (each.size + 2 * added) + each.error for p, each in zip(shares, estimates, strict=True)]
        centre = shares[0] - shares[1]
    else:
        doubts, centre = [each.doubt + 1e-12 for each in estimates], size
        spent = sum(doubt**2 / max(each.size - 1, 1e-3) for doubt, each in zip(doubts, estimates, strict=True))
        critical = -float(stdtrit(max(sum(doubts) ** 2 / spent, 0.5), rate / 2))
    half = critical * sum(doubts) ** 0.5
    low, high = max(min(centre - half, size), -length), min(max(centre + half, size), length)
    return Difference(higher[0], lower[0], size, low, high, centre / half)
