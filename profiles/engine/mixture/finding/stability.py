"""Would another sample have given the same profiles?"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints
from ..components import Mixture
from .likelihood import Likelihood
from .optimum import estimate_roughly

RESAMPLES = 10
# The usual marks for the mean Jaccard similarity.
STABLE, REPLICATES = 0.75, 0.6
# A resample of fewer rows than there are can only understate the stability.
MOST_ROWS = 4000


class Resamples:
    """Fresh fits to bootstrap resamples. No seed enters, so that every search judges its fits by the same ones."""

    def __init__(self, likelihood: Likelihood, answers: Ints, tick: Callable[[], None]) -> None:
        self.likelihood, self.answers, self.tick = likelihood, answers, tick
        self.judged = answers[np.random.default_rng(0).permutation(len(answers))[:MOST_ROWS]]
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
        for resample in range(resamples):
            theirs = identity[self._classify(mixture.profiles, resample)]
            shared = members.T @ theirs
            total += (shared / np.maximum(members.sum(axis=0)[:, None] + theirs.sum(axis=0) - shared, 1)).max(axis=1)
        return total / resamples

    def _classify(self, profiles: int, resample: int) -> Ints:
        if (profiles, resample) not in self._groups:
            self.tick()
            other = estimate_roughly(self.likelihood.on(self.answers[self._rows[resample]]), profiles, seed=resample)
            self._groups[profiles, resample] = other.classify(self.judged)
        return self._groups[profiles, resample]
