"""Which kind of mixture some answers get.

No seed enters here, so that every search of the same answers looks for the same thing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Ints, Mask
from ..components import Mixture
from .categorical import CategoricalLikelihood
from .likelihood import Likelihood
from .optimum import estimate_roughly
from .ordinal import likelihood_like
from .pilot import fit_pilot

MIXTURES = ("auto", "ordinal", "categorical")
PILOT_ROWS = 3000
FOLDS, MOST_COMPARED, NUMBERS_COMPARED = 4, 6000, 3
DECISIVE = 5  # standard errors, after which no further fold is needed


@dataclass(frozen=True)
class HeldOut:
    """Each kind's mean log-likelihood of rows that it was not fitted to, at its best number of profiles."""

    ordinal: float
    categorical: float

    @property
    def better(self) -> str:
        return "ordinal" if self.ordinal >= self.categorical else "categorical"


def choose_kind(
    answers: Ints, sizes: Ints, scales: Mask, counts: Sequence[int], prior: float, mixture: str
) -> tuple[Likelihood, HeldOut | None]:
    """Without `scales`, the two kinds are the same. `counts` are the numbers of profiles that will be tried."""
    if mixture == "categorical" or not scales.any() or (mixture == "auto" and len(answers) < 2 * FOLDS):
        return CategoricalLikelihood(answers, sizes, prior), None
    shuffled = answers[np.random.default_rng(0).permutation(len(answers))[:MOST_COMPARED]]
    pilot = fit_pilot(shuffled[:PILOT_ROWS], sizes, scales, max(counts), prior)
    held_out = _compare(shuffled, pilot, counts, prior) if mixture == "auto" else None
    if held_out and held_out.better == "categorical":
        return CategoricalLikelihood(answers, sizes, prior), held_out
    return likelihood_like(pilot, answers, prior), held_out


def _compare(answers: Ints, pilot: Mixture, counts: Sequence[int], prior: float) -> HeldOut:
    """By cross-validation, at a few numbers of profiles from across the range."""
    fewest = min((count for count in counts if count > 1), default=1)
    numbers = np.unique(np.geomspace(fewest, max(counts), NUMBERS_COMPARED).round().astype(int)).tolist()
    tested = np.empty((2, len(numbers), 0))
    for fold in range(FOLDS):
        training, recorded = np.delete(answers, slice(fold, None, FOLDS), axis=0), answers[fold::FOLDS]
        rivals = likelihood_like(pilot, training, prior), CategoricalLikelihood(training, pilot.sizes, prior)
        fits = [[estimate_roughly(rival, count, starts=2, seed=fold) for count in numbers] for rival in rivals]
        tested = np.concatenate([tested, [[fit.log_likelihoods(recorded) for fit in row] for row in fits]], axis=2)
        ordinal, categorical = tested[[0, 1], tested.sum(axis=2).argmax(axis=1)]
        lead = ordinal - categorical
        if abs(lead.mean()) > DECISIVE * lead.std() / len(lead) ** 0.5:
            break
    return HeldOut(float(ordinal.mean()), float(categorical.mean()))
