"""Whether a subscale's questions go together."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Mask

FEWEST_ROWS = 10
# A reversal is doubted if turning the question gives it this correlation, and one that chance would not.
LEAST_CORRELATION = 0.15


@dataclass(frozen=True, eq=False)
class ItemAnalysis:
    rows: int
    alpha: float
    with_the_rest: Floats  # each question's correlation with the sum of the others; NaN if either is constant
    alpha_without: Floats  # NaN where that would leave one question
    looks_turned: Mask


def analyse_items(values: Floats) -> ItemAnalysis | None:
    """From complete rows (N, questions) of what the answers count as. None where nothing can be said."""
    rows, count = values.shape
    if count < 2 or rows < FEWEST_ROWS:
        return None
    covariance = np.cov(values.T)
    if covariance.sum() < 1e-9:
        return None
    own, with_all = covariance.diagonal(), covariance.sum(axis=1)
    of_the_rest = covariance.sum() - 2 * with_all + own
    without = np.full(count, np.nan)
    if count > 2:
        np.divide(covariance.trace() - own, of_the_rest, out=without, where=of_the_rest > 1e-9)
        without = (count - 1) / (count - 2) * (1 - without)
    alpha = count / (count - 1) * (1 - covariance.trace() / covariance.sum())
    return ItemAnalysis(rows, float(alpha), _with_the_rest(covariance), without, _looks_turned(covariance, rows))


def _with_the_rest(covariance: Floats) -> Floats:
    own, with_all = covariance.diagonal(), covariance.sum(axis=1)
    scale = np.sqrt(own * np.maximum(covariance.sum() - 2 * with_all + own, 0))
    return np.divide(with_all - own, scale, out=np.full(len(own), np.nan), where=scale > 1e-9)


def _looks_turned(covariance: Floats, rows: int) -> Mask:
    """Where several reversals are missing, each question's correlation with the rest may be near zero. So the
    questions are first turned as their leading component has them, the fewer ones against the more."""
    signs = np.where(np.linalg.eigh(covariance)[1][:, -1] < 0, -1, 1)
    signs *= np.sign(signs.sum()) or signs[0]
    turned = np.nan_to_num(_with_the_rest(covariance * np.outer(signs, signs)))
    return (signs < 0) & (turned > max(LEAST_CORRELATION, 2.5 / rows**0.5))
