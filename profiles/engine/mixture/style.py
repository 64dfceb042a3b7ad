"""How much of what sets profiles apart is opinion, and how much is only how people use a scale."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import TINY, Floats, Ints, Mask
from ..core.weights import effective_weights
from .components import Mixture

MOST_ROWS = 5000
FEWEST_KEPT = 0.75


@dataclass(frozen=True)
class StyleCheck:
    kept: float  # the share who keep their profile when their answers at a scale's ends move a step inwards
    extremeness: float  # the share of the variance in a respondent's use of the ends that their profile explains
    explained: float  # the same for their standardised answers

    @property
    def is_much_style(self) -> bool:
        return self.kept < FEWEST_KEPT and self.extremeness > self.explained


def check_style(mixture: Mixture, answers: Ints, scales: Mask, weights: Floats | None = None) -> StyleCheck | None:
    """On a scale of three, a step inwards would leave no opinion, so those do not count."""
    scales = scales & (mixture.sizes > 3)
    rows = np.flatnonzero((answers[:, scales] >= 0).any(axis=1))
    if mixture.profiles == 1 or not len(rows):
        return None
    rows = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS]]
    answers, weights = answers[rows], effective_weights(weights, rows)
    counted = np.ones((len(rows), 1)) if weights is None else weights[:, None]
    seen, profiles = (answers >= 0) & scales, mixture.classify(answers)
    milder = np.where(seen, np.clip(answers, 1, mixture.sizes - 2), answers)
    at_ends = (milder != answers).sum(axis=1, keepdims=True) / seen.sum(axis=1, keepdims=True)
    return StyleCheck(
        kept=float(np.average(mixture.classify(milder) == profiles, weights=weights)),
        extremeness=_explained(at_ends, counted, profiles),
        explained=_explained(answers.astype(float), seen * counted, profiles),
    )


def _explained(values: Floats, counted: Floats, groups: Ints) -> float:
    """The mean share of a column's variance that lies between the groups, less what chance would put there.
    `counted` is what each value counts for."""
    centred = values - (values * counted).sum(axis=0) / np.maximum(counted.sum(axis=0), TINY)
    members, total = np.eye(groups.max() + 1)[groups].T, (np.square(centred) * counted).sum(axis=0)
    counts = members @ counted
    within = total - (np.square(members @ (centred * counted)) / np.maximum(counts, TINY)).sum(axis=0)
    rows, left = counts.sum(axis=0), counts.sum(axis=0) - (counts > 0).sum(axis=0)
    varies = (total > 1e-9) & (left > 0)
    shares = 1 - (within / np.maximum(left, 1) * (rows - 1))[varies] / total[varies]
    return float(shares.mean().clip(0, 1)) if varies.any() else 0.0
