"""How a class differs from the sample.

Its answers are normal with the sample's covariance, around the sample's mean plus a shift. Which questions a
student gets depends only on answers that were seen, so the likelihood of those is valid, and the shift's
posterior is normal too.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from ..core.arrays import Floats, Ints
from ..core.weights import weigh_rows
from .normal import Conditioned, Normal
from .subscales import Subscales

# The prior's deviations are in quarters of a question's scale, which on five options are steps.
OF_A_SUBSCALE, OF_AGREEING = 1.0, 0.15
# The evidence picks one of each: how far single questions stray, and the share of the students' own covariance.
OF_A_QUESTION, OF_THE_COVARIANCE = (0.12, 0.25, 0.5), (0.1, 0.5)
# Single questions' shifts have heavy tails, with these degrees of freedom: one may move far while the rest stay.
TAILS, REWEIGHTINGS = 2, 6


@dataclass(frozen=True, eq=False)
class Shift:
    mean: Floats  # (J,), in positions
    covariance: Floats  # (J, J)


def estimate_shift(
    conditioned: Conditioned, answers: Ints, subscales: Subscales, weights: Floats | None = None
) -> Shift:
    """`weights` sum to the effective number of rows."""
    normal = conditioned.normal
    information = conditioned.total if weights is None else conditioned.weighted_total(weights)
    pull = weigh_rows(conditioned.solve((answers - normal.mean)[:, None])[:, 0], weights).sum(axis=0)
    quarters = np.maximum(subscales.sizes - 1, 1) / 4
    directions = _directions(normal, subscales) * quarters
    common = OF_A_SUBSCALE**2 * directions.T @ directions + OF_AGREEING**2 * np.outer(quarters, quarters)

    identity = np.eye(len(pull))

    def log_evidence(prior: Floats) -> float:
        """But for a constant."""
        factors = lu_factor(identity + information @ prior, check_finite=False)
        fit = pull @ prior @ lu_solve(factors, pull, check_finite=False)
        return float(fit - np.log(np.abs(factors[0].diagonal())).sum()) / 2

    priors = [
        (common + share * normal.covariance, (deviation * quarters) ** 2)
        for deviation, share in product(OF_A_QUESTION, OF_THE_COVARIANCE)
    ]
    shared, usual = max(priors, key=lambda prior: log_evidence(prior[0] + np.diag(prior[1])))
    own, known = usual, np.column_stack([information, pull])
    for _ in range(REWEIGHTINGS):
        # What is left of the information and of the pull once the shift has been estimated.
        left = np.linalg.solve(identity + information @ (shared + np.diag(own)), known)
        strayed, doubt = own * left[:, -1], own - own**2 * left.diagonal()
        own = (TAILS * usual + strayed**2 + doubt) / TAILS
    prior = shared + np.diag(own)
    covariance = np.linalg.solve(identity + prior @ information, prior)
    return Shift(covariance @ pull, covariance)


def _directions(normal: Normal, subscales: Subscales) -> Floats:
    """(any, J): the ways in which a subscale's questions move together. That is as they are keyed and, in case a
    reversal is missing, also as they go together in the sample."""
    directions = [np.zeros(len(normal.mean))]
    for members in subscales.members:
        keyed, found = np.sign(subscales.slopes) * members, np.zeros(len(members))
        found[members] = np.sign(np.linalg.eigh(normal.covariance[np.ix_(members, members)])[1][:, -1])
        directions += [keyed] if abs(keyed @ found) == members.sum() else [keyed, found / 2]
    return np.array(directions)
