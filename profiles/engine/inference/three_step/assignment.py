"""Who is assigned which profile, how often that is wrong, and how well that in turn is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ...core.arrays import Floats, Ints, Mask
from ...mixture.components import Mixture
from ...mixture.fitted import FittedMixture
from .first_step import is_fitted_to, trace_refit
from .short_forms import ShortTable

# Correcting multiplies the noise by the inverse of a table's smallest singular value.
LEAST_SINGULAR = 0.1
# A group may have next to nobody of some profile. So the model's own table counts for this many members of each.
MODEL_WEIGHT = 3
MOST_SIMULATED, MOST_STEPS = 1500, 200


@dataclass(frozen=True, eq=False)
class Assignment:
    assigned: Ints  # (N,)
    forms: Ints  # (N,): each row's table
    weights: Floats  # (N,)
    tables: Floats  # (G, K, K): the chance that a member of the row's profile is assigned the column's
    influence: Floats  # (N, G K K): how far each row has moved the tables
    outside: Floats  # (any, G K K): the same for whatever else they rest on
    is_own: bool = False  # whether the mixture was estimated from these rows

    @classmethod
    def certain(cls, assigned: Ints, profiles: int, weights: Floats) -> "Assignment":
        """As if nobody were assigned wrongly."""
        nothing = np.zeros((len(assigned), profiles**2))
        return cls(assigned, np.zeros_like(assigned), weights, np.eye(profiles)[None], nothing, nothing[:0])

    @property
    def profiles(self) -> int:
        return self.tables.shape[1]

    @property
    def uncorrected(self) -> "Assignment":
        return Assignment.certain(self.assigned, self.profiles, self.weights)

    @property
    def is_correctable(self) -> bool:
        singular = np.linalg.svd(self.tables[np.unique(self.forms)], compute_uv=False)
        return bool(singular.min() >= LEAST_SINGULAR)

    @cached_property
    def inverses(self) -> Floats:
        """(G, K, K): by the assigned profile, the Bolck-Croon-Hagenaars weight in each true one."""
        return np.linalg.pinv(self.tables)

    @cached_property
    def _tables_covariance(self) -> Floats:
        return self.influence.T @ self.influence + self.outside.T @ self.outside

    def covariance(self, rows: Ints, patterns: Ints, direct: Floats, slopes: Floats) -> Floats:
        """(P, P), by the sandwich. Each of the `rows` moves the estimates by its weight times its pattern's row of
        `direct` (patterns, P), and every row moves them through the tables, on which they have `slopes` (G K K, P)."""
        members = csr_array((self.weights[rows], (patterns, rows)), shape=(len(direct), len(self.weights)))
        squares = np.bincount(patterns, self.weights[rows] ** 2, len(direct))
        crossed = direct.T @ (members @ self.influence) @ slopes
        return (direct.T * squares) @ direct + crossed + crossed.T + slopes.T @ self._tables_covariance @ slopes


def assign(
    fitted: FittedMixture,
    answers: Ints,
    weights: Floats | None = None,
    short: Sequence[tuple[Mask, ShortTable]] = (),
    *,
    is_given: bool = False,
    seed: int = 0,
) -> Assignment:
    """Everyone gets their most probable profile. `short` has the rows of each short form, with its table. If the
    profiles are taken as given, the tables leave out the doubt in the mixture's own estimates."""
    mixture, weights = fitted.mixture, np.ones(len(answers)) if weights is None else weights
    posterior, forms = mixture.posterior(answers), np.zeros(len(answers), dtype=int)
    assigned = posterior.argmax(axis=1)
    if fitted.from_theory:
        # A theory's probabilities are conventions, which say nothing of how often it errs.
        return Assignment.certain(assigned, mixture.profiles, weights)
    for form, (rows, _table) in enumerate(short, 1):
        forms[rows] = form
    labels = np.eye(mixture.profiles)[assigned] * (forms == 0)[:, None]
    has_enough = not short or labels.sum(axis=0).min() >= MODEL_WEIGHT
    is_own = has_enough and not is_given and is_fitted_to(fitted, answers, weights)
    rng = np.random.default_rng(seed)

    if is_own:
        counts, moves = _tabulate(posterior, labels, weights)
    else:
        counts, moves = _tabulate_others(mixture.weights, posterior, labels, weights)
        counts += MODEL_WEIGHT * _normalise(_simulate(mixture, MOST_SIMULATED, rng)[2])
    tables = np.array([_normalise(counts), *(table.chances for _rows, table in short)])
    influence = np.zeros((len(answers), *tables.shape))
    influence[:, 0] = _move_table(counts, moves)
    outside = [_place(table.doubt, form, len(tables)) for form, (_rows, table) in enumerate(short, 1)]
    if is_own:
        influence += _carry(counts, trace_refit(mixture, fitted.prior, answers, weights, labels), tables)
    elif not is_given:
        outside.append(_doubt_of_model(fitted, tables, rng))
    others = np.concatenate([influence[:0], *outside]).reshape(-1, tables.size)
    return Assignment(assigned, forms, weights, tables, influence.reshape(-1, tables.size), others, is_own)


