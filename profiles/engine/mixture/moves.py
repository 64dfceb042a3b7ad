"""Who moved between profiles from one round to another, when neither round's profile is sure.

Even a full form would not always give the same profile twice. So a student's answers are taken as evidence of their
*steady* profile: the one that their answers would give without the noise of single questions.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, join_records, one_hot, row_blocks, safe_log, sum_rows
from .calibrated import Calibrated
from .fitted import FittedMixture
from .forecast import POINTS, Forecast, sample_points

DRAWS = 128
UNSEEN = 0.05  # of a draw, for a profile that wins at none
MOST_STEPS, SETTLED = 500, 2e-5
JITTER = 1e-6
# A factor whose precision a whole form raises by less is passed over, which saves most of the work.
FADED = 0.1
# Half of the 95% point of chi-squared with one degree of freedom.
LIKELIHOOD_DROP = 1.92


@dataclass(frozen=True, eq=False)
class SteadyBelief:
    """The profiles' steady scores, relative to the first one's, are normal."""

    chances: Floats  # (N, K)
    mean: Floats  # (N, K - 1)
    covariance: Floats  # (N, K - 1, K - 1)


def believe_steadily(forecast: Forecast, answers: Ints, draws: int = DRAWS) -> SteadyBelief:
    """The chances are how often each profile has the best expected score, at draws from the factors' posterior."""
    mixture, features, terms = forecast.mixture, forecast.factors.features, forecast.terms
    strengths = features.precision.sum(axis=0).diagonal()
    live = np.flatnonzero(strengths >= min(FADED, strengths.max()))
    slopes, rows, others = terms.all_on_factors[:, live], len(answers), mixture.profiles - 1
    precision = np.eye(len(live)) + sum_rows(features.precision[:, live[:, None], live], answers >= 0)
    moved = np.linalg.solve(precision, slopes.T[None])  # (N, D, L)
    pulls = one_hot(answers, mixture.table.shape[2]).reshape(rows, -1) @ features.pull[:, live]
    mean = terms.mean.sum(axis=0) + (pulls[:, None] @ moved)[:, 0]
    covariance = slopes @ moved + JITTER * np.eye(len(slopes))

    half = sample_points(len(slopes))[1:, : draws // 2]
    roots = np.linalg.cholesky(covariance).transpose(1, 0, 2).astype(np.float32)
    drawn = mean.T[:, :, None].astype(np.float32) + roots @ np.hstack([half, -half])  # (L, N, draws)
    first = np.zeros((1, rows, draws), dtype=np.float32)
    of_profiles, of_styles = np.vstack([first, drawn[:others]]), np.vstack([first, drawn[others:]])
    weights = np.outer(mixture.weights, mixture.style_weights)
    fixed = np.log(weights) + terms.together.sum(axis=0).reshape(weights.shape)
    for scores, own in zip(of_profiles, fixed.astype(np.float32), strict=True):
        scores += (of_styles + own[:, None, None]).max(axis=0)
    wins = (of_profiles == of_profiles.max(axis=0)).sum(axis=2).T + UNSEEN
    return SteadyBelief(wins / wins.sum(axis=1, keepdims=True), mean[:, :others], covariance[:, :others, :others])


def weigh_sameness(before: SteadyBelief, after: SteadyBelief, prior: SteadyBelief) -> Floats:
    """(N,): how much likelier both rounds' answers are from the same steady scores than from two students'."""
    precision, pull, logs = np.zeros(1), np.zeros(1), np.zeros(1)
    for sign, each in ((1, before), (1, after), (-1, prior)):
        own, centred = np.linalg.inv(each.covariance), (each.mean - prior.mean)[:, :, None]
        precision, pull = precision + sign * own, pull + sign * own @ centred
        logs = logs + sign * (np.linalg.slogdet(own)[1] - (centred.mT @ own @ centred)[:, 0, 0])
    together = (pull * np.linalg.solve(precision, pull)).sum(axis=(1, 2)) - np.linalg.slogdet(precision)[1]
    return np.exp(np.clip((logs + together) / 2, -50, 50))


@dataclass(frozen=True, eq=False)
class PairedEvidence:
    """Likelihoods of each student's answers, over those for anyone in the sample."""

    before: Floats  # (N, K): under each profile
    after: Floats
    unchanged: Floats  # (N, K): of both rounds', for someone in that profile who has not changed at all

    def taking(self, rows: Ints) -> "PairedEvidence":
        return PairedEvidence(self.before[rows], self.after[rows], self.unchanged[rows])


def weigh_rounds(fitted: FittedMixture, first: Ints, second: Ints) -> PairedEvidence:
    """Without factors, the mixture is taken at its word: the members of a profile are all alike."""
    if not isinstance(fitted.predictor, Calibrated):
        mixture = fitted.mixture
        before, after = ((mixture.posterior(each) + UNSEEN / DRAWS) / mixture.weights for each in (first, second))
        return PairedEvidence(before, after, before * after)
    forecast = fitted.predictor.forecast
    prior = believe_steadily(forecast, np.full_like(first[:1], -1), POINTS)
    old, new = (
        join_records([believe_steadily(forecast, each[rows]) for rows in row_blocks(len(each), 1, 250)])
        for each in (first, second)
    )
    before, after = old.chances / prior.chances, new.chances / prior.chances
    in_profile = before * after / (before * new.chances).sum(axis=1, keepdims=True)
    return PairedEvidence(before, after, in_profile * weigh_sameness(old, new, prior)[:, None])


@dataclass(frozen=True, eq=False)
class Moves:
    shares: Floats  # (K, K): of the students, from each profile to each
    chances: Floats  # (N, K, K): the same for each student
    least: float  # the lower end of the 95% interval of the share who moved
    apparent: float  # the share whose most probable profile, judged in each round alone, is not the same

    @property
    def moved(self) -> float:
        return max(0.0, float(1 - self.shares.trace()))

    @property
    def chances_of_moving(self) -> Floats:
        """(N,)"""
        return 1 - np.einsum("nkk->n", self.chances)


def estimate_moves(evidence: PairedEvidence) -> Moves:
    """By EM: the share of each profile that is unchanged, and for the rest a table from each profile to each."""
    before, after, unchanged = evidence.before, evidence.after, evidence.unchanged
    rows, profiles = before.shape
    kept, table = np.full(profiles, 0.5 / profiles), np.full((profiles, profiles), 0.5 / profiles**2)
    for _ in range(MOST_STEPS):
        weights = 1 / (unchanged @ kept + np.einsum("nk,nk->n", before @ table, after)) / rows
        last, kept, table = table, kept * (weights @ unchanged), table * (before.T * weights @ after)
        if np.abs(table - last).max() < SETTLED:
            break
    joint = before[:, :, None] * after[:, None] * table + (unchanged * kept)[:, :, None] * np.eye(profiles)
    shares = table + np.diag(kept)
    first, second = (before * shares.sum(axis=1)).argmax(axis=1), (after * shares.sum(axis=0)).argmax(axis=1)
    return Moves(
        shares=shares,
        chances=joint / joint.sum(axis=(1, 2), keepdims=True),
        least=min(_least_moved(evidence, kept, table), round(float(1 - shares.trace()), 3)),
        apparent=float((first != second).mean()),
    )


def _least_moved(evidence: PairedEvidence, kept: Floats, table: Floats) -> float:
    """By the likelihood of that share alone. Some students are first spread over all the cells, since the cells that
    happen to be fullest would make moving look surer than it is."""
    before, after = evidence.before, evidence.after
    rows, profiles = before.shape
    within, across = table.diagonal(), (table + 1 / (profiles * rows)) * (1 - np.eye(profiles))
    staying = (evidence.unchanged @ kept + before * after @ within) / max(kept.sum() + within.sum(), 1e-12)
    moving = np.einsum("nk,nk->n", before @ across, after) / across.sum()
    grid = np.linspace(0, 1, 101)[:, None]
    logs = safe_log((1 - grid) * staying + grid * moving).sum(axis=1)
    return float(grid[logs >= logs.max() - LIKELIHOOD_DROP][0, 0])
