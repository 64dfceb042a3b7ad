"""Which questions come next, and when a respondent may stop. The web page and the replay both run this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, Mask
from .predictor import Belief, Goal, GoalProgress, Predictor

NO_QUESTION = -1
# A page takes a second, third and fourth question while the stop is further away than this many
# standard deviations of the change in confidence that the page would bring so far.
GROWTH = (0.5, 1.2, 1.3)
# Even where one answer would often do, a first page this long saves most respondents a second.
FIRST_CHUNK = 3
LONGEST_FORM = 10_000


@dataclass(frozen=True, eq=False)
class Rule:
    threshold: float = 0.8
    longest_chunk: int = 4
    minimum: int = 1  # answers before the stop
    maximum: int | None = None  # questions put, after which the part ends whatever the confidence
    per_subscale: int = 0  # answers from each subscale before the stop
    subscales: tuple[int, ...] = ()  # each question's subscale from 0, or -1
    stops_early: bool = True
    pools: Mask | None = None  # (any, J): everyone gets a question at random from each
    goal: Goal | None = None
    needs_confidence: bool = True  # else only the goal decides the stop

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
    drawn: Floats  # (N, J): the lots of the drawn questions that are still to be put, else 0
    owes: Mask  # (N,): whether a minimum or a draw stands before the stop
    progress: GoalProgress | None

    @cached_property
    def left(self) -> Ints:
        """(N,): the estimated questions to the stop or, once past it, to the end."""
        if (self.certain == self.room).all():
            return self.room
        estimate = np.ones(len(self.room))
        if self.rule.needs_confidence:
            confident = self.belief.confidence > self.rule.threshold
            estimate = np.where(confident, 1, self.belief.questions_left(self.rule.threshold))
        if self.progress:
            estimate = np.maximum(estimate, self.progress.left)
        return np.minimum(self.room, np.maximum(self.certain, estimate)).round().astype(int)


def draw_lots(seed: int | Sequence[int], rows: int, questions: int) -> Floats:
    """(N, J), above 0. Of each pool, a respondent gets the question with their highest lot."""
    return 1 - np.random.default_rng(seed).random((rows, questions))


def assess(
    predictor: Predictor, rule: Rule, answers: Ints, unasked: Mask, asked: Ints, lots: Floats | None = None
) -> Situation:
    """`asked` (N,) counts skipped questions too. A rule that draws needs `lots`."""
    belief, answered = predictor.believe(answers), answers >= 0
    room = unasked.sum(axis=1)
    drawn = _drawn(rule, lots, answered, unasked)
    owed = np.maximum(np.minimum(room, rule.minimum - answered.sum(axis=1)), (drawn > 0).sum(axis=1))
    if rule.per_subscale and rule.subscales:
        owed = np.maximum(owed, _shortfall(rule, answered, unasked).sum(axis=1))

    adapts = rule.stops_early and (belief.probabilities.shape[1] > 1 or rule.goal is not None)
    if adapts and rule.maximum:
        room = np.clip(rule.maximum - asked, 0, room)
    passed = (owed <= 0) & answered.any(axis=1) & adapts
    if rule.needs_confidence:
        passed &= belief.confidence > rule.threshold
    progress = rule.goal.progress(answers, unasked) if rule.goal and adapts else None
    if progress:
        passed &= progress.met
    return Situation(
        rule=rule,
        belief=belief,
        answered=answered,
        unasked=unasked,
        room=room,
        passed=passed,
        certain=np.where(passed | (not adapts), room, np.minimum(owed, room)).astype(int),
        longest_chunk=min(rule.longest_chunk, predictor.longest_chunk),
        drawn=drawn,
        owes=owed > 0,
        progress=progress,
    )


def choose_chunks(situation: Situation, rows: Ints) -> Ints:
    """(len(rows), longest chunk): the next page of each, padded with NO_QUESTION.

    Drawn questions come first, then those that the goal needs. Each other question has the largest expected KL
    divergence given the possible answers to those before it on the page, so that near-duplicates do not share one.
    """
    rule, answered, unasked = situation.rule, situation.answered[rows], situation.unasked[rows]
    confidence, room = situation.belief.confidence[rows], situation.room[rows]
    distance = (rule.threshold - confidence) / np.sqrt(2 * confidence * (1 - confidence) + 1e-12)
    certain = np.maximum(situation.certain[rows], np.where(answered.any(axis=1), 1, FIRST_CHUNK))
    chunks = np.full((len(rows), situation.longest_chunk), NO_QUESTION)
    growing, gained = np.arange(len(rows)), np.zeros(len(rows))
    has_other_claims = situation.progress is not None or situation.drawn.any()

    for slot in range(situation.longest_chunk):
        growing = growing[room[growing] > slot]
        chunk, eligible = chunks[growing, :slot], _eligible(rule, answered[growing], unasked[growing])
        chosen = np.full(len(growing), NO_QUESTION)
        if has_other_claims and len(growing):
            chosen = _claimed(situation, rows[growing], chunk, unasked[growing], eligible)

        wants_more = certain[growing] > slot
        if slot and rule.needs_confidence:
            wants_more |= distance[growing] > GROWTH[slot - 1] * np.sqrt(gained[growing])
        if len(free := (wants_more & (chosen == NO_QUESTION)).nonzero()[0]):
            gains = np.where(eligible[free], situation.belief.gains(rows[growing[free]], chunk[free]), -np.inf)
            chosen[free] = gains.argmax(axis=1)
            gained[growing[free]] += gains.max(axis=1, initial=0)
        chunks[growing, slot] = chosen
        growing, chosen = growing[chosen != NO_QUESTION], chosen[chosen != NO_QUESTION]
        if not len(growing):
            break
        answered[growing, chosen], unasked[growing, chosen] = True, False
    return chunks


def _claimed(situation: Situation, rows: Ints, chunk: Ints, unasked: Mask, eligible: Mask) -> Ints:
    """The question that each one's draws or goal call for next, if any."""
    merits = situation.drawn[rows] * unasked
    if situation.progress:
        merits = np.where(merits.any(axis=1, keepdims=True), merits, situation.progress.gains(rows, chunk) * eligible)
    return np.where(merits.any(axis=1), merits.argmax(axis=1), NO_QUESTION)


def _drawn(rule: Rule, lots: Floats | None, answered: Mask, unasked: Mask) -> Floats:
    """A drawn question that was skipped gives way to the next. At most half of a maximum goes on draws."""
    if rule.pools is None or lots is None:
        return np.zeros(unasked.shape)
    entries = (lots * (answered | unasked))[:, None] * rule.pools
    winners = np.sort(entries.max(axis=2), axis=1)[:, ::-1]
    if rule.maximum:
        winners = winners[:, : rule.maximum // 2]
    return lots * (unasked & (lots[:, None] == winners[:, :, None]).any(axis=1))


def _eligible(rule: Rule, answered: Mask, unasked: Mask) -> Mask:
    """Subscales that are short of answers come first."""
    if not (rule.per_subscale and rule.subscales):
        return unasked
    wanted = _shortfall(rule, answered, unasked) @ rule.members.T > 0
    return unasked & (wanted | ~wanted.any(axis=1, keepdims=True))


def _shortfall(rule: Rule, answered: Mask, unasked: Mask) -> Floats:
    """(N, subscales): the answers that each still lacks and can still get."""
    return np.clip(rule.per_subscale - answered @ rule.members, 0, unasked @ rule.members)
