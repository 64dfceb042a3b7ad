"""What `replay` reports: a model's figures on a file of responses, and two tables with a row for each respondent."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from profiles.engine.core.arrays import Mask, Progress, ignore_progress, row_blocks
from profiles.engine.core.questioning import NO_QUESTION
from profiles.engine.core.replay import replay
from profiles.engine.core.weights import Weighting
from profiles.engine.mixture.validation import is_full
from profiles.engine.scores.figures import ClassFigures
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import Model
from profiles.families.quiz import QuizModel
from profiles.families.scoring import Scoring
from questionnaires.schema.responses import Responses

from .writing import Cell, Rows, defuse

Family = TypeVar("Family", bound=Model[Any])


class Replayed(ABC, Generic[Family]):
    def __init__(
        self,
        model: Family,
        responses: Responses,
        *,
        threshold: float | None,
        longest_chunk: int,
        seed: int,
        progress: Progress = ignore_progress,
    ) -> None:
        self.model, self.responses, self.recorded = model, responses, model.encode(responses)
        self.answered = (self.recorded >= 0).any(axis=1)  # in a quiz, a skipped question is a wrong answer
        self.rule = replace(model.rule, threshold=threshold or model.rule.threshold, longest_chunk=longest_chunk)
        self.result = replay(model.predictor(), self.rule, self.recorded, seed=seed, progress=progress)
        # The model's questions, in the file's order.
        self.columns = [model.columns[question.code] for question in responses.questions]

    @abstractmethod
    def figures(self) -> dict[str, Any]: ...

    @abstractmethod
    def outcomes(self) -> dict[str, Sequence[Cell]]:
        """The family's own columns of `rows`."""

    def rows(self) -> Rows:
        numbers = {question: str(number) for number, question in enumerate(self.columns, 1)}
        orders = [" ".join(numbers[j] for j in order if j != NO_QUESTION) for order in self.result.order.tolist()]
        table = {"asked": self.result.asked.tolist(), "pages": self.result.pages.tolist(), "order": orders}
        table |= self.outcomes()
        yield list(table)
        yield from zip(*table.values(), strict=True)

    def predictions(self, headers: Sequence[str]) -> Rows:
        """Each option position from 1, as it was answered or else as it is expected."""
        yield [defuse(header) for header in headers]
        for block in row_blocks(len(self.recorded), 5 * self.recorded.shape[1], 200_000):
            answers = self.result.answers[block]
            predicted = self.model.predictor().predict(answers)
            expected = np.where(answers >= 0, answers, predicted @ np.arange(predicted.shape[2]))
            yield from (1 + expected[:, self.columns]).round(4).tolist()


class ReplayedMixture(Replayed[MixtureModel]):
    @cached_property
    def scoring(self) -> Scoring:
        return self.model.scoring(self.model.questions)

    @cached_property
    def unasked(self) -> Mask:
        """A question without a recorded answer counts as skipped, as it does on the full form."""
        return (self.result.answers < 0) & (self.recorded >= 0)

    @cached_property
    def group(self) -> ClassFigures:
        reference, subscales, weights = self.scoring.reference, self.scoring.subscales, self.responses.weights
        if weights is None:
            return ClassFigures(reference, subscales, self.result.answers, self.unasked)
        rows = self.answered & (weights > 0)
        return ClassFigures(reference, subscales, self.result.answers[rows], self.unasked[rows], weights[rows])

    def subscales(self) -> dict[str, dict[str, float | None]]:
        means = self.scoring.class_means(self.group) if self.scoring.names else {}
        figures = {name: (mean.value, *mean.interval) if mean else (None,) * 3 for name, mean in means.items()}
        return {name: dict(zip(("mean", "low", "high"), each, strict=True)) for name, each in figures.items()}

    def scores(self) -> Rows:
        scores = self.group.complete(self.result.answers, self.unasked).scores(self.scoring.reference.spread)
        yield [defuse(name + suffix) for name in self.scoring.names for suffix in ("", "_low", "_high")]
        for row in np.stack([scores.values, scores.low, scores.high], axis=2).reshape(len(self.recorded), -1).tolist():
            yield [None if np.isnan(value) else value for value in row]

    def figures(self) -> dict[str, Any]:
        result, fitted = self.result, self.model.fitted
        # A row with many gaps has no full form to agree with.
        kept, compared = self.answered, is_full(self.recorded)
        agreed = (result.profile == fitted.mixture.classify(self.recorded))[compared]
        weighting = Weighting.of(self.responses.taking(np.flatnonzero(kept)).weights)
        return {
            "rows": int(kept.sum()),
            "questions": len(self.model.questions),
            "threshold": self.rule.threshold,
            "confidence_kind": fitted.confidence_kind,
            "asked": float(result.asked[kept].mean()),
            "pages": float(result.pages[kept].mean()),
            "passed": float(result.passed[kept].mean()),
            "full_rows": len(agreed),
            "confidence": float(result.confidence[compared].mean()) if len(agreed) else None,
            "agreement": float(agreed.mean()) if len(agreed) else None,
            "subscales": self.subscales(),
            "weighting": weighting and asdict(weighting),
        }

    def outcomes(self) -> dict[str, Sequence[Cell]]:
        """A row without answers keeps its place, and has no profile."""
        result, was_asked = self.result, self.result.asked > 0
        return {
            "profile": _only(was_asked, result.profile + 1),
            "confidence": _only(was_asked, result.confidence),
            "full_profile": _only(was_asked, self.model.fitted.mixture.classify(self.recorded) + 1),
            "passed": result.passed.astype(int).tolist(),
        }


class ReplayedQuiz(Replayed[QuizModel]):
    def figures(self) -> dict[str, Any]:
        low, high = self.model.predictor().believe(self.result.answers).interval
        complete, full = self.recorded.min(axis=1) >= 0, self.model.points.earned(self.recorded)
        measures = {"asked": self.result.asked, "coverage": (low <= full) & (full <= high), "width": high - low}
        means: dict[str, Any] = {
            name: float(values[complete].mean()) if complete.any() else None for name, values in measures.items()
        }
        summary = "No row has a full score to compare with."
        if complete.any():
            summary = (
                "{asked:.1f} questions on average; "
                "an interval {width:.1f} points wide held the full score for {coverage:.1%}."
            ).format(**means)
        return {
            "rows": int(self.answered.sum()),
            "full_rows": int(complete.sum()),
            **means,
            "summary": summary,
        }

    def outcomes(self) -> dict[str, Sequence[Cell]]:
        belief = self.model.predictor().believe(self.result.answers)
        low, high = belief.interval
        return {
            "right": (self.result.answers == 1).sum(axis=1).tolist(),
            "predicted_score": belief.score.round(3).tolist(),
            "score_low": low.tolist(),
            "score_high": high.tolist(),
            "full_score": _only(self.recorded.min(axis=1) >= 0, self.model.points.earned(self.recorded)),
        }


REPLAYS: dict[type, type[Replayed[Any]]] = {MixtureModel: ReplayedMixture, QuizModel: ReplayedQuiz}


def _only(rows: np.ndarray, values: np.ndarray) -> list[Cell]:
    return [value if is_kept else None for value, is_kept in zip(values.tolist(), rows.tolist(), strict=True)]
