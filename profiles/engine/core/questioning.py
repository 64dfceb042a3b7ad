"""Which questions come next, and when a respondent may stop. The web page and the replay both run this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, Mask
from .predictor import Belief, Predictor

NO_QUESTION = -1
# A page takes a second, third and fourth question while the stop is further away than this many
# standard deviations of the change in confidence that the page would bring so far.
GROWTH = (0.5, 1.2, 1.3)
# Even where one answer would often do, a first page this long saves most respondents a second.
FIRST_CHUNK = 3
LONGEST_FORM = 10_000


@dataclass(frozen=True)
class Rule:
    threshold: float = 0.8
    longest_chunk: int = 4
    minimum: int = 1  # answers before the stop
    maximum: int | None = None  # questions put, after which the part ends whatever the confidence
    per_subscale: int = 0  # answers from each subscale before the stop
    subscales: tuple[int, ...] = ()  # each question's subscale from 0, or -1
    stops_early: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise ValueError(f"The threshold is {self.threshold}; it must be above 0 and at most 1.")
        if self.longest_chunk not in (1, 2, 3, 4):
            raise ValueError(f"The longest chunk is {self.longest_chunk}; it must be 1 to 4.")
        if self.minimum < 1 or self.per_subscale < 0 or self.minimum > (self.maximum or self.minimum):
            raise ValueError(f"The lengths are {self.minimum} to {self.maximum}; they must rise from 1 or more.")
        if max(self.minimum, self.maximum or 0, self.per_subscale) > LONGEST_FORM:
            raise ValueError(f"No length can be above {LONGEST_FORM}.")

    @cached_property
    def members(self) -> Floats:
        """(J, subscales): 1 where the question belongs."""
        return (np.array(self.subscales)[:, None] == np.arange(max(self.subscales) + 1)).astype(float)


@dataclass(frozen=True, eq=False)
class Situation:
    """Where N respondents stand."""

    rule: Rule
    belief: Belief
    answered: Mask  # (N, J)
    unasked: Mask  # (N, J): the questions that can still be put
    room: Ints  # (N,): how many of them may be
    passed: Mask  # (N,): whether they may stop
    certain: Ints  # (N,): how many are to come whatever the answers, unless the respondent leaves
    longest_chunk: int

    @cached_property
    def left(self) -> Ints:
        """(N,): the estimated questions to the stop or, once past it, to the end."""
        if (self.certain == self.room).all():
            return self.room
        confident = self.belief.confidence > self.rule.threshold
        estimate = np.where(confident, 1, self.belief.questions_left(self.rule.threshold))
        return np.minimum(self.room, np.maximum(self.certain, estimate)).round().astype(int)


def assess(predictor: Predictor, rule: Rule, answers: Ints, unasked: Mask, asked: Ints) -> Situation:
    """`asked` (N,) counts skipped questions too."""
    belief, answered = predictor.believe(answers), answers >= 0
    room = unasked.sum(axis=1)
    owed = np.minimum(room, rule.minimum - answered.sum(axis=1))
    if rule.per_subscale and rule.subscales:
        owed = np.maximum(owed, _shortfall(rule, answered, unasked).sum(axis=1))
    adapts = rule.stops_early and belief.probabilities.shape[1] > 1
    if adapts and rule.maximum:
        room = np.clip(rule.maximum - asked, 0, room)
    passed = (belief.confidence > rule.threshold) & (owed <= 0) & answered.any(axis=1) & adapts
    certain = np.where(passed | (not adapts), room, np.minimum(owed, room)).astype(int)
    longest = min(rule.longest_chunk, predictor.longest_chunk)
    return Situation(rule, belief, answered, unasked, room, passed, certain, longest)


def choose_chunks(situation: Situation, rows: Ints) -> Ints:
    """(len(rows), longest chunk): the next page of each, padded with NO_QUESTION.

    Each question has the largest expected KL divergence given the possible answers to those before it
    on the page, so that near-duplicates do not share one. Subscales that are short of answers come first.
    """
    rule, answered, unasked = situation.rule, situation.answered[rows], situation.unasked[rows]
    confidence, room = situation.belief.confidence[rows], situation.room[rows]
    distance = (rule.threshold - confidence) / np.sqrt(2 * confidence * (1 - confidence) + 1e-12)
    certain = np.maximum(situation.certain[rows], np.where(answered.any(axis=1), 1, FIRST_CHUNK))
    chunks = np.full((len(rows), situation.longest_chunk), NO_QUESTION)
    growing, gained = np.flatnonzero(room > 0), np.zeros(len(rows))
    for slot in range(situation.longest_chunk):
        if slot:
            far = distance > GROWTH[slot - 1] * np.sqrt(gained)
            growing = growing[((far | (certain > slot)) & (room > slot))[growing]]
        if not len(growing):
            break
        eligible = unasked[growing]
        if rule.per_subscale and rule.subscales:
            wanted = _shortfall(rule, answered[growing], eligible) @ rule.members.T > 0
            eligible &= wanted | ~wanted.any(axis=1, keepdims=True)
        gains = np.where(eligible, situation.belief.gains(rows[growing], chunks[growing, :slot]), -np.inf)
        chunks[growing, slot] = chosen = gains.argmax(axis=1)
        gained[growing] += np.maximum(gains.max(axis=1), 0)
        answered[growing, chosen], unasked[growing, chosen] = True, False
    return chunks


def _shortfall(rule: Rule, answered: Mask, unasked: Mask) -> Floats:
    """(N, subscales): the answers that each still lacks and can still get."""
    return np.clip(rule.per_subscale - answered @ rule.members, 0, unasked @ rule.members)
