"""A model as versioned plain data, for the database and for model files. docs/formats.md describes it."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

import msgspec
import numpy as np

from questionnaires.errors import InputError
from questionnaires.schema import plain
from questionnaires.schema.checking import check_question
from questionnaires.schema.definition import MOST_QUESTIONS, Question

from ..engine.core.arrays import Floats, option_mask
from ..engine.mixture.calibrated import Calibrated, Calibration
from ..engine.mixture.categorical import Mixture
from ..engine.mixture.dryrun import DryRun
from ..engine.mixture.factors import MOST_FACTORS, Factors
from ..engine.mixture.forecast import Forecast
from ..engine.mixture.search import Candidate
from ..engine.mixture.validation import Validation
from .mixture import MOST_PROFILES, Model, Stopping

FORMAT, FORMAT_VERSION = "eduform-model", 1
Read = TypeVar("Read")


def to_data(model: Model) -> dict[str, Any]:
    mixture = model.mixture
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "questions": plain.to_data(model.questions),
        "weights": mixture.weights.tolist(),
        "probabilities": [mixture.table[:, j, :size].tolist() for j, size in enumerate(mixture.sizes)],
        "stopping": asdict(model.stopping),
        "forecast": _write_forecast(model.predictor) if isinstance(model.predictor, Calibrated) else None,
        "dry_run": model.validation.dry_run and asdict(model.validation.dry_run),
        "stability": model.stability,
        "from_theory": model.from_theory,
        "missing_rows": model.validation.missing_rows,
        "candidates": [asdict(candidate) for candidate in model.candidates],
        "rows": model.rows,
        "prior": model.prior,
        "seed": model.seed,
    }


def _write_forecast(predictor: Calibrated) -> dict[str, Any]:
    factors, sizes = predictor.forecast.factors, predictor.forecast.mixture.sizes
    return {
        "marginals": [row[:size].tolist() for row, size in zip(factors.marginals, sizes, strict=True)],
        "loadings": [rows[:size].round(7).tolist() for rows, size in zip(factors.loadings, sizes, strict=True)],
        **asdict(predictor.calibration),
    }


def from_data(data: Any) -> Model:
    return read_versioned(data, FORMAT, FORMAT_VERSION, _read_model)


def read_versioned(data: Any, name: str, version: int, read: Callable[[dict[str, Any]], Read]) -> Read:
    if not isinstance(data, dict) or data.get("format") != name:
        raise InputError("This is not an EDUFORM model.")
    if data.get("format_version") != version:
        raise InputError(f"The model has format version {data.get('format_version')!r}; this EDUFORM reads {version}.")
    try:
        return read(data)
    except KeyError as error:
        raise InputError(f"The model is damaged: {error} is missing.") from error
    except (TypeError, ValueError, OverflowError, IndexError, msgspec.ValidationError) as error:
        raise InputError(f"The model is damaged: {error}") from error


def _read_model(data: dict[str, Any]) -> Model:
    questions = plain.from_data(data["questions"], tuple[Question, ...])
    check_questions(questions)
    mixture = _read_mixture(data, questions)
    candidates = msgspec.convert(data["candidates"], tuple[Candidate, ...])
    from_theory = bool(data["from_theory"])
    if not from_theory and mixture.profiles not in [candidate.profiles for candidate in candidates]:
        raise ValueError("its own fit is not among its candidates.")
    stopping = msgspec.convert(data["stopping"], Stopping)
    stopping.rule(questions)
    predictor = _read_forecast(data["forecast"], mixture) if data["forecast"] and mixture.profiles > 1 else mixture
    dry_run = _read_dry_run(data["dry_run"], mixture) if data["dry_run"] else None
    validation = Validation(predictor, dry_run, int(data["missing_rows"]))
    stability = tuple(
        bounded_array(data["stability"], (len(data["stability"]) and mixture.profiles,), "the stability", 1).tolist()
    )
    rows, prior, seed = int(data["rows"]), float(data["prior"]), int(data["seed"])
    return Model(questions, mixture, candidates, rows, prior, seed, stopping, validation, stability, from_theory)


def _read_dry_run(data: Any, mixture: Mixture) -> DryRun:
    run = msgspec.convert(data, DryRun)
    curves = [np.array(curve, dtype=float) for curve in (run.adaptive_curve, run.fixed_curve, run.random_curve)]
    shares = [run.told_agreement, run.capped, *run.ask_rates, *run.stop_shares, *(s for c in curves for _x, s in c)]
    lengths = len(run.ask_rates), len(run.stop_shares), sum(run.histogram[1:])
    sound = (
        lengths == (len(mixture.sizes), mixture.profiles, run.rows)
        and min(run.histogram) >= 0
        and all(map(len, curves))
    )
    if not (sound and run.rows and all(0 <= share <= 1 for share in shares)):
        raise ValueError("its dry run does not fit its questions and profiles.")
    return run


def _read_forecast(data: dict[str, Any], mixture: Mixture) -> Calibrated:
    exists, count = option_mask(mixture.sizes), len(data["loadings"][0][0])
    if not 1 <= count <= MOST_FACTORS:
        raise ValueError(f"it needs 1 to {MOST_FACTORS} factors.")
    marginals, loadings = np.zeros(exists.shape), np.zeros((*exists.shape, count))
    for j, size in enumerate(mixture.sizes):
        marginals[j, :size] = _distributions(data["marginals"][j], (size,), "the marginals")
        loadings[j, :size] = bounded_array(data["loadings"][j], (size, count), "the loadings", 2)
    pooling, pace = (
        tuple(bounded_array(data[name], (3,), f"the {name}", 100).tolist()) for name in ("pooling", "pace")
    )
    share = abs(float(bounded_array(data["factor_share"], (), "the factor share", 1)))
    return Calibrated(Forecast(mixture, Factors(marginals, loadings)), Calibration(pooling, pace, share))


def bounded_array(values: Any, shape: tuple[int, ...], name: str, bound: float) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not (np.abs(array) <= bound).all():
        raise ValueError(f"{name} must be within ±{bound}, in the shape {tuple(map(int, shape))}.")
    return array


def check_questions(questions: tuple[Question, ...]) -> None:
    if not 1 <= len({question.code for question in questions if question.modelled}) == len(questions) <= MOST_QUESTIONS:
        raise ValueError(f"it needs 1 to {MOST_QUESTIONS} questions with options, each with a code of its own.")
    for question in questions:
        check_question(question)


def _read_mixture(data: dict[str, Any], questions: tuple[Question, ...]) -> Mixture:
    profiles = len(data["weights"])
    if not 1 <= profiles <= MOST_PROFILES or len(data["probabilities"]) != len(questions):
        raise ValueError(f"it needs 1 to {MOST_PROFILES} weights, and probabilities for every question.")
    sizes = np.array([len(question.options) for question in questions])
    table = np.zeros((profiles, *option_mask(sizes).shape))
    for j, (question, rows) in enumerate(zip(questions, data["probabilities"], strict=True)):
        table[:, j, : sizes[j]] = _distributions(rows, (profiles, sizes[j]), f"the probabilities of {question.code}")
    return Mixture(_distributions(data["weights"], (profiles,), "the weights"), table, sizes)


def _distributions(values: Any, shape: tuple[int, ...], name: str) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not (array >= 0).all() or not np.allclose(array.sum(axis=-1), 1):
        raise ValueError(f"{name} must be numbers from 0 that sum to 1, in the shape {tuple(map(int, shape))}.")
    return array
