"""One figure of several classes together, from each one's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .differences import Estimate


def pool_others(estimates: Sequence[Estimate]) -> list[Estimate]:
    """For each of two or more classes, the figure of all the others' students. Each class keeps its own shift."""
    others = 1 - np.eye(len(estimates))
    counts, values, errors, variances, asked, measured = np.array(
        [(each.count, each.value, each.error, each.variance, each.asked, each.measured) for each in estimates]
    ).T
    totals = others @ counts
    weights = others * counts / totals[:, None]
    means = weights @ values
    between = (others * counts * (values - means[:, None]) ** 2).sum(axis=1)
    spreads = (others @ (variances * (counts - 1)) + between) / np.maximum(totals - 1, 1)
    pooled = zip(means, weights**2 @ errors, spreads, totals, others @ asked, weights @ measured, strict=True)
    return [
        replace(
            estimates[0],
            value=float(mean),
            error=float(error),
            variance=float(spread),
            count=round(total),
            asked=round(reached),
            measured=float(real),
        )
        for mean, error, spread, total, reached, real in pooled
    ]
