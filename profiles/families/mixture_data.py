"""A fitted mixture as plain data. docs/formats.md describes it."""

from dataclasses import asdict, astuple, replace
from typing import Any

import msgspec
import numpy as np

from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import MOST_OPTIONS
from questionnaires.schema.upgrades import Data, Format

from ..engine.core.arrays import Floats, Ints, option_mask
from ..engine.core.weights import Weighting
from ..engine.mixture.aims import AimRun
from ..engine.mixture.calibrated import Calibrated, Calibration
from ..engine.mixture.components import Mixture, Styles
from ..engine.mixture.dryrun import DryRun
from ..engine.mixture.factors import MOST_FACTORS, Factors
from ..engine.mixture.finding.candidates import Candidate
from ..engine.mixture.finding.kinds import HeldOut
from ..engine.mixture.finding.pilot import MOST_STYLES
from ..engine.mixture.fitted import FittedMixture
from ..engine.mixture.forecast import Forecast
from ..engine.mixture.stopping import AIMS, Stopping
from ..engine.mixture.style import StyleCheck
from ..engine.mixture.validation import Validation
from ..engine.scores.normal import Normal
from ..engine.scores.subscales import Subscales
from .data import bounded_array, read_count, read_record

MOST_PROFILES, MOST_PRIOR, LARGEST_TILT = 20, 1000, 50
LARGEST_SEED = 2**63 - 1
FLAWS = {"", "tiny", "twins", "small", "unstable"}


def _add_styles(data: Data) -> Data:
    """Version 1 had only the categorical mixture."""
    return data | {"styles": None, "held_out": None, "kind_by_hand": False, "style_check": None}


MODEL_FORMAT = Format("eduform-model", (_add_styles,))


def write_fitted(fitted: FittedMixture) -> Data:
    mixture, validation = fitted.mixture, fitted.validation
    return {
        "weights": mixture.weights.tolist(),
        "probabilities": _by_question(mixture.table, mixture.sizes),
        "styles": mixture.styles and _write_styles(mixture.styles, mixture.sizes),
        "stopping": asdict(fitted.stopping),
        "forecast": _write_forecast(fitted.predictor) if isinstance(fitted.predictor, Calibrated) else None,
        "dry_run": validation.dry_run and asdict(validation.dry_run),
        "scores": _write_scores(validation),
        "stability": fitted.stability,
        "held_out": fitted.held_out and asdict(fitted.held_out),
        "kind_by_hand": fitted.is_kind_by_hand,
        "style_check": fitted.style_check and asdict(fitted.style_check),
        "from_theory": fitted.from_theory,
        "missing_rows": validation.missing_rows,
        "candidates": [asdict(candidate) for candidate in fitted.candidates],
        "rows": fitted.rows,
        "weighting": fitted.weighting and asdict(fitted.weighting),
        "prior": fitted.prior,
        "seed": fitted.seed,
    }


def _by_question(table: Floats, sizes: Ints) -> list[Any]:
    return [table[:, j, :size].tolist() for j, size in enumerate(sizes)]


def _write_styles(styles: Styles, sizes: Ints) -> Data:
    return {
        "weights": styles.weights.tolist(),
        "scales": styles.scales.tolist(),
        "neutral": _by_question(styles.neutral, sizes),
        "tilts": _by_question(styles.tilts, sizes),
    }


def _write_forecast(predictor: Calibrated) -> Data:
    factors, sizes = predictor.forecast.factors, predictor.forecast.mixture.sizes
    return {
        "marginals": [row[:size].tolist() for row, size in zip(factors.marginals, sizes, strict=True)],
        "loadings": [rows[:size].round(7).tolist() for rows, size in zip(factors.loadings, sizes, strict=True)],
        **asdict(predictor.calibration),
    }


def _write_scores(validation: Validation) -> Data | None:
    if (normal := validation.normal) is None:
        return None
    return {
        "mean": normal.mean.round(6).tolist(),
        "covariance": [row[: j + 1] for j, row in enumerate(normal.covariance.round(6).tolist())],
        "spread": validation.spread,
        "aims": [asdict(run) for run in validation.aims],
    }


def _read_scores(data: Data, validation: Validation, subscales: Subscales) -> Validation:
    count = len(subscales.sizes)
    lower = np.zeros((count, count))
    for j, row in zip(range(count), data["covariance"], strict=True):
        lower[j, : j + 1] = bounded_array(row, (j + 1,), "the covariance", MOST_OPTIONS**2)
    normal = Normal(bounded_array(data["mean"], (count,), "the mean", MOST_OPTIONS), lower + np.tril(lower, -1).T)
    aims, spread = read_record(data["aims"], tuple[AimRun, ...], "aims"), float(data["spread"])
    if any(run.aim not in AIMS for run in aims):
        raise ValueError(f"each aim must be one of {AIMS}.")
    lengths = {len(each) for run in aims for each in (run.explained, run.half_widths, run.precise)}
    if np.linalg.eigvalsh(normal.covariance)[0] < 1e-6 or not 0.1 <= spread <= 10 or lengths - {subscales.count}:
        raise ValueError("what it says of scores does not fit its questions.")
    return replace(validation, normal=normal, spread=spread, aims=aims)


