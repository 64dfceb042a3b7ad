"""The best fit for one number of profiles."""

from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats, Mask, Progress, ignore_progress, join_records, stage
from ..components import Mixture
from .em import Runs, anneal, climb, expect
from .likelihood import Likelihood

# One start in so many is annealed, and for one in so many a changed copy of the best must fail before the search ends.
STARTS_PER_ANNEALING, STARTS_PER_CHANGE, LARGEST_BATCH = 6, 5, 10
FEW_STARTS = 4
FIRST_POWERS = (0.2, 0.8)
# Changed copies: the share with a split, how far apart its halves begin, how much further the others are shaken,
# and the gain that counts.
SPLIT_SHARE, SHIFT, SHAKE, LEAST_GAIN = 0.65, 0.6, 3, 0.2
CHANGES_WHEN_LARGE, MOST_ROWS_CHANGED = 3, 30_000
# A start races on while this many cycles could bring it up to the best, or as many as this much arithmetic allows.
HOPE, CHEAP, RACING_SLACK = 3, 3_000_000, 150
# Those within this of the best run to the end.
FINAL_MARGIN, FINALISTS, FINAL_HOPE = 1, 3, 30
# A fit to a sample hands on its best fits that share no more than this of their members.
SAME_GROUPS, FEWEST_HANDED_ON = 0.85, 3
# Starts whose objectives differ by less than this, or by this share, found the same optimum.
SAME_OPTIMUM, SAME_OPTIMUM_SHARE = 0.1, 1e-5


@dataclass(frozen=True, eq=False)
class Optimum:
    mixture: Mixture
    objective: float
    best_starts: int  # how many starts were seen to reach this optimum

    def joined(self, other: "Optimum") -> "Optimum":
        """The better of two searches."""
        worse, better = sorted([self, other], key=lambda each: each.objective)
        is_same = _reach(np.array(worse.objective), better.objective)
        return replace(better, best_starts=better.best_starts + int(is_same) * worse.best_starts)


def estimate(
    likelihood: Likelihood, profiles: int, *, starts: int, seed: int, progress: Progress = ignore_progress
) -> Optimum:
    """The effort grows with the number of starts."""
    rng = np.random.default_rng([seed, profiles, starts])
    is_unique = profiles == likelihood.styles == 1
    runs, reached = _search(likelihood, profiles, 1 if is_unique else starts, rng, stage(progress, 0, 0.9))
    finalists = runs.only(runs.objectives > runs.objectives.max() - FINAL_MARGIN).best(FINALISTS)
    best = climb(likelihood, likelihood.loosen(finalists.logs), hope=FINAL_HOPE * _hope(likelihood, profiles)).best(1)
    progress(1)
    mixture = likelihood.to_mixture(best.logs[0]).ordered()
    return Optimum(mixture, float(best.objectives[0]), starts if is_unique else reached)


def estimate_roughly(likelihood: Likelihood, profiles: int, *, starts: int = FEW_STARTS, seed: int) -> Mixture:
    """For the many fits that check another: they need its groups, and not its last decimals."""
    runs = _search(likelihood, profiles, starts, np.random.default_rng([seed, profiles]), ignore_progress)[0]
    return likelihood.to_mixture(runs.best(1).logs[0])


def refit(likelihood: Likelihood, mixture: Mixture) -> Mixture:
    """The same profiles, estimated from other rows."""
    return likelihood.to_mixture(climb(likelihood, likelihood.from_mixture(mixture), slack=RACING_SLACK).logs[0])


def complexity_cost(likelihood: Likelihood, mixture: Mixture) -> float:
    """Weighted rows hold only the evidence of their effective number, so the cost is that of so many rows, on
    the scale of the log-likelihood of all."""
    logs, effect = likelihood.from_mixture(mixture), likelihood.design_effect
    return effect * likelihood.complexity_cost(logs[0], expect(likelihood, logs)[0][0] / effect)


