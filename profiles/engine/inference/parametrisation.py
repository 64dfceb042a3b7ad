"""A mixture's free parameters, and the derivatives that follow from its logits being linear in them.

A *group* is a question, or the choice of a profile or of a style, which count as two more questions. A *cell* is one
of a group's options. Logits are against a group's first cell. Dimensions: F cells, P parameters, G of them tilts.
"""

from itertools import pairwise, product

import numpy as np
from scipy import sparse

from ..core.arrays import Floats, Ints, option_mask, safe_log
from ..mixture.components import Mixture, Styles
from ..mixture.finding.scales import LEAST_PRIOR


class Parametrisation:
    def __init__(self, mixture: Mixture) -> None:
        self.mixture, self.profiles, self.styles = mixture, mixture.profiles, len(mixture.style_weights)
        self.components = list(product(range(self.profiles), range(self.styles)))
        self.lengths = np.array([*mixture.sizes, self.profiles, self.styles])
        self.is_scale = np.zeros(len(self.lengths), dtype=bool)
        if mixture.styles:
            self.is_scale[:-2] = mixture.styles.scales
        self.groups, self.options = np.nonzero(option_mask(self.lengths))
        self.firsts = np.flatnonzero(self.options == 0)
        self.of_answers, self.of_profiles, self.of_styles = (
            slice(*ends) for ends in pairwise([0, *self.firsts[-2:], len(self.groups)])
        )
        self.chances = np.empty((self.profiles, self.styles, len(self.groups)))
        self.chances[..., self.of_answers] = mixture.tables[..., option_mask(mixture.sizes)]
        self.chances[..., self.of_profiles] = mixture.weights
        self.chances[..., self.of_styles] = mixture.style_weights
        # The cells that a component has chosen by being that component.
        self.own = np.zeros_like(self.chances)
        self.own[..., self.of_profiles] = np.eye(self.profiles)[:, None]
        self.own[..., self.of_styles] = np.eye(self.styles)

        designs = [self._design(group) for group in range(len(self.lengths))]
        self.by_profile = [
            sparse.block_diag([sparse.coo_array(design[profile]) for design in designs], format="csr")
            for profile in range(self.profiles)
        ]
        self.by_style = self._tilt_design()  # (S, F, G)
        ends = np.cumsum([0, *(design.shape[2] for design in designs), self.by_style.shape[2]]).tolist()
        self.blocks = [slice(*pair) for pair in pairwise(ends)]  # each group's parameters, then the tilts
        self.count = ends[-1]

    def _design(self, group: int) -> Floats:
        """(K, options, parameters): a group's logits. A scale's last parameters are the later profiles' leanings."""
        length, profiles = self.lengths[group], self.profiles
        free = np.eye(length)[:, 1:]
        shared = np.tile(free, (profiles, 1, 1))
        if group >= len(self.mixture.sizes):
            return shared
        if self.is_scale[group]:
            leanings = np.linspace(0, 2, length)[:, None] * np.eye(profiles)[:, None, 1:]
            return np.concatenate([shared, leanings], axis=2)
        return np.kron(np.eye(profiles), free).reshape(profiles, length, profiles * (length - 1))

    def _tilt_design(self) -> Floats:
        lengths = np.where(self.is_scale, self.lengths, 0)[self.groups]
        from_end = np.minimum(self.options, lengths - 1 - self.options)
        tilts = [
            np.outer(np.arange(self.styles) == style, (lengths == length) & (from_end == steps))
            for style in range(1, self.styles)
            for length in np.unique(self.lengths[self.is_scale])
            for steps in range(1, (length + 1) // 2)
        ]
        return np.stack(tilts, axis=2).astype(float) if tilts else np.zeros((self.styles, len(self.groups), 0))

    def logits(self, profile: int, style: int) -> sparse.csr_array:
        """(F, P)"""
        return sparse.hstack([self.by_profile[profile], sparse.csr_array(self.by_style[style])], format="csr")

    def totals(self, cells: Floats) -> Floats:
        """(..., F): for each cell, its group's sum."""
        return np.add.reduceat(cells, self.firsts, axis=-1)[..., self.groups]

    def slopes(self, profile: int, style: int) -> sparse.csr_array:
        """(F, P): the derivatives of a component's probabilities."""
        chances = self.chances[profile, style]
        by_group = sparse.csr_array((chances, (np.arange(len(chances)), self.groups)))
        return (sparse.diags_array(chances) - by_group @ by_group.T) @ self.logits(profile, style)

    def reported_slopes(self) -> sparse.csr_array:
        """The derivatives of the profiles' shares, and then of each profile's table over all styles."""
        first = self.slopes(0, 0)
        rows = [first[self.of_profiles]]
        for profile in range(self.profiles):
            table = sparse.csr_array(self.chances[profile, :, self.of_answers].T) @ first[self.of_styles]
            for style, share in enumerate(self.mixture.style_weights):
                table += share * self.slopes(profile, style)[self.of_answers]
            rows.append(table)
        return sparse.vstack(rows, format="csr")

    def pseudo_counts(self, prior: float) -> Floats:
        """(F,): what the prior adds to each component's count of each cell."""
        counts = np.where(self.is_scale, max(prior, LEAST_PRIOR) / self.profiles, prior)
        counts[-2:] = prior / self.profiles
        return counts[self.groups] / self.styles

    def ridge(self, prior: float) -> tuple[Floats, sparse.csr_array]:
        """The gradient (P,) and the information (P, P) of the normal prior on the leanings about their mean."""
        gradient, information = np.zeros(self.count), sparse.lil_array((self.count, self.count))
        if self.mixture.styles and self.profiles > 1:
            centring = max(prior, LEAST_PRIOR) * (np.eye(self.profiles) - 1 / self.profiles)
            logs = safe_log(self.mixture.styles.neutral)
            for question in np.flatnonzero(self.is_scale):
                leanings = (logs[:, question, self.lengths[question] - 1] - logs[:, question, 0]) / 2
                places = slice(self.blocks[question].stop - self.profiles + 1, self.blocks[question].stop)
                gradient[places], information[places, places] = -centring[1:] @ leanings, centring[1:, 1:]
        return gradient, information.tocsr()

    def mixture_at(self, parameters: Floats) -> Mixture:
        """A mixture of the same shape."""
        tilts, sizes = self.blocks[-1], self.mixture.sizes
        odds = np.exp([design @ parameters[: tilts.start] for design in self.by_profile])
        chances = odds / self.totals(odds)
        weights, table = chances[0, self.of_profiles], self.as_table(chances)
        if self.mixture.styles is None:
            return Mixture(weights, table, sizes)
        tilted = self.as_table(self.by_style @ parameters[tilts])
        return Mixture.ordinal(weights, Styles(self.is_scale[:-2], chances[0, self.of_styles], table, tilted), sizes)

    def as_table(self, cells: Floats) -> Floats:
        """(n, F) -> (n, J, C), padded with 0."""
        exists = option_mask(self.mixture.sizes)
        table = np.zeros((len(cells), *exists.shape), dtype=cells.dtype)
        table[:, exists] = cells[:, self.of_answers]
        return table

    def spread(self, answers: Ints, cells: Ints | slice = slice(None)) -> Ints:
        """(N, cells): the answer to each cell's group. The profile and the style are answered, but with no option."""
        unseen = np.full((len(answers), 2), np.iinfo(np.int8).max, dtype=np.int8)
        return np.take(np.hstack([answers, unseen]), self.groups[cells], axis=1)
