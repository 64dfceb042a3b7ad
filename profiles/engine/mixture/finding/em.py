"""Expectation maximisation for many starts at once, and an annealing that takes them out of its traps."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints, Mask, row_blocks
from .likelihood import Likelihood

MOST_CYCLES = 500
BLOCK = 100_000
# A respondent's say in their own profile grows with their weight, but not in proportion beyond about this.
MOST_HEFT = 4
# An annealing has a step for each of these.
MOMENTA = np.clip(np.linspace(2, 0, 16), 0, 0.8).tolist()
LAST_POWER = 1.2


@dataclass(frozen=True, eq=False)
class Runs:
    logs: Floats  # (T, K, P)
    objectives: Floats  # (T,)

    def best(self, count: int) -> "Runs":
        """The best first."""
        return self.only(np.argsort(-self.objectives, kind="stable")[:count])

    def only(self, kept: Ints | Mask) -> "Runs":
        return Runs(self.logs[kept], self.objectives[kept])


def expect(likelihood: Likelihood, logs: Floats) -> tuple[Floats, Floats]:
    """Each component's expected sums of the design (T, K, S, F), and the objective (T,)."""
    coefficients, objective = likelihood.coefficients(logs)
    flat = coefficients.reshape(-1, coefficients.shape[3])
    counts = np.zeros_like(flat)
    for block in row_blocks(len(likelihood.design), len(flat), BLOCK):
        design, repeats = likelihood.design[block], likelihood.repeats[block]
        shares = (flat @ design.T).reshape(len(logs), -1, len(design))
        objective += _share_out(shares, repeats).astype(np.float64) @ repeats
        counts += shares.reshape(len(flat), -1) @ design
    return counts.reshape(coefficients.shape), objective


def _share_out(scores: Floats, repeats: Floats) -> Floats:
    """Turns (T, components, N) into each one's share of each row's respondents. Returns the rows' likelihoods."""
    top = scores.max(axis=1, keepdims=True)
    scores -= top
    # The floor keeps denormal numbers, which are very slow, out of the products.
    np.exp(np.maximum(scores, -50, out=scores), out=scores)
    total = scores.sum(axis=1, keepdims=True)
    scores *= repeats / total
    return (top + np.log(total))[:, 0]


def em_step(likelihood: Likelihood, logs: Floats) -> tuple[Floats, Floats]:
    """The next parameters, and the objective (T,) of the given ones."""
    counts, objective = expect(likelihood, logs)
    return likelihood.maximise(logs, counts), objective


def climb(
    likelihood: Likelihood,
    logs: Floats,
    cycles: int = MOST_CYCLES,
    *,
    slack: float = 1,
    hope: float = np.inf,
    rival: float = -np.inf,
) -> Runs:
    """Run each start until it settles, to within `slack` times the tolerance, or the cycles run out. A start also
    stops when `hope` more cycles like its last would not bring it up to the best, or to a `rival` objective.

    A cycle is two EM steps and a leap along the curve through them (the squared extrapolation of
    Varadhan and Roland). A leap that loses ground is discarded.
    """
    logs, objective = logs.copy(), np.full(len(logs), -np.inf)
    reach = np.full(len(logs), 4.0)
    running = np.arange(len(logs))
    tolerance = slack * (2e-8 if not likelihood.is_small else 4e-9 if likelihood.prior else 2e-10)
    for _ in range(cycles):
        once, before = em_step(likelihood, logs[running])
        twice, after_one = em_step(likelihood, once)
        landed, after_leap = em_step(likelihood, _extrapolate(likelihood, logs[running], once, twice, reach[running]))
        gained = after_leap >= after_one
        logs[running] = np.where(gained[:, None, None], landed, twice)
        objective[running] = np.fmax(after_leap, after_one)
        reach[running] = np.clip(reach[running] * np.where(gained, 2, 0.25), 1, 256)
        gain, behind = objective[running] - before, max(rival, objective.max()) - objective[running]
        running = running[(gain > tolerance * np.abs(before)) & (gain >= behind / hope)]
        if not len(running):
            break
    return Runs(logs, objective)


def _extrapolate(likelihood: Likelihood, start: Floats, once: Floats, twice: Floats, reach: Floats) -> Floats:
    step = once - start
    bend = twice - once - step
    weight = likelihood.importance(twice)
    step_length, bend_length = (np.einsum("tkp,tkp->t", move * weight, move) for move in (step, bend))
    length = np.clip(np.sqrt(step_length / (bend_length + 1e-30)), 1, reach).astype(start.dtype)[:, None, None]
    return likelihood.leap(twice, start + length * (2 * step + length * bend))


def anneal(likelihood: Likelihood, logs: Floats, first_powers: Floats) -> Floats:
    """Steps with the likelihood raised to a growing power, in which nobody votes for their own profile.

    With many questions, a respondent's own answers hold them in the profile that they first fell into, and EM
    stalls. Here each is offered what they would be worth to every profile if it were estimated again, as in
    Hartigan's k-means. Momentum, which fades, hastens the slow drift of the borders between profiles.
    """
    coefficients = likelihood.coefficients(logs)[0]
    own, earlier = np.zeros_like(coefficients[:, :, 0]), None
    members = np.zeros((*logs.shape[:2], 1, len(likelihood.design)), logs.dtype)
    powers = np.geomspace(first_powers, LAST_POWER, len(MOMENTA), dtype=logs.dtype)[..., None, None]
    for power, momentum in zip(powers, MOMENTA, strict=True):
        counts = _reassign(likelihood, coefficients * power[..., None], own * power, members)
        logs = likelihood.maximise(logs, counts)
        latest, own = likelihood.moves(logs, counts)
        coefficients = latest if earlier is None else latest + momentum * (latest - earlier)
        earlier = latest
    return logs


def _reassign(likelihood: Likelihood, joining: Floats, own: Floats, members: Floats) -> Floats:
    """An E-step that takes away from each profile what its `members` (T, K, 1, N) bring to it, and updates them."""
    starts, profiles, styles, columns = joining.shape
    flat, components = np.vstack([joining.reshape(-1, columns), own.reshape(-1, columns)]), starts * profiles * styles
    counts = np.zeros_like(flat[:components])
    for block in row_blocks(len(likelihood.design), len(flat), BLOCK):
        design, repeats = likelihood.design[block], likelihood.repeats[block]
        products = flat @ design.T
        shares = products[:components].reshape(starts, profiles, styles, -1)
        belonging = members[..., block]
        if likelihood.heft is not None:
            # The coefficients are for a weight of 1, and have half of such a respondent's say in them.
            heft = np.minimum(likelihood.heft[block], MOST_HEFT)
            belonging = belonging * heft - (heft - 1) / 2
        shares -= belonging * products[components:].reshape(starts, profiles, 1, -1)
        _share_out(shares.reshape(starts, -1, len(design)), repeats)
        np.divide(shares.sum(axis=2, keepdims=True), repeats, out=members[..., block])
        counts += products[:components] @ design
    return counts.reshape(joining.shape)
