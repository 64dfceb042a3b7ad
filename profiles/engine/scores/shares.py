"""How a class's unasked answers would have spread over the options."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Mask, one_hot, option_mask, safe_log, softmax
from ..core.weights import weigh_rows
from .students import EDGE, Completion

POINTS, ROUNDS = 33, 20
# The sample counts for this many classmates: in the shape of a scale's answers, and in a choice's shares.
SHAPE_WEIGHT, CHOICE_WEIGHT = 8, 2


@dataclass(frozen=True, eq=False)
class Shapes:
    """For each scale question and each expected position, a distribution over the options with that mean."""

    table: Floats  # (J, POINTS, C)
    sizes: Ints

    def of_each(self, positions: Floats) -> Floats:
        """(N, J) -> (N, J, C)"""
        below, beyond = _places(positions, self.sizes)
        columns = np.arange(len(self.sizes))
        return self.table[columns, below] * (1 - beyond[..., None]) + self.table[columns, below + 1] * beyond[..., None]

    def in_all(self, positions: Floats, rows: Mask | Floats) -> Floats:
        """(J, C): `of_each`, summed over these (N, J) cells, or with these weights."""
        return np.einsum("jg,jgc->jc", _histogram(positions, rows, self.sizes), self.table)


def fit_shapes(completion: Completion, marginals: Floats, row_weights: Floats | None = None) -> Shapes:
    """The distributions are one set of weights, tilted to each mean. The weights are fitted to those who were
    asked, each at the position that their other answers would have led to expect."""
    sizes, conditioned, normal = completion.subscales.sizes, completion.conditioned, completion.normal
    last, steps = np.maximum(sizes - 1, 1), np.arange(marginals.shape[1])
    means = np.linspace(EDGE, 1 - EDGE, POINTS) * last[:, None]
    surprises = conditioned.solve((completion.answers - completion.mean)[:, None])[:, 0]
    expected = completion.answers - surprises / np.where(conditioned.seen, conditioned.diagonals, 1)

    variance = np.maximum(normal.covariance.diagonal() - 1.2 / normal.precision.diagonal(), (last / 20) ** 2)
    in_sample = softmax(-0.5 * (means - normal.mean[:, None]) ** 2 / variance[:, None])
    people = _histogram(expected, weigh_rows(conditioned.seen, row_weights), sizes) + SHAPE_WEIGHT * in_sample
    given = count_options(completion.answers, marginals.shape[1], row_weights)
    counts = given + SHAPE_WEIGHT * marginals + 0.01 * option_mask(sizes)
    counts /= counts.sum(axis=1, keepdims=True)

    logs, tilts = safe_log(counts), np.zeros(means.shape)
    for round_ in range(2 * ROUNDS):
        table = softmax(logs[:, None] + tilts[:, :, None] * steps)
        mean = table @ steps
        tilts += np.clip((means - mean) / np.maximum(table @ steps**2 - mean**2, 1e-9), -1, 1) * (sizes > 1)[:, None]
        if ROUNDS // 2 <= round_ < ROUNDS + ROUNDS // 2:
            reached = np.einsum("jg,jgc->jc", people, table) / people.sum(axis=1, keepdims=True)
            logs += np.clip(safe_log(counts) - safe_log(reached), -0.5, 0.5) * option_mask(sizes)
    return Shapes(table, sizes)


@dataclass(frozen=True, eq=False)
class Leanings:
    """For options in no order: the profiles' predictions, times how much oftener the class chose each option."""

    weights: Floats  # (K,)
    table: Floats  # (K, J, C)
    ratios: Floats  # (J, C)

    def of_each(self, answers: Ints, columns: Ints) -> Floats:
        """(N, len(columns), C)"""
        shares = np.tensordot(_posterior(self.weights, self.table, answers), self.table[:, columns], axes=1)
        shares *= self.ratios[columns]
        return shares / shares.sum(axis=2, keepdims=True)


def fit_leanings(
    weights: Floats, table: Floats, answers: Ints, columns: Ints, row_weights: Floats | None = None
) -> Leanings:
    posterior, ratios = _posterior(weights, table, answers), np.ones(table.shape[1:])
    for column in columns:
        asked = answers[:, column] >= 0
        given, own = answers[asked, column], table[:, column]
        without_it = posterior[asked] / np.maximum(own[:, given].T, 1e-12)
        counted = None if row_weights is None else row_weights[asked]
        expected = weigh_rows(without_it / without_it.sum(axis=1, keepdims=True), counted).sum(axis=0) @ own
        prior = CHOICE_WEIGHT * weights @ own + 1e-9
        ratios[column] = (np.bincount(given, counted, minlength=len(prior)) + prior) / (expected + prior)
    return Leanings(weights, table, ratios)


def _posterior(weights: Floats, table: Floats, answers: Ints) -> Floats:
    chosen = one_hot(answers, table.shape[2]).reshape(len(answers), -1)
    return softmax(chosen @ safe_log(table).reshape(len(table), -1).T + safe_log(weights))


def count_options(answers: Ints, width: int, weights: Floats | None = None) -> Floats:
    """(J, C)"""
    if weights is not None:
        return np.array([weights @ (answers == option) for option in range(width)]).T
    return np.array([(answers == option).sum(axis=0) for option in range(width)], dtype=float).T


def _places(positions: Floats, sizes: Ints) -> tuple[Ints, Floats]:
    """The point below each position, and how far beyond it that lies."""
    places = np.clip((positions / np.maximum(sizes - 1, 1) - EDGE) / (1 - 2 * EDGE), 0, 1) * (POINTS - 1)
    below = np.minimum(places.astype(int), POINTS - 2)
    return below, places - below


def _histogram(positions: Floats, cells: Mask | Floats, sizes: Ints) -> Floats:
    """(J, POINTS): each of these cells is shared between the points on either side of it."""
    below, beyond = _places(positions, sizes)
    slots, length = (below + np.arange(len(sizes)) * POINTS).ravel(), len(sizes) * POINTS
    whole, passed_on = (np.bincount(slots, each.ravel(), length) for each in (cells, beyond * cells))
    return (whole - passed_on + np.roll(passed_on, 1)).astype(float).reshape(-1, POINTS)