def _search(
    likelihood: Likelihood, profiles: int, starts: int, rng: np.random.Generator, progress: Progress
) -> tuple[Runs, int]:
    """Every run, and how many of the starts came to the best."""
    if smaller := likelihood.smaller:
        runs, reached = _search(smaller, profiles, starts, rng, stage(progress, 0, 0.3))
        logs = _distinct(smaller, runs, FEWEST_HANDED_ON + starts // 20).astype(likelihood.dtype)
        runs, progress = _race(likelihood, logs), stage(progress, 0.3, 1)
    else:
        runs = _from_random_starts(likelihood, profiles, starts, rng)
    first = runs.objectives[:starts]
    if profiles > 1:
        runs = _polish(likelihood, runs, _patience(likelihood, starts), rng, progress)
    if not smaller:
        reached = int(_reach(first, runs.objectives.max()).sum())
    return runs, reached


def _patience(likelihood: Likelihood, starts: int) -> int:
    """Among many respondents the optima are fewer and dearer, and a sample of them has been searched already."""
    patience = starts // STARTS_PER_CHANGE
    if likelihood.smaller is None:
        return patience
    return CHANGES_WHEN_LARGE if patience >= CHANGES_WHEN_LARGE and len(likelihood.design) <= MOST_ROWS_CHANGED else 0


def _reach(objectives: Floats, best: float) -> Mask:
    return objectives > best - max(SAME_OPTIMUM, -best * SAME_OPTIMUM_SHARE)


def _from_random_starts(likelihood: Likelihood, profiles: int, starts: int, rng: np.random.Generator) -> Runs:
    """A run for each start. The most promising are annealed too, and keep that result if it is better."""
    begun = climb(likelihood, likelihood.random_starts(starts, profiles, rng), 1).best(starts)
    annealed = _race(likelihood, _anneal(likelihood, begun.logs[: max(2, starts // STARTS_PER_ANNEALING)], rng))
    plain = _race(likelihood, begun.logs, annealed.objectives.max())
    better = np.flatnonzero(annealed.objectives > plain.objectives[: len(annealed.logs)])
    plain.logs[better], plain.objectives[better] = annealed.logs[better], annealed.objectives[better]
    return plain


def _polish(likelihood: Likelihood, runs: Runs, patience: int, rng: np.random.Generator, progress: Progress) -> Runs:
    """Adds changed copies of the best run, until so many in a row have gained nothing."""
    failures, rounds = 0, 0.0
    while failures < patience:
        best, batch = runs.best(1), min(patience, LARGEST_BATCH)
        copies = _anneal(likelihood, _change(likelihood, best.logs[0], batch, rng), rng)
        changed = _race(likelihood, copies, best.objectives[0])
        runs = join_records([runs, changed])
        failures = 0 if changed.objectives.max() > best.objectives[0] + LEAST_GAIN else failures + batch
        rounds += batch / patience
        progress(rounds / (rounds + 1))
    return runs


def _change(likelihood: Likelihood, logs: Floats, count: int, rng: np.random.Generator) -> Floats:
    """In most copies, one profile gives way to the halves of another. In the rest, all are shaken."""
    copies = np.repeat(logs[None], count, axis=0)
    for copy in copies:
        starts = likelihood.random_starts(1, len(logs), rng)[0]
        shifts = SHIFT * (starts - np.roll(starts, 1, axis=0))
        if rng.random() < SPLIT_SHARE:
            lost, split = rng.permutation(len(logs))[:2]
            copy[lost], copy[split] = copy[split] + shifts[0], copy[split] - shifts[0]
        else:
            copy += SHAKE * shifts
    return likelihood.leap(copies, copies)


def _anneal(likelihood: Likelihood, logs: Floats, rng: np.random.Generator) -> Floats:
    softest, hardest = FIRST_POWERS
    return anneal(likelihood, logs, softest * (hardest / softest) ** rng.random(len(logs)))


def _race(likelihood: Likelihood, logs: Floats, rival: float = -np.inf) -> Runs:
    return climb(likelihood, logs, slack=RACING_SLACK, hope=_hope(likelihood, logs.shape[1]), rival=rival)


def _hope(likelihood: Likelihood, profiles: int) -> float:
    return max(HOPE, CHEAP / (profiles * likelihood.styles * likelihood.design.size))


def _distinct(likelihood: Likelihood, runs: Runs, count: int) -> Floats:
    """The parameters of the best runs that group the respondents differently."""
    kept, groups = list[Floats](), list[Floats]()
    for logs in runs.best(len(runs.logs)).logs:
        scores = likelihood.coefficients(logs[None])[0][0] @ likelihood.design.T
        members = np.eye(len(logs), dtype=logs.dtype)[scores.max(axis=1).argmax(axis=0)]
        if all((members.T @ other).max(axis=1).sum() < SAME_GROUPS * len(members) for other in groups):
            kept.append(logs)
            groups.append(members)
        if len(kept) == count:
            break
    return np.array(kept)
