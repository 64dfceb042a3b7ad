"""Would another sample have given the same profiles?"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.weights import scale_weights
from ..components import Mixture
from .likelihood import Likelihood
from .optimum import estimate_roughly

RESAMPLES = 10
# The usual marks for the mean Jaccard similarity.
STABLE, REPLICATES = 0.75, 0.6
# A resample of fewer rows than there are can only understate the stability.
MOST_ROWS = 4000


class Resamples:
    """Fresh fits to bootstrap resamples. No seed enters, so that every search judges its fits by the same ones.
    Respondents are drawn alike, and keep their weights."""

    def __init__(self, likelihood: Likelihood, answers: Ints, tick: Callable[[], None]) -> None:
        self.likelihood, self.answers, self.tick = likelihood, answers, tick
        judged = np.random.default_rng(0).permutation(len(answers))[:MOST_ROWS]
        self.judged, weights = answers[judged], scale_weights(likelihood.weights, judged)
        self._counted = 1 if weights is None else weights[:, None]
        self._groups: dict[tuple[int, int], Ints] = {}

    @cached_property
    def _rows(self) -> Ints:
        return np.random.default_rng(1).integers(len(self.answers), size=(RESAMPLES, len(self.judged)))

    def stability(self, mixture: Mixture, resamples: int = RESAMPLES) -> Floats:
        """(K,): the mean Jaccard similarity of each profile's members to its best match."""
        if mixture.profiles == 1:
            return np.ones(1)
        identity = np.eye(mixture.profiles)
        members, total = identity[mixture.classify(self.judged)], np.zeros(mixture.profiles)
        members *= self._counted
        for resample in range(resamples):
            theirs = identity[self._classify(mixture.profiles, resample)]
            shared = members.T @ theirs
            either = members.sum(axis=0)[:, None] + (theirs * self._counted).sum(axis=0) - shared
            total += (shared / np.maximum(either, 1)).max(axis=1)
        return total / resamples

    def _classify(self, profiles: int, resample: int) -> Ints:
        if (profiles, resample) not in self._groups:
            self.tick()
            rows = self._rows[resample]
            resampled = self.likelihood.on(self.answers[rows], scale_weights(self.likelihood.weights, rows))
            other = estimate_roughly(resampled, profiles, seed=resample)
            self._groups[profiles, resample] = other.classify(self.judged)
        return self._groups[profiles, resample]
