"""A part's subscales and unmarked questions, as the engine takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from questionnaires.schema.attempts import ScoreResult
from questionnaires.schema.cells import NO_ANSWER, NOT_ASKED, Answers
from questionnaires.schema.definition import Question, group_by_subscale
from questionnaires.schema.responses import Matrix, Responses, to_responses

from ..engine.core.arrays import Floats, Mask
from ..engine.mixture.fitted import FittedMixture
from ..engine.scores.differences import Estimate, pick
from ..engine.scores.figures import ClassFigures, Reference
from ..engine.scores.students import Completion, Scores, are_within
from ..engine.scores.subscales import Subscales


def describe_subscales(questions: Sequence[Question]) -> Subscales:
    names, sizes = list(group_by_subscale(questions)), np.array([len(question.options) for question in questions])
    values = np.zeros((len(questions), sizes.max()))
    for row, question in zip(values, questions, strict=True):
        is_turned = question.reversed and question.counts_towards
        row[: len(question.values)] = question.values[::-1] if is_turned else question.values
    index = tuple(names.index(question.counts_towards) if question.counts_towards else -1 for question in questions)
    ordered = np.array(
        [question.modelled and (question.ordered or len(question.options) == 2) for question in questions]
    )
    return Subscales(index, sizes, values, ordered)


@dataclass(frozen=True, eq=False)
class Scoring:
    """Without a model, nothing is predicted."""

    questions: tuple[Question, ...]
    fitted: FittedMixture | None = None
    fitted_columns: Mapping[str, int] = field(default_factory=dict)  # the model's questions, by their codes

    @cached_property
    def names(self) -> list[str]:
        return list(group_by_subscale(self.questions))

    @cached_property
    def subscales(self) -> Subscales:
        return describe_subscales(self.questions)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {question.code: column for column, question in enumerate(self.questions)}

    @cached_property
    def in_model(self) -> Mask:
        return np.array([question.code in self.fitted_columns for question in self.questions])

    @cached_property
    def reference(self) -> Reference:
        if self.fitted is None:
            return Reference.vague(self.subscales.sizes)
        columns = np.array([self.fitted_columns.get(question.code, -1) for question in self.questions])
        return self.fitted.reference.select(columns, self.subscales.sizes)

    @cached_property
    def precision(self) -> Floats:
        return self.subscales.precision(self.fitted.stopping.precision if self.fitted else None)

    def split(self, responses: Responses) -> tuple[Matrix, Mask]:
        """The answers, and which are to be predicted. Nothing is, for someone who has answered nothing."""
        cells = responses.aligned(self.questions, NOT_ASKED).answers
        has_answered = (cells[:, self.in_model] >= 0).any(axis=1, keepdims=True)
        return np.maximum(cells, NO_ANSWER), (cells == NOT_ASKED) & self.in_model & has_answered

    def figures(self, responses: Responses) -> ClassFigures:
        answers, unasked = self.split(responses)
        return ClassFigures(self.reference, self.subscales, answers, unasked, responses.weights)

    def class_means(self, figures: ClassFigures) -> dict[str, Estimate | None]:
        return {name: pick(figures.scores, s, self.subscales.spans[:, s]) for s, name in enumerate(self.names)}

    @cached_property
    def sample_means(self) -> dict[str, Estimate]:
        """Of the subscales whose questions the model has all learnt from."""
        if self.fitted is None or not self.fitted.rows:
            return {}
        subscales, normal = self.subscales, self.reference.normal
        means = subscales.average(subscales.count_as(normal.mean[None]), self.in_model[None])[0]
        variances = (subscales.weights @ normal.covariance * subscales.weights).sum(axis=1)
        rows, weighting = self.fitted.rows, self.fitted.weighting
        effective = weighting.effective_rows if weighting else None
        return {
            name: Estimate(float(means[s]), 0, float(variances[s]), rows, rows, 1, self.span(s), effective=effective)
            for s, name in enumerate(self.names)
            if self.in_model[subscales.members[s]].all()
        }

    def span(self, subscale: int) -> tuple[float, float]:
        lowest, highest = self.subscales.spans[:, subscale].tolist()
        return lowest, highest

    def score(self, answers: Answers) -> list[ScoreResult]:
        """One student's, from their own answers and the sample alone."""
        if not self.names:
            return []
        scores = self.complete(to_responses(self.questions, [answers])).scores(self.reference.spread)
        are_sure = are_within(scores.low, scores.high, self.precision)
        return [result for result in self.results(scores, are_sure, 0) if result]

    def complete(self, responses: Responses) -> Completion:
        """From each student's own answers and the sample alone."""
        return Completion(self.reference.normal, self.subscales, *self.split(responses))

    def are_sure(self, completion: Completion, subscale: int | None = None) -> Mask:
        """(N, S), or (N, 1) for one subscale. It never depends on the class, so a teacher sees what was told."""
        subscales, precision = self.subscales, self.precision
        if subscale is not None:
            subscales, precision = subscales.only(subscale), precision[[subscale]]
        scores = replace(completion, subscales=subscales, shift=None).scores(self.reference.spread)
        return are_within(scores.low, scores.high, precision)

    def results(self, scores: Scores, are_sure: Mask, row: int) -> list[ScoreResult | None]:
        values, lows, highs, sure = (each[row].tolist() for each in (scores.values, scores.low, scores.high, are_sure))
        return [
            None if np.isnan(values[s]) else ScoreResult(name, values[s], lows[s], highs[s], self.span(s), sure[s])
            for s, name in enumerate(self.names)
        ]
