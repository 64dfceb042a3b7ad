"""Scores and information matrices of a mixture, in the terms of parametrisation.py.

The observed information is Louis's: what the answers would tell if everyone's profile and style were known, less the
posterior covariance of the scores. It holds wherever answers are missing at random.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..core.arrays import Floats, Ints, Progress, ignore_progress, row_blocks
from .parametrisation import Parametrisation

# A direction is on a boundary if it rests on less than this part of a respondent.
LEAST_COUNT = 0.05
# On a long form, each row is left with few components, which spares most of the work.
NEGLIGIBLE = 1e-6
SINGLE_PRECISION_FROM = 5_000_000  # rows times cells


@dataclass(frozen=True, eq=False)
class CompleteData:
    """What would be known with everyone's profile and style, the prior included."""

    gradient: Floats  # (P,): which is that of the observed data too
    pull: Floats  # (P,): the prior's part of the gradient
    information: sparse.csr_array  # (P, P)
    of_prior: sparse.csr_array  # (P, P): the prior's part of the information
    free: sparse.csr_array  # (P, free): directions off the boundaries, each with an information of 1
    stuck: sparse.csr_array  # (P, stuck): the other directions, each of length 1


def complete_data(layout: Parametrisation, answers: Ints, shares: Floats, prior: float) -> CompleteData:
    """`shares` (N, K, S) are the rows' posteriors times their weights."""
    counts = layout.own * shares.sum(axis=0)[..., None]
    for block in row_blocks(len(answers), len(layout.groups)):
        counts += np.tensordot(shares[block], layout.spread(answers[block]) == layout.options, axes=(0, 0))
    pseudo = layout.pseudo_counts(prior)
    pull, of_prior = layout.ridge(prior)
    push, of_answers = np.zeros_like(pull), sparse.csr_array(of_prior.shape)
    for component in layout.components:
        logits, slopes = layout.logits(*component).T, layout.slopes(*component)
        push += logits @ (counts[component] - layout.totals(counts[component]) * layout.chances[component])
        pull += logits @ (pseudo - layout.totals(pseudo) * layout.chances[component])
        of_answers += logits @ sparse.diags_array(layout.totals(counts[component])) @ slopes
        of_prior += logits @ sparse.diags_array(layout.totals(pseudo)) @ slopes
    information = of_answers + of_prior
    free, stuck = [], []
    for block in layout.blocks:
        amounts, directions = np.linalg.eigh(information[block, block].toarray())
        is_free = amounts > LEAST_COUNT / 2
        free.append(sparse.coo_array(directions[:, is_free] / np.sqrt(amounts[is_free])))
        stuck.append(sparse.coo_array(directions[:, ~is_free]))
    return CompleteData(
        gradient=push + pull,
        pull=pull,
        information=information,
        of_prior=of_prior,
        free=sparse.block_diag(free, "csr"),
        stuck=sparse.block_diag(stuck, "csr"),
    )


