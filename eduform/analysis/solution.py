from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from profiles.engine.core.arrays import Floats, Ints, Mask
from profiles.engine.core.weights import scale_weights
from profiles.engine.mixture.components import Mixture
from profiles.engine.mixture.fitted import FittedMixture
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import Words, list_names
from questionnaires.schema.responses import Responses


@dataclass(frozen=True, eq=False)
class Solution:
    """A model with some responses: those that it was fitted to, or others. Its arrays have only the rows that
    answered any of the model's questions, and have a weight above 0."""

    model: MixtureModel
    responses: Responses
    words: Sequence[Words] = ()

    @property
    def fitted(self) -> FittedMixture:
        return self.model.fitted

    @property
    def mixture(self) -> Mixture:
        return self.model.fitted.mixture

    @property
    def names(self) -> list[str]:
        return list_names(self.words, self.model.profiles)

    @cached_property
    def _encoded(self) -> Ints:
        return self.model.encode(self.responses)

    @cached_property
    def counted(self) -> Mask:
        """Of the responses' rows, those that the arrays have."""
        answered, weights = np.asarray((self._encoded >= 0).any(axis=1)), self.responses.weights
        return answered if weights is None else answered & (weights > 0)

    @cached_property
    def answers(self) -> Ints:
        """(N, J)"""
        return self._encoded[self.counted]

    @cached_property
    def adaptive(self) -> Mask:
        """(N,): whose questions were chosen for them."""
        flags = self.responses.adaptive
        return np.zeros(len(self.answers), dtype=bool) if flags is None else flags[self.counted]

    @cached_property
    def weights(self) -> Floats | None:
        """(N,): the survey weights, with a mean of 1. None if they are all equal, as in a fit."""
        return scale_weights(self.responses.weights, self.counted)

    @cached_property
    def posterior(self) -> Floats:
        """(N, K)"""
        return self.mixture.posterior(self.answers)
