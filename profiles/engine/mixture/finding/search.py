"""Fit a mixture for each number of profiles, and choose one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from ...core.arrays import Floats, Ints, Mask, Progress, check_answers, ignore_progress, stage
from ...core.weights import Weighting, scale_weights
from ..components import Mixture
from .candidates import Candidate, assess
from .kinds import MIXTURES, HeldOut, choose_kind
from .likelihood import Likelihood
from .optimum import Optimum, estimate
from .stability import REPLICATES, RESAMPLES, Resamples

DEFAULT_PROFILES = range(1, 9)
DEFAULT_PRIOR = 1.0
# Unless told otherwise, every number gets the first many starts, and one that may be chosen the second many more.
DEFAULT_STARTS, FURTHER_STARTS = 12, 88
# A fit is given up where its least stable profile, over so many resamples, is this far short of replicating.
SCREENS = ((3, 0.2), (6, 0.12), (RESAMPLES, 0.08))


@dataclass(frozen=True)
class Search:
    mixture: Mixture
    chosen: Candidate
    candidates: tuple[Candidate, ...]
    rows: int  # respondents with at least one answer
    stability: tuple[float, ...]  # of each profile
    held_out: HeldOut | None  # where the kind of mixture was left to the evidence
    seconds: float  # without the resampling
    weighting: Weighting | None = None


@dataclass(frozen=True)
class _Fit:
    found: Optimum
    candidate: Candidate


def search_profiles(
    answers: Ints,
    sizes: Ints,
    scales: Mask,
    *,
    mixture: str = MIXTURES[0],
    profiles: Sequence[int] = DEFAULT_PROFILES,
    choose: int | None = None,
    keep_unstable: bool = False,
    starts: int | None = None,
    prior: float = DEFAULT_PRIOR,
    seed: int = 0,
    weights: Floats | None = None,
    progress: Progress = ignore_progress,
) -> Search:
    """The usable fit with the number to `choose`, else the best-scoring one that has no flaw and replicates. A lone
    fit is taken as it is. `scales` are the questions with three or more options in order. `weights` are
    above 0, on any scale."""
    check_answers(answers, sizes)
    if mixture not in MIXTURES:
        raise ValueError(f"The mixture is {mixture!r}; it must be one of {MIXTURES}.")
    answered = np.flatnonzero((answers >= 0).any(axis=1))
    answers, weights = answers[answered], scale_weights(weights, answered)
    counts = [count for count in profiles if count <= len(answers)]
    if not counts:
        raise ValueError(f"{len(answers)} rows have answers; at least {min(profiles)} are needed.")
    if (weighting := Weighting.of(weights)) and not (counts := [n for n in counts if n <= weighting.effective_rows]):
        raise ValueError(
            f"The weights are so uneven that the rows count as {weighting.effective_rows:.1f}; "
            f"at least {min(profiles)} are needed."
        )

    started = perf_counter()
    likelihood, held_out = choose_kind(answers, sizes, scales, counts, prior, mixture, weights)
    table = _Table(likelihood, answers, starts, seed, stage(progress, 0.5, 1))
    done = 0.1 + 0.4 * np.cumsum([0, *counts]) / sum(counts)
    for index, count in enumerate(counts):
        table.add(count, stage(progress, done[index], done[index + 1]))

    chosen = table.choose(keep_unstable) if len(counts) > 1 else table.search_further(counts[0])
    if choose in counts and choose != chosen.candidate.profiles and table.fits[choose].candidate.is_usable:
        chosen = table.search_further(choose)
    stability = table.stability(chosen.found.mixture)
    seconds = perf_counter() - started - table.resampling_seconds
    candidates = tuple(table.fits[count].candidate for count in counts)
    own = table.fits[chosen.candidate.profiles].candidate
    return Search(chosen.found.mixture, own, candidates, len(answers), stability, held_out, seconds, weighting)


class _Table:
    """The fits so far, by their number of profiles."""

    def __init__(
        self, likelihood: Likelihood, answers: Ints, starts: int | None, seed: int, progress: Progress
    ) -> None:
        self.likelihood, self.answers, self.starts, self.seed = likelihood, answers, starts, seed
        self.fits: dict[int, _Fit] = {}
        self.progress, self.steps, self.resampling_seconds = progress, 0, 0.0
        self.resamples = Resamples(likelihood, answers, self._tick)

    def _tick(self, _share: float = 0) -> None:
        """How many fits it will take is not known, so each covers a share of what is left."""
        self.steps += 1
        self.progress(self.steps / (self.steps + 2 * RESAMPLES))

    def add(self, count: int, progress: Progress) -> None:
        starts = self.starts or DEFAULT_STARTS
        found = estimate(self.likelihood, count, starts=starts, seed=self.seed, progress=progress)
        self.fits[count] = _Fit(found, assess(found, self.likelihood, self.answers, starts))

    def search_further(self, count: int) -> _Fit:
        if self.starts is None and count > 1 and self.fits[count].candidate.starts == DEFAULT_STARTS:
            further = estimate(self.likelihood, count, starts=FURTHER_STARTS, seed=self.seed, progress=self._tick)
            found = self.fits[count].found.joined(further)
            self.fits[count] = _Fit(
                found, assess(found, self.likelihood, self.answers, DEFAULT_STARTS + FURTHER_STARTS)
            )
        return self.fits[count]

    def stability(self, mixture: Mixture, resamples: int = RESAMPLES) -> tuple[float, ...]:
        """It is noted in the fit's row."""
        started = perf_counter()
        stability = tuple(self.resamples.stability(mixture, resamples).round(3).tolist())
        self.resampling_seconds += perf_counter() - started
        fit = self.fits[mixture.profiles]
        flaw = fit.candidate.flaw or ("unstable" if min(stability) < REPLICATES else "")
        self.fits[mixture.profiles] = replace(
            fit, candidate=replace(fit.candidate, stability=min(stability), flaw=flaw)
        )
        return stability

    def choose(self, keep_unstable: bool) -> _Fit:
        """Where every fit has a flaw, the one with the fewest profiles."""
        for fit in sorted(self.fits.values(), key=lambda fit: -fit.candidate.merit):
            if fit.candidate.is_usable and (keep_unstable or self._is_promising(fit)):
                fit = self.search_further(fit.candidate.profiles)
                self.stability(fit.found.mixture)
                row = self.fits[fit.candidate.profiles].candidate
                if not row.flaw or (keep_unstable and row.is_usable):
                    return fit
        return self.fits[min(self.fits)]

    def _is_promising(self, fit: _Fit) -> bool:
        for resamples, shortfall in SCREENS:
            self.fits[fit.candidate.profiles] = fit
            if fit.candidate.flaw or min(self.stability(fit.found.mixture, resamples)) < REPLICATES - shortfall:
                return False
        self.fits[fit.candidate.profiles] = fit
        return True
