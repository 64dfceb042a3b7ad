"""The table of fits: what each number of profiles scores, and what is wrong with it."""

from dataclasses import dataclass
from math import log

import numpy as np

from ...core.arrays import TINY, Floats, Ints, entropy, log_sum_exp, softmax
from ...core.weights import weighted_sum
from ..components import Mixture
from .likelihood import Likelihood
from .optimum import Optimum, complexity_cost

# A profile is tiny under the first share or the count, and small under the second share.
TINY_SHARE, SMALL_SHARE, TINY_COUNT = 0.03, 0.05, 5
# Twins: the Bhattacharyya coefficient of two profiles' full forms is above this, or nobody in the
# sample belongs to one of them with this probability.
TWIN_OVERLAP, CLEAR = 0.8, 0.8


@dataclass(frozen=True)
class Candidate:
    """One row of the table of fits. Larger is better for the score, smaller for AIC and BIC."""

    profiles: int
    log_likelihood: float
    parameters: int
    score: float | None  # Cheeseman-Stutz; a fit without a prior has none
    aic: float
    bic: float
    entropy: float | None  # 1 where every respondent clearly has one profile, 0 where nobody has
    smallest: float
    starts: int
    best_starts: int
    flaw: str  # why it is passed over: "tiny", "twins", "small", "unstable" or ""
    stability: float | None = None  # of its least stable profile, where the choice depended on it

    @property
    def merit(self) -> float:
        return -self.bic if self.score is None else self.score

    @property
    def adjusted_bic(self) -> float:
        """Sclove's, with (n + 2) / 24 in place of n."""
        return adjust_bic(self.log_likelihood, self.aic, self.bic)

    @property
    def is_usable(self) -> bool:
        """Whether a teacher may have it, even if it was passed over."""
        return self.flaw not in ("tiny", "twins")


def find_criteria(log_likelihood: float, parameters: int, rows: int, design_effect: float) -> tuple[float, float]:
    """AIC and BIC. Chance adds the design effect times as much to a weighted log-likelihood, and so each parameter
    costs that much more."""
    charged = parameters * design_effect
    return 2 * charged - 2 * log_likelihood, log(rows / design_effect) * charged - 2 * log_likelihood


def adjust_bic(log_likelihood: float, aic: float, bic: float) -> float:
    """The penalties of AIC and BIC tell what the parameters are charged and what n is, with survey weights too, so
    no model file need hold this."""
    charged = aic / 2 + log_likelihood
    log_rows = (bic + 2 * log_likelihood) / max(charged, 1)
    return charged * (float(np.logaddexp(log_rows, log(2))) - log(24)) - 2 * log_likelihood


def assess(found: Optimum, likelihood: Likelihood, answers: Ints, starts: int) -> Candidate:
    """`answers` are the likelihood's own."""
    mixture, scores = found.mixture, found.mixture.scores(answers)
    posterior, total = softmax(scores), weighted_sum(log_sum_exp(scores), likelihood.weights)
    doubt = float(np.average(entropy(posterior), weights=likelihood.weights))
    aic, bic = find_criteria(total, mixture.parameters, len(answers), likelihood.design_effect)
    return Candidate(
        profiles=mixture.profiles,
        log_likelihood=total,
        parameters=mixture.parameters,
        score=total + complexity_cost(likelihood, mixture) if likelihood.prior else None,
        aic=aic,
        bic=bic,
        entropy=1 - doubt / log(mixture.profiles) if mixture.profiles > 1 else None,
        smallest=float(mixture.weights.min()),
        starts=starts,
        best_starts=found.best_starts,
        flaw=find_flaw(mixture, posterior, likelihood.weights),
    )


def find_flaw(mixture: Mixture, posterior: Floats, weights: Floats | None = None) -> str:
    if mixture.profiles == 1:
        return ""
    if mixture.weights.min() < max(TINY_SHARE, TINY_COUNT / len(posterior)):
        return "tiny"
    if weights is not None and _effective_members(posterior, weights).min() < TINY_COUNT:
        return "tiny"
    roots = np.sqrt(mixture.table)
    overlap = np.einsum("kjc,ljc->klj", roots, roots).prod(axis=2)
    if np.triu(overlap, 1).max() > TWIN_OVERLAP or posterior.max(axis=0).min() <= CLEAR:
        return "twins"
    # With two, the only other choice would be to deny that there are any.
    return "small" if mixture.weights.min() < SMALL_SHARE and mixture.profiles > 2 else ""


def _effective_members(posterior: Floats, weights: Floats) -> Floats:
    """(K,): a few heavy rows can make a profile with a large share."""
    return np.square(weights @ posterior) / np.maximum(np.square(weights) @ posterior, TINY)
