"""How surely respondents are assigned to profiles, and how far two assignments agree.

Weights are (N,), and all 1 where the respondents have none.
"""

from math import log

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..core.arrays import Floats, Ints, entropy

# With less doubt than this, the odds say only that the posteriors have run out of digits.
LEAST_DOUBT = 1e-6


def average_posteriors(posterior: Floats, weights: Floats) -> Floats:
    """(K assigned, K), with NaN for a profile to which nobody is assigned."""
    members = np.eye(posterior.shape[1])[posterior.argmax(axis=1)].T * weights
    totals = members.sum(axis=1, keepdims=True)
    return members @ posterior / np.where(totals > 0, totals, np.nan)


def odds_of_correct(averages: Floats, shares: Floats) -> Floats:
    """(K,): Nagin's odds of a right assignment over those of a guess by the shares. NaN where they have no bound."""
    right = np.diag(averages)
    is_bounded = (1 - right > LEAST_DOUBT) & (shares > 0)
    return right * (1 - shares) / np.where(is_bounded, (1 - right) * shares, np.nan)


def relative_entropy(posterior: Floats, weights: Floats) -> float | None:
    """1 where every respondent clearly has one profile, 0 where nobody has."""
    if (profiles := posterior.shape[1]) == 1:
        return None
    return 1 - float(np.average(entropy(posterior), weights=weights)) / log(profiles)


def cross_tabulate(first: Ints, second: Ints, shape: tuple[int, int], weights: Floats) -> Floats:
    moves = np.zeros(shape)
    np.add.at(moves, (first, second), weights)
    return moves


def match_profiles(moves: Floats) -> list[tuple[int, int]]:
    """The pairs, one to one, that keep the most respondents together. Profiles that share nobody are no pair."""
    firsts, seconds = linear_sum_assignment(moves, maximize=True)
    return [(int(first), int(second)) for first, second in zip(firsts, seconds, strict=True) if moves[first, second]]


def adjusted_rand(moves: Floats, weights: Floats) -> float | None:
    """Hubert and Arabie's index, in which a pair of respondents counts by the product of their weights. There is
    none where both assignments put everyone together, or everyone apart."""
    with_themselves = np.square(weights).sum()
    in_both, in_first, in_second, in_all = (
        np.square(groups).sum() - with_themselves
        for groups in (moves, moves.sum(axis=1), moves.sum(axis=0), moves.sum())
    )
    if in_all <= 0:
        return None
    by_chance = in_first * in_second / in_all
    room = (in_first + in_second) / 2 - by_chance
    return float((in_both - by_chance) / room) if room > 1e-12 * in_all else None
