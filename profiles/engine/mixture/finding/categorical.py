"""The paper's mixture: each profile has its own probability for every option.

The design has a slot for each option, and a constant last one whose parameter is the profile's weight.
"""

import numpy as np
from scipy.special import gammaln

from ...core.arrays import Floats, Ints, one_hot, option_mask, row_blocks
from ..components import Mixture
from .likelihood import Likelihood

# The slope of n log n from n to n + 1 is close to 1 + log(n + MIDWAY), even at 0.
MIDWAY = 0.4
LONGEST_LEAP = 3
SAMPLE_WEIGHT = 12  # in a random start, against three respondents who each count for up to 1


class Slots:
    """The parameters of questions whose options are in no order, and the profiles' weights."""

    def __init__(self, sizes: Ints, prior: float) -> None:
        self.sizes, self.prior, self.count = sizes, prior, int(sizes.sum()) + 1
        self.exists = option_mask(sizes)
        self._firsts, self._lengths = np.append(0, sizes.cumsum()), np.append(sizes, 1)

    def encode(self, answers: Ints, out: Floats) -> None:
        out[:, -1] = 1
        for block in row_blocks(*out.shape):
            out[block, :-1] = one_hot(answers[block], self.exists.shape[1])[:, self.exists]

    def totals(self, counts: Floats) -> Floats:
        """For each slot: over its question's options or, for the weights, over the profiles."""
        totals = np.add.reduceat(counts, self._firsts, axis=-1)
        totals[..., -1] = totals[..., -1].sum(axis=-1, keepdims=True)
        return np.repeat(totals, self._lengths, axis=-1)

    def normalise(self, counts: Floats) -> Floats:
        """Log-probabilities."""
        counts = np.maximum(counts, 1e-12)
        counts /= self.totals(counts)
        return np.log(counts, out=counts)

    def start(self, drawn: Floats, overall: Floats, rng: np.random.Generator) -> Floats:
        """From (T, K, respondents, slots). Every other start ignores them, and is anywhere at all: on a short
        form, starts near the sample all tend to the same optimum."""
        pull = rng.random((*drawn.shape[:3], 1)).astype(drawn.dtype)
        counts = (drawn * pull).sum(axis=2) + SAMPLE_WEIGHT * overall + 1e-3
        counts[1::2, :, :-1] = rng.random(counts[1::2, :, :-1].shape)
        return self.normalise(counts)

    def moves(self, counts: Floats) -> tuple[Floats, Floats]:
        counts = counts + self.prior
        totals = self.totals(counts)
        joining = (counts + MIDWAY) / (totals + MIDWAY)
        staying = (np.maximum(counts, 1) + (MIDWAY - 1)) / (np.maximum(totals, 1) + (MIDWAY - 1))
        return np.log(joining), np.log(joining / staying)

    def leap(self, logs: Floats, wanted: Floats) -> Floats:
        return self.normalise(np.exp(np.clip(wanted, logs - LONGEST_LEAP, logs + LONGEST_LEAP)))

    def to_table(self, logs: Floats) -> tuple[Floats, Floats]:
        """The weights (K,) and the table (K, J, C)."""
        probabilities = np.exp(self.normalise(np.exp(logs.astype(np.float64))))
        table = np.zeros((len(logs), *self.exists.shape))
        table[:, self.exists] = probabilities[:, :-1]
        return probabilities[:, -1], table

    def from_table(self, weights: Floats, table: Floats) -> Floats:
        return self.normalise(np.column_stack([table[:, :, : self.exists.shape[1]][:, self.exists], weights]))

    def complexity_cost(self, logs: Floats, counts: Floats) -> float:
        """Of (K, slots)."""
        logs, counts = logs.astype(np.float64), counts.astype(np.float64)
        bounds = [*zip(self._firsts[:-1], self._firsts[1:], strict=True)]
        of_options = sum(dirichlet_cost(logs[:, a:b], counts[:, a:b], self.prior) for a, b in bounds)
        return of_options + dirichlet_cost(logs[:, -1], counts[:, -1], self.prior)


def dirichlet_cost(logs: Floats, counts: Floats, prior: float) -> float:
    """The log marginal likelihood of distributions along the last axis, less their log-likelihood."""
    strength = prior * counts.shape[-1]
    marginal = (gammaln(counts + prior) - gammaln(prior)).sum()
    marginal += (gammaln(strength) - gammaln(strength + counts.sum(axis=-1))).sum()
    return float(marginal - (counts * logs).sum())


class CategoricalLikelihood(Likelihood):
    def __init__(self, answers: Ints, sizes: Ints, prior: float, weights: Floats | None = None) -> None:
        super().__init__(answers, sizes, prior, weights)
        self.slots = Slots(sizes, prior)
        self.design = np.empty((len(self.answers), self.slots.count), dtype=self.dtype)
        self.slots.encode(self.answers, self.design)
        self.overall = self.repeats @ self.design / self.repeats.sum()

    def on(self, answers: Ints, weights: Floats | None = None) -> "CategoricalLikelihood":
        return CategoricalLikelihood(answers, self.sizes, self.prior, weights)

    def random_starts(self, starts: int, profiles: int, rng: np.random.Generator) -> Floats:
        return self.slots.start(self.draw_rows((starts, profiles, 3), rng), self.overall, rng)

    def coefficients(self, logs: Floats) -> tuple[Floats, Floats]:
        return logs[:, :, None], self.prior * logs.sum(axis=(1, 2), dtype=np.float64)

    def maximise(self, logs: Floats, counts: Floats) -> Floats:
        return self.slots.normalise(counts[:, :, 0] + self.prior)

    def moves(self, logs: Floats, counts: Floats) -> tuple[Floats, Floats]:
        joining, own = self.slots.moves(counts[:, :, 0])
        return joining[:, :, None], own

    def leap(self, logs: Floats, wanted: Floats) -> Floats:
        return self.slots.leap(logs, wanted)

    def loosen(self, logs: Floats) -> Floats:
        """Without a prior, an option that has been driven to 0 would take for ever to come back."""
        return self.slots.normalise(np.exp(logs) + 1e-4)

    def importance(self, logs: Floats) -> Floats:
        """In plain logarithms, options on their way to 0 would dominate."""
        return np.exp(logs)

    def to_mixture(self, logs: Floats) -> Mixture:
        return Mixture(*self.slots.to_table(logs), self.sizes)

    def from_mixture(self, mixture: Mixture) -> Floats:
        return self.slots.from_table(mixture.weights, mixture.table)[None].astype(self.dtype)

    def complexity_cost(self, logs: Floats, counts: Floats) -> float:
        return self.slots.complexity_cost(logs, counts[:, 0])
