"""Standard errors and 95% intervals for the profiles' shares and their options' probabilities."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy import sparse
from scipy.linalg import LinAlgError
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.special import expit, logit, ndtri

from ..core.arrays import Floats, Ints, Mask, Progress, ignore_progress, option_mask, row_blocks, stage
from ..mixture.components import Mixture
from ..mixture.finding.categorical import CategoricalLikelihood
from ..mixture.finding.em import climb, em_step
from ..mixture.finding.ordinal import likelihood_like
from .information import CompleteData, RowScores, complete_data, is_identifiable
from .parametrisation import Parametrisation

MOST_PARAMETERS = 8000
# With p parameters to n respondents, the outer product's variances are about n / (n - p) times too large.
MEMBERS_PER_PARAMETER = 5
# The mean squared gradient, in standard deviations, is about 0 on a fit's own rows and about 1 on others.
STEEPEST = 0.01
UNSETTLED = 2e-7  # for each answer: what the search's tolerance may leave of its sum
# A variance this many times what it would be with known profiles is a ridge in the likelihood.
FLATTEST = 1e6
FEWEST_MEMBERS = 0.5
# EM steps to leave a shoulder of the likelihood. A gain of a half is a move of about one standard error.
FURTHER_STEPS, LARGEST_GAIN = 100, 0.5


class ErrorSource(StrEnum):
    OUTER_PRODUCT = "outer_product"
    OBSERVED = "observed"
    SANDWICH = "sandwich"


class Obstacle(StrEnum):
    TOO_LARGE = "too_large"
    UNIDENTIFIABLE = "unidentifiable"  # whatever the responses
    OTHER_ROWS = "other_rows"
    SINGULAR = "singular"
    STOPPED_SHORT = "stopped_short"  # the search ended on a saddle, well below the maximum beside it


@dataclass(frozen=True, eq=False)
class Precision:
    """Of some probabilities. Those that the responses leave on a boundary, or say nothing of, have NaN."""

    estimates: Floats
    errors: Floats
    pulls: Floats  # how far the prior has moved them, to first order

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """On the log odds, so that it stays within 0 and 1. The prior draws a small profile's rare answers
        well away from the truth, so the side that it drew them from is longer by as much."""
        inside = np.clip(self.estimates, 1e-15, 1 - 1e-15)
        spread = inside * (1 - inside)
        half, pulls = ndtri(0.975) * self.errors / spread, self.pulls / spread
        return expit(logit(inside) - half - pulls.clip(min=0)), expit(logit(inside) + half - pulls.clip(max=0))


@dataclass(frozen=True, eq=False)
class MixtureErrors:
    shares: Precision  # (K,)
    table: Precision  # (K, J, C)
    estimator: ErrorSource
    is_unknown: Mask  # (K, J): next to nobody in the profile answered, so any figure would be the prior's or chance


@dataclass(frozen=True, eq=False)
class CurvedPoint:
    """Where the likelihood's curvature is taken."""

    layout: Parametrisation
    posterior: Floats  # (N, K, S)
    complete: CompleteData


def standard_errors(
    mixture: Mixture, answers: Ints, prior: float, weights: Floats | None = None, progress: Progress = ignore_progress
) -> MixtureErrors | Obstacle:
    """Of a mixture that was fitted to these answers, with this prior and these survey weights."""
    if mixture.parameters > MOST_PARAMETERS:
        return Obstacle.TOO_LARGE
    layout = Parametrisation(mixture)
    if not is_identifiable(layout):
        return Obstacle.UNIDENTIFIABLE
    if weights is not None:
        # As in the fit, where their scale decides how much the prior counts.
        answers, weights = answers[weights > 0], weights[weights > 0] / weights[weights > 0].mean()
    counted = np.ones(len(answers)) if weights is None else weights
    point = _look_at(layout, answers, counted, prior)
    complete = point.complete
    allowed = STEEPEST * complete.free.shape[1] + UNSETTLED * (answers >= 0).sum()
    if np.square(complete.gradient @ complete.free).sum() > allowed:
        return Obstacle.OTHER_ROWS
    if not prior and mixture.styles is None:
        point = _look_at(Parametrisation(_settle(mixture, answers, weights)), answers, counted, prior)
    progress(0.1)
    with suppress(LinAlgError):
        return _errors_at(point, mixture, answers, counted, prior, progress)
    # A search can stop on a flat shoulder, where the likelihood does not yet curve down in every direction.
    further, gain = _climb_further(point.layout.mixture, answers, prior, weights)
    if gain > LARGEST_GAIN:
        return Obstacle.STOPPED_SHORT
    point = _look_at(Parametrisation(further), answers, counted, prior)
    try:
        return _errors_at(point, mixture, answers, counted, prior, ignore_progress)
    except LinAlgError:
        return Obstacle.SINGULAR
    finally:
        progress(1)


def _look_at(layout: Parametrisation, answers: Ints, counted: Floats, prior: float) -> CurvedPoint:
    posterior = layout.mixture.joint_posterior(answers)
    return CurvedPoint(layout, posterior, complete_data(layout, answers, posterior * counted[:, None, None], prior))


