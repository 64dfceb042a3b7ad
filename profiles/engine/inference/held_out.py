"""How well each number of profiles predicts respondents that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Progress, ignore_progress
from ..mixture.components import Mixture
from ..mixture.finding.optimum import estimate_roughly
from ..mixture.finding.ordinal import likelihood_like

FOLDS, STARTS = 5, 8


@dataclass(frozen=True)
class Prediction:
    """Of one number of profiles, for each respondent."""

    profiles: int
    log_likelihood: float
    error: float
    shortfall: float  # from the best number
    shortfall_error: float  # paired, so far smaller than `error`


def cross_validate(
    like: Mixture,
    answers: Ints,
    numbers: Sequence[int],
    *,
    prior: float,
    weights: Floats | None = None,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> list[Prediction]:
    """Mixtures of the same kind and number of styles as `like`. Every fold is searched from random starts, since
    profiles that began at the whole sample's would remember the held-out rows. Weights are above 0."""
    folds = np.random.default_rng(seed).permutation(len(answers)) % FOLDS
    scores, done = np.empty((len(numbers), len(answers))), 0
    for fold in range(FOLDS):
        is_held = folds == fold
        kept_weights = None if weights is None else weights[~is_held] / weights[~is_held].mean()
        likelihood = likelihood_like(like, answers[~is_held], prior, kept_weights)
        for index, number in enumerate(numbers):
            mixture = estimate_roughly(likelihood, number, starts=STARTS, seed=seed + fold)
            scores[index, is_held] = mixture.log_likelihoods(answers[is_held])
            done += number
            progress(done / (FOLDS * sum(numbers)))
    best = scores[np.average(scores, axis=1, weights=weights).argmax()]
    return [
        Prediction(number, *mean_with_error(own, weights), *mean_with_error(best - own, weights))
        for number, own in zip(numbers, scores, strict=True)
    ]


def mean_with_error(values: Floats, weights: Floats | None) -> tuple[float, float]:
    """With weights, the standard error is that of a ratio, by linearisation."""
    count = len(values)
    shares = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    mean = shares @ values
    return float(mean), float(np.sqrt(np.square(shares * (values - mean)).sum() * count / (count - 1)))
