"""A class's figures: what its full forms would have shown, and how surely that is known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from ..core.arrays import Floats, Ints, Mask, one_hot, option_mask
from ..core.weights import effective_weights, weigh_rows
from .normal import Conditioned, Normal
from .shares import CHOICE_WEIGHT, Leanings, Shapes, count_options, fit_leanings, fit_shapes
from .shift import Shift, estimate_shift
from .students import DEFAULT_SPREAD, Completion
from .subscales import Subscales
from .weighted import weigh_columns

# The sample's covariance is only roughly a class's own, so the errors' deviations are widened by this much.
ALLOWANCE = 1.12
NORMAL_95 = float(ndtri(0.975))


@dataclass(frozen=True, eq=False)
class Reference:
    """What a model knows of its sample."""

    normal: Normal
    weights: Floats  # (K,)
    table: Floats  # (K, J, C)
    spread: float = DEFAULT_SPREAD

    @classmethod
    def vague(cls, sizes: Ints) -> "Reference":
        nothing = cls(Normal(np.zeros(1), np.ones((1, 1))), np.ones(1), np.ones((1, 1, 1)))
        return nothing.select(np.full(len(sizes), -1), sizes)

    def select(self, columns: Ints, sizes: Ints) -> "Reference":
        """For other questions, with a column of -1 for one that the model does not have."""
        table = np.tile(option_mask(sizes) / sizes[:, None], (len(self.weights), 1, 1))
        width, known = min(table.shape[2], self.table.shape[2]), columns >= 0
        table[:, known, :width] = self.table[:, columns[known], :width]
        return Reference(self.normal.select(columns, sizes), self.weights, table, self.spread)


@dataclass(frozen=True, eq=False)
class Means:
    """Several means over one class. The arrays have one shape."""

    values: Floats  # NaN where nobody counts
    errors: Floats  # the variance around this very class's full-form mean; 0 if nothing is predicted
    variances: Floats  # between the students
    counts: Floats  # the students who count
    asked: Floats  # those of them who really answered some of it
    measured: Floats  # the share of the answers behind it that are real
    effective: Floats | None = None  # under survey weights, how many unweighted students each is worth

    @property
    def half_widths(self) -> Floats:
        """Of the 95% intervals."""
        return NORMAL_95 * np.sqrt(self.errors)


class ClassFigures:
    def __init__(
        self, reference: Reference, subscales: Subscales, answers: Ints, unasked: Mask, weights: Floats | None = None
    ) -> None:
        """With survey `weights`, which are above 0, it is like a class of their effective size."""
        self.weights = effective_weights(weights)
        self.reference, self.subscales, self.answers, self.unasked = reference, subscales, answers, unasked
        self.shift: Shift | None = None
        self.completion = self.complete(answers, unasked)
        if unasked.any():
            conditioned = self.completion.conditioned
            self.shift = estimate_shift(conditioned, answers, subscales, self.weights)
            self.completion = self.complete(answers, unasked, conditioned=conditioned)

    def complete(self, answers: Ints, unasked: Mask, conditioned: Conditioned | None = None) -> Completion:
        """Any students, as members of this class."""
        return Completion(self.reference.normal, self.subscales, answers, unasked, self.shift, conditioned)

    def distributions(self, completion: Completion) -> Floats:
        """(N, J, C): one-hot where answered, predicted where not asked, else zero."""
        shares = one_hot(completion.answers, self.reference.table.shape[2]).astype(float)
        if completion.unasked.any():
            predicted = self._shapes.of_each(completion.positions)
            if len(choices := np.flatnonzero(~self.subscales.ordered)):
                predicted[:, choices] = self._leanings.of_each(completion.answers, choices)
            shares[completion.unasked] = predicted[completion.unasked]
        return shares

    @cached_property
    def scores(self) -> Means:
        """(S,)"""
        values, weights = self.completion.values, self.subscales.weights
        members = self.subscales.members.T.astype(float)
        has_score = ~np.isnan(values)
        real, predicted = (((cells @ members) * has_score) for cells in (self.answers >= 0, self.unasked))
        errors, unexplained = ((weights @ each * weights).sum(axis=1) for each in self._covariances)
        asked = (real > 0).sum(axis=0)
        return summarise_columns(
            values, has_score, errors, unexplained, asked, real.sum(axis=0), predicted.sum(axis=0), self.weights
        )

    @cached_property
    def questions(self) -> Means:
        """(J,): of the positions' values. It means nothing for options in no order."""
        errors, unexplained = (each.diagonal() * self.subscales.slopes**2 for each in self._covariances)
        values, real = self.subscales.count_as(self.completion.positions), (self.answers >= 0).sum(axis=0)
        return summarise_columns(
            values, self.completion.counted, errors, unexplained, real, real, self.unasked.sum(axis=0), self.weights
        )

    @cached_property
    def given(self) -> Floats:
        """(J, C): how many really chose each option, or their weight."""
        return count_options(self.answers, self.reference.table.shape[2], self.weights)

    @cached_property
    def predicted(self) -> Floats:
        """(J, C): how many of those who were not asked would have."""
        if not self.unasked.any():
            return np.zeros(self.given.shape)
        unasked = weigh_rows(self.unasked, self.weights)
        predicted = self._shapes.in_all(self.completion.positions, unasked)
        if len(choices := np.flatnonzero(~self.subscales.ordered & self.unasked.any(axis=0))):
            shares = self._leanings.of_each(self.answers, choices)
            predicted[choices] = (shares * unasked[:, choices, None]).sum(axis=0)
        return predicted

    @cached_property
    def options(self) -> Means:
        """(J, C): the shares. Their errors are those of a binomial from the students who were asked."""
        real, unasked = (each.sum(axis=1, keepdims=True) for each in (self.given, self.predicted))
        counts = np.where(real + unasked > 0, real + unasked, 1)
        shares = (self.given + self.predicted) / counts
        # As in Agresti and Coull's interval, an option that nobody chose could still be chosen.
        likely = (self.predicted / np.maximum(unasked, 1) * (real + CHOICE_WEIGHT) + 1) / (real + CHOICE_WEIGHT + 2)
        errors = ALLOWANCE**2 * likely * (1 - likely) * (unasked**2 / (real + CHOICE_WEIGHT) + unasked) / counts**2
        values = np.where(real + unasked > 0, shares, np.nan)
        means = Means(*np.broadcast_arrays(values, errors, shares * (1 - shares), real + unasked, real, real / counts))
        return means if self.weights is None else self._with_people(means, self.weights)

    def _with_people(self, options: Means, weights: Floats) -> Means:
        """In place of their weights. Those who were asked tell how much the weights cost each share."""
        seen = self.answers >= 0
        asked, counts = (
            np.broadcast_to(each.sum(axis=0)[:, None], options.values.shape) for each in (seen, self.completion.counted)
        )
        sizes = [weigh_columns(self.answers == option, seen, weights).sizes for option in range(asked.shape[1])]
        effective = np.transpose(sizes) * counts / np.maximum(asked, 1)
        return replace(options, counts=counts, asked=asked, effective=effective)

    @cached_property
    def _covariances(self) -> tuple[Floats, Floats]:
        """(J, J) each: of the errors of the class's mean positions, and of a student's about their prediction."""
        covariance = self.reference.normal.covariance
        if self.shift is None:
            return np.zeros(covariance.shape), np.zeros(covariance.shape)
        conditioned, weights = self.completion.conditioned, self.weights
        rows = len(self.answers) if weights is None else weights.sum()
        total = conditioned.total if weights is None else conditioned.weighted_total(weights)
        unexplained = np.eye(len(covariance)) - covariance @ total / rows
        residual = unexplained @ covariance
        return ALLOWANCE**2 * (unexplained @ self.shift.covariance @ unexplained.T + residual / rows), residual

    @cached_property
    def _shapes(self) -> Shapes:
        return fit_shapes(
            self.completion, np.tensordot(self.reference.weights, self.reference.table, axes=1), self.weights
        )

    @cached_property
    def _leanings(self) -> Leanings:
        choices = np.flatnonzero(~self.subscales.ordered)
        return fit_leanings(self.reference.weights, self.reference.table, self.answers, choices, self.weights)


def summarise_columns(
    values: Floats,
    counted: Mask,
    errors: Floats,
    unexplained: Floats,
    asked: Ints,
    real: Floats,
    predicted: Floats,
    weights: Floats | None = None,
) -> Means:
    """From (N, any) values, and how many of the answers behind each column's are real and predicted."""
    counts, values = counted.sum(axis=0), np.where(counted, values, 0)
    if weights is None:
        means, effective = values.sum(axis=0) / np.maximum(counts, 1), None
        variances = ((values - means) ** 2 * counted).sum(axis=0) / np.maximum(counts - 1, 1)
    else:
        weighted = weigh_columns(values, counted, weights)
        means, variances, effective = weighted.values, weighted.variances, weighted.sizes
    is_predicted = predicted > 0
    return Means(
        values=np.where(counts, means, np.nan),
        errors=np.maximum(errors, 0) * is_predicted,
        variances=variances + np.maximum(unexplained, 0) * is_predicted,
        counts=counts.astype(float),
        asked=asked.astype(float),
        measured=real / np.maximum(real + predicted, 1),
        effective=effective,
    )
