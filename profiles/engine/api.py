"""The engine's public interface: fit, replay and simulate, on arrays.

Answers are a matrix with a row per respondent and a column per question. A cell is an option's position
from 0, with -1 or NaN for no answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .core import replay as replaying
from .core.arrays import MISSING, Ints, check_answers
from .core.questioning import Rule
from .mixture.categorical import Mixture
from .mixture.search import DEFAULT_PRIOR, DEFAULT_PROFILES, Candidate, search_profiles
from .mixture.validation import Validation, validate

__all__ = ["Fit", "fit", "replay", "simulate"]


@dataclass(frozen=True, eq=False)
class Fit:
    mixture: Mixture
    candidates: tuple[Candidate, ...]
    validation: Validation
    rule: Rule


def fit(
    answers: ArrayLike,
    sizes: Sequence[int] | None = None,
    *,
    profiles: int | Sequence[int] = DEFAULT_PROFILES,
    prior: float = DEFAULT_PRIOR,
    starts: int | None = None,
    threshold: float = 0.8,
    calibrate: bool = True,
    seed: int = 0,
) -> Fit:
    """`sizes` are the questions' numbers of options; by default, as many as each column shows."""
    matrix = _matrix(answers)
    widths = np.maximum(matrix.max(axis=0), 0).astype(int) + 1 if sizes is None else np.array(sizes)
    counts = [profiles] if isinstance(profiles, int) else profiles
    search, rule = (
        search_profiles(matrix, widths, profiles=counts, starts=starts, prior=prior, seed=seed),
        Rule(threshold),
    )
    validation = validate(search.mixture, matrix, rule, calibrate=calibrate, prior=prior, seed=seed)
    return Fit(search.mixture, search.candidates, validation, replace(rule, stops_early=not validation.missing_rows))


def replay(fitted: Fit, answers: ArrayLike, *, longest_chunk: int = 4) -> replaying.Replay:
    check_answers(matrix := _matrix(answers), fitted.mixture.sizes)
    return replaying.replay(fitted.validation.predictor, replace(fitted.rule, longest_chunk=longest_chunk), matrix)


def simulate(fitted: Fit, rows: int, *, seed: int = 0) -> tuple[Ints, Ints]:
    """Simulated answers, and the profile behind each row."""
    return fitted.mixture.sample(rows, np.random.default_rng(seed))


def _matrix(answers: ArrayLike) -> Ints:
    values = np.nan_to_num(np.asarray(answers, dtype=float), nan=MISSING)
    if values.ndim != 2 or not values.size or not np.isin(values, np.arange(MISSING, 128)).all():
        raise ValueError(f"Answers must be a matrix of whole numbers from -1 to 127, or NaN; got shape {values.shape}.")
    return values.astype(np.int8)
