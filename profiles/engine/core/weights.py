"""Survey weights: how many of the population each row stands for. None means that every row counts alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, Mask

# Of the largest. Anything less would vanish in single precision.
LEAST_WEIGHT = 1e-12
# From this design effect on, a few rows decide so much that users are warned.
VERY_UNEVEN = 3


@dataclass(frozen=True)
class Weighting:
    """How uneven some rows' weights are."""

    effective_rows: float  # Kish's: so many unweighted rows would give as precise a mean
    design_effect: float  # the rows, over that
    largest: float  # the largest weight, over the mean

    @classmethod
    def of(cls, weights: Floats | None) -> "Weighting | None":
        """Of the rows whose weight is above 0. None if those all count alike."""
        if weights is None or (scaled := scale_weights(weights[weights > 0])) is None:
            return None
        effect = design_effect(scaled)
        return cls(len(scaled) / effect, effect, float(scaled.max()))

    @property
    def is_very_uneven(self) -> bool:
        return self.design_effect >= VERY_UNEVEN


def check_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    if weights is None:
        return None
    try:
        values = np.asarray(weights, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Weights must be numbers: {error}.") from error
    if values.shape != (rows,):
        raise ValueError(f"Weights have shape {values.shape}; expected ({rows},), one for each row.")
    if len(wrong := np.flatnonzero(~np.isfinite(values) | (values < 0))):
        raise ValueError(
            f"Row {wrong[0]} has the weight {values[wrong[0]]:g}; expected a number from 0, and 0 leaves a row out."
        )
    if not values.any():
        raise ValueError("Every weight is 0, which leaves no row.")
    return values


def scale_weights(weights: Floats | None, rows: Ints | Mask | slice = slice(None)) -> Floats | None:
    """The positive weights of these rows, with a mean of 1. None if they are all equal."""
    if weights is None or not len(own := weights[rows]) or own.min() == own.max():
        return None
    own = np.maximum(own / own.max(), LEAST_WEIGHT)
    return own / own.mean()


def keep_weighted(
    answers: Ints, adaptive: Mask | None, weights: ArrayLike | None
) -> tuple[Ints, Mask | None, Floats | None]:
    """Without the rows of weight 0, as if they had never been there."""
    adaptive = None if adaptive is None else np.asarray(adaptive, dtype=bool)
    if (checked := check_weights(weights, len(answers))) is None:
        return answers, adaptive, None
    kept = checked > 0
    return answers[kept], None if adaptive is None else adaptive[kept], checked[kept]


def design_effect(weights: Floats | None) -> float:
    """Kish's: by how much unequal weights multiply the variance of a mean."""
    return 1.0 if weights is None else float(np.square(weights / weights.mean()).mean())


def weighted_sum(values: Floats, weights: Floats | None) -> float:
    return float(values.sum() if weights is None else values @ weights)


def effective_weights(weights: Floats | None, rows: Ints | Mask | slice = slice(None)) -> Floats | None:
    """As `scale_weights`, but they sum to the effective number of rows. That is what a prior is weighed against."""
    scaled = scale_weights(weights, rows)
    return None if scaled is None else scaled / design_effect(scaled)


def weigh_rows(cells: Floats | Mask, weights: Floats | None) -> Floats | Mask:
    """(N, any): each row times its weight."""
    return cells if weights is None else cells * weights[:, None]
