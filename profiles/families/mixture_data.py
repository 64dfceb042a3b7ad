"""A fitted mixture as plain data. docs/formats.md describes it."""

from dataclasses import asdict, replace
from typing import Any

import msgspec
import numpy as np

from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import MOST_OPTIONS
from questionnaires.schema.upgrades import Data

from ..engine.core.arrays import Floats, option_mask
from ..engine.mixture.aims import AimRun
from ..engine.mixture.calibrated import Calibrated, Calibration
from ..engine.mixture.categorical import Mixture
from ..engine.mixture.dryrun import DryRun
from ..engine.mixture.factors import MOST_FACTORS, Factors
from ..engine.mixture.fitted import FittedMixture
from ..engine.mixture.forecast import Forecast
from ..engine.mixture.search import Candidate
from ..engine.mixture.stopping import Stopping
from ..engine.mixture.validation import Validation
from ..engine.scores.normal import Normal
from ..engine.scores.subscales import Subscales
from .data import bounded_array

MOST_PROFILES, MOST_PRIOR = 20, 1000


def write_fitted(fitted: FittedMixture) -> Data:
    mixture, validation = fitted.mixture, fitted.validation
    return {
        "weights": mixture.weights.tolist(),
        "probabilities": [mixture.table[:, j, :size].tolist() for j, size in enumerate(mixture.sizes)],
        "stopping": asdict(fitted.stopping),
        "forecast": _write_forecast(fitted.predictor) if isinstance(fitted.predictor, Calibrated) else None,
        "dry_run": validation.dry_run and asdict(validation.dry_run),
        "scores": _write_scores(validation),
        "stability": fitted.stability,
        "from_theory": fitted.from_theory,
        "missing_rows": validation.missing_rows,
        "candidates": [asdict(candidate) for candidate in fitted.candidates],
        "rows": fitted.rows,
        "prior": fitted.prior,
        "seed": fitted.seed,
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
    aims, spread = msgspec.convert(data["aims"], tuple[AimRun, ...]), float(data["spread"])
    lengths = {len(each) for run in aims for each in (run.explained, run.half_widths, run.precise)}
    if np.linalg.eigvalsh(normal.covariance)[0] < 1e-6 or not 0.1 <= spread <= 10 or lengths - {subscales.count}:
        raise ValueError("what it says of scores does not fit its questions.")
    return replace(validation, normal=normal, spread=spread, aims=aims)


def read_fitted(data: Data, questions: tuple[Question, ...], subscales: Subscales) -> FittedMixture:
    mixture = _read_mixture(data, questions)
    candidates = msgspec.convert(data["candidates"], tuple[Candidate, ...])
    from_theory = bool(data["from_theory"])
    if not from_theory and mixture.profiles not in [candidate.profiles for candidate in candidates]:
        raise ValueError("its own fit is not among its candidates.")
    stopping = msgspec.convert({"draws": False} | data["stopping"], Stopping)
    predictor = _read_forecast(data["forecast"], mixture) if data["forecast"] and mixture.profiles > 1 else mixture
    dry_run = _read_dry_run(data["dry_run"], mixture) if data["dry_run"] else None
    validation = Validation(predictor, dry_run, int(data["missing_rows"]))
    stabilities = mixture.profiles if len(data["stability"]) else 0
    return FittedMixture(
        mixture=mixture,
        validation=_read_scores(data["scores"], validation, subscales) if data.get("scores") else validation,
        stopping=stopping,
        subscales=subscales,
        candidates=candidates,
        rows=int(data["rows"]),
        prior=float(bounded_array(data["prior"], (), "the prior", MOST_PRIOR)),
        seed=int(data["seed"]),
        stability=tuple(bounded_array(data["stability"], (stabilities,), "the stability", 1).tolist()),
        from_theory=from_theory,
    )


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
    table = np.zeros((profiles, *option_mask(sizes).shape))
    for j, (question, rows) in enumerate(zip(questions, data["probabilities"], strict=True)):
        table[:, j, : sizes[j]] = _distributions(rows, (profiles, sizes[j]), f"the probabilities of {question.code}")
    return Mixture(_distributions(data["weights"], (profiles,), "the weights"), table, sizes)


def _distributions(values: Any, shape: tuple[int, ...], name: str) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not (array >= 0).all() or not np.allclose(array.sum(axis=-1), 1):
        raise ValueError(f"{name} must be numbers from 0 that sum to 1, in the shape {tuple(map(int, shape))}.")
    return array
