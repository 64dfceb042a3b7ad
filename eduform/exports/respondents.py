"""A batch's columns, with a cell for each respondent."""

from collections.abc import Sequence

import numpy as np

from profiles.engine.core.arrays import Floats
from questionnaires.models import Attempt
from questionnaires.schema.cells import STATES
from questionnaires.schema.definition import Part, Question, name_codes

from ..reports.group import Cohort
from ..reports.subscales import Subscale, score
from .columns import option_cells
from .sources import Batch
from .writing import Cell, Cells

STATE_NAMES = np.array(["answered", *(STATES[code] for code in sorted(STATES))], dtype=object)


def numbers(values: Floats, digits: int = 6) -> list[Cell]:
    return np.where(np.isnan(values), None, values.astype(float).round(digits)).tolist()  # type: ignore[call-overload]


def answers_and_states(batch: Batch, question: Question, *, labels: bool) -> tuple[Sequence[Cell], Sequence[Cell]]:
    if (column := batch.group.columns.get(question.code)) is not None:
        cells = batch.group.cells[:, column]
        values = np.array([*option_cells(question, labels=labels), None], dtype=object)
        return values[np.maximum(cells, -1)].tolist(), STATE_NAMES[np.minimum(cells, 0)].tolist()
    given = [attempt.answers for attempt in batch.attempts] or [{}] * len(batch)
    present = "withheld" if batch.anonymous else "answered"
    states = [
        "not_asked" if question.code not in each else present if batch.anonymous or each[question.code] else "skipped"
        for each in given
    ]
    return [None if batch.anonymous else each.get(question.code) for each in given], states


def profile_cells(batch: Batch, part: Part) -> Cells:
    columns: dict[str, np.ndarray] = {}
    for cohort in batch.group.cohorts:
        for name, values in _judged(cohort).items() if cohort.part.code == part.code else ():
            columns.setdefault(name, np.full(len(batch), None))[cohort.rows] = values
    return {name: column.tolist() for name, column in columns.items()}


def _judged(cohort: Cohort) -> dict[str, object]:
    model, verdicts = cohort.stored.model, cohort.verdicts
    known = (cohort.answers >= 0).any(axis=1) if model.has_probabilities else verdicts.full
    cells: dict[str, object] = {
        "model": cohort.stored.pk,
        "afterwards": int(cohort.afterwards),
        "profile": np.where(known, (verdicts.profile + 1).astype(object), np.array(None)),
        "profile_name": np.where(known, np.array(cohort.stored.names, dtype=object)[verdicts.profile], np.array(None)),
        "clear": verdicts.clear.astype(int).tolist(),
        "confidence_kind": model.confidence_kind,
    }
    if not model.from_theory:
        cells["clarity"] = numbers(verdicts.posterior[np.arange(len(cohort.rows)), verdicts.profile])
    if model.has_probabilities:
        cells["confidence"] = numbers(verdicts.probabilities.max(axis=1))
        cells |= {f"p{number}": numbers(column) for number, column in enumerate(verdicts.probabilities.T, 1)}
    return cells


def score_cells(batch: Batch, subscale: Subscale) -> Cells:
    """By the subscale's questions in the batch's own version, which may be fewer."""
    own = tuple(
        q
        for q in batch.group.definition.with_options
        if q.subscale == subscale.name and q.code in subscale.part.by_code
    )
    if not (own := tuple(question for question in own if question.modelled and question.ordered)):
        return {}
    (scores,) = score(batch.group, [Subscale(subscale.part, subscale.name, own)])
    return {"score": numbers(scores.values, 4), "score_se": numbers(np.sqrt(scores.variances) + 0 * scores.values, 4)}


def order_of(attempt: Attempt, part: Part) -> list[str]:
    """The part's questions as they were put. A page that was never sent back does not count."""
    pages = attempt.routes.get(part.code, {}).get("pages", [])
    return [code for page in pages for code in page if code in attempt.answers]


def route_cells(batch: Batch, part: Part) -> Cells:
    own = next((each for each in batch.group.definition.parts if each.code == part.code), None)
    maximums = {
        row: c.stored.model.rule.maximum for c in batch.group.cohorts if c.part is own for row in c.rows.tolist()
    }
    rows = [_route(attempt, own, maximums.get(row)) for row, attempt in enumerate(batch.attempts)] if own else []
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}


def _route(attempt: Attempt, part: Part, maximum: int | None) -> dict[str, Cell]:
    route, told, order = attempt.routes.get(part.code, {}), attempt.told.get(part.code, {}), order_of(attempt, part)
    stop = told.get("stop", {})
    if len(order) == len(part.questions):
        ending = "all_asked"
    elif route.get("took_way_out"):
        ending = "threshold" if route["may_stop"] else "left"
    else:
        ending = "maximum" if maximum and attempt.finished_at else ""
    return {
        "ending": ending,
        "asked": len(order),
        "pages": len(route.get("pages", [])),
        "seconds": round(sum(route.get("seconds", [])), 1),
        "order": " ".join(order),
        "stop_answered": stop.get("answered"),
        "stop_profile": stop.get("profile"),
        "stop_confidence": max(stop.get("probabilities", []), default=None),
        "told_profile_name": told.get("result", {}).get("name"),
    }


def quiz_cells(batch: Batch, part: Part) -> Cells:
    """The part's columns, and with a question's code before them, each question's."""
    columns: dict[str, np.ndarray] = {}
    for cohort in (each for each in batch.group.quizzes if each.part.code == part.code):
        marked = cohort.marked
        found: dict[str, object] = {
            "model": cohort.model_id,
            "right": marked.right.tolist(),
            "predicted_score": numbers(marked.predicted, 3),
            "score_low": marked.low.tolist(),
            "score_high": marked.high.tolist(),
        }
        found |= {
            f"{code}__mastery": numbers(marked.mastery[name], 4)
            for name, code in skill_codes(part).items()
            if name in marked.mastery
        }
        for question, marks, chances in zip(cohort.part.keyed, cohort.marks.T, marked.chances.T, strict=True):
            found[f"{question.code} right"] = np.array([0, 1, None])[marks]
            found[f"{question.code} chance"] = numbers(np.where(marks < 0, chances, np.nan))
        for name, values in found.items():
            columns.setdefault(name, np.full(len(batch), None))[cohort.rows] = values
    return {name: column.tolist() for name, column in columns.items()}


def skill_codes(part: Part) -> dict[str, str]:
    return name_codes(skill for question in part.keyed for skill in question.skills)
