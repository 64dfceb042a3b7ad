"""Questioning that aims at each student's scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask
from .normal import Normal
from .students import Completion
from .subscales import Subscales

# Where the maximum binds, everyone gets this share of it as the best fixed form; the rest follows their answers.
CORE_SHARE = 0.75
LONGEST_PLANNED, EXCHANGE_PASSES = 60, 4
TINY_VARIANCE = 1e-9


@dataclass(frozen=True, eq=False)
class ScoreGoal:
    normal: Normal
    subscales: Subscales
    precision: Floats  # (S,): the half-width of the 90% interval at which a score is known
    spread: float
    maximum: int | None

    @cached_property
    def targets(self) -> Floats:
        """(S,): the variances that must be reached."""
        return (self.precision / self.spread) ** 2

    @cached_property
    def totals(self) -> Floats:
        """(S,): the scores' variances in the sample."""
        weights = self.subscales.weights
        return np.maximum((weights @ self.normal.covariance * weights).sum(axis=1), TINY_VARIANCE)

    @cached_property
    def length(self) -> int:
        """About how many answers it takes."""
        covariance, weights, length = self.normal.covariance, self.subscales.weights, 0
        while ((excess := (weights @ covariance * weights).sum(axis=1) - self.targets) > TINY_VARIANCE).any():
            gains = np.minimum(self._reductions(covariance), np.maximum(excess, 0)[:, None]).T @ (1 / self.totals)
            column = covariance[:, gains.argmax()]
            covariance, length = covariance - np.outer(column, column) / column[gains.argmax()], length + 1
        return length

    @cached_property
    def is_short_of_room(self) -> bool:
        return self.maximum is not None and self.maximum < self.length

    @cached_property
    def core(self) -> Mask:
        """(J,). Choosing one question at a time is short-sighted, so a fixed form is improved by exchanges."""
        form: list[int] = []
        if self.maximum and self.is_short_of_room and self.maximum <= LONGEST_PLANNED:
            while len(form) < self.maximum:
                form.append(self._best_beside(form))
            for place in list(range(self.maximum)) * EXCHANGE_PASSES:
                form[place] = self._best_beside(form[:place] + form[place + 1 :])
            while len(form) > CORE_SHARE * self.maximum:
                form.remove(min(form, key=lambda question: self._loss([each for each in form if each != question])))
        return np.isin(np.arange(len(self.subscales.sizes)), form)

    def progress(self, answers: Ints, unasked: Mask) -> "ScoreProgress":
        return ScoreProgress(self, Completion(self.normal, self.subscales, answers, unasked))

    def _given(self, form: list[int]) -> Floats:
        covariance = self.normal.covariance
        return covariance - covariance[:, form] @ np.linalg.solve(covariance[np.ix_(form, form)], covariance[form])

    def _loss(self, form: list[int]) -> float:
        weights = self.subscales.weights
        return float((weights @ self._given(form) * weights).sum(axis=1) @ (1 / self.totals))

    def _best_beside(self, form: list[int]) -> int:
        return int((self._reductions(self._given(form)).T @ (1 / self.totals)).argmax())

    def _reductions(self, covariance: Floats) -> Floats:
        """(S, J): by how much each answer would lower each score's variance."""
        is_open = (covariance.diagonal() > TINY_VARIANCE) & self.subscales.ordered
        return (self.subscales.weights @ covariance) ** 2 * is_open / np.maximum(covariance.diagonal(), TINY_VARIANCE)


class ScoreProgress:
    """How near N respondents' scores are to the goal."""

    def __init__(self, goal: ScoreGoal, completion: Completion) -> None:
        self.goal, self.completion = goal, completion
        weights = completion.weights()
        self.shared = completion.conditioned.remaining(weights)  # (N, S, J)
        self.variances = np.einsum("nsj,nsj->ns", self.shared, weights) * ~np.isnan(completion.values)
        self.met: Mask = np.asarray((self.variances <= goal.targets + TINY_VARIANCE).all(axis=1))

    @property
    def left(self) -> Ints:
        return np.where(self.met, 0, np.maximum(self.goal.length - (self.completion.answers >= 0).sum(axis=1), 1))

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        """(len(rows), J): zero throughout where the chunk will already do."""
        goal = self.goal
        shared, own, variances = self._after(rows, chunk)
        excess = np.maximum(variances - goal.targets - TINY_VARIANCE, 0)
        reductions = shared**2 / np.maximum(own, TINY_VARIANCE)[:, None]
        if not goal.is_short_of_room:
            reductions = np.minimum(reductions, excess[:, :, None])
        gains = np.einsum("nsj,s->nj", reductions, 1 / goal.totals) * goal.subscales.ordered
        return (gains + goal.subscales.count * goal.core) * excess.any(axis=1, keepdims=True)

    def _after(self, rows: Ints, chunk: Ints) -> tuple[Floats, Floats, Floats]:
        """The scores' covariances with the answers, the answers' variances, and the scores', given the chunk."""
        conditioned, every = self.completion.conditioned, np.arange(len(rows))
        shared, own, variances = self.shared[rows], conditioned.variances[rows], self.variances[rows]
        if not chunk.size:
            return shared, own, variances
        picks = np.zeros((len(self.shared), chunk.shape[1], own.shape[1]))
        picks[rows] = np.eye(own.shape[1])[chunk]
        columns = conditioned.remaining(picks)[rows]
        for slot, question in enumerate(chunk.T):
            deviation = np.sqrt(np.maximum(columns[every, slot, question], TINY_VARIANCE))[:, None]
            column, effect = columns[:, slot] / deviation, shared[every, :, question] / deviation
            shared, own, variances = (
                shared - effect[:, :, None] * column[:, None],
                own - column**2,
                variances - effect**2,
            )
            columns = columns - (columns[every, :, question] / deviation)[:, :, None] * column[:, None]
        return shared, own, variances
