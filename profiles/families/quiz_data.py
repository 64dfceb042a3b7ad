"""A quiz's model as versioned plain data. docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np

from questionnaires.schema import plain
from questionnaires.schema.definition import Question

from ..engine.quiz.ensemble import Ensemble
from ..engine.quiz.irt import Irt
from ..engine.quiz.poks import Poks
from ..engine.quiz.study import Stops
from .mixture_data import bounded_array, check_questions, read_versioned
from .quiz import PREDICTORS, Quiz, QuizSettings

FORMAT, FORMAT_VERSION = "eduform-quiz", 1
LARGEST = 1000


def to_data(quiz: Quiz) -> dict[str, Any]:
    simple = {name: getattr(quiz, name) for name in ("predictor", "spread", "rows", "missing_rows", "gains")}
    links = np.argwhere(quiz.poks.links)
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "questions": plain.to_data(quiz.questions),
        "settings": asdict(quiz.settings),
        "stops": quiz.stops and asdict(quiz.stops),
        "prior": quiz.poks.prior.tolist(),
        "links": links.tolist(),
        "shifts": [[quiz.poks.shifts[1, a, b].item(), quiz.poks.shifts[0, b, a].item()] for a, b in links],
        "log_weights": quiz.ensemble.log_weights.tolist(),
        "chances": quiz.ensemble.table.tolist(),
        "discrimination": quiz.irt.discrimination.tolist(),
        "intercept": quiz.irt.intercept.tolist(),
        **simple,
    }


def from_data(data: Any) -> Quiz:
    return read_versioned(data, FORMAT, FORMAT_VERSION, _read)


def _read(data: dict[str, Any]) -> Quiz:
    check_questions(questions := plain.from_data(data["questions"], tuple[Question, ...]))
    settings, count = msgspec.convert(data["settings"], QuizSettings), len(questions)
    if (
        data["predictor"] not in PREDICTORS
        or settings.variety < 1
        or settings.points(count) <= 0
        or not data["spread"] > 0
    ):
        raise ValueError("its predictor, variety, precision or spread is out of range.")
    prior, slopes, intercept = (
        bounded_array(data[name], (count,), name, LARGEST) for name in ("prior", "discrimination", "intercept")
    )
    weights = bounded_array(
        data["log_weights"], (len(data["log_weights"]), len(data["log_weights"][0])), "log_weights", LARGEST
    )
    chances = bounded_array(data["chances"], (weights.size, count), "chances", 1).clip(1e-6, 1 - 1e-6)
    links, shifts = np.zeros((count, count), dtype=bool), np.zeros((2, count, count))
    for (a, b), pair in zip(msgspec.convert(data["links"], list[tuple[int, int]]), data["shifts"], strict=True):
        links[a, b], (shifts[1, a, b], shifts[0, b, a]) = True, bounded_array(pair, (2,), "shifts", LARGEST)
    return Quiz(
        questions=questions,
        settings=settings,
        predictor=data["predictor"],
        poks=Poks(prior, links, shifts),
        ensemble=Ensemble(weights, chances),
        irt=Irt(np.abs(slopes), intercept),
        spread=float(data["spread"]),
        rows=int(data["rows"]),
        missing_rows=int(data["missing_rows"]),
        gains=msgspec.convert(data["gains"], dict[str, float]),
        stops=msgspec.convert(data["stops"], Stops | None),
    )
