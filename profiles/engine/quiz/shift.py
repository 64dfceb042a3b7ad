"""A class's marks in a quiz, allowing it to differ from the students that the model learnt from.

Each question's log odds in the logistic model get a shift, whose posterior is taken as normal around its mode.
"""

from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from ..core.arrays import Floats, Ints, Mask
from ..scores.figures import ALLOWANCE, Means, summarise_columns
from .irt import ABILITIES, Irt

# The prior's deviations: of the class's ability, and in log odds of a skill and of a single question.
OF_ABILITY, OF_A_SKILL, OF_A_QUESTION = 1.0, 1.5, 0.8
STEPS = 12


def share_right(expected: Floats, members: Mask) -> Floats:
    """(N, any): for each of (any, J) sets of questions, the mean of the marks and chances that there are."""
    sets = members.T.astype(float)
    known = ~np.isnan(expected) @ sets
    return np.where(known, np.nan_to_num(expected) @ sets / np.maximum(known, 1), np.nan)


class ClassMarks:
    """`chances` (N, J) are predictions for students like the sample, and NaN where there are none."""

    def __init__(self, irt: Irt | None, skills: Mask, marks: Ints, chances: Floats) -> None:
        self.irt, self.marks, self.skills = irt, marks, skills
        self.unasked = (marks < 0) & ~np.isnan(chances)
        self.shift, self.doubt = np.zeros(marks.shape[1]), np.zeros((marks.shape[1],) * 2)
        if irt and self.unasked.any():
            self._estimate(irt)
        self.expected = self.expect(marks, chances)

    def expect(self, marks: Ints, chances: Floats) -> Floats:
        """(N, J): the mark, or else its chance for a member of this class."""
        if self.irt and self.shift.any():
            moved, usual = (each.posterior(marks) @ each.table for each in (self._shifted(self.irt), self.irt))
            chances = expit(logit(chances.clip(1e-4, 1 - 1e-4)) + logit(moved) - logit(usual))
        return np.where(marks >= 0, marks, chances)

    def means(self, members: Mask) -> Means:
        """For each of (any, J) sets of questions, the mean share of them that is right."""
        weights = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
        values, sets = share_right(self.expected, members), members.T.astype(float)
        real, predicted = (self.marks >= 0) @ sets, self.unasked @ sets
        errors, unexplained = ((weights @ each * weights).sum(axis=1) for each in self._covariances)
        asked = (real > 0).sum(axis=0)
        return summarise_columns(
            values, ~np.isnan(values), errors, unexplained, asked, real.sum(axis=0), predicted.sum(axis=0)
        )

    def _shifted(self, irt: Irt) -> Irt:
        return Irt(irt.discrimination, irt.intercept + self.shift)

    def _moments(self, irt: Irt) -> tuple[Floats, Floats, Floats]:
        """(N, J) each: the chance, its variance at a known ability, and its move with a deviation of ability."""
        posterior = irt.posterior(self.marks)
        centred = ABILITIES - (posterior @ ABILITIES)[:, None]
        deviation = np.sqrt((posterior * centred**2).sum(axis=1, keepdims=True) + 1e-9)
        return (
            posterior @ irt.table,
            posterior @ (irt.table * (1 - irt.table)),
            posterior * centred / deviation @ irt.table,
        )

    def _estimate(self, irt: Irt) -> None:
        seen, skills = self.marks >= 0, self.skills.astype(float)
        prior = OF_ABILITY**2 * np.outer(irt.discrimination, irt.discrimination) + OF_A_SKILL**2 * skills.T @ skills
        prior_precision = np.linalg.inv(prior + OF_A_QUESTION**2 * np.eye(len(prior)))
        for _ in range(STEPS):
            chances, within, slopes = self._moments(self._shifted(irt))
            information = np.diag((within * seen).sum(axis=0)) - (slopes * seen).T @ (slopes * seen)
            strengths, axes = np.linalg.eigh(information)
            self.doubt = np.linalg.inv(axes * np.maximum(strengths, 0) @ axes.T + prior_precision)
            step = self.doubt @ (((self.marks - chances) * seen).sum(axis=0) - prior_precision @ self.shift)
            self.shift = self.shift + step / max(1, np.abs(step).max())
            if np.abs(step).max() < 0.01:
                break

    @cached_property
    def _covariances(self) -> tuple[Floats, Floats]:
        """(J, J) each: of the errors of the class's shares right, and of a student's marks about their chances."""
        if self.irt is None or not self.unasked.any():
            return self.doubt, self.doubt
        _chances, within, slopes = self._moments(self._shifted(self.irt))
        rows, unknown = len(self.marks), slopes * self.unasked
        direct = np.diag((within * self.unasked).sum(axis=0))
        gradient = (direct - unknown.T @ (slopes * (self.marks >= 0))) / rows
        residual = (direct + unknown.T @ unknown) / rows
        return ALLOWANCE**2 * (gradient @ self.doubt @ gradient.T + residual / rows), residual
