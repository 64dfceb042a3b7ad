"""What `fit` reports of a model."""

from dataclasses import asdict
from typing import Any

import numpy as np

from profiles.families.mixture import MixtureModel
from profiles.families.quiz import QuizModel
from profiles.families.sentences import describe_kind, describe_number
from profiles.families.weighting import describe_weighted_fit
from questionnaires.schema.definition import group_by_subscale

CANDIDATE_COLUMNS = {
    "profiles": "d",
    "log_likelihood": ".3f",
    "parameters": "d",
    "score": ".1f",
    "aic": ".1f",
    "bic": ".1f",
    "adjusted_bic": ".1f",
    "entropy": ".3f",
    "smallest": ".3f",
    "best_starts": "d",
    "stability": ".2f",
    "flaw": "s",
}


def report_mixture(model: MixtureModel) -> dict[str, Any]:
    fitted = model.fitted
    return {
        "profiles": fitted.profiles,
        "mixture": fitted.mixture.kind,
        "styles": fitted.mixture.style_weights.tolist(),
        "held_out": fitted.held_out and asdict(fitted.held_out),
        "style_check": fitted.style_check and asdict(fitted.style_check),
        "still_rising": fitted.is_still_rising,
        "log_likelihood": fitted.chosen.log_likelihood,
        "search_seconds": fitted.search_seconds,
        "rows": fitted.rows,
        "weighting": fitted.weighting and asdict(fitted.weighting),
        "questions": len(model.questions),
        "weights": fitted.mixture.weights.tolist(),
        "stability": fitted.stability,
        "candidates": [asdict(each) | {"adjusted_bic": each.adjusted_bic} for each in fitted.candidates],
        "confidence": fitted.stopping.confidence,
        "stops_early": fitted.rule.stops_early,
        "missing_rows": fitted.validation.missing_rows,
        "dry_run": fitted.validation.dry_run and asdict(fitted.validation.dry_run),
        "aim": fitted.stopping.aim,
        "subscales": list(group_by_subscale(model.questions)),
        "aims": [asdict(run) for run in fitted.validation.aims],
        "notes": [
            *(describe_kind(fitted) if fitted.profiles > 1 else ()),
            *describe_number(fitted),
            *describe_weighted_fit(fitted.weighting),
        ],
        "summary": model.summary,
    }


def report_quiz(model: QuizModel) -> dict[str, Any]:
    fitted, codes = model.fitted, list(model.columns)
    links = [[codes[a], codes[b]] for a, b in np.argwhere(fitted.estimates.poks.links)]
    return {
        "predictor": fitted.predictor,
        "rows": fitted.rows,
        "questions": len(codes),
        "gain": fitted.gains,
        "links": links,
        "precision": fitted.scorer.precision,
        "dry_run": fitted.stops and asdict(fitted.stops),
        "summary": f"{len(links)} POKS links; predictor: {fitted.predictor}. {model.summary}",
    }


def tabulate_candidates(candidates: list[dict[str, Any]]) -> list[str]:
    rows = [list(CANDIDATE_COLUMNS)]
    for candidate in candidates:
        rows.append(
            ["-" if candidate[key] is None else format(candidate[key], form) for key, form in CANDIDATE_COLUMNS.items()]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]
