"""Fit, tune, replay and simulate, on arrays. The pages and the commands come through here too.

Answers are a matrix with a row per respondent and a column per question. A cell is an option's position
from 0, with -1 or NaN for no answer. A matrix in which `fit` finds no 0 is taken to count from 1, and so are
those that `tune` and `replay` are given and `simulate` makes for that fit. With `sizes`, it counts from 1 only if
some cell is too large to be a position.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .core import replay as replaying
from .core.arrays import MISSING, Ints, Mask, Progress, check_answers, ignore_progress, stage
from .core.weights import keep_weighted, scale_weights
from .mixture.finding.search import DEFAULT_PRIOR, DEFAULT_PROFILES, search_profiles
from .mixture.fitted import FittedMixture
from .mixture.stopping import Stopping
from .mixture.style import check_style
from .mixture.validation import Validation, validate
from .scores.subscales import Subscales

__all__ = ["FittedMixture", "Stopping", "fit", "replay", "simulate", "tune"]


def fit(
    answers: ArrayLike,
    sizes: Sequence[int] | Ints | None = None,
    *,
    mixture: str | None = None,
    profiles: int | Sequence[int] = DEFAULT_PROFILES,
    choose: int | None = None,
    keep_unstable: bool = False,
    prior: float = DEFAULT_PRIOR,
    starts: int | None = None,
    seed: int = 0,
    threshold: float = Stopping.threshold,
    calibrate: bool = True,
    stopping: Stopping | None = None,
    subscales: Subscales | Sequence[int] = (),
    adaptive: Mask | None = None,
    weights: ArrayLike | None = None,
    check: bool = True,
    progress: Progress = ignore_progress,
) -> FittedMixture:
    """Search for the profiles, measure their stability, then calibrate and check the stop.

    `sizes` are the questions' numbers of options; by default, as many as each column shows. `stopping` holds
    every setting of the stop, in place of `threshold` and `calibrate`. The mixture is `auto` by default, but
    categorical where the aim is to replicate others' results: without a prior, or without calibration.
    `weights` are the rows' survey weights, on any scale. A row of weight 0 is left out. Without `check`, the
    stop is left for `tune` to calibrate and check.
    """
    codes = _matrix(answers)
    first_code = _find_first_code(codes, sizes)
    stopping = stopping or Stopping(threshold, confidence="calibrated" if calibrate else "posterior")
    options = _count_options(codes, first_code) if sizes is None else np.array(sizes)
    matrix = _positions(codes, options, first_code)
    if not isinstance(subscales, Subscales):
        subscales = Subscales.plain(options, subscales)
    scales = subscales.ordered & (options > 2)
    matrix, adaptive, weights = keep_weighted(matrix, adaptive, weights)
    unbiased = slice(None) if adaptive is None else ~adaptive
    search = search_profiles(
        matrix,
        options,
        scales,
        mixture=mixture or ("auto" if prior and stopping.calibrates else "categorical"),
        profiles=[int(profiles)] if isinstance(profiles, int | np.integer) else profiles,
        choose=choose,
        keep_unstable=keep_unstable,
        starts=starts,
        prior=prior,
        seed=seed,
        weights=weights,
        progress=stage(progress, 0, 0.6 if check else 1),
    )
    unchecked = FittedMixture(
        mixture=search.mixture,
        validation=Validation(search.mixture, None, 0),
        subscales=subscales,
        candidates=search.candidates,
        rows=search.rows,
        weighting=search.weighting,
        prior=prior,
        seed=seed,
        stability=search.stability,
        held_out=search.held_out,
        style_check=check_style(search.mixture, matrix[unbiased], scales, scale_weights(weights, unbiased)),
        search_seconds=search.seconds,
        first_code=first_code,
    )
    if not check:
        return unchecked
    return tune(
        unchecked,
        _codes(matrix, first_code),
        stopping,
        subscales=subscales,
        adaptive=adaptive,
        weights=weights,
        progress=stage(progress, 0.6, 1),
    )


def tune(
    fitted: FittedMixture,
    answers: ArrayLike,
    stopping: Stopping,
    *,
    subscales: Subscales | Sequence[int] = (),
    adaptive: Mask | None = None,
    weights: ArrayLike | None = None,
    own_rows: bool = True,
    progress: Progress = ignore_progress,
) -> FittedMixture:
    """The same profiles, calibrated and dry-run for other settings.

    `subscales` number each question's from 0, with -1 for none. `adaptive` marks the rows whose questions were
    chosen for them. `own_rows` says whether the profiles were estimated from these answers.
    """
    matrix = _positions(_matrix(answers), fitted.mixture.sizes, fitted.first_code)
    if not isinstance(subscales, Subscales):
        subscales = Subscales.plain(fitted.mixture.sizes, subscales)
    matrix, adaptive, weights = keep_weighted(matrix, adaptive, weights)
    validation = validate(
        fitted.mixture,
        matrix,
        stopping,
        subscales,
        adaptive=adaptive,
        weights=weights,
        prior=fitted.prior if own_rows else None,
        seed=fitted.seed,
        progress=progress,
    )
    return replace(fitted, stopping=stopping, subscales=subscales, validation=validation)


def replay(
    fitted: FittedMixture, answers: ArrayLike, *, longest_chunk: int = 4, threshold: float | None = None
) -> replaying.Replay:
    matrix = _positions(_matrix(answers), fitted.mixture.sizes, fitted.first_code)
    rule = replace(fitted.rule, longest_chunk=longest_chunk, threshold=threshold or fitted.rule.threshold)
    result = replaying.replay(fitted.predictor, rule, matrix)
    return replace(result, answers=_codes(result.answers, fitted.first_code))


def simulate(fitted: FittedMixture, rows: int, *, seed: int = 0) -> tuple[Ints, Ints]:
    """Simulated answers, and the profile behind each row."""
    positions, profiles = fitted.mixture.sample(rows, np.random.default_rng(seed))
    return _codes(positions, fitted.first_code), profiles


def _find_first_code(codes: Ints, sizes: Sequence[int] | Ints | None) -> int:
    """With `sizes`, the cells are positions wherever they can be."""
    if (codes == 0).any() or codes.max() < 0:
        return 0
    return int(sizes is None or (len(sizes) == codes.shape[1] and (codes >= np.array(sizes)).any()))


def _count_options(codes: Ints, first_code: int) -> Ints:
    sizes = np.maximum(codes.max(axis=0).astype(int) - first_code, 0) + 1
    chosen = np.array([len(np.unique(column[column >= 0])) for column in codes.T])
    if len(lacking := np.flatnonzero((chosen < sizes) & (chosen > 0))):
        question = lacking[0]
        warnings.warn(
            f"Question {question} is given the options {first_code} to {sizes[question] - 1 + first_code}, though only "
            f"{chosen[question]} were chosen; {len(lacking)} of the {len(sizes)} questions have such unchosen options. "
            "Give `sizes` if that is right. `eduform.ProfileModel` reads any codes.",
            stacklevel=3,
        )
    return sizes


def _positions(codes: Ints, sizes: Ints, first_code: int) -> Ints:
    if not first_code:
        check_answers(codes, sizes)
        return codes
    if codes.shape[1] == len(sizes) and (wrong := (codes == 0) | (codes > sizes)).any():
        row, question = np.argwhere(wrong)[0]
        raise ValueError(
            f"Row {row}, question {question} holds {codes[row, question]}; expected {MISSING} for missing or 1 to "
            f"{sizes[question]}, since the answers that are fitted have no 0 and so count from 1."
        )
    check_answers(positions := codes - (codes > 0), sizes)
    return positions


def _codes(positions: Ints, first_code: int) -> Ints:
    return positions + (positions >= 0) if first_code else positions


def _matrix(answers: ArrayLike) -> Ints:
    values = np.asarray(answers)
    if values.dtype.kind == "O" and hasattr(answers, "to_numpy"):
        # NumPy cannot make a number of pandas's NA.
        values = answers.astype("Float64").to_numpy(dtype=float, na_value=np.nan)  # type: ignore[union-attr]
    if values.dtype.kind not in "iu":
        values = np.nan_to_num(np.asarray(values, dtype=float), nan=MISSING)
    in_range = values.ndim == 2 and values.size and values.min() >= MISSING and values.max() <= 127
    if not in_range or (values.dtype.kind == "f" and (values % 1).any()):
        raise ValueError(f"Answers must be a matrix of whole numbers from -1 to 127, or NaN; got shape {values.shape}.")
    return values.astype(np.int8, copy=False)
