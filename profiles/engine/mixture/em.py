"""Expectation maximisation for many starts at once.

Answers are one-hot coded into F slots, with a constant last slot whose parameter is the profile's
weight. The parameters of S starts are one (S, K, F) array of logarithms, so that the E-step and the
M-step of all starts are one matrix product each.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Progress, ignore_progress, one_hot, option_mask, row_blocks
from .categorical import Mixture

# Below this many coded cells a fit is so cheap that it runs in double precision, to a tighter tolerance.
SMALL = 100_000
MOST_CYCLES = 500
# A heat is as long as this much arithmetic allows, so on small data starts settle before any is dropped.
WORK_PER_HEAT, FEWEST_CYCLES_PER_HEAT = 30_000_000, 2
FINALISTS = 3
# The powers to which the likelihood is raised, step by step, when a finalist is annealed.
ANNEALING = np.geomspace(0.12, 0.7, 16).tolist()
# Starts whose objectives differ by less than this, or by this share, found the same optimum.
SAME_OPTIMUM, SAME_OPTIMUM_SHARE = 0.01, 2e-6


@dataclass(frozen=True, eq=False)
class Coded:
    slots: Floats  # (N, F)
    repeats: Floats  # (N,): how many respondents each row stands for
    sizes: Ints  # (J,)

    @property
    def small(self) -> bool:
        return self.slots.dtype == np.float64


@dataclass(frozen=True)
class Optimum:
    mixture: Mixture
    best_starts: int  # how many starts were seen to reach this optimum


def encode(answers: Ints, sizes: Ints) -> Coded:
    """One-hot code the answers, merging equal rows."""
    packed = np.ascontiguousarray(answers, dtype=np.int8)
    _, first, repeats = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_counts=True)
    distinct, exists = packed[first], option_mask(sizes)
    shape = (len(distinct), int(sizes.sum()) + 1)
    slots = np.ones(shape, dtype=np.float64 if shape[0] * shape[1] < SMALL else np.float32)
    for block in row_blocks(*shape):
        slots[block, :-1] = one_hot(distinct[block], exists.shape[1])[:, exists]
    return Coded(slots, repeats.astype(slots.dtype), sizes)


def estimate(
    coded: Coded, profiles: int, *, starts: int, prior: float, seed: int, progress: Progress = ignore_progress
) -> Optimum:
    """The best mixture from random starts. The weaker ones are dropped after each heat."""
    rng = np.random.default_rng([seed, profiles])
    logs = _random_starts(coded, profiles, starts if profiles > 1 else 1, prior, rng)
    dropped: list[float] = []
    while len(logs) > FINALISTS:
        logs, objective = _heat(coded, logs, prior)
        staying = max(FINALISTS, len(logs) // (2 if coded.small else 3))
        kept, out = np.split(np.argsort(-objective, kind="stable"), [staying])
        logs, dropped = logs[kept], [*dropped, *objective[out]]
        progress(0.8 * (1 - len(logs) / starts))
    logs = _anneal(coded, logs, prior) if profiles > 1 else logs
    # Without a prior, an option that a leap has driven to 0 would take for ever to come back.
    logs, objective = climb(coded, _normalise(np.exp(logs) + 1e-4, coded.sizes), prior, MOST_CYCLES)
    progress(1)
    best = objective.max()
    reached = int((np.append(objective, dropped) > best - max(SAME_OPTIMUM, -best * SAME_OPTIMUM_SHARE)).sum())
    mixture = _to_mixture(logs[objective.argmax()], coded.sizes).ordered()
    return Optimum(mixture, reached if profiles > 1 else starts)


def _heat(coded: Coded, logs: Floats, prior: float) -> tuple[Floats, Floats]:
    work = len(logs) * logs.shape[1] * len(coded.slots) * (coded.slots.shape[1] + 30)
    return climb(coded, logs, prior, max(FEWEST_CYCLES_PER_HEAT, WORK_PER_HEAT // work))


def _anneal(coded: Coded, logs: Floats, prior: float) -> Floats:
    """The better of each start and its annealed self.

    With many questions, a respondent's own answers hold them in the profile that they first fell into, and EM
    stalls. Softening the memberships and hardening them again lets those on a border cross it.
    """
    annealed = logs
    for power in ANNEALING:
        annealed = em_step(coded, power * annealed, prior)[0]
    both, objective = _heat(coded, np.concatenate([logs, annealed]), prior)
    return both[np.arange(len(logs)) + len(logs) * objective.reshape(2, -1).argmax(axis=0)]


def refit(mixture: Mixture, answers: Ints, prior: float) -> Mixture:
    """The same profiles, estimated from other rows."""
    coded = encode(answers, mixture.sizes)
    slots = np.column_stack([mixture.table[:, option_mask(mixture.sizes)], mixture.weights])
    logs = _normalise(slots[None], mixture.sizes).astype(coded.slots.dtype)
    return _to_mixture(climb(coded, logs, prior, MOST_CYCLES)[0][0], mixture.sizes)


def sketch(coded: Coded, profiles: int, prior: float, cycles: int, rng: np.random.Generator) -> Mixture:
    """One random start, stopped early."""
    return _to_mixture(climb(coded, _random_starts(coded, profiles, 1, prior, rng), prior, cycles)[0][0], coded.sizes)


def climb(coded: Coded, logs: Floats, prior: float, cycles: int) -> tuple[Floats, Floats]:
    """Run each start until it settles or the cycles run out. Returns the parameters and objectives.

    A cycle is two EM steps and a leap along the curve through them (the squared extrapolation of
    Varadhan and Roland). A leap that loses ground is discarded, so the objective never falls.
    """
    logs, objective = logs.copy(), np.full(len(logs), -np.inf)
    reach = np.full(len(logs), 4.0)
    running = np.arange(len(logs))
    tolerance = 1e-7 if not coded.small else 2e-8 if prior else 1e-9
    for _ in range(cycles):
        once, before = em_step(coded, logs[running], prior)
        twice, after_one = em_step(coded, once, prior)
        leap = _extrapolate(logs[running], once, twice, reach[running], coded.sizes)
        landed, after_leap = em_step(coded, leap, prior)
        gained = after_leap >= after_one
        logs[running] = np.where(gained[:, None, None], landed, twice)
        objective[running] = np.maximum(after_leap, after_one)
        reach[running] = np.clip(reach[running] * np.where(gained, 2, 0.25), 1, 256)
        running = running[objective[running] - before > tolerance * np.abs(before)]
        if not len(running):
            break
    return logs, objective


def em_step(coded: Coded, logs: Floats, prior: float) -> tuple[Floats, Floats]:
    """The next parameters (S, K, F), and the objective (S,) of the given ones."""
    starts, profiles, slots = logs.shape
    flat = logs.reshape(-1, slots)
    counts = np.zeros_like(flat)
    objective = prior * logs.sum(axis=(1, 2), dtype=np.float64)
    for block in row_blocks(len(coded.slots), len(flat), 200_000):
        shares = (flat @ coded.slots[block].T).reshape(starts, profiles, -1)
        top = shares.max(axis=1, keepdims=True)
        shares -= top
        # The floor keeps denormal numbers, which are very slow, out of the product below.
        np.exp(np.maximum(shares, -50, out=shares), out=shares)
        total = shares.sum(axis=1, keepdims=True)
        objective += (top + np.log(total))[:, 0].astype(np.float64) @ coded.repeats[block]
        shares *= coded.repeats[block] / total
        counts += shares.reshape(len(flat), -1) @ coded.slots[block]
    return _normalise(counts.reshape(logs.shape) + prior, coded.sizes), objective


def _normalise(counts: Floats, sizes: Ints) -> Floats:
    """Log-probabilities from counts: per question for the options, over the profiles for the weights."""
    counts = np.maximum(counts, 1e-12)
    totals = np.add.reduceat(counts, np.append(0, sizes.cumsum()), axis=2)
    totals[:, :, -1] = totals[:, :, -1].sum(axis=1, keepdims=True)
    counts /= np.repeat(totals, np.append(sizes, 1), axis=2)
    return np.log(counts, out=counts)


def _extrapolate(start: Floats, once: Floats, twice: Floats, reach: Floats, sizes: Ints) -> Floats:
    step = once - start
    bend = twice - once - step
    # Lengths are weighted by probability: in plain logarithms, options on their way to 0 would dominate.
    weight = np.exp(twice)
    step_length, bend_length = (np.einsum("skf,skf->s", move * weight, move) for move in (step, bend))
    length = np.clip(np.sqrt(step_length / (bend_length + 1e-30)), 1, reach).astype(start.dtype)[:, None, None]
    leap = start + length * (2 * step + length * bend)
    return _normalise(np.exp(np.clip(leap, twice - 3, twice + 3)), sizes)


def _random_starts(coded: Coded, profiles: int, starts: int, prior: float, rng: np.random.Generator) -> Floats:
    """Each profile starts between the whole sample and a few respondents drawn at random."""
    repeats = coded.repeats.astype(np.float64)
    drawn = rng.choice(len(repeats), size=(starts, profiles, 3), p=repeats / repeats.sum())
    overall = coded.repeats @ coded.slots / coded.repeats.sum()
    pull = rng.random((starts, profiles, 3, 1)).astype(coded.slots.dtype)
    counts = (coded.slots[drawn] * pull).sum(axis=2) + 4 * overall
    return _normalise(counts + prior / len(repeats), coded.sizes)


def _to_mixture(logs: Floats, sizes: Ints) -> Mixture:
    probabilities = np.exp(_normalise(np.exp(logs[None].astype(np.float64)), sizes))[0]
    exists = option_mask(sizes)
    table = np.zeros((len(logs), *exists.shape))
    table[:, exists] = probabilities[:, :-1]
    return Mixture(probabilities[:, -1], table, sizes)