class RowScores:
    """Each row's derivatives. A profile's are kept short, as one for each logit and tilt, until they are summed."""

    def __init__(self, layout: Parametrisation, answers: Ints, posterior: Floats, basis: sparse.csr_array) -> None:
        """`posterior` is (N, K, S). The derivatives are along the columns of `basis` (P, directions)."""
        self.layout, self.answers, self.posterior = layout, answers, posterior
        self.cells = np.flatnonzero(layout.options > 0)
        is_large = len(answers) * len(self.cells) > SINGLE_PRECISION_FROM
        self.dtype: type[np.floating] = np.float32 if is_large else np.float64
        self.centres = (layout.chances - layout.own)[..., self.cells].astype(self.dtype)
        self.tilts = layout.by_style[:, self.cells].astype(self.dtype)
        same = sparse.eye_array(self.tilts.shape[2])
        self.expansions = [sparse.block_diag([each[self.cells], same], "csr") @ basis for each in layout.by_profile]
        self.width, self.directions = self.expansions[0].shape

    def _short(self, profile: int, rows: Ints | slice, shares: Floats) -> Floats:
        """(n, width): the sum of the scores of the profile's components, each times its share (n, S)."""
        spread, shares = self.layout.spread(self.answers[rows], self.cells), shares.astype(self.dtype)
        chosen = (spread == self.layout.options[self.cells].astype(spread.dtype)).astype(self.dtype)
        answered, centres = (spread >= 0).astype(self.dtype), self.centres[profile]
        scores = np.zeros((len(spread), self.width), dtype=self.dtype)
        # The first style has no tilts.
        for style in np.flatnonzero(shares[:, 1:].any(axis=0)) + 1:
            tilts = chosen @ self.tilts[style] - answered @ (centres[style, :, None] * self.tilts[style])
            scores[:, len(self.cells) :] += shares[:, style, None] * tilts
        chosen *= shares.sum(axis=1, keepdims=True)
        answered *= np.dot(shares, centres)
        np.subtract(chosen, answered, out=scores[:, : len(self.cells)])
        return scores

    def of_rows(self, rows: slice = slice(None)) -> Floats:
        """(n, directions): the derivatives of the rows' log-likelihoods."""
        parts = (self._short(k, rows, self.posterior[rows, k]) @ each for k, each in enumerate(self.expansions))
        return sum(parts, start=np.zeros(self.directions))

    def _products(self, first: int, second: int, shares: Floats, others: Floats) -> Floats:
        """(width, width): the sum over the rows of two profiles' short scores, multiplied."""
        total = np.zeros((self.width, self.width))
        rows = np.flatnonzero(shares.any(axis=1) & others.any(axis=1))
        for block in row_blocks(len(rows), self.width, max(500_000, self.width**2)):
            scores = self._short(first, rows[block], shares[rows[block]])
            total += scores.T @ (scores if first == second else self._short(second, rows[block], others[rows[block]]))
        return total

    def _likely(self) -> Floats:
        likely = np.where(self.posterior > NEGLIGIBLE, self.posterior, 0)
        return likely / likely.sum(axis=(1, 2), keepdims=True)

    def outer_product(self, weights: Floats, progress: Progress = ignore_progress) -> Floats:
        """(directions, directions): the weighted sum of the rows' scores times themselves."""
        shares = self._likely() * np.sqrt(weights)[:, None, None]
        half = np.zeros((self.directions, self.directions))
        for first, expansion in enumerate(self.expansions):
            strip = self._products(first, first, shares[:, first], shares[:, first]) / 2 @ expansion
            for second in range(first):
                strip += self._products(first, second, shares[:, first], shares[:, second]) @ self.expansions[second]
            half += expansion.T @ strip
            progress(((first + 1) / len(self.expansions)) ** 2)
        return half + half.T

    def second_moment(self, weights: Floats, progress: Progress = ignore_progress) -> Floats:
        """The same for the components' scores, averaged by the posterior."""
        roots = np.sqrt(self._likely() * weights[:, None, None])
        total = np.zeros((self.directions, self.directions))
        for profile, expansion in enumerate(self.expansions):
            of_styles = (roots[:, profile] * alone for alone in np.eye(self.layout.styles))
            total += expansion.T @ (sum(self._products(profile, profile, each, each) for each in of_styles) @ expansion)
            progress((profile + 1) / len(self.expansions))
        return total


def _has_ample_questions(sizes: Ints, components: int) -> bool:
    """Kruskal's sufficient condition, on the patterns of answers to three sets of the questions."""
    patterns = np.ones(3, dtype=int)
    for size in np.sort(sizes)[::-1]:
        patterns[patterns.argmin()] = min(components, patterns.min() * size)
    return components == 1 or bool(patterns.sum() >= 2 * components + 2)


def is_identifiable(layout: Parametrisation) -> bool:
    """Whether complete forms could tell such a mixture from its neighbours: that is, whether the scores have full
    rank at a point in general position. A prior would hide it if they had not."""
    sizes = layout.mixture.sizes
    if _has_ample_questions(sizes, len(layout.components)):
        return True
    rng = np.random.default_rng(0)
    anywhere = Parametrisation(layout.mixture_at(rng.normal(0, 1, layout.count)))
    answers = rng.integers(sizes, size=(2000 + 4 * layout.count, len(sizes))).astype(np.int8)
    posterior, every = anywhere.mixture.joint_posterior(answers), sparse.eye_array(layout.count, format="csr")
    blocks = row_blocks(len(answers), len(layout.groups))
    scores = np.vstack([RowScores(anywhere, answers[rows], posterior[rows], every).of_rows() for rows in blocks])
    lengths = np.maximum(np.linalg.norm(scores, axis=0), 1e-3)
    return bool(np.linalg.svd(scores / lengths, compute_uv=False).min() > 1e-10)
