"""A class's marks in a quiz, allowing it to differ from the students that the model learnt from.

Each question's log odds in the logistic model get a shift. Besides, a share of the class may have learnt a skill,
or the whole quiz, whatever their ability, and a share may have lost it. The posterior of all these is taken as
normal around its mode.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit

from ..core.arrays import Floats, Ints, Mask
from ..core.weights import effective_weights, weigh_rows
from ..scores.figures import Means, summarise_columns
from .climbing import climb
from .irt import ABILITIES, Irt, ability_posterior

# The prior's deviations: of the class's ability; in log odds, of a skill and of a question; and of such a share.
OF_ABILITY, OF_A_SKILL, OF_A_QUESTION, OF_A_SHARE = 1.0, 1.0, 0.8, 0.3
# Of a question that the model has not learnt, next to nothing is known beforehand.
OF_AN_UNLEARNT = 2.5
# One ability is only roughly a class's own structure, so the errors' deviations are widened by this much.
ALLOWANCE = 1.25
MOST_ROWS = 1000


def share_right(expected: Floats, members: Mask | Floats) -> Floats:
    """(N, any): for each of (any, J) sets of questions or weights, the mean of the marks and chances that there are."""
    sets = members.T.astype(float)
    known = ~np.isnan(expected) @ sets
    return np.where(known, np.nan_to_num(expected) @ sets / np.where(known, known, 1), np.nan)


@dataclass(frozen=True, eq=False)
class ShiftedIrt:
    irt: Irt
    design: Floats  # (3J, P): from the parameters to each question's shift, rate of learning and rate of losing
    parameters: Floats  # (P,)

    @cached_property
    def curves(self) -> tuple[Floats, Floats]:
        """The chances (abilities, J), and their derivatives (3, abilities, J) by each question's three terms."""
        shift, learning, losing = (self.design @ self.parameters).reshape(3, -1)
        usual = expit(ABILITIES[:, None] * self.irt.discrimination + self.irt.intercept + shift)
        unlearnt, kept = (1 - usual) * np.exp(-learning), np.exp(-losing)
        table = (kept * (1 - unlearnt)).clip(1e-6, 1 - 1e-6)
        return table, np.array([kept * unlearnt * usual, kept * unlearnt, -table])

    def abilities(self, marks: Ints) -> tuple[Floats, Floats]:
        """(N, abilities) each: the posterior, and weights that give a curve's move with one deviation of ability."""
        posterior = ability_posterior(self.curves[0], marks)
        centred = ABILITIES - (posterior @ ABILITIES)[:, None]
        return posterior, posterior * centred / np.sqrt((posterior * centred**2).sum(axis=1, keepdims=True) + 1e-9)

    def pulls(self, marks: Ints, weights: Floats) -> Floats:
        """(N, P): the derivatives of each row's log-likelihood at a known ability, summed with these weights."""
        table, slopes = self.curves
        terms = weights @ (slopes / table) * (marks == 1) - weights @ (slopes / (1 - table)) * (marks == 0)
        return (terms @ self.design.reshape(3, marks.shape[1], -1)).sum(axis=0)

    def likelihood_and_gradient(self, marks: Ints, row_weights: Floats | None = None) -> tuple[float, Floats]:
        """The log-likelihood, but for a constant."""
        table, slopes = self.curves
        right, wrong = (marks == 1).astype(float), (marks == 0).astype(float)
        logs = right @ np.log(table).T + wrong @ np.log1p(-table).T - ABILITIES**2 / 2
        highest = logs.max(axis=1, keepdims=True)
        weights = np.exp(logs - highest)
        totals = weights.sum(axis=1, keepdims=True)
        posterior = weigh_rows(weights / totals, row_weights).T
        by_term = (slopes * (posterior @ right / table - posterior @ wrong / (1 - table))).sum(axis=1)
        return float(weigh_rows(highest + np.log(totals), row_weights).sum()), by_term.ravel() @ self.design

    def information(self, marks: Ints, row_weights: Floats | None = None) -> Floats:
        """It is what known abilities would give, less what goes on finding them out."""
        (table, slopes), (posterior, moves) = self.curves, self.abilities(marks)
        asked = posterior.T @ weigh_rows(marks >= 0, row_weights)
        blocks = np.einsum("kaj,laj->jkl", asked / (table * (1 - table)) * slopes, slopes)
        by_question = self.design.reshape(3, marks.shape[1], -1).swapaxes(0, 1)
        known = self.design.T @ (blocks @ by_question).swapaxes(0, 1).reshape(self.design.shape)
        spent = self.pulls(marks, moves)
        strengths, axes = np.linalg.eigh(known - spent.T @ weigh_rows(spent, row_weights))
        return axes * np.maximum(strengths, 0) @ axes.T


