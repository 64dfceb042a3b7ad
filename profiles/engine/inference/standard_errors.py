"""Standard errors and 95% intervals for the profiles' shares and their options' probabilities."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy import sparse
from scipy.linalg import LinAlgError
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.special import expit, logit, ndtri

from ..core.arrays import Floats, Ints, Progress, ignore_progress, option_mask, row_blocks, stage
from ..mixture.components import Mixture
from .information import CompleteData, RowScores, complete_data, is_identifiable
from .parametrisation import Parametrisation

MOST_PARAMETERS = 8000
# With p parameters to n respondents, the outer product's variances are about n / (n - p) times too large.
MEMBERS_PER_PARAMETER = 5
# The mean squared gradient, in standard deviations, is about 0 on a fit's own rows and about 1 on others.
STEEPEST = 0.01
# A variance this many times what it would be with known profiles is a ridge in the likelihood.
FLATTEST = 1e6


class Estimator(StrEnum):
    OUTER_PRODUCT = "outer_product"
    OBSERVED = "observed"
    SANDWICH = "sandwich"


class Obstacle(StrEnum):
    TOO_LARGE = "too_large"
    UNIDENTIFIABLE = "unidentifiable"  # whatever the responses
    OTHER_ROWS = "other_rows"
    SINGULAR = "singular"


@dataclass(frozen=True, eq=False)
class Precision:
    """Of some probabilities. Those that the responses leave on a boundary, or say nothing of, have NaN."""

    estimates: Floats
    errors: Floats

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """Symmetric in the log odds, so that it stays within 0 and 1."""
        inside = np.clip(self.estimates, 1e-15, 1 - 1e-15)
        half = ndtri(0.975) * self.errors / (inside * (1 - inside))
        return expit(logit(inside) - half), expit(logit(inside) + half)


@dataclass(frozen=True, eq=False)
class MixtureErrors:
    shares: Precision  # (K,)
    table: Precision  # (K, J, C)
    estimator: Estimator


def standard_errors(
    mixture: Mixture, answers: Ints, prior: float, weights: Floats | None = None, progress: Progress = ignore_progress
) -> MixtureErrors | Obstacle:
    """Of a mixture that was fitted to these answers, with this prior and these survey weights."""
    if mixture.parameters > MOST_PARAMETERS:
        return Obstacle.TOO_LARGE
    layout = Parametrisation(mixture)
    if not is_identifiable(layout):
        return Obstacle.UNIDENTIFIABLE
    counted = np.ones(len(answers)) if weights is None else weights
    posterior = mixture.joint_posterior(answers)
    complete = complete_data(layout, answers, posterior * counted[:, None, None], prior)
    free = complete.free
    if np.square(complete.gradient @ free).sum() > STEEPEST * free.shape[1]:
        return Obstacle.OTHER_ROWS
    progress(0.1)

    slopes = layout.reported_slopes()
    estimates = np.concatenate([mixture.weights, mixture.table[:, option_mask(mixture.sizes)].ravel()])
    estimator = _choose_estimator(layout, complete, len(answers), prior, is_weighted=bool(np.ptp(counted) > 1e-9))
    scores = RowScores(layout, answers, posterior, free)
    try:
        variances = _variances(slopes @ free, scores, complete, counted, estimator, stage(progress, 0.1, 1))
    except LinAlgError:
        return Obstacle.SINGULAR
    # An estimate has no error to give if its log odds move with a direction that is stuck.
    spread = estimates * (1 - estimates)
    is_stuck = (np.sqrt((slopes @ complete.stuck).power(2).sum(axis=1)) > 0.2 * spread) | (spread < 1e-14)
    errors = np.where(is_stuck, np.nan, np.sqrt(np.maximum(variances, 0)))
    of_table = layout.as_table(errors[mixture.profiles :].reshape(mixture.profiles, -1))
    of_table[:, ~option_mask(mixture.sizes)] = np.nan
    progress(1)
    shares = Precision(mixture.weights, errors[: mixture.profiles])
    return MixtureErrors(shares, Precision(mixture.table, of_table), estimator)


def _choose_estimator(
    layout: Parametrisation, complete: CompleteData, rows: int, prior: float, *, is_weighted: bool
) -> Estimator:
    """Plain maximum likelihood is for replicating others' results, so it gets poLCA's estimator where that is sound.
    A profile's probabilities rest on its own members, so each profile must have enough."""
    if is_weighted:
        return Estimator.SANDWICH
    if prior or layout.mixture.styles:
        return Estimator.OBSERVED
    # The stuck directions are orthonormal, so their squares in a profile's parameters count them.
    stuck = complete.stuck.power(2).sum(axis=1)
    own = [design[layout.of_answers].sum(axis=0) @ (1 - stuck) for design in layout.by_profile]
    is_ample = (rows * layout.mixture.weights >= MEMBERS_PER_PARAMETER * np.array(own)).all()
    return Estimator.OUTER_PRODUCT if is_ample else Estimator.OBSERVED


def _variances(
    slopes: sparse.csr_array,
    scores: RowScores,
    complete: CompleteData,
    weights: Floats,
    estimator: Estimator,
    progress: Progress,
) -> Floats:
    """By the delta method. Raises LinAlgError unless the estimates are a strict maximum."""
    free = complete.free
    if not scores.directions:
        return np.zeros(slopes.shape[0])
    products = scores.outer_product(weights, stage(progress, 0, 0.4))
    observed = products - scores.second_moment(weights, stage(progress, 0.4, 0.7))
    observed += free.T @ complete.information @ free
    covariance = _invert(observed)
    progress(0.8)
    if estimator == Estimator.OUTER_PRODUCT:
        covariance = _invert(products)
    del observed, products
    sandwiched = covariance
    if estimator == Estimator.SANDWICH:
        # With the prior in the filling too, equal weights give about what no weights do.
        filling = scores.outer_product(weights**2, stage(progress, 0.8, 0.95))
        filling += free.T @ complete.of_prior @ free
        sandwiched = covariance @ filling
    variances = np.empty(slopes.shape[0])
    for block in row_blocks(len(variances), len(covariance)):
        other = slopes[block] @ covariance if estimator == Estimator.SANDWICH else slopes[block].toarray()
        variances[block] = np.einsum("rp,rp->r", slopes[block] @ sandwiched, other)
    return variances


def _invert(information: Floats) -> Floats:
    """It is overwritten."""
    factor, fault = dpotrf(information.T, overwrite_a=True)
    if fault:
        raise LinAlgError("The information is not positive definite.")
    upper = dpotri(factor, overwrite_c=True)[0]
    if upper.diagonal().max() > FLATTEST:
        raise LinAlgError("The information is as good as singular.")
    return np.ascontiguousarray(upper + np.triu(upper, 1).T)
