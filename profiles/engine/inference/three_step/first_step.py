"""How the doubt in a mixture's estimates reaches its table of errors.

A cell of the table is a sum of posteriors. A row moves it, through the estimates, by g' H⁻¹ s: the cell's gradient,
the inverse information and the row's score. Favouring that cell by ε in the likelihood and fitting again moves the
estimates by ε H⁻¹ g, and so the row's log-likelihood by ε times its influence. That takes one short EM run for each
cell, for any kind of mixture, and no derivative.
"""

from typing import cast

import numpy as np

from ...core.arrays import Floats, Ints
from ...mixture.components import Mixture
from ...mixture.finding.em import climb, expect
from ...mixture.finding.likelihood import Likelihood
from ...mixture.finding.ordinal import likelihood_like
from ...mixture.fitted import FittedMixture

FAVOUR = 0.1
SLACK, MOST_CYCLES = 0.2, 60
# A cell whose posteriors vary by less than this in all is as good as certain.
LEAST_DOUBT = 0.05
# Rows are a model's own if it is within about this of their optimum.
OWN_GAIN, OWN_GAIN_SHARE = 0.5, 1e-5


class Favouring:
    """All that `climb` needs of a likelihood in which each profile gains a fixed amount from each label. Those
    amounts are its last parameters."""

    def __init__(self, plain: Likelihood, labels: Floats) -> None:
        self.plain, self.count = plain, labels.shape[1]
        self.design = np.hstack([plain.design, labels], dtype=plain.dtype)
        self.repeats, self.is_small, self.prior = plain.repeats, plain.is_small, plain.prior

    def coefficients(self, logs: Floats) -> tuple[Floats, Floats]:
        coefficients, rest = self.plain.coefficients(logs[..., : -self.count])
        favours = logs[:, :, None, -self.count :].repeat(coefficients.shape[2], axis=2)
        return np.concatenate([coefficients, favours], axis=3), rest

    def maximise(self, logs: Floats, counts: Floats) -> Floats:
        return self._join(self.plain.maximise(logs[..., : -self.count], counts[..., : -self.count]), logs)

    def leap(self, logs: Floats, wanted: Floats) -> Floats:
        return self._join(self.plain.leap(logs[..., : -self.count], wanted[..., : -self.count]), logs)

    def importance(self, logs: Floats) -> Floats:
        return self._join(self.plain.importance(logs[..., : -self.count]), logs)

    def _join(self, own: Floats, logs: Floats) -> Floats:
        return np.concatenate([own, logs[..., -self.count :]], axis=2)


def is_fitted_to(fitted: FittedMixture, answers: Ints, weights: Floats) -> bool:
    if fitted.rows != len(answers):
        return False
    likelihood = likelihood_like(fitted.mixture, answers, fitted.prior, weights)
    logs = likelihood.from_mixture(fitted.mixture)
    objective = expect(likelihood, logs)[1][0]
    return bool(climb(likelihood, logs, 1).objectives[0] - objective < OWN_GAIN - OWN_GAIN_SHARE * objective)


def trace_refit(mixture: Mixture, prior: float, answers: Ints, weights: Floats, labels: Floats) -> Floats:
    """(N, K, K): how far each row, by moving the estimates, has moved the expected counts of true against assigned
    profiles. `labels` (N, K) are the assigned ones, and all 0 for a row that is not in the table."""
    plain, profiles = likelihood_like(mixture, answers, prior, weights), mixture.profiles
    rows = _find_rows(plain.answers, answers)
    # Equal rows were merged, and only some of them may be in the table.
    merged = np.zeros((len(plain.answers), profiles))
    np.add.at(merged, rows, labels * weights[:, None])
    merged /= np.maximum(plain.repeats, 1e-12)[:, None]

    posterior = mixture.posterior(plain.answers)
    doubts = (posterior * (1 - posterior)).T * plain.repeats @ merged
    true, assigned = np.nonzero((doubts > LEAST_DOUBT) & ~np.eye(profiles, dtype=bool))
    favours = np.zeros((1 + len(true), profiles, profiles))
    favours[1 + np.arange(len(true)), true, assigned] = FAVOUR
    settled = climb(plain, plain.from_mixture(mixture), MOST_CYCLES, slack=SLACK).logs
    starts = np.concatenate([settled.repeat(len(favours), axis=0), favours], axis=2, dtype=plain.dtype)
    refits = climb(cast(Likelihood, Favouring(plain, merged)), starts, MOST_CYCLES, slack=SLACK).logs
    fits = np.array([plain.to_mixture(logs[:, :-profiles]).log_likelihoods(plain.answers) for logs in refits])

    moves = np.zeros((len(answers), profiles, profiles))
    moves[:, true, assigned] = (fits[1:] - fits[0]).T[rows] / FAVOUR
    moves -= np.average(moves, axis=0, weights=weights)
    # The number who are assigned a profile stays as it is.
    moves -= moves.sum(axis=1, keepdims=True) * np.eye(profiles)
    return moves * weights[:, None, None]


def _find_rows(different: Ints, answers: Ints) -> Ints:
    places = {row.tobytes(): place for place, row in enumerate(different)}
    return np.array([places.get(row.tobytes(), 0) for row in answers.astype(different.dtype)])
