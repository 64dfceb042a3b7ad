"""A factor model of the one-hot coded answers: how answers go together, whatever the profile.

With D standard normal factors z, option c of question j is chosen with probability
marginals[j, c] + loadings[j, c] @ z. The answers are treated as Gaussian with that mean, so the
factors' distribution given some answers has a closed form. Each question is worked with as R
features of its answer, which have mean 0 and variance 1 and are independent given the factors.
"""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from ..core.arrays import Floats, Ints, Mask, one_hot, option_mask, row_blocks, sum_rows

MOST_FACTORS = 24
# The covariance of all features is held in memory, so questions with very many options get fewer.
MOST_FEATURES, FEWEST_FEATURES_EACH = 2400, 4
ITERATIONS = 30
LEAST_NOISE = 0.02
# A linear model can predict below zero. No option falls under this share of its overall probability.
LEAST_SHARE = 0.03


@dataclass(frozen=True, eq=False)
class Features:
    values: Floats  # (J, C + 1, R): of each option; the last row, for a missing answer, is zero
    weights: Floats  # (J, R, D): their loadings on the factors
    noise: Floats  # (J, R): their variance given the factors

    @cached_property
    def precision(self) -> Floats:
        """(J, D, D): what each answer adds to the factors' precision."""
        return (self.weights / self.noise[:, :, None]).mT @ self.weights

    @cached_property
    def pull(self) -> Floats:
        """(J * C, D): what each option adds to the factors' precision-weighted mean."""
        return (self.values[:, :-1] / self.noise[:, None] @ self.weights).reshape(-1, self.weights.shape[2])


@dataclass(frozen=True, eq=False)
class Factors:
    marginals: Floats  # (J, C)
    loadings: Floats  # (J, C, D)

    @cached_property
    def features(self) -> Features:
        roots = np.sqrt(self.marginals)[:, :, None]
        scale = np.divide(1, roots, out=np.zeros_like(roots), where=roots > 0)
        # Stretching the directions that an answer can take ranks them before the one that it cannot.
        free = np.eye(roots.shape[1]) * (roots > 0) - roots * roots.mT
        whitened = self.loadings * scale
        strengths, directions = np.linalg.eigh(whitened @ whitened.mT + free)
        count = _features_each(*self.marginals.shape)
        strengths, directions = strengths[:, -count:], directions[:, :, -count:] * (strengths[:, None, -count:] > 0.5)
        weights = directions.mT @ whitened
        values = np.pad(directions * scale, ((0, 0), (0, 1), (0, 0)))
        return Features(values, weights, np.maximum(1 - (weights**2).sum(axis=2), LEAST_NOISE))

    def precision(self, known: Mask) -> Floats:
        """(N, D, D): of the factors, once these (N, J) answers are known, whatever they are."""
        count = self.loadings.shape[2]
        return np.eye(count) + sum_rows(self.features.precision, known)

    def mean(self, answers: Ints, covariance: Floats) -> Floats:
        """(N, D)"""
        chosen = one_hot(answers, self.marginals.shape[1]).reshape(len(answers), -1)
        return (covariance @ (chosen @ self.features.pull)[:, :, None])[:, :, 0]

    def predict(self, answers: Ints) -> Floats:
        mean = self.mean(answers, np.linalg.inv(self.precision(answers >= 0)))
        shift = np.tensordot(mean, self.loadings, axes=(1, 2))
        shares = np.maximum(self.marginals + shift, LEAST_SHARE * self.marginals)
        return shares / shares.sum(axis=2, keepdims=True)

    def moments(self) -> tuple[Floats, Floats]:
        """The mean (J,) and the covariance (J, J) of the options' positions."""
        steps = np.arange(self.marginals.shape[1])
        mean, slopes = self.marginals @ steps, steps @ self.loadings
        variances = self.marginals @ steps**2 - mean**2
        return mean, slopes @ slopes.T + np.diag(
            np.maximum(variances - (slopes**2).sum(axis=1), LEAST_NOISE * variances)
        )


def fit_factors(answers: Ints, sizes: Ints) -> Factors:
    """Factor analysis by EM, on the covariances of the answers that were given together.

    A question's features are polynomials in its options' normal scores: the level, then the taste for
    extremes, and so on. Loadings are shrunk towards the mean of their degree and factor, by as much as
    their spread is noise. That fades unneeded factors and degrees out, so nothing has to be tuned.
    """
    counts = one_hot(answers, sizes.max()).sum(axis=0) + 0.5 * option_mask(sizes)
    marginals = counts / counts.sum(axis=1, keepdims=True)
    basis = _polynomials(marginals, sizes)
    covariance = _feature_covariance(answers, basis)
    exists = np.arange(basis.shape[2]) < sizes[:, None] - 1
    weights = _first_guess(covariance).reshape(*exists.shape, -1)
    respondents = max(1.0, (answers >= 0).sum() / len(sizes))
    weights = _shrunk_em(covariance, weights, exists, respondents)
    return Factors(marginals, marginals[:, :, None] * basis @ weights)


