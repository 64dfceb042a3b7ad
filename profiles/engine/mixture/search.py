"""Fit a mixture for each number of profiles, score them and choose one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lgamma, log

import numpy as np

from ..core.arrays import (
    Floats,
    Ints,
    Progress,
    check_answers,
    entropy,
    ignore_progress,
    one_hot,
    option_mask,
    row_blocks,
    safe_log,
    softmax,
    stage,
)
from . import em
from .categorical import Mixture

DEFAULT_PROFILES = range(1, 9)
DEFAULT_PRIOR = 1.0
# Small problems have the most local optima for their cost, so they get more starts.
DEFAULT_STARTS, DEFAULT_STARTS_WHEN_SMALL = 20, 60
SMALLEST_SHARE, SMALLEST_COUNT = 0.03, 5
# Twins: the Bhattacharyya coefficient of two profiles' full forms is above this, or nobody in the
# sample belongs to one of them with this probability.
TWIN_OVERLAP, CLEAR = 0.8, 0.8


@dataclass(frozen=True)
class Candidate:
    """One row of the table of fits. Larger is better for the score, smaller for AIC and BIC."""

    profiles: int
    log_likelihood: float
    parameters: int
    score: float | None  # Cheeseman-Stutz; a fit without a prior has none
    aic: float
    bic: float
    entropy: float | None  # 1 where every respondent clearly has one profile, 0 where nobody has
    smallest: float
    starts: int
    best_starts: int
    flaw: str  # why it is passed over: "tiny", "twins" or ""

    @property
    def merit(self) -> float:
        return -self.bic if self.score is None else self.score


@dataclass(frozen=True)
class Search:
    mixture: Mixture
    chosen: Candidate
    candidates: tuple[Candidate, ...]
    rows: int  # respondents with at least one answer


def search_profiles(
    answers: Ints,
    sizes: Ints,
    *,
    profiles: Sequence[int] = DEFAULT_PROFILES,
    choose: int | None = None,
    starts: int | None = None,
    prior: float = DEFAULT_PRIOR,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Search:
    """The sound fit with the number to `choose`, else the best-scoring one. A lone fit is taken as it is."""
    check_answers(answers, sizes)
    answers = answers[(answers >= 0).any(axis=1)]
    counts = [count for count in profiles if count <= len(answers)]
    if not counts:
        raise ValueError(f"{len(answers)} rows have answers; at least {min(profiles)} are needed.")
    coded = em.encode(answers, sizes)
    starts = starts or (DEFAULT_STARTS_WHEN_SMALL if coded.small else DEFAULT_STARTS)
    done = np.cumsum([0, *counts]) / sum(counts)
    fits = []
    for index, count in enumerate(counts):
        report = stage(progress, done[index], done[index + 1])
        found = em.estimate(coded, count, starts=starts, prior=prior, seed=seed, progress=report)
        fits.append((_assess(found, answers, starts, prior), found.mixture))
    sound = [fit for fit in fits if not fit[0].flaw] or fits[:1]
    sound = [fit for fit in sound if fit[0].profiles == choose] or sound
    chosen, mixture = max(sound, key=lambda fit: fit[0].merit)
    return Search(mixture, chosen, tuple(fit[0] for fit in fits), len(answers))


def _assess(found: em.Optimum, answers: Ints, starts: int, prior: float) -> Candidate:
    mixture, rows = found.mixture, len(answers)
    scores = mixture.scores(answers)
    posterior = softmax(scores)
    likelihood = float((scores.max(axis=1) - np.log(posterior.max(axis=1))).sum())
    confusion = float(entropy(posterior).mean())
    return Candidate(
        profiles=mixture.profiles,
        log_likelihood=likelihood,
        parameters=mixture.parameters,
        score=likelihood + _complexity_cost(mixture, answers, posterior, prior) if prior else None,
        aic=2 * mixture.parameters - 2 * likelihood,
        bic=log(rows) * mixture.parameters - 2 * likelihood,
        entropy=1 - confusion / log(mixture.profiles) if mixture.profiles > 1 else None,
        smallest=float(mixture.weights.min()),
        starts=starts,
        best_starts=found.best_starts,
        flaw=_flaw(mixture, posterior),
    )


def _complexity_cost(mixture: Mixture, answers: Ints, posterior: Floats, prior: float) -> float:
    """What Cheeseman-Stutz adds to the log-likelihood.

    That is the marginal likelihood of the data completed with their expected profiles, over the
    likelihood of those completed data at the estimate.
    """
    counts = np.zeros_like(mixture.table)
    for block in row_blocks(len(answers), counts[0].size):
        counts += np.tensordot(posterior[block].T, one_hot(answers[block], counts.shape[2]), axes=1)
    members = posterior.sum(axis=0)
    log_gamma = np.vectorize(lgamma)
    cells = np.append(counts[:, option_mask(mixture.sizes)], members)
    totals = np.append(counts.sum(axis=2), members.sum())
    strength = prior * np.append(np.tile(mixture.sizes, mixture.profiles), mixture.profiles)
    marginal = (log_gamma(cells + prior) - lgamma(prior)).sum()
    marginal += (log_gamma(strength) - log_gamma(strength + totals)).sum()
    return float(marginal - (counts * safe_log(mixture.table)).sum() - members @ safe_log(mixture.weights))


def _flaw(mixture: Mixture, posterior: Floats) -> str:
    if mixture.profiles == 1:
        return ""
    if mixture.weights.min() < max(SMALLEST_SHARE, SMALLEST_COUNT / len(posterior)):
        return "tiny"
    roots = np.sqrt(mixture.table)
    overlap = np.einsum("kjc,ljc->klj", roots, roots).prod(axis=2)
    if np.triu(overlap, 1).max() > TWIN_OVERLAP or posterior.max(axis=0).min() <= CLEAR:
        return "twins"
    return ""
