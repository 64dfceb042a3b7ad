"""Vermunt's regression of the profiles on covariates: a multinomial logit, seen through the tables of errors.

Dimensions: Q columns of the design, of which the first is constant; M patterns of design, table and assigned profile.
The coefficients are (K, Q), and 0 for the reference profile.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from ...core.arrays import Floats, Ints, Mask, safe_log, softmax
from .assignment import Assignment
from .intervals import ChiSquare, effective_count, wald_test

# It keeps coefficients finite under separation, and moves the others in about their fifth decimal.
RIDGE = 1e-4
# A coefficient is not pinned down if its standard error, by the information, is above this. The sandwich would not
# tell: under separation it shrinks. Numbers in the design must have a standard deviation of about 1.
LARGEST_ERROR = 5
MOST_STEPS, LONGEST_STEP, LEAST_GAIN = 200, 4, 1e-7


@dataclass(frozen=True, eq=False)
class Logit:
    """The likelihood, of merged rows."""

    design: Floats  # (M, Q)
    chances: Floats  # (M, K): of the assigned profile, given each true one
    weights: Floats  # (M,)
    free: Ints  # the profiles other than the reference

    def shares(self, coefficients: Floats) -> Floats:
        return softmax(self.design @ coefficients.T)

    def posterior(self, shares: Floats) -> tuple[Floats, Floats]:
        """(M, K), and each pattern's likelihood."""
        joint = shares * self.chances
        likelihoods = np.maximum(joint.sum(axis=1), 1e-100)
        return joint / likelihoods[:, None], likelihoods

    def objective(self, coefficients: Floats) -> float:
        likelihoods = self.posterior(self.shares(coefficients))[1]
        return float(self.weights @ safe_log(likelihoods) - RIDGE * (coefficients**2).sum() / 2)

    def information(self, shares: Floats, posterior: Floats | None) -> Floats:
        """The observed one or, without a posterior, that of known profiles, which is never negative."""
        count, width = len(self.free), self.design.shape[1]
        blocks = np.empty((count, width, count, width))
        for a, first in enumerate(self.free):
            for b, second in enumerate(self.free[: a + 1]):
                curvature = shares[:, first] * ((a == b) - shares[:, second])
                if posterior is not None:
                    curvature -= posterior[:, first] * ((a == b) - posterior[:, second])
                blocks[a, :, b] = blocks[b, :, a] = (self.design.T * (self.weights * curvature)) @ self.design
        return blocks.reshape(count * width, -1) + RIDGE * np.eye(count * width)

    def maximise(self) -> Floats:
        """Newton's method. Where the likelihood is not concave, the information is drawn towards that of EM."""
        coefficients = np.zeros((self.chances.shape[1], self.design.shape[1]))
        objective = self.objective(coefficients)
        for _ in range(MOST_STEPS):
            shares = self.shares(coefficients)
            posterior, step = self.posterior(shares)[0], np.zeros_like(coefficients)
            gradient = ((posterior - shares).T * self.weights @ self.design - RIDGE * coefficients)[self.free]
            step[self.free] = cho_solve(self.factor(shares, posterior), gradient.ravel()).reshape(gradient.shape)
            step *= min(1, LONGEST_STEP / max(np.abs(step).max(), 1e-12))
            while (reached := self.objective(coefficients + step)) < objective and np.abs(step).max() > 1e-9:
                step /= 2
            coefficients, gain, objective = coefficients + step, reached - objective, reached
            if gain < LEAST_GAIN:
                break
        return coefficients

    def factor(self, shares: Floats, posterior: Floats) -> tuple[Floats, bool]:
        observed, complete = self.information(shares, posterior), None
        for pull in (0, 0.03, 0.2, 0.6):
            try:
                return cho_factor(observed if complete is None else observed + pull * (complete - observed))
            except LinAlgError:
                complete = self.information(shares, None) if complete is None else complete
        return cho_factor(complete)


