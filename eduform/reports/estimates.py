"""A group's mean, with its uncertainty."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from profiles.engine.core.arrays import Floats


@dataclass(frozen=True)
class Mean:
    value: float
    low: float
    high: float
    count: int
    predicted: bool  # whether it rests partly on predictions
    span: tuple[float, float]  # the ends of the scale

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def places(self) -> list[float]:
        """The interval's ends and the mean, from 0 to 1 along the scale."""
        return [
            (each - self.span[0]) / ((self.span[1] - self.span[0]) or 1) for each in (self.low, self.value, self.high)
        ]


def estimate_mean(values: Floats, variances: Floats, span: tuple[float, float]) -> Mean | None:
    """With a 95% interval. NaN is no value; a predicted value brings a variance of its own."""
    known = ~np.isnan(values)
    if not (count := int(known.sum())):
        return None
    mean, unsure = float(values[known].mean()), float(variances[known].mean())
    # A few who all agree do not prove that everyone would: allow for one answer half the scale away.
    variance = max(values[known].var(ddof=min(1, count - 1)), ((span[1] - span[0]) / 2) ** 2 / count) + unsure
    half = stdtrit(count - 1, 0.975) * (variance / count) ** 0.5 if count > 1 else np.inf
    return Mean(mean, max(span[0], mean - half), min(span[1], mean + half), count, unsure > 0, span)
