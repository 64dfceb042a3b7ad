"""How many styles some answers hold. A first fit settles that, and every later one starts from its styles."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from ...core.arrays import MISSING, Floats, Ints, Mask, option_mask
from ...core.weights import design_effect, weighted_sum
from ...scores.normal import fit_normal
from ...scores.shares import count_options
from ..components import Mixture, Styles
from .likelihood import Likelihood
from .optimum import complexity_cost, estimate_roughly, refit
from .ordinal import OrdinalLikelihood, likelihood_like

# The pilot has many profiles, so that little opinion is left over to pass for a style.
MOST_STYLES, FEWEST_PROFILES = 5, 8
# A style must add this much to the score: in all, and for each answer on a scale.
LEAST_GAIN, LEAST_GAIN_EACH = 5, 0.002
# Strong opinions reach a scale's ends too. Styles must gain this many times what they gain where that is all.
LEAD_OVER_OPINIONS = 1.5


def fit_pilot(
    answers: Ints, sizes: Ints, scales: Mask, profiles: int, prior: float, weights: Floats | None = None
) -> Mixture:
    """The styles start at their most, and two are merged for as long as that costs little."""
    profiles, prior = max(profiles, FEWEST_PROFILES), prior or 1
    margin = LEAST_GAIN * design_effect(weights) + LEAST_GAIN_EACH * (answers[:, scales] >= 0).sum()

    def fit(rows: Ints, styles: int) -> tuple[Mixture, float]:
        likelihood = OrdinalLikelihood(rows, sizes, prior, scales, styles, weights=weights)
        mixture = estimate_roughly(likelihood, profiles, seed=0)
        return mixture, _score(likelihood, mixture, rows)

    (plain, plain_score), (mixture, best) = fit(answers, 1), fit(answers, MOST_STYLES)
    while (styles := mixture.styles) and len(styles.weights) > 1:
        merged = Mixture.ordinal(mixture.weights, _merge_closest(styles), sizes)
        fewer = likelihood_like(merged, answers, prior, weights)
        score = _score(fewer, merged := refit(fewer, merged), answers)
        if score < best - margin:
            break
        mixture, best = merged, max(best, score)
    if len(mixture.style_weights) == 1:
        return mixture

    simulated = _without_styles(answers, sizes, weights)
    by_opinions = fit(simulated, len(mixture.style_weights))[1] - fit(simulated, 1)[1]
    return mixture if best - plain_score > margin + LEAD_OVER_OPINIONS * max(by_opinions, 0) else plain


def _without_styles(answers: Ints, sizes: Ints, weights: Floats | None) -> Ints:
    """Simulated answers with these shares, correlations and gaps: normal opinions, cut at the same points for all."""
    counts = count_options(answers, sizes.max(), weights) + 0.5 * option_mask(sizes)
    shares = counts.cumsum(axis=1)[:, :-1] / counts.sum(axis=1, keepdims=True)
    cuts = ndtri(shares.clip(max=1))
    # Cutting weakens a correlation by about these factors: each position's covariance with its opinion.
    slopes = np.maximum(np.exp(-(cuts**2) / 2).sum(axis=1) / np.sqrt(2 * np.pi), 1e-6)
    correlation = np.clip(fit_normal(answers, sizes, weights).covariance / np.outer(slopes, slopes), -1, 1)
    np.fill_diagonal(correlation, 1)
    strengths, axes = np.linalg.eigh(correlation)
    roots = axes * np.sqrt(strengths.clip(0))
    roots /= np.linalg.norm(roots, axis=1, keepdims=True)
    opinions = np.random.default_rng(0).standard_normal(answers.shape) @ roots.T
    return np.where(answers < 0, MISSING, np.minimum((opinions[..., None] > cuts).sum(axis=2), sizes - 1)).astype(
        np.int8
    )


def _score(likelihood: Likelihood, mixture: Mixture, answers: Ints) -> float:
    return weighted_sum(mixture.log_likelihoods(answers), likelihood.weights) + complexity_cost(likelihood, mixture)


def _merge_closest(styles: Styles) -> Styles:
    """By Ward's criterion."""
    weights, tilts = styles.weights.copy(), styles.tilts.copy()

    def loss(pair: tuple[int, int]) -> float:
        return float(np.square(tilts[pair[0]] - tilts[pair[1]]).sum() / (1 / weights[list(pair)]).sum())

    kept, lost = min(combinations(range(len(weights)), 2), key=loss)
    tilts[kept] = np.average(tilts[[kept, lost]], axis=0, weights=weights[[kept, lost]])
    weights[kept] += weights[lost]
    return replace(styles, weights=np.delete(weights, lost), tilts=np.delete(tilts, lost, axis=0))