def _errors_at(
    point: CurvedPoint, mixture: Mixture, answers: Ints, counted: Floats, prior: float, progress: Progress
) -> MixtureErrors:
    """The mixture's, from the curvature at a point that is at or beside it."""
    layout, posterior, complete = point.layout, point.posterior, point.complete
    slopes = layout.reported_slopes()
    estimator = _choose_estimator(layout, complete, len(answers), prior, is_weighted=bool(np.ptp(counted) > 1e-9))
    scores = RowScores(layout, answers, posterior, complete.free)
    variances, pulls = _delta_method(
        slopes @ complete.free, scores, complete, counted, estimator, stage(progress, 0.1, 1)
    )
    # An estimate has no error to give if its log odds move with a direction that is stuck.
    estimates = np.concatenate([layout.mixture.weights, layout.mixture.table[:, option_mask(mixture.sizes)].ravel()])
    spread = estimates * (1 - estimates)
    is_stuck = (np.sqrt((slopes @ complete.stuck).power(2).sum(axis=1)) > 0.2 * spread) | (spread < 1e-14)
    errors = np.where(is_stuck, np.nan, np.sqrt(np.maximum(variances, 0)))
    progress(1)
    of_shares, of_cells = np.split(np.array([errors, pulls]), [mixture.profiles], axis=1)
    of_table = np.full((2, *mixture.table.shape), np.nan)
    of_table[:, :, option_mask(mixture.sizes)] = of_cells.reshape(2, mixture.profiles, -1)
    is_unknown = np.einsum("nk,nj->kj", posterior.sum(axis=2), answers >= 0) < FEWEST_MEMBERS
    of_table[:, is_unknown] = np.nan
    shares, table = Precision(mixture.weights, *of_shares), Precision(mixture.table, *of_table)
    return MixtureErrors(shares, table, estimator, is_unknown)


def _settle(mixture: Mixture, answers: Ints, weights: Floats | None) -> Mixture:
    """On a short form EM creeps towards a boundary, and stops short. The estimates hardly differ, but the errors of
    the others depend on whether one has arrived."""
    likelihood = CategoricalLikelihood(answers, mixture.sizes, 0, weights)
    if not likelihood.is_small:
        return mixture
    return likelihood.to_mixture(climb(likelihood, likelihood.from_mixture(mixture), 2000, slack=1e-4).logs[0])


def _climb_further(mixture: Mixture, answers: Ints, prior: float, weights: Floats | None) -> tuple[Mixture, float]:
    """And what that gains. The steps are plain ones, which no tolerance stops."""
    likelihood = likelihood_like(mixture, answers, prior, weights)
    logs, objectives = likelihood.from_mixture(mixture), []
    for _ in range(FURTHER_STEPS):
        logs, objective = em_step(likelihood, logs)
        objectives.append(float(objective[0]))
    return likelihood.to_mixture(logs[0]), objectives[-1] - objectives[0]


def _choose_estimator(
    layout: Parametrisation, complete: CompleteData, rows: int, prior: float, *, is_weighted: bool
) -> ErrorSource:
    """Plain maximum likelihood is for replicating others' results, so it gets poLCA's estimator where that is sound.
    A profile's probabilities rest on its own members, so each profile must have enough."""
    if is_weighted:
        return ErrorSource.SANDWICH
    if prior or layout.mixture.styles:
        return ErrorSource.OBSERVED
    # The stuck directions are orthonormal, so their squares in a profile's parameters count them.
    stuck = complete.stuck.power(2).sum(axis=1)
    own = [design[layout.of_answers].sum(axis=0) @ (1 - stuck) for design in layout.by_profile]
    is_ample = (rows * layout.mixture.weights >= MEMBERS_PER_PARAMETER * np.array(own)).all()
    return ErrorSource.OUTER_PRODUCT if is_ample else ErrorSource.OBSERVED


def _delta_method(
    slopes: sparse.csr_array,
    scores: RowScores,
    complete: CompleteData,
    weights: Floats,
    estimator: ErrorSource,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """The variances, and the prior's pulls. Raises LinAlgError unless the estimates are a strict maximum."""
    free = complete.free
    if not scores.directions:
        return np.zeros(slopes.shape[0]), np.zeros(slopes.shape[0])
    products = scores.outer_product(weights, stage(progress, 0, 0.4))
    observed = products - scores.second_moment(weights, stage(progress, 0.4, 0.7))
    observed += free.T @ complete.information @ free
    covariance = _invert(observed)
    progress(0.8)
    if estimator == ErrorSource.OUTER_PRODUCT:
        covariance = _invert(products)
    del observed, products
    sandwiched = covariance
    if estimator == ErrorSource.SANDWICH:
        # With the prior in the filling too, equal weights give about what no weights do.
        filling = scores.outer_product(weights**2, stage(progress, 0.8, 0.95))
        filling += free.T @ complete.of_prior @ free
        sandwiched = covariance @ filling
    variances = np.empty(slopes.shape[0])
    for block in row_blocks(len(variances), len(covariance)):
        other = slopes[block] @ covariance if estimator == ErrorSource.SANDWICH else slopes[block].toarray()
        variances[block] = np.einsum("rp,rp->r", slopes[block] @ sandwiched, other)
    return variances, slopes @ (covariance @ (complete.pull @ free))


def _invert(information: Floats) -> Floats:
    """It is overwritten."""
    factor, fault = dpotrf(information.T, overwrite_a=True)
    if fault:
        raise LinAlgError("The information is not positive definite.")
    upper = dpotri(factor, overwrite_c=True)[0]
    if upper.diagonal().max() > FLATTEST:
        raise LinAlgError("The information is as good as singular.")
    return np.ascontiguousarray(upper + np.triu(upper, 1).T)
