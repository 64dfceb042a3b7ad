"""What is left of the association between two questions, once the profile and the style are known.

A *contrast* scores a question's options: one option against the rest or, on a scale, the position. For two contrasts,
a row's *residual* is the product of their deviations from a component's means, averaged over the row's posterior.
That is the likelihood's score for an association between them. So its mean is 0 under the model even where questions
were chosen or skipped by other answers, as that of observed less expected counts is not.

Dimensions: M components, A contrasts, of which the first are the options in order.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Mask, Progress, ignore_progress, option_mask, row_blocks
from ..mixture.components import Mixture

POSITION = -1  # in place of an option
POSITION_SHARE = 0.7  # of a scale's part of the error rate; its options share the rest


class Contrasts:
    def __init__(self, mixture: Mixture, ordered: Mask) -> None:
        sizes, width = mixture.sizes, mixture.table.shape[2]
        is_scale = ordered & (sizes > 2)
        questions, options = np.nonzero(option_mask(sizes))
        scales = np.flatnonzero(is_scale)
        self.cells = len(questions)
        self.questions = np.concatenate([questions, scales])
        self.options = np.concatenate([options, np.full(len(scales), POSITION)])
        # (A, C + 1). A missing answer finds the last column, which is 0.
        self.values = np.zeros((len(self.questions), width + 1))
        self.values[np.arange(self.cells), options] = 1
        self.values[self.cells :, :-1] = np.arange(width)
        tables = mixture.tables.reshape(-1, len(sizes), width)[:, self.questions]
        self.means = (tables * self.values[:, :-1]).sum(axis=2)  # (M, A)
        self.variances = np.maximum((tables * self.values[:, :-1] ** 2).sum(axis=2) - self.means**2, 0)

        # Of two options, the first says nothing that the second does not.
        of_options = np.where(sizes[questions] > 2, 1 / sizes[questions], options)
        of_options[is_scale[questions]] *= 1 - POSITION_SHARE
        self.shares = np.concatenate([of_options, np.full(len(scales), POSITION_SHARE)])
        # (J,): the contrast that rises with each question, or -1 if its options have no order.
        self.rising = np.where(sizes == 2, sizes.cumsum() - 1, -1)
        self.rising[scales] = self.cells + np.arange(len(scales))

    def deviations(self, answers: Ints, posterior: Floats) -> tuple[Floats, Floats, Mask]:
        """(N, A) each: the value less its posterior mean, that mean, and whether it was answered; 0 if not."""
        spread = np.take(answers, self.questions, axis=1)
        values = np.where(self.options == POSITION, np.maximum(spread, 0), spread == self.options)
        means = posterior @ self.means * (spread >= 0)
        return values - means, means, spread >= 0

    def residuals(self, answers: Ints, posterior: Floats, first: Ints, second: Ints) -> Floats:
        """(N, pairs): each row's, for these pairs of contrasts."""
        deviations, means, answered = self.deviations(answers, posterior)
        residuals = posterior @ (self.means[:, first] * self.means[:, second])
        residuals *= answered.take(first, axis=1) & answered.take(second, axis=1)
        residuals += deviations.take(first, axis=1) * deviations.take(second, axis=1)
        residuals -= means.take(first, axis=1) * means.take(second, axis=1)
        return residuals


@dataclass(frozen=True, eq=False)
class Leftovers:
    """Weighted sums over the rows that answered both."""

    rows: Floats  # (J, J): how many, unweighted
    residuals: Floats  # (A, A)
    variances: Floats  # (A, A): upper bounds on the residuals', which are close on a long form
    squares: Floats  # (A, J): of a contrast's deviations from the components' means
    observed: Floats  # (A, J): of its values
    expected: Floats  # (A, A): of the products, if the model held and nothing decided who answered


def sum_leftovers(
    contrasts: Contrasts, answers: Ints, posterior: Floats, weights: Floats, progress: Progress = ignore_progress
) -> Leftovers:
    """`posterior` is (N, M)."""
    count, questions = len(contrasts.questions), answers.shape[1]
    residuals, seen_variances, model_variances, expected = np.zeros((4, count, count))
    squares, observed = np.zeros((2, count, questions))
    for block in row_blocks(len(answers), count):
        deviations, means, answered = contrasts.deviations(answers[block], posterior[block])
        weight, asked = weights[block, None], (answers[block] >= 0).astype(float)
        squared = weight * (deviations**2 + answered * (posterior[block] @ contrasts.means**2) - means**2)
        squares += squared.T @ asked
        observed += (deviations + means).T @ (weight * asked)
        residuals += _gram(deviations * np.sqrt(weight)) - _gram(means * np.sqrt(weight))
        seen_variances += _gram(squared)
        progress(0.8 * min(1, block.stop / len(answers)))

    places = np.ix_(contrasts.questions, contrasts.questions)
    for shares, means, variances in zip(posterior.T, contrasts.means, contrasts.variances, strict=True):
        expected += np.outer(means, means) * _count_both(answers, shares * weights)[places]
        model_variances += np.outer(variances, variances) * _count_both(answers, shares * weights**2)[places]
    # The model's variance is too small where selection favours rare answers, and the rows' where few of them occur.
    variances = np.maximum(seen_variances, model_variances)
    rows = _count_both(answers, np.ones(len(answers)))
    progress(1)
    return Leftovers(rows, residuals + expected, variances, squares, observed, expected)


def _gram(columns: Floats) -> Floats:
    return columns.T @ columns


def _count_both(answers: Ints, weights: Floats) -> Floats:
    """(J, J): the weight of the rows that answered both."""
    total = np.zeros((answers.shape[1], answers.shape[1]))
    rows = np.flatnonzero(weights > 1e-10)
    for block in row_blocks(len(rows), answers.shape[1]):
        total += _gram(np.where(answers[rows[block]] >= 0, np.sqrt(weights[rows[block], None]), 0))
    return total
