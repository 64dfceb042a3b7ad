"""Cross-validation: calibrate a mixture's confidence, and check whether stopping early is safe."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, Mask, Progress, ignore_progress, join_records
from ..core.predictor import Predictor
from ..core.replay import Replay
from ..core.weights import scale_weights
from ..scores.normal import Normal, fit_normal
from ..scores.students import DEFAULT_SPREAD
from ..scores.subscales import Subscales
from .aims import AimRun, measure_spread, serve_aim, try_aims
from .calibrated import Calibrated, Calibration, expected_left
from .calibrating import compare_predictions, explore, learn_pace, learn_pooling
from .components import Mixture
from .dryrun import DryRun, Pages, Trial, serve, summarise
from .factors import fit_factors
from .finding.optimum import estimate_roughly, refit
from .finding.ordinal import likelihood_like
from .forecast import Forecast
from .stopping import Stopping

FOLDS = 5
EXAMPLES = 48  # training rows on which a fold chooses its fixed short form
# A row stands for a full form if it answers this share of the questions.
FULL_SHARE = 0.8
FEWEST_FOR_DRY_RUN, FEWEST_TO_STOP_EARLY, FEWEST_DISAGREEMENTS = 25, 60, 12
# Under this many rows each of them has a say in which optimum is found, so a fold's fit starts afresh.
FRESH_BELOW, FRESH_STARTS = 2000, 10
# Under the real chunks, agreement may fall this far short of the threshold, and the claim exceed it by
# this much and two standard errors.
SHORTFALL, EXCESS = 0.02, 0.03
# Beyond these, more rows would change nothing but the waiting time.
MOST_FITTED, MOST_REPLAYED, MOST_REPLAYED_CELLS = 20_000, 2000, 150_000


@dataclass(frozen=True, eq=False)
class Validation:
    predictor: Predictor
    dry_run: DryRun | None
    missing_rows: int  # about how many more full forms it takes to show that stopping early is safe
    normal: Normal | None = None
    spread: float = DEFAULT_SPREAD  # the half-width of a score's interval, in its standard deviations
    aims: tuple[AimRun, ...] = ()

    def __repr__(self) -> str:
        return f"Validation(dry_run={self.dry_run!r}, missing_rows={self.missing_rows})"


def is_full(answers: Ints) -> Mask:
    return (answers >= 0).mean(axis=1) >= FULL_SHARE


def rows_needed(threshold: float) -> int:
    """Enough for the dry run to meet some students whose stop is wrong, if the claim is only just true."""
    return max(FEWEST_TO_STOP_EARLY, round(FEWEST_DISAGREEMENTS / max(1 - threshold, 0.01)))


def validate(
    mixture: Mixture,
    answers: Ints,
    stopping: Stopping,
    subscales: Subscales,
    *,
    adaptive: Mask | None = None,
    weights: Floats | None = None,
    prior: float | None,
    seed: int,
    progress: Progress = ignore_progress,
) -> Validation:
    """Rows marked `adaptive` had their questions chosen for them. They count towards each fold's mixture,
    as they did towards this one, and towards nothing else. A prior of None says that the mixture was not
    estimated from these rows, so every fold keeps it.

    `weights` enter what describes the population: each fold's mixture, and the answers' means and covariance. The
    forecast, its calibration and the dry run are promises to each person who answers, so there everyone counts once.
    """
    if mixture.profiles == 1 and not subscales.count:
        return Validation(mixture, None, 0)
    calibrate, threshold = stopping.calibrates and mixture.profiles > 1, stopping.threshold
    rng = np.random.default_rng(seed)
    unbiased = np.ones(len(answers), dtype=bool) if adaptive is None else ~adaptive
    kept = rng.permutation(np.flatnonzero((answers >= 0).any(axis=1)))
    kept = np.concatenate([kept[unbiased[kept]][:MOST_FITTED], kept[~unbiased[kept]][:MOST_FITTED]])
    answers, unbiased = answers[kept], unbiased[kept]
    weights = scale_weights(weights, kept)
    full = np.flatnonzero(unbiased & is_full(answers))
    is_checked = calibrate or stopping.aim != "profile"
    missing = max(0, rows_needed(threshold) - len(full)) if is_checked else 0
    predictor = _predictor(mixture, answers[unbiased], calibrate)
    normal = fit_normal(answers[unbiased], mixture.sizes, scale_weights(weights, unbiased))
    if len(full) < FEWEST_FOR_DRY_RUN:
        return Validation(predictor, None, missing, normal)

    tested = full[: min(MOST_REPLAYED, max(rows_needed(threshold), MOST_REPLAYED_CELLS // answers.shape[1]))]
    for_profile = replace(stopping, aim="profile").rule(subscales, normal, DEFAULT_SPREAD, profiles=mixture.profiles)
    trials = []
    for fold in range(FOLDS):
        progress(0.6 * fold / FOLDS)
        training, recorded = np.delete(np.arange(len(answers)), tested[fold::FOLDS]), answers[tested[fold::FOLDS]]
        own = (
            mixture
            if prior is None
            else _refit(mixture, answers[training], scale_weights(weights, training), prior, seed)
        )
        in_full = training[unbiased[training]]
        rival = _predictor(own, answers[in_full], calibrate)
        own_normal = fit_normal(answers[in_full], own.sizes, scale_weights(weights, in_full))
        explored = recorded if mixture.profiles > 1 else recorded[:1]
        paths = explore(rival, explored, own.classify(explored), for_profile, seed=fold)
        trials.append(Trial(rival, own, recorded, paths, answers[training[:EXAMPLES]], own_normal, fold))
    progress(0.6)

    validation = _try(Validation(predictor, None, missing, normal), mixture, trials, stopping, subscales, rng)
    progress(1)
    if calibrate and not missing and validation.dry_run and not _holds(validation.dry_run, threshold):
        return replace(validation, missing_rows=len(full))
    return validation


def _holds(report: DryRun, threshold: float) -> bool:
    """Among those who would be told a profile: the maximum's cut-offs are told that none stands out."""
    told = report.rows * (1 - report.capped)
    if told < FEWEST_FOR_DRY_RUN:
        return True
    error = (threshold * (1 - threshold) / told) ** 0.5
    return report.told_agreement >= max(threshold - SHORTFALL, report.told_claimed - EXCESS - 2 * error)


