"""The study of Desmarais and Pelczer (2010): how like real students are simulated ones?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Mask, Progress, ignore_progress
from ..quiz import study
from ..quiz.ensemble import fit_ensemble
from ..quiz.poks import fit_poks, without_inference
from ..quiz.scoring import Knowledge
from . import generators
from .methods import METHODS, prepare

RUNS, REPLAYED_RUNS = 10, 3
PREDICTORS: dict[str, Callable[[Ints], Knowledge]] = {"none": without_inference, "poks": fit_poks, "best": fit_ensemble}
MEASURES = ("mean", "simulated_mean", "students", "questions", "skills", "different")


@dataclass(frozen=True)
class Study:
    similarity: dict[str, dict[str, tuple[float, float] | None]]  # by method and measure: the mean and deviation
    curves: dict[str, dict[str, list[float]]]  # by data and predictor
    gain: dict[str, dict[str, float]]
    noise: float  # the share of marks that the 2PL changes, and so the row of noise does


def run_study(marks: Ints, skills: Mask | None, seed: int = 0, progress: Progress = ignore_progress) -> Study:
    rng, sizes = np.random.default_rng(seed), np.full(marks.shape[1], 2)
    methods = [method for method in METHODS if method != "qmatrix" or skills is not None]
    ways = {method: prepare(method, marks, sizes, skills, seed) for method in methods}
    runs = {method: [generate(rng).answers for _ in range(RUNS)] for method, generate in ways.items()}
    similarity = {method: _summarise([_compare(marks, run, skills) for run in each]) for method, each in runs.items()}
    noise = (similarity["irt"]["different"] or (0,))[0]
    runs["noise"] = [generators.noise(marks, noise, rng) for _ in range(RUNS)]
    # Leaving one out fits a model for every student, so one run of it takes as long as many.
    replayed = 1 if len(marks) < study.LEAVE_ONE_OUT_BELOW else REPLAYED_RUNS
    data, curves = {"real": [marks] * replayed} | {name: each[:replayed] for name, each in runs.items()}, {}
    for index, (name, sets) in enumerate(data.items()):
        progress(index / len(data))
        curves[name] = {
            predictor: np.mean(
                [study.cross_validate(each, fit, seed + run) for run, each in enumerate(sets)], axis=0
            ).tolist()
            for predictor, fit in PREDICTORS.items()
        }
    gain = {
        name: {key: study.accuracy_gain(np.array(curve)) for key, curve in each.items()}
        for name, each in curves.items()
    }
    return Study(similarity, curves, gain, noise)


def _compare(real: Ints, simulated: Ints, skills: Mask | None) -> list[float]:
    known = real >= 0
    students, questions = (
        [(each == 1).sum(axis=axis) / np.maximum(known.sum(axis=axis), 1) for each in (real, simulated)]
        for axis in (1, 0)
    )
    levels = [generators.mastery(each, skills).ravel() for each in (real, simulated)] if skills is not None else None
    return [
        real[known].mean(),
        simulated[known].mean(),
        _correlation(*students),
        _correlation(*questions),
        _correlation(*levels) if levels else np.nan,
        (real != simulated)[known].mean(),
    ]


def _correlation(one: Floats, other: Floats) -> float:
    return float(np.corrcoef(one, other)[0, 1]) if np.ptp(one) > 1e-9 < np.ptp(other) else np.nan


def _summarise(runs: list[list[float]]) -> dict[str, tuple[float, float] | None]:
    """A correlation with something constant has no value."""
    known = [column[~np.isnan(column)] for column in np.array(runs).T]
    return {
        name: (float(each.mean()), float(each.std(ddof=1))) if len(each) > 1 else None
        for name, each in zip(MEASURES, known, strict=True)
    }
