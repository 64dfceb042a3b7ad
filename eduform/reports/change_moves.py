"""Who moved between profiles. One model judges both rounds, whichever ones the students had."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from profiles.engine.mixture.moves import Moves, estimate_moves, weigh_rounds
from profiles.engine.scores.paired import FEWEST_PAIRS
from profiles.models import StoredModel

from .change_pairs import is_asked_alike
from .respondents import PartAnswers

PROBABLY = 0.5


class Mover(NamedTuple):
    participant_id: int
    chance: float
    left: str
    reached: str


@dataclass(frozen=True, eq=False)
class ProfileMoves:
    stored: StoredModel
    is_borrowed: bool  # some of them were told their profile by another model
    participants: list[int]
    estimated: Moves | None  # None where there are too few

    @property
    def table(self) -> list[tuple[int, str, list[float]]]:
        """For each profile of the first round, its number, its name, and how many were in each in the second."""
        counts = (self.estimated.shares * len(self.participants)).tolist() if self.estimated else []
        return [(index + 1, self.stored.names[index], row) for index, row in enumerate(counts)]

    @property
    def movers(self) -> list[Mover]:
        """Those who more probably moved than not, the surest first, each with their likeliest move. Nobody is
        named where it is not clear that anyone moved: their probabilities rest on a share that may be zero."""
        if self.estimated is None or self.estimated.least == 0:
            return []
        names, chances = self.stored.names, self.estimated.chances_of_moving
        elsewhere = self.estimated.chances * (1 - np.eye(len(names)))
        left, reached = np.divmod(elsewhere.reshape(len(chances), -1).argmax(axis=1), len(names))
        return [
            Mover(self.participants[row], float(chances[row]), names[left[row]], names[reached[row]])
            for row in np.argsort(-chances, kind="stable")[: (chances > PROBABLY).sum()].tolist()
        ]

    def chance_of_moving(self, participant_id: int) -> float | None:
        if self.estimated is None or participant_id not in self.participants:
            return None
        return float(self.estimated.chances_of_moving[self.participants.index(participant_id)])


def follow_profiles(participants: list[int], before: PartAnswers, after: PartAnswers) -> ProfileMoves | None:
    """By the latest model that can speak for both rounds, on the questions that both asked. None without one."""
    cohorts = [*before.profiled, *after.profiled]
    for cohort in reversed(cohorts):
        model = cohort.model
        shared = np.array([all(is_asked_alike(q, each.part) for each in (before, after)) for q in model.questions])
        if cohort.stored is None or not model.fitted.has_probabilities or shared.mean() < 0.5:
            continue
        first, second = (np.where(shared, model.encode(each.respondents.given), -1) for each in (before, after))
        answered = (first >= 0).any(axis=1) & (second >= 0).any(axis=1)
        estimated = None
        if answered.sum() >= FEWEST_PAIRS:
            estimated = estimate_moves(weigh_rounds(model.fitted, first[answered], second[answered]))
        is_borrowed = any(each.stored != cohort.stored for each in cohorts)
        return ProfileMoves(cohort.stored, is_borrowed, np.array(participants)[answered].tolist(), estimated)
    return None
