"""Would another sample have given the same profiles?"""

import numpy as np

from ..core.arrays import Floats, Ints, Progress, ignore_progress
from . import em
from .categorical import Mixture

RESAMPLES, STARTS = 10, 6
# A resample of fewer rows than there are can only understate the stability.
MOST_ROWS = 3000


def resample_stability(
    mixture: Mixture, answers: Ints, prior: float, seed: int, progress: Progress = ignore_progress
) -> Floats:
    """(K,): the mean Jaccard similarity of each profile's members to its best match in a fresh fit to a
    bootstrap resample. Above 0.75 is usually called stable, and under 0.6 doubtful."""
    if mixture.profiles == 1:
        return np.ones(1)
    rng, identity = np.random.default_rng(seed), np.eye(mixture.profiles)
    rows = np.flatnonzero((answers >= 0).any(axis=1))
    judged = answers[rng.permutation(rows)[:MOST_ROWS]]
    members, total = identity[mixture.classify(judged)], np.zeros(mixture.profiles)
    for resample in range(RESAMPLES):
        progress(resample / RESAMPLES)
        coded = em.encode(answers[rng.choice(rows, len(judged))], mixture.sizes)
        other = em.estimate(coded, mixture.profiles, starts=STARTS, prior=prior, seed=seed + resample).mixture
        theirs = identity[other.classify(judged)]
        shared = members.T @ theirs
        total += (shared / np.maximum(members.sum(axis=0)[:, None] + theirs.sum(axis=0) - shared, 1)).max(axis=1)
    return total / RESAMPLES
