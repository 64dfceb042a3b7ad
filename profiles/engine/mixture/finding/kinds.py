"""Which kind of mixture some answers get.

No seed enters here, so that every search of the same answers looks for the same thing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints, Mask
from ...core.weights import scale_weights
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
    answers: Ints,
    sizes: Ints,
    scales: Mask,
    counts: Sequence[int],
    prior: float,
    mixture: str,
    weights: Floats | None = None,
) -> tuple[Likelihood, HeldOut | None]:
    """Without `scales`, the two kinds are the same. `counts` are the numbers of profiles that will be tried."""
    if mixture == "categorical" or not scales.any() or (mixture == "auto" and len(answers) < 2 * FOLDS):
        return CategoricalLikelihood(answers, sizes, prior, weights), None
    compared = np.random.default_rng(0).permutation(len(answers))[:MOST_COMPARED]
    piloted = compared[:PILOT_ROWS]
    pilot = fit_pilot(answers[piloted], sizes, scales, max(counts), prior, scale_weights(weights, piloted))
    held_out = (
        _compare(answers[compared], pilot, counts, prior, scale_weights(weights, compared))
        if mixture == "auto"
        else None
    )
    if held_out and held_out.better == "categorical":
        return CategoricalLikelihood(answers, sizes, prior, weights), held_out
    return likelihood_like(pilot, answers, prior, weights), held_out


def _compare(answers: Ints, pilot: Mixture, counts: Sequence[int], prior: float, weights: Floats | None) -> HeldOut:
    """By cross-validation, at a few numbers of profiles from across the range."""
    fewest = min((count for count in counts if count > 1), default=1)
    numbers = np.unique(np.geomspace(fewest, max(counts), NUMBERS_COMPARED).round().astype(int)).tolist()
    tested = np.empty((2, len(numbers), 0))
    rows, held = np.arange(len(answers)), np.empty(0, dtype=int)
    for fold in range(FOLDS):
        kept, held = np.delete(rows, slice(fold, None, FOLDS)), np.append(held, rows[fold::FOLDS])
        training, own, recorded = answers[kept], scale_weights(weights, kept), answers[fold::FOLDS]
        rivals = likelihood_like(pilot, training, prior, own), CategoricalLikelihood(training, pilot.sizes, prior, own)
        fits = [[estimate_roughly(rival, count, starts=2, seed=fold) for count in numbers] for rival in rivals]
        tested = np.concatenate([tested, [[fit.log_likelihoods(recorded) for fit in row] for row in fits]], axis=2)
        counted = scale_weights(weights, held)
        weighted = tested if counted is None else tested * counted
        ordinal, categorical = weighted[[0, 1], weighted.sum(axis=2).argmax(axis=1)]
        lead = ordinal - categorical
        deviation = lead.std() if counted is None else (lead - counted * lead.mean()).std()
        if abs(lead.mean()) > DECISIVE * deviation / len(lead) ** 0.5:
            break
    return HeldOut(float(ordinal.mean()), float(categorical.mean()))
