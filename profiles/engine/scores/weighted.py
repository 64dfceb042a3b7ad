"""Means of rows that have survey weights, and how many unweighted rows each is worth."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import TINY, Floats, Mask


@dataclass(frozen=True, eq=False)
class WeightedMeans:
    values: Floats
    variances: Floats  # between the members of the population
    sizes: Floats  # effective


def weigh_columns(values: Floats | Mask, counted: Mask, weights: Floats) -> WeightedMeans:
    """Of (N, any) values.

    Kish's effective size is too large where the heavy rows are also the unusual ones, and they are if the weights
    mend a bias. So each mean has the smaller of that and the size that its own linearised variance implies.
    """
    counts = counted * weights[:, None]
    shares = counts / np.maximum(counts.sum(axis=0), TINY)
    known = np.where(counted, values, 0)
    means = (shares * known).sum(axis=0)
    squares, concentration = np.square(known - means), np.square(shares).sum(axis=0)
    spread, linearised = (shares * squares).sum(axis=0), (np.square(shares) * squares).sum(axis=0)
    # Where all agree, what is left of the squares is rounding.
    varies = spread > 1e-20 * np.square(means)
    own = np.where(varies, linearised / np.maximum(spread, TINY), 0)
    sizes = np.where(counted.any(axis=0), 1 / np.maximum(np.maximum(concentration, own), TINY), 0)
    return WeightedMeans(means, varies * spread / np.maximum(1 - concentration, 1e-9), sizes)
