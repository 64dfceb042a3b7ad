"""What the search needs of a kind of mixture, bound to some answers.

Dimensions: T starts, K profiles, S styles, P parameters of a profile, F columns of the design. The parameters of
all starts are one (T, K, P) array of logarithms. The log-probability of a row is linear in its design, so the
E-step and the counts of all starts are one matrix product each.
"""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.weights import design_effect, scale_weights
from ..components import Mixture

# Below this many coded cells a fit is so cheap that it runs in double precision, to a tighter tolerance.
SMALL = 100_000
MOST_SEARCHED, SHRINKING = 5000, 6


class Likelihood(ABC):
    design: Floats  # (N, F)
    styles = 1

    def __init__(self, answers: Ints, sizes: Ints, prior: float, weights: Floats | None = None) -> None:
        """Equal rows are merged. `weights` are the rows' survey weights: above 0, with a mean of 1."""
        packed = np.ascontiguousarray(answers, dtype=np.int8)
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
        self.answers, self.sizes, self.prior = packed[first], sizes, prior
        self.is_small = len(first) * int(sizes.sum()) < SMALL
        self.dtype: type[np.floating] = np.float64 if self.is_small else np.float32
        self.repeats: Floats = np.bincount(merged, weights).astype(self.dtype)
        self.weights, self.design_effect, self._merged = weights, design_effect(weights), merged

    @cached_property
    def heft(self) -> Floats | None:
        """(N,): the weight of one of the respondents whom a row stands for."""
        if self.weights is None:
            return None
        return (np.bincount(self._merged, self.weights) / np.bincount(self._merged)).astype(self.dtype)

    def draw_rows(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        """(*shape, F): the designs of respondents drawn at random."""
        repeats = self.repeats.astype(np.float64)
        return self.design[rng.choice(len(repeats), size=shape, p=repeats / repeats.sum())]

    @cached_property
    def smaller(self) -> "Likelihood | None":
        """Of a sample of the respondents, always the same, if there are too many to try every start on."""
        if len(self.answers) <= MOST_SEARCHED:
            return None
        respondents = np.argsort(self._merged, kind="stable")
        count = max(MOST_SEARCHED // 2, len(self.answers) // SHRINKING)
        drawn = np.random.default_rng(0).choice(respondents, count, replace=False)
        return self.on(self.answers[self._merged[drawn]], scale_weights(self.weights, drawn))

    @abstractmethod
    def on(self, answers: Ints, weights: Floats | None = None) -> "Likelihood":
        """The same kind, of other answers."""

    @abstractmethod
    def random_starts(self, starts: int, profiles: int, rng: np.random.Generator) -> Floats:
        """Each profile starts between the whole sample and a few respondents."""

    @abstractmethod
    def coefficients(self, logs: Floats) -> tuple[Floats, Floats]:
        """Of the design (T, K, S, F), and the rest of the objective (T,)."""

    @abstractmethod
    def maximise(self, logs: Floats, counts: Floats) -> Floats:
        """Better parameters, given each component's sums of the design (T, K, S, F)."""

    @abstractmethod
    def moves(self, logs: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """Coefficients of what the objective gains if a respondent joins each component and it is estimated again
        (T, K, S, F), and of how much less a member of the profile is worth to it (T, K, F)."""

    @abstractmethod
    def leap(self, logs: Floats, wanted: Floats) -> Floats:
        """Valid parameters near the wanted ones, and not very far from the present ones."""

    def loosen(self, logs: Floats) -> Floats:
        """Parameters from which EM can still go anywhere."""
        return logs

    @abstractmethod
    def importance(self, logs: Floats) -> Floats:
        """(T, K, P): how much a change in each parameter matters."""

    @abstractmethod
    def to_mixture(self, logs: Floats) -> Mixture:
        """Of one start: (K, P)."""

    @abstractmethod
    def from_mixture(self, mixture: Mixture) -> Floats:
        """(1, K, P)"""

    @abstractmethod
    def complexity_cost(self, logs: Floats, counts: Floats) -> float:
        """What Cheeseman-Stutz adds to one start's log-likelihood: the marginal likelihood of the data completed
        with their expected components, over the likelihood of those completed data at the estimate."""
