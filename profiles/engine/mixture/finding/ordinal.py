"""The ordinal mixture: profiles of opinion, times styles, with independent weights.

Questions that are not scales keep free probabilities, and have no style. The design and the parameters have their
slots first, then a stretch for each length of scale. The styles' weights are the last parameters.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...core.arrays import Floats, Ints, Mask, softmax
from ..components import Mixture, Styles
from .categorical import LONGEST_LEAP, CategoricalLikelihood, Slots, dirichlet_cost
from .likelihood import Likelihood
from .scales import Scales


class OrdinalLikelihood(Likelihood):
    def __init__(
        self,
        answers: Ints,
        sizes: Ints,
        prior: float,
        scales: Mask,
        styles: int,
        like: Mixture | None = None,
        weights: Floats | None = None,
    ) -> None:
        """Starts take their styles from the mixture that they are to be `like`, so that they differ only in
        their profiles. Without one, the styles start at random too."""
        super().__init__(answers, sizes, prior, weights)
        self.is_scale, self.styles, self.slots = scales, styles, Slots(sizes[~scales], prior)
        lengths = np.unique(sizes[scales]).tolist()
        self.questions = [np.flatnonzero(scales & (sizes == length)) for length in lengths]
        self.scales = [
            Scales(self.answers[:, questions], self.repeats, length, styles, prior)
            for length, questions in zip(lengths, self.questions, strict=True)
        ]
        self.free, self.constant = slice(self.slots.count), self.slots.count - 1
        self.columns = _stretches(self.slots.count, [each.columns for each in self.scales])
        self.places = _stretches(self.slots.count, [each.parameters for each in self.scales])
        self._parts = list(zip(self.scales, self.columns, self.places, strict=True))

        self.design = np.empty((len(self.answers), self.columns[-1].stop), dtype=self.dtype)
        self.slots.encode(self.answers[:, ~scales], self.design[:, self.free])
        for each, columns in zip(self.scales, self.columns, strict=True):
            each.encode(self.design[:, columns])
        self.like, self.known = like, self.from_mixture(like) if like else None

    def _join(self, free: Floats, of_scales: list[Floats], style_weights: Floats) -> Floats:
        shares = np.maximum(style_weights, 1e-12)
        logs = np.log(shares / shares.sum(axis=1, keepdims=True))[:, None].repeat(free.shape[1], axis=1)
        return np.concatenate([free, *of_scales, logs], axis=2, dtype=self.dtype)

    def on(self, answers: Ints, weights: Floats | None = None) -> "OrdinalLikelihood":
        return OrdinalLikelihood(answers, self.sizes, self.prior, self.is_scale, self.styles, self.like, weights)

    def random_starts(self, starts: int, profiles: int, rng: np.random.Generator) -> Floats:
        drawn = self.draw_rows((starts, profiles, 3), rng)
        overall = self.repeats @ self.design[:, self.free] / self.repeats.sum()
        free = self.slots.start(drawn[..., self.free], overall, rng)
        shapes = [each.centred(each.start(drawn[..., columns], rng)) for each, columns, _ in self._parts]
        if self.known is None:
            return self._join(free, [shape.packed() for shape in shapes], np.ones((starts, self.styles)))
        known = self.known.repeat(starts, axis=0)
        of_scales = [
            replace(each.unpack(known[:, :, places]), leanings=shape.leanings).packed()
            for shape, (each, _, places) in zip(shapes, self._parts, strict=True)
        ]
        return self._join(free, of_scales, np.exp(known[:, 0, -self.styles :]))

    def coefficients(self, logs: Floats) -> tuple[Floats, Floats]:
        free, style_logs = logs[:, :, self.free], logs[:, :, -self.styles :]
        coefficients = np.empty((*style_logs.shape, self.design.shape[1]), dtype=self.dtype)
        coefficients[..., self.free] = free[:, :, None]
        coefficients[..., self.constant] += style_logs
        rest = self.prior * (free.sum(axis=(1, 2), dtype=np.float64) + style_logs[:, 0].sum(axis=1))
        for each, columns, places in self._parts:
            constant, own = each.coefficients(each.unpack(logs[:, :, places]), coefficients[..., columns])
            coefficients[..., self.constant] += constant
            rest += own
        return coefficients, rest

    def maximise(self, logs: Floats, counts: Floats) -> Floats:
        members = counts[..., self.constant]
        of_scales = [
            each.maximise(each.unpack(logs[:, :, places]), counts[..., columns], members).packed()
            for each, columns, places in self._parts
        ]
        free = self.slots.normalise(counts[..., self.free].sum(axis=2) + self.prior)
        return self._join(free, of_scales, members.sum(axis=1) + self.prior)

    def moves(self, logs: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """One respondent's say in a leaning is worth about half a nat, shared between the profile's members."""
        joining, own = self.coefficients(logs)[0], np.zeros_like(counts[:, :, 0])
        free, own[..., self.free] = self.slots.moves(counts[..., self.free].sum(axis=2))
        joining[..., self.free] += (free - logs[:, :, self.free])[:, :, None]
        say = self.is_scale.sum() / (counts[..., self.constant].sum(axis=2) + 1 + 4 * self.prior)
        joining[..., self.constant] += say[..., None] / 2
        own[..., self.constant] += say
        return joining, own

    def leap(self, logs: Floats, wanted: Floats) -> Floats:
        near = np.clip(wanted, logs - LONGEST_LEAP, logs + LONGEST_LEAP)
        of_scales = [each.centred(each.unpack(near[:, :, places])).packed() for each, _, places in self._parts]
        free = self.slots.normalise(np.exp(near[:, :, self.free]))
        return self._join(free, of_scales, np.exp(near[:, 0, -self.styles :]))

    def importance(self, logs: Floats) -> Floats:
        importance = np.exp(np.minimum(logs, 0))
        for each, _, places in self._parts:
            importance[:, :, places] = each.importance()
        return importance

    def to_mixture(self, logs: Floats) -> Mixture:
        logs = logs.astype(np.float64)
        neutral = np.zeros((len(logs), len(self.sizes), self.sizes.max()))
        tilts, ends = np.zeros((self.styles, *neutral.shape[1:])), np.zeros(self.styles)
        weights, free = self.slots.to_table(logs[:, self.free])
        neutral[:, ~self.is_scale, : free.shape[2]] = free
        for each, questions, places in zip(self.scales, self.questions, self.places, strict=True):
            shape = each.unpack(logs[None, :, places])
            neutral[:, questions, : each.length] = each.to_table(shape)
            tilts[:, questions, : each.length] = shape.tilts[0, :, None]
            ends += len(questions) * shape.tilts[0, :, 0]
        order = np.argsort(ends, kind="stable")
        styles = Styles(self.is_scale, softmax(logs[0, -self.styles :])[order], neutral, tilts[order])
        return Mixture.ordinal(weights, styles, self.sizes)

    def from_mixture(self, mixture: Mixture) -> Floats:
        styles = mixture.styles
        assert styles, "Only an ordinal mixture has these parameters."
        of_scales = [
            each.from_table(styles.neutral[:, questions, : each.length], styles.tilts[:, questions[0], : each.length])
            for each, questions in zip(self.scales, self.questions, strict=True)
        ]
        free = self.slots.from_table(mixture.weights, styles.neutral[:, ~self.is_scale])
        return self._join(free[None], [shape.packed() for shape in of_scales], styles.weights[None])

    def complexity_cost(self, logs: Floats, counts: Floats) -> float:
        members = counts[..., self.constant]
        cost = self.slots.complexity_cost(logs[:, self.free], counts[..., self.free].sum(axis=1))
        cost += dirichlet_cost(logs[0, -self.styles :], members.sum(axis=0, dtype=np.float64), self.prior)
        for each, columns, places in self._parts:
            cost += each.complexity_cost(each.unpack(logs[None, :, places]), counts[None, ..., columns], members[None])
        return cost


def _stretches(first: int, lengths: list[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(np.cumsum([first, *lengths]).tolist())]


def likelihood_like(mixture: Mixture, answers: Ints, prior: float, weights: Floats | None = None) -> Likelihood:
    if (styles := mixture.styles) is None:
        return CategoricalLikelihood(answers, mixture.sizes, prior, weights)
    return OrdinalLikelihood(answers, mixture.sizes, prior, styles.scales, len(styles.weights), mixture, weights)