def _normalise(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)


def _tabulate(posterior: Floats, labels: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The expected counts (K, K) of true against assigned profiles, and each row's part in them (N, K, K)."""
    moves = (posterior * weights[:, None])[:, :, None] * labels[:, None]
    return moves.sum(axis=0), moves


def _tabulate_others(shares: Floats, posterior: Floats, labels: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Another group has other shares of the profiles, and its posteriors hold only under those. So the shares are
    estimated again, with one more respondent spread as in the model, and each row has its part in that too."""
    weights = weights * labels.sum(axis=1)
    ratios, total, own = posterior / np.maximum(shares, 1e-12), weights.sum() + 1, shares
    for _ in range(MOST_STEPS):
        earlier, own = own, (own * (weights / (ratios @ own) @ ratios) + shares) / total
        if np.abs(own - earlier).max() < 1e-5:
            break
    posterior = ratios * own / (ratios @ own)[:, None]
    counts, moves = _tabulate(posterior, labels, weights)
    slopes = np.eye(len(own))[:, :, None] * counts - np.tensordot(posterior, moves, axes=(0, 0))
    information = total * (np.diag(own) - np.outer(own, own)) - slopes.sum(axis=2)
    steps = (posterior - own) * weights[:, None] @ np.linalg.pinv(information, rtol=1e-6, hermitian=True)
    return counts, moves + np.tensordot(steps, slopes, axes=1)


def _move_table(counts: Floats, moves: Floats) -> Floats:
    """From changes (any, K, K) in the counts to those in their rows' shares."""
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)
    return (moves - moves.sum(axis=2, keepdims=True) * counts / totals) / totals


def _place(moves: Floats, form: int, forms: int) -> Floats:
    placed = np.zeros((len(moves), forms, *moves.shape[1:]))
    placed[:, form] = moves
    return placed


def _carry(counts: Floats, moves: Floats, tables: Floats) -> Floats:
    """(any, G, K, K). Each table is the full forms' followed by further errors, so it moves when that does."""
    further = np.linalg.pinv(_normalise(counts), rtol=LEAST_SINGULAR / 10) @ tables
    return _move_table(counts, moves)[:, None] @ further


def _simulate(mixture: Mixture, rows: int, rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
    """Answers, their assigned profiles as one-hot rows, and the expected counts."""
    answers = mixture.sample(rows, rng)[0]
    posterior = mixture.posterior(answers)
    labels = np.eye(mixture.profiles)[posterior.argmax(axis=1)]
    return answers, labels, posterior.T @ labels


def _doubt_of_model(fitted: FittedMixture, tables: Floats, rng: np.random.Generator) -> Floats:
    """The rows that the model learnt from are not at hand, so simulated ones stand for them."""
    rows = min(fitted.rows, MOST_SIMULATED)
    answers, labels, counts = _simulate(fitted.mixture, rows, rng)
    moves = trace_refit(fitted.mixture, fitted.prior, answers, np.ones(rows), labels)
    return _carry(counts, moves, tables) * (rows / fitted.rows) ** 0.5