@dataclass(frozen=True, eq=False)
class Regression:
    assignment: Assignment
    rows: Ints  # those in it
    patterns: Ints  # each one's
    labels: Ints  # (M,): a pattern's table times K, plus its assigned profile
    logit: Logit
    coefficients: Floats

    @cached_property
    def _inverse(self) -> Floats:
        shares = self.logit.shares(self.coefficients)
        factor = self.logit.factor(shares, self.logit.posterior(shares)[0])
        return np.asarray(cho_solve(factor, np.eye(len(factor[0]))))

    @cached_property
    def unbounded(self) -> Mask:
        """(K, Q): the coefficients that the data do not pin down."""
        unbounded = np.zeros(self.coefficients.shape, dtype=bool)
        unbounded[self.logit.free] = self._inverse.diagonal().reshape(len(self.logit.free), -1) > LARGEST_ERROR**2
        return unbounded

    @cached_property
    def covariance(self) -> Floats:
        """(K, Q, K, Q)"""
        logit, (profiles, width) = self.logit, self.coefficients.shape
        shares = logit.shares(self.coefficients)
        posterior, likelihoods = logit.posterior(shares)
        scores = ((posterior - shares)[:, logit.free, None] * logit.design[:, None]).reshape(len(shares), -1)
        slopes = np.zeros((*self.assignment.tables.shape, len(logit.free), width))
        for label in np.unique(self.labels).tolist():
            own = self.labels == label
            pulls = (shares * (logit.weights / likelihoods)[:, None])[own]
            moves = pulls[:, :, None] * (np.eye(profiles) - posterior[own, None])[:, :, logit.free]
            slopes[label // profiles, :, label % profiles] = np.tensordot(moves, logit.design[own], axes=(0, 0))
        meat = self.assignment.covariance(self.rows, self.patterns, scores, slopes.reshape(-1, scores.shape[1]))
        places = (logit.free[:, None] * width + np.arange(width)).ravel()
        covariance = np.zeros((self.coefficients.size,) * 2)
        covariance[np.ix_(places, places)] = self._inverse @ meat @ self._inverse
        return covariance.reshape(profiles, width, profiles, width)

    @property
    def errors(self) -> Floats:
        return np.sqrt(np.maximum(np.einsum("kqkq->kq", self.covariance), 0))

    def test(self, columns: Ints) -> ChiSquare | None:
        """That these columns have no say. Wald's test breaks down with an unbounded coefficient, so then it is the
        likelihood ratio, over the weights' design effect."""
        logit, count = self.logit, len(self.logit.free) * len(columns)
        if not self.unbounded[:, columns].any():
            covariance = self.covariance[np.ix_(logit.free, columns, logit.free, columns)].reshape(count, count)
            return wald_test(self.coefficients[np.ix_(logit.free, columns)].ravel(), covariance)
        without = Logit(np.delete(logit.design, columns, axis=1), logit.chances, logit.weights, logit.free)
        gain = logit.objective(self.coefficients) - without.objective(without.maximise())
        weights = self.assignment.weights[self.rows]
        return ChiSquare(float(max(2 * gain, 0) * effective_count(weights) / weights.sum()), count, is_wald=False)

    def shares_at(self, columns: Ints, settings: Floats) -> tuple[Floats, Floats]:
        """The profiles' shares (settings, K) and their variances, if everyone had each of the `settings` in these
        columns and kept their own in the others."""
        design = self.logit.design.copy()
        design[:, columns] = 0
        design, merged = np.unique(design, axis=0, return_inverse=True)
        weights = np.bincount(merged, self.logit.weights) / self.logit.weights.sum()
        shares, gradients = [], []
        for setting in settings:
            design[:, columns] = setting
            each = softmax(design @ self.coefficients.T)
            slopes = (each * weights[:, None])[:, :, None] * (np.eye(each.shape[1]) - each[:, None])
            shares.append(weights @ each)
            gradients.append(np.tensordot(slopes, design, axes=(0, 0)))
        flat = np.reshape(gradients, (-1, self.coefficients.size))
        variances = (flat @ self.covariance.reshape(flat.shape[1], -1) * flat).sum(axis=1)
        return np.array(shares), np.maximum(variances, 0).reshape(len(shares), -1)


def regress(assignment: Assignment, design: Floats, reference: int = 0) -> Regression:
    """`design` is (N, Q), of full rank among the rows that have no NaN. The others are left out."""
    rows, profiles = np.flatnonzero(~np.isnan(design).any(axis=1)), assignment.profiles
    labels = (assignment.forms * profiles + assignment.assigned)[rows]
    keys = np.ascontiguousarray(np.column_stack([design[rows], labels]))
    _, first, patterns = np.unique(keys.view(f"V{keys[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    chances = assignment.tables[labels[first] // profiles, :, labels[first] % profiles]
    weights = np.bincount(patterns, assignment.weights[rows]).astype(float)
    logit = Logit(design[rows[first]], chances, weights, np.delete(np.arange(profiles), reference))
    return Regression(assignment, rows, patterns, labels[first], logit, logit.maximise())
