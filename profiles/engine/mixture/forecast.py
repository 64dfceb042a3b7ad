"""The forecast: how likely each profile is to be the one that the full form would give.

That profile has the largest score, and a score is a sum over questions. Answered terms are known; the
factor model gives a Gaussian for the sum of the rest, skipped questions included. Fixed sample points
of that Gaussian count how often each profile wins. Scores are taken relative to the first profile's,
and the styles' likewise, which leaves L = K - 1 + S - 1 of them. What a profile and a style add only together does
not depend on which option is chosen.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np

from ..core.arrays import Floats, Ints, Mask, log_sum_exp, row_blocks, safe_log, sum_rows
from .components import Mixture
from .factors import Factors

POINTS = 512
UNSEEN = 0.05  # of a point, for a profile that wins at none
# With --prior 0 an option can be impossible, and would swamp the Gaussian.
LEAST_LOG = -12.0


@dataclass(frozen=True, eq=False)
class Terms:
    """What each question adds to the scores while it is unanswered."""

    mean: Floats  # (J, L)
    together: Floats  # (J, K * S)
    on_factors: Floats  # (J, L, D)
    noise: Floats  # (J, L, L): its covariance given the factors
    # (D + L, J * R): each feature's loadings, over its covariance with its own term given the factors.
    effects: Floats

    @cached_property
    def all_on_factors(self) -> Floats:
        return self.on_factors.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Forecast:
    mixture: Mixture
    factors: Factors

    @cached_property
    def terms(self) -> Terms:
        features, marginals = self.factors.features, self.factors.marginals
        relative, together = _split_logs(self.mixture)
        mean = np.einsum("jc,jcl->jl", marginals, relative)
        centred = relative - mean[:, None]
        weighted = (centred * marginals[:, :, None]).mT
        slopes = weighted @ features.values[:, :-1]  # (J, L, R)
        noise = weighted @ centred - slopes * (1 - features.noise[:, None]) @ slopes.mT
        own = (slopes * features.noise[:, None]).transpose(1, 0, 2)
        weights = features.weights.reshape(features.noise.size, -1).T.astype(np.float32)
        return Terms(
            mean=mean,
            together=together,
            on_factors=slopes @ features.weights,
            noise=noise,
            effects=np.vstack([weights, own.reshape(len(own), -1)], dtype=np.float32),
        )

    def outlook(self, answers: Ints, scores: Floats) -> "Outlook":
        """`scores` (N, K, S) are the mixture's joint ones, for these answers."""
        unknown, terms, count = answers < 0, self.terms, self.terms.mean.shape[1]
        covariance = np.linalg.inv(precision := self.factors.precision(~unknown))
        slopes = terms.all_on_factors - sum_rows(terms.on_factors, ~unknown)
        mean = (unknown @ terms.mean)[:, :, None] + slopes @ self.factors.mean(answers, covariance)[:, :, None]
        spread = slopes @ covariance @ slopes.mT + sum_rows(terms.noise, unknown)
        root = np.linalg.cholesky(spread + self._jitter * np.eye(count))
        wins = _count_wins(scores + (unknown @ terms.together).reshape(scores.shape), mean, root)
        shares = wins[:, :, 0].astype(np.float64) + UNSEEN
        return Outlook(
            forecast=self,
            unknown=unknown,
            precision=precision,
            covariance=covariance,
            slopes=slopes,
            root=root,
            probabilities=shares / shares.sum(axis=1, keepdims=True),
            tilts=wins[:, :, 1:] / POINTS,
        )

    @property
    def _jitter(self) -> float:
        """Styles' scores span as few dimensions as a scale has pairs of options, whatever their number."""
        return 1e-3 if self.mixture.styles else 1e-8


def _split_logs(mixture: Mixture) -> tuple[Floats, Floats]:
    """The options' log-probabilities, as what they add to each score (J, C, L) and the rest (J, K * S)."""
    styles = mixture.styles
    logs = np.maximum(safe_log(styles.neutral if styles else mixture.table), LEAST_LOG)
    relative = logs[1:] - logs[:1]
    if styles is None:
        return relative.transpose(1, 2, 0), np.zeros((len(mixture.sizes), mixture.profiles))
    relative = np.concatenate([relative, styles.tilts[1:] - styles.tilts[:1]])
    return relative.transpose(1, 2, 0), -np.log(styles.totals).reshape(-1, len(mixture.sizes)).T


