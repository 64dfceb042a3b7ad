"""How answers add up to scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, option_mask


@dataclass(frozen=True, eq=False)
class Subscales:
    """A score is the mean of what a student's answers to a subscale's questions count as."""

    index: tuple[int, ...]  # each question's subscale from 0, or -1
    sizes: Ints  # (J,)
    values: Floats  # (J, C): what each option counts as, reversals included
    ordered: Mask  # (J,): whether the options' positions mean anything

    @classmethod
    def plain(cls, sizes: Ints, index: Sequence[int] = ()) -> "Subscales":
        """Every question is a scale whose options count from 1."""
        values = np.tile(np.arange(1.0, sizes.max() + 1), (len(sizes), 1))
        return cls(tuple(index) or (-1,) * len(sizes), sizes, values, np.ones(len(sizes), dtype=bool))

    @property
    def count(self) -> int:
        return max(self.index) + 1

    @cached_property
    def members(self) -> Mask:
        """(S, J)"""
        return np.array(self.index) == np.arange(self.count)[:, None]

    @property
    def pools(self) -> Mask:
        """(any, J): each subscale, and the questions that have none."""
        return np.array(self.index) == np.unique(self.index)[:, None]

    @cached_property
    def ends(self) -> Floats:
        """(2, J): what the first and the last option count as."""
        return np.array([self.values[:, 0], self.values[np.arange(len(self.sizes)), self.sizes - 1]])

    @cached_property
    def slopes(self) -> Floats:
        """(J,): what a step up counts as."""
        return (self.ends[1] - self.ends[0]) / np.maximum(self.sizes - 1, 1)

    @cached_property
    def weights(self) -> Floats:
        """(S, J): how each score moves with each position."""
        return self.members * self.slopes / self.members.sum(axis=1, keepdims=True)

    @cached_property
    def spans(self) -> Floats:
        """(2, S): the lowest and the highest score."""
        lowest = np.where(self.members, self.ends.min(axis=0), np.inf).min(axis=1, initial=np.inf)
        highest = np.where(self.members, self.ends.max(axis=0), -np.inf).max(axis=1, initial=-np.inf)
        return np.array([lowest, highest])

    @cached_property
    def _is_even(self) -> bool:
        line = self.ends[0, :, None] + np.arange(self.values.shape[1]) * self.slopes[:, None]
        return bool((line == self.values)[option_mask(self.sizes)].all())

    def precision(self, wanted: float | None) -> Floats:
        """(S,): the half-width of an interval that is narrow enough to act on. By default, a tenth of the scale."""
        return np.full(self.count, wanted) if wanted else (self.spans[1] - self.spans[0]) / 10

    def only(self, subscale: int) -> "Subscales":
        return replace(self, index=tuple(0 if own == subscale else -1 for own in self.index))

    def count_as(self, positions: Floats | Ints) -> Floats:
        """(N, J): positions, which may lie between options, as values."""
        within = np.clip(positions, 0, self.sizes - 1)
        if self._is_even:
            return self.ends[0] + within * self.slopes
        below, columns = within.astype(int), np.arange(len(self.sizes))
        low, high = self.values[columns, below], self.values[columns, np.minimum(below + 1, self.sizes - 1)]
        return low + (within - below) * (high - low)

    def average(self, values: Floats, counted: Mask) -> Floats:
        """(N, J) -> (N, S). There is no score where under half of a subscale's questions count."""
        members = self.members.T.astype(float)
        counts = counted @ members
        return np.where(2 * counts >= members.sum(axis=0), (values * counted) @ members / np.maximum(counts, 1), np.nan)

    def score(self, answers: Ints) -> Floats:
        """(N, S): from real answers alone."""
        return self.average(self.count_as(answers), answers >= 0)
