"""Which questions come next, and when a respondent may stop. The web page and the replay both run this."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Mask
from .predictor import Belief, Predictor

NO_QUESTION = -1
# A page holds this share of the questions that are expected to be left, so that it rarely overshoots.
CHUNK_SHARE = 0.6


@dataclass(frozen=True)
class Rule:
    threshold: float = 0.8
    longest_chunk: int = 4

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise ValueError(f"The threshold is {self.threshold}; it must be above 0 and at most 1.")
        if not 1 <= self.longest_chunk <= 4:
            raise ValueError(f"The longest chunk is {self.longest_chunk}; it must be 1 to 4.")


@dataclass(frozen=True, eq=False)
class Situation:
    """Where N respondents stand."""

    belief: Belief
    unasked: Mask  # (N, J): the questions that can still be put
    passed: Mask  # (N,): whether they may stop
    left: Ints  # (N,): the estimated questions to the stop or, once past it, to the end
    longest_chunk: int


def assess(predictor: Predictor, rule: Rule, answers: Ints, unasked: Mask) -> Situation:
    belief = predictor.believe(answers)
    profiles = belief.probabilities.shape[1]
    confident = belief.probabilities.max(axis=1) > rule.threshold
    passed = confident & (answers >= 0).any(axis=1) & (profiles > 1)
    remaining = unasked.sum(axis=1)
    estimate: Floats = np.where(passed | (profiles == 1), remaining, belief.questions_left(rule.threshold))
    left = np.minimum(remaining, estimate).round().astype(int)
    return Situation(belief, unasked, passed, left, min(rule.longest_chunk, predictor.longest_chunk))


def choose_chunks(situation: Situation, rows: Ints) -> Ints:
    """(len(rows), longest chunk): the next page of each, padded with NO_QUESTION.

    Each question has the largest expected KL divergence given the possible answers to those before it
    on the page, so that near-duplicates do not share one.
    """
    unasked = situation.unasked[rows]
    lengths = np.minimum(np.ceil(situation.left[rows] * CHUNK_SHARE), unasked.sum(axis=1))
    lengths = np.where(situation.left[rows] == unasked.sum(axis=1), situation.left[rows], lengths)
    chunks = np.full((len(rows), situation.longest_chunk), NO_QUESTION)
    for slot in range(situation.longest_chunk):
        growing = np.flatnonzero(lengths > slot)
        if not len(growing):
            break
        gains = situation.belief.gains(rows[growing], chunks[growing, :slot])
        chosen = np.where(unasked[growing], gains, -np.inf).argmax(axis=1)
        chunks[growing, slot] = chosen
        unasked[growing, chosen] = False
    return chunks
