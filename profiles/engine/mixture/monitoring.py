"""Whether a new group still behaves as the sample did."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from ..core.arrays import Floats, Ints, wilson_interval
from ..core.replay import Replay
from .components import Mixture
from .dryrun import DryRun, profile_shares, surprise

FEWEST_TO_COMPARE = 20
# A difference counts when it is both this unlikely by chance and large enough to matter: in standard
# deviations of the surprise, or as the share of the group that would have to change profile.
RARE, LARGE_SURPRISE, LARGE_SHIFT = 0.001, 0.4, 0.25


@dataclass(frozen=True)
class Agreement:
    rows: int
    share: float
    claimed: float

    @property
    def agreed(self) -> int:
        return round(self.share * self.rows)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.share, self.rows)


def measure_agreement(mixture: Mixture, recorded: Ints, replayed: Replay) -> Agreement:
    agreed = replayed.profile == mixture.classify(recorded)
    return Agreement(len(recorded), float(agreed.mean()), float(replayed.confidence.mean()))


def find_drift(mixture: Mixture, sample: DryRun, group: Replay) -> str:
    """ "answers" where the group answers unlike the sample, "mix" where its profiles are spread very
    differently, else "". Both are compared at the stop, where everyone was treated alike."""
    rows = len(group.answers)
    if rows < FEWEST_TO_COMPARE:
        return ""
    weight = 1 / (1 / rows + 1 / sample.rows)
    effect = (surprise(mixture, group.answers).mean() - sample.surprise) / max(sample.surprise_deviation, 1e-6)
    if abs(effect) > LARGE_SURPRISE and chdtrc(1, weight * effect**2) < RARE:
        return "answers"
    expected: Floats = np.array(sample.stop_shares)
    shares = profile_shares(mixture, group.answers)
    pooled = np.maximum((rows * shares + sample.rows * expected) / (rows + sample.rows), 1e-9)
    statistic = weight * ((shares - expected) ** 2 / pooled).sum()
    shifted = np.abs(shares - expected).sum() / 2 > LARGE_SHIFT
    return "mix" if shifted and chdtrc(mixture.profiles - 1, statistic) < RARE else ""