def _refit(mixture: Mixture, answers: Ints, weights: Floats | None, prior: float, seed: int) -> Mixture:
    likelihood = likelihood_like(mixture, answers, prior, weights)
    if len(answers) >= FRESH_BELOW:
        return refit(likelihood, mixture)
    return estimate_roughly(likelihood, mixture.profiles, starts=FRESH_STARTS, seed=seed)


def _predictor(mixture: Mixture, answers: Ints, calibrate: bool) -> Predictor:
    if not calibrate:
        return mixture
    calibration = Calibration() if len(answers) >= FEWEST_FOR_DRY_RUN else Calibration(factor_share=0)
    return Calibrated(Forecast(mixture, fit_factors(answers, mixture.sizes)), calibration)


def _try(
    untried: Validation,
    mixture: Mixture,
    trials: list[Trial],
    stopping: Stopping,
    subscales: Subscales,
    rng: np.random.Generator,
) -> Validation:
    """The predictor is calibrated on all folds. Each fold is tried under what the others alone gave."""
    predictor, spread, for_scores = untried.predictor, DEFAULT_SPREAD, stopping.aim != "profile" and subscales.count
    if isinstance(predictor, Calibrated):
        calibration, trials = _cross_calibrate(trials, stopping.threshold, rng)
    if for_scores:
        # Where the stop comes depends on the spread, so a first replay measures it.
        spread = measure_spread(trials, serve_aim(trials, stopping, subscales, spread), subscales)
    rules = [stopping.rule(subscales, trial.normal, spread, profiles=mixture.profiles) for trial in trials]
    replays: list[Replay]
    replays, pages = map(list, zip(*map(serve, trials, rules), strict=True))
    if isinstance(predictor, Calibrated):
        if not for_scores:
            pace, pages = _cross_pace(pages, stopping.threshold)
            calibration = replace(calibration, pace=pace)
        predictor = replace(predictor, calibration=calibration)
    if subscales.count and not for_scores:
        spread = measure_spread(trials, replays, subscales)

    dry_run = summarise(mixture, trials, replays, join_records(pages), rules[0], rng) if mixture.profiles > 1 else None
    aims = try_aims(trials, replays, stopping, subscales, spread) if subscales.count else ()
    return replace(untried, predictor=predictor, dry_run=dry_run, spread=spread, aims=aims)


def _others(fold: int) -> list[int]:
    return [other for other in range(FOLDS) if other != fold]


def _cross_calibrate(
    trials: list[Trial], threshold: float, rng: np.random.Generator
) -> tuple[Calibration, list[Trial]]:
    predictors = [trial.predictor for trial in trials if isinstance(trial.predictor, Calibrated)]
    sums = np.array([compare_predictions(p, t.recorded, rng) for p, t in zip(predictors, trials, strict=True)])

    def learn(folds: list[int]) -> Calibration:
        gain, spread = sums[folds].sum(axis=0)
        pooling = learn_pooling(join_records([trials[fold].paths for fold in folds]), threshold)
        return Calibration(pooling, factor_share=float(np.clip(gain / max(spread, 1e-12), 0, 1)))

    crossed = [replace(predictor, calibration=learn(_others(fold))) for fold, predictor in enumerate(predictors)]
    return learn(list(range(FOLDS))), [replace(t, predictor=p) for t, p in zip(trials, crossed, strict=True)]


def _cross_pace(pages: list[Pages], threshold: float) -> tuple[tuple[float, ...], list[Pages]]:
    """The pace changes no page, so it can be learnt from the very pages that it will be shown on."""

    def learn(folds: list[int]) -> tuple[float, ...]:
        joined = join_records([pages[fold] for fold in folds])
        return learn_pace(joined.confidence, joined.known, joined.left, threshold)

    estimates = [
        expected_left(learn(_others(f)), each.confidence, each.known, threshold) for f, each in enumerate(pages)
    ]
    crossed = [replace(p, estimate=np.minimum(p.room, e).round()) for p, e in zip(pages, estimates, strict=True)]
    return learn(list(range(FOLDS))), crossed