def _count_wins(fixed: Floats, mean: Floats, root: Floats) -> Floats:
    """(N, K, 1 + L): the sum of the sample points at which each profile has the largest score.

    A score's sum over the styles is taken as its largest term, plus what the others add at the mean. That becomes
    exact as the form fills.
    """
    (rows, profiles, styles), points = fixed.shape, sample_points(root.shape[1])
    of_scores, lines = np.concatenate([mean, root], axis=2), np.zeros((rows, profiles + styles, len(points)))
    lines[:, 1:profiles], lines[:, profiles + 1 :] = of_scores[:, : profiles - 1], of_scores[:, profiles - 1 :]
    pairs = lines[:, :profiles, None] + lines[:, None, profiles:]
    centres = pairs[..., 0] + fixed - fixed[:, :1, :1]
    pairs[..., 0] = centres + (log_sum_exp(centres) - centres.max(axis=2))[..., None]
    by_style = pairs.transpose(2, 0, 1, 3).astype(np.float32)
    wins = np.empty((rows, profiles, len(points)), dtype=np.float32)
    for block in row_blocks(rows, profiles * styles * POINTS, 150_000):
        drawn = (by_style[:, block].reshape(-1, len(points)) @ points).reshape(styles, -1, profiles, POINTS).max(axis=0)
        wins[block] = (drawn == drawn.max(axis=1, keepdims=True)).astype(np.float32) @ points.T
    return wins


@dataclass(frozen=True, eq=False)
class Outlook:
    forecast: Forecast
    unknown: Mask  # (N, J)
    precision: Floats  # (N, D, D): of the factors
    covariance: Floats  # its inverse
    slopes: Floats  # (N, L, D): how the sum over the unknown answers moves with the factors
    root: Floats  # (N, L, L): the Cholesky factor of the scores' covariance
    probabilities: Floats  # (N, K)
    tilts: Floats  # (N, K, L): each probability's derivative by the standardised scores

    @cached_property
    def sensitivity(self) -> Floats:
        """(N, K, L): a square root of the profile distribution's Fisher information about the scores."""
        # Where one profile wins at every point, the small constant still ranks questions by what they settle.
        standardised = self.tilts / np.sqrt(self.probabilities)[:, :, None] + 1e-3 * np.eye(*self.tilts.shape[1:])
        return standardised @ np.linalg.inv(self.root)

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        """The expected KL divergence to second order: half the variance that an answer would bring to the
        scores' mean, weighted by the Fisher information. A chunk takes away what it already explains."""
        features, terms = self.forecast.factors.features, self.forecast.terms
        covariance, slopes, sensitivity = self.covariance[rows], self.slopes[rows], self.sensitivity[rows]
        if chunk.size:
            covariance = np.linalg.inv(self.precision[rows] + features.precision[chunk].sum(axis=1))
            slopes -= terms.on_factors[chunk].sum(axis=1)
        paths = np.concatenate([sensitivity @ slopes @ covariance, sensitivity], axis=2, dtype=np.float32)
        effect = (paths.reshape(-1, len(terms.effects)) @ terms.effects).reshape(*sensitivity.shape[:2], -1)
        weights = terms.effects[: covariance.shape[1]]
        variance = np.einsum("ndf,df->nf", covariance.astype(np.float32) @ weights, weights) + features.noise.ravel()
        ratio = np.einsum("nkf,nkf->nf", effect, effect) / variance
        return np.einsum("njr->nj", ratio.reshape(len(rows), *features.noise.shape)) / 2


@cache
def sample_points(dimensions: int) -> Floats:
    """(1 + dimensions, POINTS): a row of ones, then evenly spread standard normal points.

    They come from Roberts's additive sequence and not from a library's generator, so that a stored model
    gives the same confidence under every later release of it.
    """
    ratio = 2.0
    for _ in range(60):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    uniform = (0.5 + ratio ** -np.arange(1, dimensions + 1)[:, None] * np.arange(1, POINTS // 2 + 1)) % 1
    half = np.vectorize(NormalDist().inv_cdf)(uniform)
    points = np.hstack([half, -half])
    points = np.linalg.solve(np.linalg.cholesky(points @ points.T / POINTS), points)
    return np.vstack([np.ones(POINTS), points]).astype(np.float32)
