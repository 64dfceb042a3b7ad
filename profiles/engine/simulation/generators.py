"""Simulated students: the four generators of the 2010 paper, and random noise to set beside them.

Each takes real marks (N, J) and gives as many rows, empty where the real ones are, and the truth behind them.
All but the covariance generator mirror one real student in each row, so their rows are not anonymous.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ..core.arrays import MISSING, Floats, Ints, Mask
from ..quiz.irt import fit_irt

MOST_DIFFICULTY = 4


@dataclass(frozen=True, eq=False)
class Simulated:
    answers: Ints
    truth: Floats  # (N, any): each row's score, mastery of each skill, or ability


def _success_rates(marks: Ints, axis: int) -> Floats:
    return (marks == 1).sum(axis=axis) / np.maximum((marks >= 0).sum(axis=axis), 1)


def _with_gaps(right: Mask, marks: Ints) -> Ints:
    return np.where(marks < 0, MISSING, right).astype(np.int8)


def _keep_scores(marks: Ints, weights: Floats, rng: np.random.Generator) -> Ints:
    """Draw each student's number of right answers without replacement, by the largest weighted random keys."""
    keys = np.where(marks < 0, -np.inf, np.log(weights + 1e-12) + rng.gumbel(size=marks.shape))
    rank = np.argsort(np.argsort(-keys, axis=1), axis=1)
    return _with_gaps(rank < (marks == 1).sum(axis=1, keepdims=True), marks)


def marginal(marks: Ints, rng: np.random.Generator) -> Simulated:
    return Simulated(_keep_scores(marks, _success_rates(marks, 0), rng), _success_rates(marks, 1)[:, None])


def mastery(marks: Ints, skills: Mask, smoothing: float = 0) -> Floats:
    """(N, skills): the share right among each skill's questions, with `smoothing` questions at the skill's mean."""
    right, answered = (marks == 1) @ skills.astype(float), (marks >= 0) @ skills.astype(float)
    mean, weight = right.sum(axis=0) / np.maximum(answered.sum(axis=0), 1), max(smoothing, 1e-9)
    return (right + weight * mean) / (answered + weight)


def qmatrix(marks: Ints, skills: Mask, rng: np.random.Generator) -> Simulated:
    """`skills` is the Q-matrix, (J, skills). A question without a skill goes by its success rate."""
    levels = mastery(marks, skills, smoothing=1)
    weights = np.column_stack(
        [
            levels[:, own].min(axis=1) if own.any() else np.full(len(marks), rate)
            for own, rate in zip(skills, _success_rates(marks, 0), strict=True)
        ]
    )
    return Simulated(_keep_scores(marks, weights, rng), levels)


def covariance(marks: Ints, rng: np.random.Generator) -> Simulated:
    """The symmetric square root stands in for Cholesky's factor. It gives the same distribution, and it
    exists when a constant question or too few students make the covariance singular."""
    means, known = _success_rates(marks, 0), (marks >= 0).astype(float)
    centred = (marks - means) * known
    variances, axes = np.linalg.eigh(centred.T @ centred / np.maximum(known.T @ known - 1, 1))
    latent = rng.standard_normal(marks.shape) @ (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T + means
    return Simulated(_with_gaps(latent > 0.5, marks), latent.mean(axis=1, keepdims=True))


def irt(marks: Ints, rng: np.random.Generator) -> Simulated:
    """A perfect or zero score counts as half a point short of it, to keep the ability finite."""
    edge = 0.5 / np.maximum((marks >= 0).sum(axis=1), 1)
    ability = logit(np.clip(_success_rates(marks, 1), edge, 1 - edge))[:, None]
    difficulty = np.clip(-logit(_success_rates(marks, 0)), -MOST_DIFFICULTY, MOST_DIFFICULTY)
    chances = expit(fit_irt(marks).discrimination * (ability - difficulty))
    return Simulated(_with_gaps(rng.random(marks.shape) < chances, marks), ability)


def noise(marks: Ints, share: float, rng: np.random.Generator) -> Ints:
    """The real marks, with this share of them turned."""
    return _with_gaps((marks == 1) ^ (rng.random(marks.shape) < share), marks)
