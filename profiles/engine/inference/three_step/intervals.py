"""Tests and intervals that covariates and outcomes share."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtri

from ...core.arrays import Floats

LEVEL = 0.05


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    freedom: int
    is_wald: bool = True  # or else the likelihood ratio

    @property
    def p(self) -> float:
        return float(chdtrc(self.freedom, self.statistic))


def wald_test(values: Floats, covariance: Floats) -> ChiSquare | None:
    """That they are all 0."""
    if not len(values):
        return None
    scales = np.sqrt(np.maximum(covariance.diagonal(), 1e-300))
    variances, axes = np.linalg.eigh(covariance / np.outer(scales, scales))
    kept = variances > 1e-9
    statistic = ((values / scales @ axes[:, kept]) ** 2 / variances[kept]).sum()
    return ChiSquare(float(statistic), int(kept.sum())) if kept.any() else None


def normal_bound(rate: float = LEVEL) -> float:
    return -float(ndtri(rate / 2))


def share_interval(shares: Floats, variances: Floats, counts: Floats, rate: float = LEVEL) -> tuple[Floats, Floats]:
    """Wilson's, with whatever variance there is beyond that of so many respondents. It has a width even at 0."""
    square = normal_bound(rate) ** 2
    binomial, pull = shares * (1 - shares) / counts, square / counts
    extra = np.maximum(variances - binomial, 0)
    half = np.sqrt(square * (binomial + extra * (1 + pull)) + pull**2 / 4)
    middle = shares + pull / 2
    return np.clip((middle - half) / (1 + pull), 0, 1), np.clip((middle + half) / (1 + pull), 0, 1)


def effective_count(weights: Floats) -> Floats:
    """Kish's, along the first axis."""
    return np.maximum(weights.sum(axis=0), 0) ** 2 / np.maximum((weights**2).sum(axis=0), 1e-300)
