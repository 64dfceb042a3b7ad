"""A batch's columns, with a cell for each respondent."""

from collections.abc import Mapping, Sequence

import numpy as np

from profiles.engine.core.arrays import Ints
from profiles.families.mixture import MixtureModel
from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.definition import Part

from ..reports.respondents import Cohort
from .marks import marked_cells
from .sources import Batch
from .writing import Cell, Cells, numbers


def model_cells(batch: Batch, part: Part) -> Cells:
    """What the part's models make of each row. The part is of the batch's own version."""
    answers = batch.respondents.of(part)
    found = [(each.rows, _profiled(each)) for each in answers.profiled]
    found += [(each.rows, marked_cells(each)) for each in answers.marked]
    return _spread(found, len(batch))


def _spread(cohorts: Sequence[tuple[Ints, Mapping[str, object]]], count: int) -> Cells:
    """From each cohort's rows and cells to whole columns."""
    columns: dict[str, np.ndarray] = {}
    for rows, cells in cohorts:
        for name, values in cells.items():
            columns.setdefault(name, np.full(count, None))[rows] = values
    return {name: column.tolist() for name, column in columns.items()}


def _profiled(cohort: Cohort[MixtureModel]) -> dict[str, object]:
    fitted, verdicts = cohort.model.fitted, cohort.verdicts
    known = (cohort.answers >= 0).any(axis=1) if fitted.has_probabilities else verdicts.full
    names = np.array(cohort.stored.names if cohort.stored else [], dtype=object)
    cells: dict[str, object] = {
        "model": cohort.model_id,
        "afterwards": int(cohort.afterwards),
        "profile": np.where(known, (verdicts.profile + 1).astype(object), np.array(None)),
        "profile_name": np.where(known, names[verdicts.profile], np.array(None)),
        "clear": verdicts.clear.astype(int).tolist(),
        "confidence_kind": fitted.confidence_kind,
    }
    if not fitted.from_theory:
        cells["clarity"] = numbers(verdicts.posterior[np.arange(len(cohort.rows)), verdicts.profile])
        posterior = np.where(known, verdicts.posterior.T, np.nan)
        cells |= {f"posterior{number}": numbers(column) for number, column in enumerate(posterior, 1)}
    if fitted.has_probabilities:
        cells["confidence"] = numbers(verdicts.probabilities.max(axis=1))
        cells |= {f"p{number}": numbers(column) for number, column in enumerate(verdicts.probabilities.T, 1)}
    return cells


def only_where_met(batch: Batch, part: Part, cells: Cells) -> Cells:
    """Nothing is predicted for a row that was routed out."""
    met = batch.respondents.of(part).met
    if met.all():
        return cells
    return {name: np.where(met, np.array(each, dtype=object), np.array(None)).tolist() for name, each in cells.items()}


def score_cells(batch: Batch, part: Part) -> dict[str, Cells]:
    """By subscale, with its questions in the batch's own version."""
    if not part.subscales:
        return {}
    scoring = batch.whole.of(part).scoring
    scores = batch.completion(part).scores(scoring.reference.spread)
    own = batch.respondents.of(part)
    are_sure = own.are_sure(own.scoring.complete(batch.respondents.given))
    sure = np.where(np.isnan(scores.values), np.array(None), are_sure.astype(int))
    return {
        name: {
            "score": numbers(scores.values[:, s], 4),
            "score_se": numbers(scores.deviations[:, s], 4),
            "score_from": numbers(scores.low[:, s], 4),
            "score_to": numbers(scores.high[:, s], 4),
            "score_sure": sure[:, s].tolist(),
        }
        for s, name in enumerate(scoring.names)
    }


def route_cells(batch: Batch, part: Part) -> Cells:
    rows = [_route(state, part) for state in batch.states]
    for cohort in batch.respondents.of(part).cohorts if rows else ():
        if isinstance(cohort.model, MixtureModel) and cohort.model.rule.maximum:
            for row in cohort.rows.tolist():
                if not rows[row]["ending"] and batch.identity["status"][row] == "finished":
                    rows[row]["ending"] = "maximum"
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}


def _route(state: AttemptState, part: Part) -> dict[str, Cell]:
    route, asked = state.routes[part.code], state.asked(part.code)
    ending = ""
    if route.is_routed_out:
        ending = "routed_out"
    elif not asked and part.by_code.keys() <= set(state.withheld):
        ending = "withheld"
    elif part.by_code.keys() <= {*asked, *state.routed_out, *state.withheld}:
        ending = "all_asked"
    elif route.took_way_out:
        ending = "threshold" if route.may_stop else "left"
    return {
        "ending": ending,
        "asked": len(asked),
        "pages": len(route.pages),
        "seconds": round(route.seconds, 1) if state.is_timed else None,
        "order": " ".join(asked),
        "stop_answered": route.stop.answered if route.stop else None,
        "stop_profile": route.stop.profile if route.stop else None,
        "stop_confidence": max(route.stop.probabilities, default=None) if route.stop else None,
        "told_profile_name": route.result.name if route.result else None,
        "adaptive": int(route.asking.adaptive),
    }
