"""The table of errors of a short form.

Its own posteriors will not do, since on real answers they overstate. So full forms are run through the short form,
and the profile that it assigns is set against their posteriors from all their answers.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.questioning import Rule
from ...core.replay import replay
from ...mixture.dryrun import tabulate_stops
from ...mixture.fitted import FittedMixture

FEWEST_REPLAYED, MOST_REPLAYED = 60, 400
# No error is impossible just because the replays did not meet it.
PSEUDO_COUNT = 0.05


@dataclass(frozen=True, eq=False)
class ShortTable:
    counts: Floats  # (K, K): true against assigned profiles
    source: Literal["dry run", "replay", "matched simulation", "simulation"]

    @property
    def chances(self) -> Floats:
        counts = self.counts + PSEUDO_COUNT
        return counts / counts.sum(axis=1, keepdims=True)

    @property
    def doubt(self) -> Floats:
        """(K K, K, K): independent moves of `chances` whose squares sum to each row's multinomial covariance."""
        chances, each = self.chances, np.eye(len(self.counts))
        sizes = np.sqrt(chances / (self.counts.sum(axis=1, keepdims=True) + 1))
        moves = np.einsum("ts,tu,tsv->tsuv", sizes, each, each - chances[:, None])
        return moves.reshape(-1, *chances.shape)


def tabulate_short_form(fitted: FittedMixture, full_forms: Ints, seed: int = 0) -> ShortTable:
    """From the best that there is: the dry run, these full forms, or simulated ones."""
    if (run := fitted.validation.dry_run) and run.stop_table:
        return ShortTable(np.array(run.stop_table), "dry run")
    if len(full_forms) < FEWEST_REPLAYED:
        return _simulate_table(fitted, seed)
    recorded = full_forms[np.random.default_rng(seed).permutation(len(full_forms))[:MOST_REPLAYED]]
    at_stop = replay(fitted.predictor, _rule(fitted), recorded, seed=seed).answers
    return ShortTable(tabulate_stops(fitted.mixture, recorded, at_stop), "replay")


def _rule(fitted: FittedMixture) -> Rule:
    """Short forms were served, even if this model would not serve them."""
    return replace(fitted.rule, stops_early=True)


@lru_cache(maxsize=8)
def _simulate_table(fitted: FittedMixture, seed: int) -> ShortTable:
    """Simulated respondents are easier to tell apart than real ones. So some are assigned at random, until the
    short form agrees with the full one only as often as it did in the dry run."""
    mixture, run = fitted.mixture, fitted.validation.dry_run
    recorded = mixture.sample(MOST_REPLAYED, np.random.default_rng(seed))[0]
    replayed = replay(fitted.predictor, _rule(fitted), recorded, seed=seed)
    counts = tabulate_stops(mixture, recorded, replayed.answers)
    if run is None:
        return ShortTable(counts, "simulation")
    agreement, by_chance = (replayed.profile == mixture.classify(recorded)).mean(), mixture.weights @ mixture.weights
    kept = np.clip((run.agreement - by_chance) / max(agreement - by_chance, 1e-9), 0, 1)
    at_random = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(recorded)
    counts = kept * counts + (1 - kept) * at_random
    return ShortTable(counts * min(1, run.rows / len(recorded)), "matched simulation")
