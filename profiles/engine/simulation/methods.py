"""The ways to simulate respondents, by name."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import MISSING, Ints, Mask
from ..mixture.finding.search import search_profiles
from . import generators
from .generators import Simulated

METHODS = ("marginal", "qmatrix", "covariance", "irt", "mixture")
# The name of the truth behind a row; the Q-matrix method has a column for each skill.
TRUTHS = {"marginal": "share_right", "covariance": "latent_mean", "irt": "ability", "mixture": "profile"}
Generator = Callable[[np.random.Generator], Simulated]


def prepare(method: str, answers: Ints, sizes: Ints, skills: Mask | None, seed: int) -> Generator:
    """Only the mixture takes answers other than right and wrong."""
    if method == "qmatrix" and skills is not None:
        return lambda rng: generators.qmatrix(answers, skills, rng)
    if method != "mixture":
        return lambda rng: getattr(generators, method)(answers, rng)
    # Only the answers have to be like the real ones, so it does not matter whether the profiles replicate.
    no_scales = np.zeros(len(sizes), dtype=bool)
    mixture = search_profiles(answers, sizes, no_scales, keep_unstable=True, starts=20, seed=seed).mixture

    def sample(rng: np.random.Generator) -> Simulated:
        drawn, profiles = mixture.sample(len(answers), rng)
        return Simulated(np.where(answers < 0, MISSING, drawn).astype(np.int8), profiles[:, None] + 1.0)

    return sample
