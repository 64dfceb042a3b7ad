"""Who moved between profiles from one round to another, when neither round's profile is sure.

Even a full form would not always give the same profile twice. So a student's answers are taken as evidence of their
*steady* profile: the one that their answers would give without the noise of single questions.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, one_hot, row_blocks
from .calibrated import Calibrated
from .fitted import FittedMixture
from .forecast import POINTS, Forecast, sample_points

DRAWS = 128
UNSEEN = 0.05  # of a draw, for a profile that wins at none
MOST_STEPS, SETTLED = 500, 1e-5
# Half of the 95% point of chi-squared with one degree of freedom.
LIKELIHOOD_DROP = 1.92


def weigh_profiles(fitted: FittedMixture, answers: Ints) -> Floats:
    """(N, K): in proportion to the likelihood of each row's answers under each steady profile."""
    if not isinstance(fitted.predictor, Calibrated):
        return (fitted.mixture.posterior(answers) + UNSEEN / DRAWS) / fitted.mixture.weights
    forecast = fitted.predictor.forecast
    chances = np.vstack([steady_chances(forecast, answers[rows]) for rows in row_blocks(len(answers), 1, 250)])
    return chances / steady_chances(forecast, np.full_like(answers[:1], -1), POINTS)


def steady_chances(forecast: Forecast, answers: Ints, draws: int = DRAWS) -> Floats:
    """(N, K): how often each profile has the best expected score, at draws from the factors' posterior."""
    mixture, factors, terms = forecast.mixture, forecast.factors, forecast.terms
    slopes, rows, profiles = terms.all_on_factors, len(answers), mixture.profiles
    moved = np.linalg.solve(factors.precision(answers >= 0), slopes.T[None])  # (N, D, L)
    pulls = one_hot(answers, mixture.table.shape[2]).reshape(rows, -1) @ factors.features.pull
    mean = terms.mean.sum(axis=0) + (pulls[:, None] @ moved)[:, 0]
    root = np.linalg.cholesky(slopes @ moved + 1e-6 * np.eye(len(slopes)))

    half = sample_points(len(slopes))[1:, : draws // 2]
    drawn = mean.T[:, :, None].astype(np.float32) + root.transpose(1, 0, 2).astype(np.float32) @ np.hstack(
        [half, -half]
    )
    first = np.zeros((1, rows, draws), dtype=np.float32)
    of_profiles, of_styles = np.vstack([first, drawn[: profiles - 1]]), np.vstack([first, drawn[profiles - 1 :]])
    fixed = np.log(np.outer(mixture.weights, mixture.style_weights)) + terms.together.sum(axis=0).reshape(profiles, -1)
    for scores, own in zip(of_profiles, fixed.astype(np.float32), strict=True):
        scores += (of_styles + own[:, None, None]).max(axis=0)
    wins = (of_profiles == of_profiles.max(axis=0)).sum(axis=2).T + UNSEEN
    return wins / wins.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Moves:
    shares: Floats  # (K, K): of the students, from each profile to each
    chances: Floats  # (N, K, K): the same for each student
    least: float  # the lower end of the 95% interval of the share who moved
    apparent: float  # the share whose most probable profile, judged in each round alone, is not the same

    @property
    def moved(self) -> float:
        """It errs low where people differ by degrees, since a small step over a boundary looks like noise."""
        return max(0.0, float(1 - self.shares.trace()))

    @property
    def chances_of_moving(self) -> Floats:
        """(N,)"""
        return 1 - np.einsum("nkk->n", self.chances)


def estimate_moves(before: Floats, after: Floats) -> Moves:
    """The table of moves under which both rounds' (N, K) likelihoods are likeliest, by EM."""
    rows, profiles = before.shape
    shares = (np.eye(profiles) + 1 / profiles) / (2 * profiles)
    for _ in range(MOST_STEPS):
        likelihoods = np.einsum("nk,nk->n", before @ shares, after)
        last, shares = shares, shares * ((before.T / likelihoods) @ after) / rows
        if np.abs(shares - last).max() < SETTLED:
            break
    joint = before[:, :, None] * after[:, None] * shares
    first, second = (before * shares.sum(axis=1)).argmax(axis=1), (after * shares.sum(axis=0)).argmax(axis=1)
    return Moves(
        shares=shares,
        chances=joint / joint.sum(axis=(1, 2), keepdims=True),
        least=min(_least_moved(before, after, shares), round(float(1 - shares.trace()), 3)),
        apparent=float((first != second).mean()),
    )


def _least_moved(before: Floats, after: Floats, shares: Floats) -> float:
    """By the likelihood of that share alone. Some students are first spread over all the cells, since the cells that
    happen to be fullest would make moving look surer than it is."""
    rows, profiles = before.shape
    stays = np.eye(profiles, dtype=bool)
    counts = shares * rows + 1 / profiles
    staying, moving = (
        np.einsum("nk,nk->n", before @ (counts * cells), after) / counts[cells].sum() for cells in (stays, ~stays)
    )
    grid = np.linspace(0, 1, 201)
    logs = np.log(staying + grid[:, None] * (moving - staying)).sum(axis=1)
    return float(grid[logs >= logs.max() - LIKELIHOOD_DROP][0])
