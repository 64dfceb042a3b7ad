"""Bivariate residuals, and score tests of local independence that allow for there being many pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from ..core.arrays import MISSING, Floats, Ints, Mask, Progress, ignore_progress, row_blocks, stage
from ..mixture.components import Mixture
from .contrasts import POSITION, Contrasts, Leftovers, sum_leftovers
from .information import RowScores, complete_data
from .parametrisation import Parametrisation

MOST_OPTIONS = 4000
FEWEST_ROWS = 10  # who answered both, for a test
# A model with few parameters is a short form's, whose estimates take up much of each residual.
MOST_ADJUSTED_PARAMETERS, MOST_ADJUSTED_TESTS = 600, 1000
FEWEST_SIMULATED, SIMULATED_PER_PARAMETER = 5000, 10
CLEAR_TREND = 3
ABSORBED = 1e-6  # a residual with no more than this share of its variance left is fitted whatever the answers


@dataclass(frozen=True, eq=False)
class PairResiduals:
    """For each pair of questions that anyone answered both of, the worst first."""

    questions: Ints  # (pairs, 2)
    rows: Ints  # who answered both
    residuals: Floats  # Pearson's statistic over its degrees of freedom
    correlations: Floats  # of the positions, within profiles and styles; NaN if the options have no order
    options: Ints  # (pairs, 2): the contrasts that describe it, as an option or POSITION
    z: Floats  # of those; positive if they go together more than the model says, and NaN if there is no test
    p: Floats  # of the pair, over all its contrasts
    adjusted: Floats  # Holm's, over all pairs
    is_adjusted_for_fit: bool


def find_dependence(
    mixture: Mixture,
    answers: Ints,
    ordered: Mask,
    weights: Floats | None = None,
    *,
    is_estimated: bool = True,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> PairResiduals:
    """`ordered` (J,) are the questions whose options are in order. A mixture from theory is not estimated."""
    if weights is None:
        weights = np.ones(len(answers))
    answers, weights = answers[weights > 0], weights[weights > 0]
    contrasts, posterior = Contrasts(mixture, ordered), mixture.joint_posterior(answers)
    flat = posterior.reshape(len(answers), len(contrasts.means))
    adjusts = is_estimated and mixture.parameters <= MOST_ADJUSTED_PARAMETERS
    sums = sum_leftovers(contrasts, answers, flat, weights, stage(progress, 0, 0.3 if adjusts else 1))

    owners, shares = contrasts.questions, np.outer(contrasts.shares, contrasts.shares)
    is_tested = (owners[:, None] < owners) & (shares > 0) & (sums.rows >= FEWEST_ROWS)[np.ix_(owners, owners)]
    first, second = np.nonzero(is_tested & (sums.variances > 1e-9))
    z = sums.residuals[first, second] / np.sqrt(sums.variances[first, second])
    if adjusts and len(z):
        top = np.argsort(_log_p(z, shares[first, second]), kind="stable")[:MOST_ADJUSTED_TESTS]
        tests = _AdjustedTests(mixture, contrasts, first[top], second[top])
        z[top] = tests.z(answers, posterior, weights, np.random.default_rng(seed), stage(progress, 0.3, 1))

    logs, options = _log_p(z, shares[first, second]), contrasts.options[np.column_stack([first, second])]
    at = owners[first], owners[second]
    pair_logs, pair_z = np.full((2, *sums.rows.shape), np.nan)
    np.fmin.at(pair_logs, at, logs)
    # A clear trend describes a pair better than its most surprising two options do.
    is_trend = (options == POSITION).all(axis=1) & (np.abs(z) > CLEAR_TREND)
    order = np.lexsort((logs, ~is_trend))
    shown = order[np.unique(np.ravel_multi_index(at, sums.rows.shape)[order], return_index=True)[1]]
    pair_options = np.zeros((*sums.rows.shape, 2), dtype=int)
    pair_z[at[0][shown], at[1][shown]], pair_options[at[0][shown], at[1][shown]] = z[shown], options[shown]

    varies = mixture.sizes > 1
    pairs = np.argwhere(np.triu(sums.rows, 1) * np.outer(varies, varies))
    pairs = pairs[np.argsort(pair_logs[*pairs.T], kind="stable")]
    p = np.exp(np.minimum(pair_logs[*pairs.T], 0))
    progress(1)
    return PairResiduals(
        questions=pairs,
        rows=sums.rows[*pairs.T].round().astype(int),
        residuals=_pearson(sums, contrasts, mixture.sizes)[*pairs.T],
        correlations=_correlations(sums, contrasts)[*pairs.T],
        options=pair_options[*pairs.T],
        z=pair_z[*pairs.T],
        p=p,
        adjusted=np.minimum(1, np.maximum.accumulate(p * (np.isfinite(p).sum() - np.arange(len(p))))),
        is_adjusted_for_fit=adjusts,
    )


def _log_p(z: Floats, shares: Floats) -> Floats:
    """Two-sided, and by Bonferroni's bound for a test that has this share of its pair's error rate."""
    return log_ndtr(-np.abs(z)) + np.log(2 / shares)


def _pearson(sums: Leftovers, contrasts: Contrasts, sizes: Ints) -> Floats:
    """(J, J). An option that is commoner than expected among those who answered both has its divisors raised to
    match, so that selection on it is not taken for misfit. Complete forms under maximum likelihood have none."""
    cells, firsts = slice(contrasts.cells), sizes.cumsum() - sizes
    expected = np.maximum(sums.expected[cells, cells], 1e-9)
    excess = np.maximum(1, sums.observed[cells] / np.add.reduceat(expected, firsts, axis=1))
    raised = excess[:, contrasts.questions[cells]]
    terms = sums.residuals[cells, cells] ** 2 / (expected * raised * raised.T)
    totals = np.add.reduceat(np.add.reduceat(terms, firsts, axis=0), firsts, axis=1)
    return totals / np.maximum(1, np.outer(sizes - 1, sizes - 1))


def _correlations(sums: Leftovers, contrasts: Contrasts) -> Floats:
    """(J, J)"""
    rising, squares = contrasts.rising, np.maximum(sums.squares[contrasts.rising], 0)
    scale = np.sqrt(squares * squares.T)
    is_defined = np.outer(rising >= 0, rising >= 0) & (scale > 1e-6)
    return sums.residuals[np.ix_(rising, rising)] / np.where(is_defined, scale, np.nan)


@dataclass(frozen=True, eq=False)
class _AdjustedTests:
    """Neyman's C(alpha) tests: of what is left of each residual after its regression on the model's own scores.

    The regression is learnt from simulated rows, since the real ones may be fewer than the parameters. Any slopes
    give a valid test, and the right ones the most powerful.
    """

    mixture: Mixture
    contrasts: Contrasts
    first: Ints
    second: Ints

    def z(
        self, answers: Ints, posterior: Floats, weights: Floats, rng: np.random.Generator, progress: Progress
    ) -> Floats:
        layout = Parametrisation(self.mixture)
        free = complete_data(layout, answers, posterior * weights[:, None, None], 0).free
        copies = -(-max(FEWEST_SIMULATED, SIMULATED_PER_PARAMETER * layout.count) // len(answers))
        originals = np.tile(np.arange(len(answers)), copies)
        simulated = _simulate_like(self.mixture, answers[originals], posterior[originals], rng)
        likeness = RowScores(layout, simulated, self.mixture.joint_posterior(simulated), free)
        slopes, is_absorbed = self._regress(likeness, weights[originals], stage(progress, 0, 0.4))
        by_model = self._sums(likeness, weights[originals], slopes, stage(progress, 0.4, 0.7))[1]
        by_model /= copies * (1 - free.shape[1] / len(simulated))
        totals, by_rows = self._sums(
            RowScores(layout, answers, posterior, free), weights, slopes, stage(progress, 0.7, 1)
        )
        return totals / np.sqrt(np.where(is_absorbed, np.nan, np.maximum(by_model, by_rows)))

    def _blocks(self, scores: RowScores, progress: Progress) -> Iterator[tuple[slice, Floats, Floats]]:
        """Some rows, with their scores and their residuals."""
        for block in row_blocks(len(scores.answers), len(self.first) + scores.width, 500_000):
            answers = scores.answers[block]
            posterior = scores.posterior[block].reshape(len(answers), -1)
            yield block, scores.of_rows(block), self.contrasts.residuals(answers, posterior, self.first, self.second)
            progress(min(1, block.stop / len(scores.answers)))

    def _regress(self, scores: RowScores, weights: Floats, progress: Progress) -> tuple[Floats, Mask]:
        """The slopes (directions, tests), and which residuals they leave nothing of."""
        # The ridge is for a model that is not identified.
        gram, cross = 1e-9 * np.eye(scores.directions), np.zeros((scores.directions, len(self.first)))
        squares = np.zeros(len(self.first))
        for block, own, residuals in self._blocks(scores, progress):
            weighted = own.T * weights[block]
            gram += weighted @ own
            cross += weighted @ residuals
            squares += weights[block] @ residuals**2
        slopes = np.linalg.solve(gram, cross)
        return slopes, squares - (slopes * cross).sum(axis=0) <= ABSORBED * squares + 1e-9

    def _sums(self, scores: RowScores, weights: Floats, slopes: Floats, progress: Progress) -> tuple[Floats, Floats]:
        """Of what is left, weighted, and of its squares."""
        totals, squares = np.zeros((2, len(self.first)))
        for block, own, residuals in self._blocks(scores, progress):
            residuals -= own @ slopes
            totals += weights[block] @ residuals
            squares += weights[block] ** 2 @ residuals**2
        return totals, squares


def _simulate_like(mixture: Mixture, answers: Ints, posterior: Floats, rng: np.random.Generator) -> Ints:
    """New answers to the questions that each row answered, from a component drawn from its posterior."""
    bounds = mixture.tables.reshape(-1, *mixture.table.shape[1:]).cumsum(axis=2)
    passed = rng.random((len(answers), 1)) > posterior.reshape(len(answers), -1).cumsum(axis=1)
    components = np.minimum(passed.sum(axis=1), len(bounds) - 1)
    simulated = np.empty_like(answers)
    for block in row_blocks(len(answers), bounds[0].size):
        drawn = (rng.random((*answers[block].shape, 1)) > bounds[components[block]]).sum(axis=2)
        simulated[block] = np.where(answers[block] < 0, MISSING, np.minimum(drawn, mixture.sizes - 1))
    return simulated
