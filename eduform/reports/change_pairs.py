"""The students whom two named rounds share. They are paired by their place on the roster, and never by name."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from profiles.engine.core.arrays import Ints
from questionnaires.models import Access, Attempt, Questionnaire, Round
from questionnaires.schema.definition import Definition, Part, Question

from .respondents import Respondents, load_respondents


def rounds_to_follow(questionnaire: Questionnaire) -> QuerySet[Round]:
    """The named ones that know participants, within the scope, from the oldest. With an open link, those are the
    students whom an LMS has sent."""
    known = Attempt.objects.filter(questionnaire.scope.of_groups(), round=OuterRef("pk")).exclude(participant=None)
    return questionnaire.rounds_in_scope.filter(~Q(access=Access.LINK) | Exists(known), named=True).order_by("pk")


class Finisher(NamedTuple):
    row: int
    group_id: int | None


@dataclass(frozen=True, eq=False)
class Wave:
    """A named round's finished attempts, as far as they are within its scope."""

    round: Round

    @cached_property
    def respondents(self) -> Respondents:
        return load_respondents(self.round)

    @cached_property
    def finishers(self) -> dict[int, Finisher]:
        """By the participant's id."""
        rows = {pk: row for row, pk in enumerate(self.respondents.ids)}
        found = self.round.attempts_in_scope.finished().exclude(participant=None)
        return {
            participant: Finisher(rows[pk], group)
            for pk, participant, group in found.values_list("pk", "participant", "group")
            if pk in rows
        }

    @property
    def typed(self) -> int:
        """How many typed their names, and so are nobody on the roster."""
        return 0 if self.round.has_class_list else len(self.respondents) - len(self.finishers)

    def rows_of(self, participants: list[int]) -> Ints:
        return np.array([self.finishers[each].row for each in participants], dtype=int)

    def taking(self, participants: list[int]) -> Respondents:
        return self.respondents.taking(self.rows_of(participants))


@dataclass(frozen=True, eq=False)
class Pairing:
    """The lists hold participants' ids."""

    before: Wave
    after: Wave
    paired: list[int]
    dropped: list[int]  # finished only the first
    joined: list[int]  # finished only the second

    def sides(self, earlier: Part, later: Part) -> tuple[list[int], Respondents, Respondents]:
        """Of the pairs, those who were given the part in both rounds, and their answers to each."""
        met = self.before.respondents.of(earlier).met[self.before.rows_of(self.paired)]
        met &= self.after.respondents.of(later).met[self.after.rows_of(self.paired)]
        both = np.array(self.paired, dtype=int)[met].tolist()
        return both, self.before.taking(both), self.after.taking(both)


def pair_rounds(before: Wave, after: Wave, group_id: int | None = None) -> Pairing:
    """A group has whoever was in it in either round, since students change courses."""
    first, second = before.finishers, after.finishers
    chosen = {
        participant
        for finishers in (first, second)
        for participant, finisher in finishers.items()
        if group_id in (None, finisher.group_id)
    }
    return Pairing(
        before,
        after,
        paired=sorted(chosen & first.keys() & second.keys()),
        dropped=sorted(chosen - second.keys()),
        joined=sorted(chosen - first.keys()),
    )


def find_counterpart(part: Part, definition: Definition) -> Part | None:
    """The part of another version that has the most of its questions."""
    shared = {other: len(other.by_code.keys() & part.by_code.keys()) for other in definition.parts}
    return max((other for other in shared if shared[other]), key=shared.__getitem__, default=None)


def is_asked_alike(question: Question, other: Part) -> bool:
    own = other.by_code.get(question.code)
    return own is not None and (own.kind, own.positions, own.values) == (
        question.kind,
        question.positions,
        question.values,
    )


def is_marked_alike(question: Question, other: Part) -> bool:
    own = other.by_code.get(question.code)
    return own is not None and (own.marking, own.points) == (question.marking, question.points)


def is_scored_alike(subscale: str, one: Part, other: Part) -> bool:
    """From the same questions, with the same reversals."""
    first, second = ({(each.code, each.reversed) for each in part.subscales.get(subscale, ())} for part in (one, other))
    return first == second