def read_fitted(data: Data, questions: tuple[Question, ...], subscales: Subscales) -> FittedMixture:
    mixture = _read_mixture(data, questions)
    candidates = _read_candidates(data["candidates"])
    from_theory = bool(data["from_theory"])
    if not from_theory and mixture.profiles not in [candidate.profiles for candidate in candidates]:
        raise ValueError("its own fit is not among its candidates.")
    stopping = read_record({"draws": False} | data["stopping"], Stopping, "stopping")
    predictor = _read_forecast(data["forecast"], mixture) if data["forecast"] and mixture.profiles > 1 else mixture
    dry_run = _read_dry_run(data["dry_run"], mixture) if data["dry_run"] else None
    validation = Validation(predictor, dry_run, read_count(data, "missing_rows"))
    stabilities = mixture.profiles if len(data["stability"]) else 0
    return FittedMixture(
        mixture=mixture,
        validation=_read_scores(data["scores"], validation, subscales) if data.get("scores") else validation,
        stopping=stopping,
        subscales=subscales,
        candidates=candidates,
        rows=read_count(data, "rows"),
        weighting=_read_weighting(data.get("weighting")),
        prior=_read_prior(data["prior"]),
        seed=read_count(data, "seed", LARGEST_SEED),
        stability=tuple(bounded_array(data["stability"], (stabilities,), "the stability", 1).tolist()),
        held_out=read_record(data["held_out"], HeldOut | None, "held_out"),
        is_kind_by_hand=bool(data["kind_by_hand"]),
        style_check=_read_style_check(data["style_check"]) if data["style_check"] else None,
        from_theory=from_theory,
    )


def _read_candidates(data: Any) -> tuple[Candidate, ...]:
    candidates = read_record(data, tuple[Candidate, ...], "candidates")
    if any(candidate.flaw not in FLAWS for candidate in candidates):
        raise ValueError(f"a candidate's flaw must be one of {sorted(FLAWS)}.")
    return candidates


def _read_weighting(data: Any) -> Weighting | None:
    weighting: Weighting | None = read_record(data, Weighting | None, "weighting")
    if weighting and min(astuple(weighting)) < 0.999:
        raise ValueError("each figure of its weighting must be 1 or more.")
    return weighting


def _read_prior(prior: Any) -> float:
    if not isinstance(prior, int | float) or not 0 <= prior <= MOST_PRIOR:
        raise ValueError(f"the prior is {prior!r:.20}; it must be a number from 0 to {MOST_PRIOR}.")
    return float(prior)


def _read_style_check(data: Any) -> StyleCheck:
    check = msgspec.convert(data, StyleCheck)
    bounded_array(astuple(check), (3,), "the style check", 1.001)
    return check


def _read_dry_run(data: Any, mixture: Mixture) -> DryRun:
    run = read_record(data, DryRun, "dry_run")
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
    if run.stop_table and bounded_array(run.stop_table, (mixture.profiles,) * 2, "the stop table", run.rows).min() < 0:
        raise ValueError("its stop table has a negative count.")
    return run


def _read_forecast(data: Data, mixture: Mixture) -> Calibrated:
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


def _read_mixture(data: Data, questions: tuple[Question, ...]) -> Mixture:
    profiles = len(data["weights"])
    if not 1 <= profiles <= MOST_PROFILES or len(data["probabilities"]) != len(questions):
        raise ValueError(f"it needs 1 to {MOST_PROFILES} weights, and probabilities for every question.")
    sizes = np.array([len(question.options) for question in questions])
    weights = _distributions(data["weights"], (profiles,), "the weights")
    mixture = Mixture(weights, _read_table(data["probabilities"], questions, profiles), sizes)
    if not data["styles"]:
        return mixture
    ordinal = Mixture.ordinal(weights, _read_styles(data["styles"], questions, mixture), sizes)
    if not np.allclose(ordinal.table, mixture.table, atol=1e-6):
        raise ValueError("its styles do not give its probabilities.")
    return ordinal


def _read_table(rows: Any, questions: tuple[Question, ...], profiles: int) -> Floats:
    table = np.zeros((profiles, len(questions), max(len(question.options) for question in questions)))
    for j, (question, own) in enumerate(zip(questions, rows, strict=True)):
        size = len(question.options)
        table[:, j, :size] = _distributions(own, (profiles, size), f"the probabilities of {question.code}")
    return table


def _read_styles(data: Data, questions: tuple[Question, ...], mixture: Mixture) -> Styles:
    count, sizes = len(data["weights"]), mixture.sizes
    scales = np.array(msgspec.convert(data["scales"], list[bool]))
    if not 1 <= count <= MOST_STYLES or scales.shape != sizes.shape or not scales.any() or sizes[scales].min() < 3:
        raise ValueError(f"it needs 1 to {MOST_STYLES} styles, on scales of three or more options.")
    tilts = np.zeros((count, *mixture.table.shape[1:]))
    for j, (size, own) in enumerate(zip(sizes, data["tilts"], strict=True)):
        tilts[:, j, :size] = bounded_array(own, (count, size), "the tilts", LARGEST_TILT)
    neutral = _read_table(data["neutral"], questions, mixture.profiles)
    return Styles(scales, _distributions(data["weights"], (count,), "the styles' weights"), neutral, tilts)


def _distributions(values: Any, shape: tuple[int, ...], name: str) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not (array >= 0).all() or not np.allclose(array.sum(axis=-1), 1):
        raise ValueError(f"{name} must be numbers from 0 that sum to 1, in the shape {tuple(map(int, shape))}.")
    return array
