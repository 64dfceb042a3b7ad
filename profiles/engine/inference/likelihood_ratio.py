"""The parametric bootstrap test of one profile fewer against a number of profiles.

A spare profile has many optima, and a longer search finds a better one. So the statistic is whatever one fixed
search finds, and the observed and the simulated answers both go through it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from ..core.arrays import MISSING, Floats, Ints, Progress, ignore_progress, stage
from ..mixture.components import Mixture
from ..mixture.finding.em import anneal, climb
from ..mixture.finding.likelihood import Likelihood
from ..mixture.finding.optimum import RACING_SLACK, estimate, refit
from ..mixture.finding.ordinal import likelihood_like

NULL_STARTS = 24
# The fixed search: random starts for each number, and for the larger also splits of the smaller's best fit.
RANDOM_STARTS, SPLITS, ANNEALED = 4, 4, 2
SHIFT, FIRST_POWER = 0.6, 0.4
# A run is dropped when so many cycles like its last would not bring it up to the best.
HOPE, MOST_CYCLES = 5, 30
# Statistics this close are taken as equal, which counts against the larger number.
TIE = 1e-6


@dataclass(frozen=True)
class Ratio:
    """The log-likelihoods that the fixed search found. With a prior, they are those at the posterior's modes."""

    fewer: float
    more: float

    @property
    def statistic(self) -> float:
        return 2 * (self.more - self.fewer)

    def reaches(self, other: "Ratio") -> bool:
        return self.statistic >= other.statistic - TIE


@dataclass(frozen=True)
class RatioTest:
    observed: Ratio
    simulated: tuple[Ratio, ...]

    @property
    def exceedances(self) -> int:
        return sum(each.reaches(self.observed) for each in self.simulated)

    @property
    def p(self) -> float:
        return (1 + self.exceedances) / (1 + len(self.simulated))


def bootstrap_ratio(
    like: Mixture,
    answers: Ints,
    profiles: int,
    *,
    prior: float,
    replicates: int,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> RatioTest:
    """Of `profiles - 1` against `profiles`, both of the same kind and number of styles as `like`."""
    null = fit_null(like, answers, profiles - 1, prior, seed, stage(progress, 0, 0.05))
    ratios = list[Ratio]()
    for ratio in islice(search_ratios(null, answers, prior, seed), 1 + replicates):
        ratios.append(ratio)
        progress(0.05 + 0.95 * (len(ratios) / (1 + replicates)))
    return RatioTest(ratios[0], tuple(ratios[1:]))


def fit_null(
    like: Mixture, answers: Ints, profiles: int, prior: float, seed: int, progress: Progress = ignore_progress
) -> Mixture:
    """What the replicates are drawn from."""
    likelihood = likelihood_like(like, answers, prior)
    found = estimate(likelihood, profiles, starts=NULL_STARTS, seed=seed, progress=progress).mixture
    if like.profiles != profiles:
        return found
    return max(found, refit(likelihood, like), key=lambda each: each.log_likelihoods(answers).sum())


def search_ratios(null: Mixture, answers: Ints, prior: float, seed: int) -> Iterator[Ratio]:
    """That of the observed answers, then without end those of simulated ones with the same gaps."""
    for replicate in count():
        rng = np.random.default_rng([seed, replicate])
        rows = np.where(answers < 0, MISSING, null.sample(len(answers), rng)[0]) if replicate else answers
        yield search_ratio(null, rows, prior, rng)


def search_ratio(null: Mixture, answers: Ints, prior: float, rng: np.random.Generator) -> Ratio:
    """The null is one of the smaller number's starts: a poor optimum there would pass for a further profile."""
    likelihood = likelihood_like(null, answers, prior)
    fewer = _search(likelihood, likelihood.loosen(likelihood.from_mixture(null)), rng)
    more = _search(likelihood, _split(likelihood, likelihood.loosen(fewer), rng), rng)
    totals = [float(likelihood.to_mixture(logs).log_likelihoods(answers).sum()) for logs in (fewer, more)]
    return Ratio(*totals)


def _search(likelihood: Likelihood, given: Floats, rng: np.random.Generator) -> Floats:
    """The best parameters (K, P) from the given starts and random ones."""
    profiles = given.shape[1]
    if profiles == 1:
        return climb(likelihood, given, MOST_CYCLES, slack=RACING_SLACK).logs[0]
    starts = np.concatenate([given, likelihood.random_starts(RANDOM_STARTS, profiles, rng)], dtype=likelihood.dtype)
    begun = climb(likelihood, starts, 1).best(len(starts)).logs
    annealed = anneal(likelihood, begun[:ANNEALED], np.full(ANNEALED, FIRST_POWER))
    runs = climb(likelihood, np.concatenate([begun, annealed]), MOST_CYCLES, slack=RACING_SLACK, hope=HOPE)
    return runs.best(1).logs[0]


def _split(likelihood: Likelihood, logs: Floats, rng: np.random.Generator) -> Floats:
    """Starts with one profile more, in which each profile in turn gives way to two halves."""
    splits = max(SPLITS, len(logs))
    pairs = likelihood.random_starts(splits, 2, rng)
    copies = np.array([np.vstack([logs, logs[index % len(logs)]]) for index in range(splits)])
    shifts = SHIFT * (pairs[:, 0] - pairs[:, 1])
    copies[np.arange(splits), np.arange(splits) % len(logs)] += shifts
    copies[:, -1] -= shifts
    return likelihood.leap(copies, copies)
