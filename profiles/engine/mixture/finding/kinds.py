"""Which kind of mixture some answers get, and with how many styles.

No seed enters here, so that every search of the same answers looks for the same thing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ...core.arrays import Ints, Mask
from ..components import Mixture, Styles
from .categorical import CategoricalLikelihood
from .likelihood import Likelihood
from .optimum import complexity_cost, estimate_roughly, refit
from .ordinal import OrdinalLikelihood

MIXTURES = ("auto", "ordinal", "categorical")
MOST_STYLES, PILOT_STARTS, PILOT_ROWS = 5, 4, 3000
# A style must add this much to the score: in all, and for each answer on a scale.
LEAST_GAIN, LEAST_GAIN_EACH = 5, 0.002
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
    pilot = _find_styles(shuffled[:PILOT_ROWS], sizes, scales, max(counts), prior)
    held_out = _compare(shuffled, pilot, counts, prior) if mixture == "auto" else None
    if held_out and held_out.better == "categorical":
        return CategoricalLikelihood(answers, sizes, prior), held_out
    return likelihood_like(pilot, answers, prior), held_out


def likelihood_like(mixture: Mixture, answers: Ints, prior: float) -> Likelihood:
    if (styles := mixture.styles) is None:
        return CategoricalLikelihood(answers, mixture.sizes, prior)
    return OrdinalLikelihood(answers, mixture.sizes, prior, styles.scales, len(styles.weights), like=mixture)


def _find_styles(answers: Ints, sizes: Ints, scales: Mask, profiles: int, prior: float) -> Mixture:
    """With the most profiles, so that no opinion is left over to pass for a style. The styles start at their most,
    and two are merged for as long as that costs little."""
    prior = prior or 1
    most = OrdinalLikelihood(answers, sizes, prior, scales, MOST_STYLES)
    mixture = refit(most, estimate_roughly(most, profiles, starts=PILOT_STARTS, seed=0))
    best = _score(most, mixture, answers)
    while (styles := mixture.styles) and len(styles.weights) > 1:
        merged = Mixture.ordinal(mixture.weights, _merge_closest(styles), sizes)
        fewer = likelihood_like(merged, answers, prior)
        score = _score(fewer, merged := refit(fewer, merged), answers)
        if score < best - LEAST_GAIN - LEAST_GAIN_EACH * (answers[:, scales] >= 0).sum():
            break
        mixture, best = merged, max(best, score)
    return mixture


def _score(likelihood: Likelihood, mixture: Mixture, answers: Ints) -> float:
    return float(mixture.log_likelihoods(answers).sum()) + complexity_cost(likelihood, mixture)


def _merge_closest(styles: Styles) -> Styles:
    """By Ward's criterion."""
    weights, tilts = styles.weights.copy(), styles.tilts.copy()

    def loss(pair: tuple[int, int]) -> float:
        return float(np.square(tilts[pair[0]] - tilts[pair[1]]).sum() / (1 / weights[list(pair)]).sum())

    kept, lost = min(combinations(range(len(weights)), 2), key=loss)
    tilts[kept] = np.average(tilts[[kept, lost]], axis=0, weights=weights[[kept, lost]])
    weights[kept] += weights[lost]
    return replace(styles, weights=np.delete(weights, lost), tilts=np.delete(tilts, lost, axis=0))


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
