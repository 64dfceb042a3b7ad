"""Item analysis, from complete real answers only: the group's full forms or, if they are few, the sample's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from profiles.engine.scores.items import ItemAnalysis, analyse_items
from profiles.families.scoring import describe_subscales
from questionnaires.models import Origin, Sample
from questionnaires.schema.definition import Question
from questionnaires.schema.responses import Responses

from .respondents import PartAnswers

ENOUGH_ROWS, MOST_ROWS = 30, 5000


@dataclass(frozen=True)
class ItemRow:
    question: Question
    with_the_rest: float | None
    alpha_without: float | None
    looks_turned: bool


@dataclass(frozen=True)
class Reliability:
    alpha: float
    rows: int
    source: str  # "own", "sample" or "simulated"
    items: list[ItemRow]

    @property
    def doubtful(self) -> list[Question]:
        return [item.question for item in self.items if item.looks_turned]


class ItemAnalyst:
    def __init__(self, sample: Sample | None) -> None:
        self.sample = sample

    @cached_property
    def _imported(self) -> Responses | None:
        return self.sample.cells.unbiased if self.sample else None

    def analyse(self, answers: PartAnswers) -> dict[str, Reliability | None]:
        own = answers.respondents.given.taking(np.flatnonzero(~answers.adaptive)[:MOST_ROWS])
        return {name: self._analyse(questions, own) for name, questions in answers.part.subscales.items()}

    def _analyse(self, questions: Sequence[Question], own: Responses) -> Reliability | None:
        analysis, source = _measure(questions, own), "own"
        rows = analysis.rows if analysis else 0
        if rows < ENOUGH_ROWS and self.sample and self._imported:
            imported = _measure(questions, self._imported.taking(slice(MOST_ROWS)))
            if imported and imported.rows > rows:
                analysis, source = imported, "simulated" if self.sample.origin == Origin.SIMULATED else "sample"
        if analysis is None:
            return None
        columns = zip(questions, analysis.with_the_rest, analysis.alpha_without, analysis.looks_turned, strict=True)
        items = [
            ItemRow(question, _known(rest), _known(without), bool(turned))
            for question, rest, without, turned in columns
        ]
        return Reliability(analysis.alpha, analysis.rows, source, items)


def _measure(questions: Sequence[Question], responses: Responses) -> ItemAnalysis | None:
    answers = responses.positions(questions)
    return analyse_items(describe_subscales(questions).count_as(answers[(answers >= 0).all(axis=1)]))


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