def shift_irt(irt: Irt, skills: Mask, marks: Ints, row_weights: Floats | None = None) -> tuple[ShiftedIrt, Floats]:
    """With the parameters' covariance. The shares are kept from falling below zero.
    The marks may have more questions than the model, at their end. Those are learnt from the class alone."""
    count, sets = marks.shape[1], np.vstack([skills, np.ones(marks.shape[1])])
    unlearnt = (0, count - len(irt.intercept))
    deviations = np.pad(np.full(len(irt.intercept), OF_A_QUESTION), unlearnt, constant_values=OF_AN_UNLEARNT)
    irt = Irt(np.pad(irt.discrimination, unlearnt, mode="median"), np.pad(irt.intercept, unlearnt))
    of_shifts = OF_ABILITY**2 * np.outer(irt.discrimination, irt.discrimination) + np.diag(deviations**2)
    of_shifts += OF_A_SKILL**2 * sets[:-1].T @ sets[:-1]
    precision = np.linalg.inv(block_diag(of_shifts, OF_A_SHARE**2 * np.eye(2 * len(sets))))
    least = np.where(np.arange(len(precision)) < count, -np.inf, 0)
    design = block_diag(np.eye(count), sets.T, sets.T)

    def measure(parameters: Floats) -> tuple[float, Floats]:
        likelihood, gradient = ShiftedIrt(irt, design, parameters).likelihood_and_gradient(marks, row_weights)
        pull = precision @ parameters
        return likelihood - float(pull @ parameters) / 2, gradient - pull

    def curvature_at(parameters: Floats) -> Floats:
        return ShiftedIrt(irt, design, parameters).information(marks, row_weights) + precision

    mode = climb(measure, curvature_at, least)
    return ShiftedIrt(irt, design, mode), np.linalg.inv(curvature_at(mode))


class ClassMarks:
    """Nothing is predicted without a model, nor for a row without any mark: it did not take the quiz."""

    def __init__(self, irt: Irt | None, skills: Mask, marks: Ints, row_weights: Floats | None = None) -> None:
        self.row_weights = effective_weights(row_weights)
        self.irt, self.skills, self.marks = irt, skills, marks
        self.took: Mask = np.asarray((marks >= 0).any(axis=1))
        self.unasked = (marks < 0) & self.took[:, None] & (irt is not None)
        self.expected = self.expect(marks)

    def expect(self, marks: Ints) -> Floats:
        """(N, J): the mark, or else its chance for a member of this class."""
        known = np.where(marks >= 0, marks, np.nan)
        unasked = (marks < 0) & (marks >= 0).any(axis=1, keepdims=True)
        if self.irt is None or not unasked.any():
            return known
        table = self._shifted[0].curves[0]
        return np.where(unasked, ability_posterior(table, marks) @ table, known)

    def means(self, members: Mask | Floats) -> Means:
        """For each of (any, J) sets of questions or of their points, the mean share that is right."""
        weights = members / np.maximum(members.sum(axis=1, keepdims=True), 1e-12)
        values, sets = share_right(self.expected, members), (members.T > 0).astype(float)
        real, predicted = (self.marks >= 0) @ sets, self.unasked @ sets
        errors, unexplained = ((weights @ each * weights).sum(axis=1) for each in self._covariances)
        asked = (real > 0).sum(axis=0)
        return summarise_columns(
            values,
            ~np.isnan(values),
            errors,
            unexplained,
            asked,
            real.sum(axis=0),
            predicted.sum(axis=0),
            self.row_weights,
        )

    @cached_property
    def _shifted(self) -> tuple[ShiftedIrt, Floats]:
        assert self.irt
        rows = np.flatnonzero(self.took)[:: self.took.sum() // MOST_ROWS + 1]
        return shift_irt(self.irt, self.skills, self.marks[rows], effective_weights(self.row_weights, rows))

    @cached_property
    def _covariances(self) -> tuple[Floats, Floats]:
        """(J, J) each: of the errors of the class's shares right, and of a student's marks about their chances."""
        marks, unasked = self.marks[self.took], self.unasked[self.took]
        count, weights = marks.shape[1], effective_weights(self.row_weights, self.took)
        rows = len(marks) if weights is None else weights.sum()
        if not unasked.any():
            return np.zeros((count, count)), np.zeros((count, count))
        model, doubt = self._shifted
        (table, slopes), (posterior, moves) = model.curves, model.abilities(marks)
        waiting, moved = posterior.T @ weigh_rows(unasked, weights), moves @ table * unasked
        counted = weigh_rows(moved, weights)
        direct = np.hstack([np.diag(each) for each in (waiting * slopes).sum(axis=1)]) @ model.design
        gradient = (direct + counted.T @ model.pulls(marks, moves)) / rows
        residual = (np.diag((waiting * table * (1 - table)).sum(axis=0)) + counted.T @ moved) / rows
        return ALLOWANCE**2 * (gradient @ doubt @ gradient.T + residual / rows), residual
