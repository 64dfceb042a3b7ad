"""The options' positions as one multivariate normal, and what some answers then say of the others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, row_blocks
from ..core.weights import effective_weights, weigh_rows

# The factor model that a covariance is drawn towards counts for this many respondents for each question.
TARGET_WEIGHT = 3
LEAST_UNIQUE, LEAST_VARIANCE = 0.05, 0.02
# Rows are solved together with those that have up to this many more answers. For few rows, the number of
# bands costs more than their padding.
BAND, WIDE_BAND, FEW_ROWS = 4, 12, 500


@dataclass(frozen=True, eq=False)
class Normal:
    mean: Floats  # (J,)
    covariance: Floats  # (J, J)

    @cached_property
    def precision(self) -> Floats:
        return np.linalg.inv(self.covariance)

    def select(self, columns: Ints, sizes: Ints) -> "Normal":
        """Of other questions. One with a column of -1 is unknown here: anywhere on its scale, and on its own."""
        known = columns >= 0
        covariance = self.covariance[np.ix_(columns, columns)] * np.outer(known, known)
        vague = np.maximum((sizes - 1) ** 2 / 12, LEAST_VARIANCE)
        return Normal(np.where(known, self.mean[columns], (sizes - 1) / 2), covariance + np.diag(vague * ~known))


def fit_normal(answers: Ints, sizes: Ints, weights: Floats | None = None) -> Normal:
    """From the pairs of answers that were given together, whatever the pattern of empty cells. Weighted rows count
    for their effective number."""
    seen = weigh_rows(answers >= 0, effective_weights(weights))
    counts = seen.sum(axis=0)
    mean = ((answers * seen).sum(axis=0) + (sizes - 1) / 2) / (counts + 1)
    products, pairs = np.zeros((2, len(sizes), len(sizes)))
    for block in row_blocks(len(answers), len(sizes)):
        known = np.sqrt(seen[block], dtype=float)
        centred = (answers[block] - mean) * known
        products += centred.T @ centred
        pairs += known.T @ known
    variances = np.maximum((products.diagonal() + (sizes - 1) ** 2 / 12) / (counts + 1), LEAST_VARIANCE)
    scale = np.sqrt(np.outer(variances, variances))
    correlation = np.clip(products / np.maximum(pairs, 1) / scale, -1, 1)
    np.fill_diagonal(correlation, 1)
    target = _factor_target(correlation, pairs)
    trust = pairs / (pairs + TARGET_WEIGHT * len(sizes))
    return Normal(mean, _repaired(trust * correlation + (1 - trust) * target) * scale)


def _factor_target(correlation: Floats, pairs: Floats) -> Floats:
    """Principal axes, as many as stand out from what chance would give. Rare pairs are filled in by them."""
    rows = max(float(pairs.mean()), 1)
    noise = len(pairs) / rows
    trust = pairs / (pairs + 5)
    target, unique = np.eye(len(pairs)), np.full(len(pairs), 0.5)
    for _ in range(10):
        reduced = trust * correlation + (1 - trust) * target
        np.fill_diagonal(reduced, 1 - unique)
        strengths, axes = np.linalg.eigh(reduced)
        floor = unique.mean() * (noise + 2 * noise**0.5)
        kept = strengths * np.maximum(1 - (floor / np.maximum(strengths, 1e-9)) ** 2, 0)
        target = axes * kept @ axes.T
        unique = np.clip(1 - target.diagonal(), LEAST_UNIQUE, 1)
        np.fill_diagonal(target, 1)
    return target


def _repaired(correlation: Floats) -> Floats:
    """Correlations that come from different respondents need not be possible together."""
    strengths, axes = np.linalg.eigh(correlation)
    repaired = axes * np.maximum(strengths, LEAST_UNIQUE) @ axes.T
    deviations = np.sqrt(repaired.diagonal())
    return repaired / np.outer(deviations, deviations)


@dataclass(frozen=True, eq=False)
class _Band:
    """Rows with about as many answers. Each has the inverse of its block of a matrix, padded with zeros."""

    rows: Ints
    index: Ints  # (n, k): the block's questions
    inverse: Floats  # (n, k, k)
    of_unseen: bool  # whether it is the precision's block of what was not seen, which is then the smaller


class Conditioned:
    """Each row's inverse covariance of the answers that it has, as a (J, J) matrix with zeros for the others."""

    def __init__(self, normal: Normal, seen: Mask) -> None:
        self.normal, self.seen = normal, seen

    @cached_property
    def _bands(self) -> list[_Band]:
        seen = self.seen
        counts = seen.sum(axis=1)
        of_unseen = 2 * counts > seen.shape[1]
        band = WIDE_BAND if len(seen) < FEW_ROWS else BAND
        widths = -(-np.where(of_unseen, seen.shape[1] - counts, counts) // band)
        keys = 2 * widths + of_unseen
        return [self._band(np.flatnonzero(keys == key), bool(key % 2)) for key in np.unique(keys)]

    def _band(self, rows: Ints, of_unseen: bool) -> _Band:
        members = self.seen[rows] != of_unseen
        index = np.argsort(~members, axis=1, kind="stable")[:, : members.sum(axis=1).max()]
        real = np.take_along_axis(members, index, axis=1)
        pairs = real[:, :, None] & real[:, None]
        matrix = self.normal.precision if of_unseen else self.normal.covariance
        blocks = np.where(pairs, matrix.take(_cells(index, len(matrix))), np.eye(index.shape[1]))
        return _Band(rows, index, np.linalg.inv(blocks) * pairs, of_unseen)

    def solve(self, vectors: Floats) -> Floats:
        """(N, R, J) -> (N, R, J): each row's vectors times its matrix."""
        solved, precision = np.zeros(vectors.shape), self.normal.precision
        for band in self._bands:
            own = vectors[band.rows]
            if band.of_unseen:
                own = _times(own * self.seen[band.rows, None], precision)
            part, index = np.zeros(own.shape), band.index[:, None]
            np.put_along_axis(part, index, np.take_along_axis(own, index, axis=2) @ band.inverse, axis=2)
            solved[band.rows] = own - _times(part, precision) if band.of_unseen else part
        return solved

    def expect(self, answers: Ints, mean: Floats) -> Floats:
        """(N, J): the expected positions in a group with this mean. Where seen, they are the answers."""
        return mean + self.solve((answers - mean)[:, None])[:, 0] @ self.normal.covariance

    def remaining(self, weights: Floats) -> Floats:
        """(N, R, J) -> (N, R, J): the covariance of each weighted sum with each answer that is still unknown."""
        prior = _times(weights, self.normal.covariance)
        return prior - _times(self.solve(prior), self.normal.covariance)

    @cached_property
    def total(self) -> Floats:
        """(J, J): the sum of the rows' matrices."""
        return self.weighted_total(None)

    def weighted_total(self, weights: Floats | None) -> Floats:
        width, precision = self.seen.shape[1], self.normal.precision
        total = np.zeros((width, width))
        for band in self._bands:
            inverse = band.inverse if weights is None else band.inverse * weights[band.rows, None, None]
            count = len(band.rows) if weights is None else weights[band.rows].sum()
            summed = np.bincount(_cells(band.index, width).ravel(), inverse.ravel(), width**2).reshape(width, width)
            total += count * precision - precision @ summed @ precision if band.of_unseen else summed
        return total

    @cached_property
    def diagonals(self) -> Floats:
        """(N, J): of the rows' matrices. For a seen answer, it is 1 over its variance given the row's others."""
        diagonals, precision = np.zeros(self.seen.shape), self.normal.precision
        for band in self._bands:
            if band.of_unseen:
                diagonals[band.rows] = precision.diagonal() - _quadratic(precision, band)
            else:
                diagonals[band.rows[:, None], band.index] = band.inverse.diagonal(axis1=1, axis2=2)
        return diagonals * self.seen

    @cached_property
    def variances(self) -> Floats:
        """(N, J): of each answer that is still unknown."""
        variances, covariance = np.zeros(self.seen.shape), self.normal.covariance
        for band in self._bands:
            if band.of_unseen:
                variances[band.rows[:, None], band.index] = band.inverse.diagonal(axis1=1, axis2=2)
            else:
                variances[band.rows] = covariance.diagonal() - _quadratic(covariance, band)
        return variances * ~self.seen


def _cells(index: Ints, width: int) -> Ints:
    """(n, k, k): each block's places in a flattened square matrix."""
    return index[:, :, None] * width + index[:, None]


def _times(vectors: Floats, matrix: Floats) -> Floats:
    """As one product, which is far faster than one for each row."""
    return (vectors.reshape(-1, len(matrix)) @ matrix).reshape(vectors.shape)


def _quadratic(matrix: Floats, band: _Band) -> Floats:
    """(n, J): for each column of the matrix, its part in the row's block, squared through the inverse."""
    results = np.zeros((len(band.rows), len(matrix)))
    for block in row_blocks(len(band.rows), band.index.shape[1] * len(matrix), 200_000):
        columns = matrix[band.index[block]]
        results[block] = np.einsum("nkj,nkj->nj", band.inverse[block] @ columns, columns)
    return results
