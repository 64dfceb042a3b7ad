"""Run recorded responses through the adaptive questioning."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import MISSING, Floats, Ints, Mask, Progress, ignore_progress, outline, row_blocks
from .predictor import Predictor
from .questioning import NO_QUESTION, Rule, Situation, assess, choose_chunks, draw_lots

# Shown each page's rows and where they stand.
Watcher = Callable[[Ints, Situation], None]


@dataclass(frozen=True, eq=False)
class Replay:
    order: Ints  # (N, J): the questions as asked, padded with NO_QUESTION
    answers: Ints  # (N, J): what had been answered at the stop
    pages: Ints  # (N,)
    passed: Mask  # (N,): false where the questions ran out first, or the maximum was reached
    probabilities: Floats  # (N, K) at the stop

    __repr__ = outline

    @property
    def asked(self) -> Ints:
        return (self.order != NO_QUESTION).sum(axis=1)

    @property
    def profile(self) -> Ints:
        return self.probabilities.argmax(axis=1)

    @property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)


def replay(
    predictor: Predictor,
    rule: Rule,
    recorded: Ints,
    watch: Watcher | None = None,
    *,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Replay:
    """Everyone stops as soon as they may. A question without a recorded answer is never offered."""
    rows = len(recorded)
    answers = np.full_like(recorded, MISSING)
    prior = predictor.believe(answers[:1]).probabilities
    result = Replay(
        order=np.full(recorded.shape, NO_QUESTION, dtype=np.int16),
        answers=answers,
        pages=np.zeros(rows, dtype=int),
        passed=np.zeros(rows, dtype=bool),
        probabilities=np.repeat(prior, rows, axis=0),
    )
    for block in row_blocks(rows, 1, 250):
        progress(block.start / rows)
        going: Ints = np.arange(rows)[block]
        lots = draw_lots([seed, block.start], len(going), recorded.shape[1])
        while len(going):
            going = _turn_page(predictor, rule, recorded, result, going, lots[going - block.start], watch)
    return result


def _turn_page(
    predictor: Predictor, rule: Rule, recorded: Ints, result: Replay, going: Ints, lots: Floats, watch: Watcher | None
) -> Ints:
    """Serve one page to everyone who needs one, and return who that was."""
    answers = result.answers[going]
    asked = (answers >= 0).sum(axis=1)
    situation = assess(predictor, rule, answers, (answers < 0) & (recorded[going] >= 0), asked, lots)
    if watch:
        watch(going, situation)
    result.passed[going] = situation.passed
    result.probabilities[going] = situation.belief.probabilities
    served = np.flatnonzero(~situation.passed & (situation.room > 0))
    chunks = choose_chunks(situation, served)
    page, slot = np.nonzero(chunks != NO_QUESTION)
    rows, questions = going[served[page]], chunks[page, slot]
    result.order[rows, asked[served[page]] + slot] = questions
    result.answers[rows, questions] = recorded[rows, questions]
    result.pages[going[served]] += 1
    return going[served]