def _features_each(questions: int, width: int) -> int:
    return max(1, min(width - 1, max(FEWEST_FEATURES_EACH, MOST_FEATURES // questions)))


def _polynomials(marginals: Floats, sizes: Ints) -> Floats:
    """(J, C, R): orthonormal under each question's marginal distribution."""
    count = _features_each(*marginals.shape)
    basis = np.zeros((*marginals.shape, count))
    for question, size in enumerate(sizes):
        shares, degrees = marginals[question, :size], min(size - 1, count)
        scores = np.array([NormalDist().inv_cdf(middle) for middle in shares.cumsum() - shares / 2])
        roots = np.sqrt(shares)[:, None]
        directions, triangle = np.linalg.qr(roots * np.vander(scores, degrees + 1, increasing=True))
        basis[question, :size, :degrees] = (directions * np.where(triangle.diagonal() < 0, -1, 1) / roots)[:, 1:]
    return basis


def _feature_covariance(answers: Ints, basis: Floats) -> Floats:
    questions, _, count = basis.shape
    values = np.pad(basis, ((0, 0), (0, 1), (0, 0))).astype(np.float32)
    products, pairs = np.zeros((questions * count,) * 2), np.zeros((questions, questions))
    for block in row_blocks(len(answers), questions * count):
        features = values[np.arange(questions), answers[block]].reshape(-1, questions * count)
        known = (answers[block] >= 0).astype(np.float32)
        products += features.T @ features
        pairs += known.T @ known
    # Questions that few answered together are drawn towards independence.
    blocks = products.reshape(questions, count, questions, count) / np.maximum(pairs, 20)[:, None, :, None]
    blocks[np.arange(questions), :, np.arange(questions)] = np.eye(count)
    return _repaired(blocks.reshape(products.shape), count)


def _repaired(covariance: Floats, count: int) -> Floats:
    """Covariances that come from different respondents need not be possible together, and EM would diverge on them."""
    strengths, axes = np.linalg.eigh(covariance)
    if strengths[0] > -LEAST_NOISE / 2:
        return covariance
    roots = (axes * np.sqrt(np.maximum(strengths, 0)))[:, strengths > 0].reshape(len(covariance) // count, count, -1)
    # That has added to each question's own covariance, which is taken back to 1.
    roots = np.linalg.solve(np.linalg.cholesky(roots @ roots.mT), roots).reshape(len(covariance), -1)
    return roots @ roots.T


def _first_guess(covariance: Floats) -> Floats:
    """The leading principal components, by subspace iteration."""
    count = max(1, min(MOST_FACTORS, len(covariance) // 2))
    subspace = covariance[:, np.argsort(-(covariance**2).sum(axis=0), kind="stable")[: 2 * count]]
    for _ in range(8):
        subspace = np.linalg.qr(covariance @ subspace)[0]
    variances, rotation = np.linalg.eigh(subspace.T @ covariance @ subspace)
    return subspace @ rotation[:, -count:] * np.sqrt(np.maximum(variances[-count:] - 1, 0.05))


def _shrunk_em(covariance: Floats, weights: Floats, exists: Mask, respondents: float) -> Floats:
    """Weights (J, R, D). The prior's spread is re-estimated at each step, by MacKay's evidence rule."""
    questions, count, factors = weights.shape
    members = np.maximum(exists.sum(axis=0), 1)[:, None]
    centre, spread = np.zeros((count, factors)), (weights**2).sum(axis=0) / members + 1e-3
    explained = 0.8 * weights @ weights.mT
    for _ in range(ITERATIONS):
        noise, axes = np.linalg.eigh(np.eye(count) - (explained + explained.mT) / 2)
        noise = np.maximum(noise, LEAST_NOISE)
        scaled = (axes / noise[:, None] @ axes.mT @ weights).reshape(-1, factors)
        posterior = np.linalg.inv(np.eye(factors) + weights.reshape(-1, factors).T @ scaled)
        projection = scaled @ posterior
        cross = covariance @ projection
        moments = posterior + projection.T @ cross
        cross = cross.reshape(questions, count, factors)

        penalty = (axes**2 @ noise[:, :, None]).mean(axis=0) / respondents / spread  # (R, D)
        inverse = np.linalg.inv(moments + penalty[:, :, None] * np.eye(factors))
        weights = ((cross + penalty * centre).transpose(1, 0, 2) @ inverse).transpose(1, 0, 2) * exists[:, :, None]
        # A mean of few loadings would only repeat their noise.
        centre = weights.sum(axis=0) / (members + 2)
        determined = np.maximum(1 - inverse.diagonal(axis1=1, axis2=2) * penalty, 1e-3)
        spread = np.maximum((((weights - centre) * exists[:, :, None]) ** 2).sum(axis=0) / members / determined, 1e-7)
        explained = weights @ (2 * cross - weights @ moments).mT
    return weights
