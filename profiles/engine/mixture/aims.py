"""What each aim would cost and give, on rows that the model had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..core.arrays import Floats, Mask, join_records
from ..core.replay import Replay, replay
from ..scores.students import DEFAULT_SPREAD, Completion, Scores, are_within, learn_spread
from ..scores.subscales import Subscales
from .dryrun import Trial
from .stopping import AIMS, Stopping

# Each fold replays this many rows for an aim that was not chosen, and fewer of a long form.
MOST_ROWS, MOST_CELLS = 60, 3000


@dataclass(frozen=True)
class AimRun:
    aim: str
    asked: float
    told: float  # the share whose confidence passed the threshold
    # For each subscale: R² of the full form's score, half of its interval, and the share who reach the precision.
    explained: Sequence[float]
    half_widths: Sequence[float]
    precise: Sequence[float]


def serve_aim(trials: Sequence[Trial], stopping: Stopping, subscales: Subscales, spread: float) -> list[Replay]:
    rows = min(MOST_ROWS, max(10, MOST_CELLS // len(subscales.sizes)))
    replays = []
    for trial in trials:
        rule = stopping.rule(subscales, trial.normal, spread, profiles=trial.mixture.profiles)
        replays.append(replay(trial.predictor, rule, trial.recorded[:rows], seed=trial.seed))
    return replays


def measure_spread(trials: Sequence[Trial], replays: Sequence[Replay], subscales: Subscales) -> float:
    scores, truth = _score(trials, replays, subscales, DEFAULT_SPREAD)
    is_predicted = np.nan_to_num(scores.deviations) > 1e-6
    return learn_spread((scores.values - truth)[is_predicted] / scores.deviations[is_predicted])


def try_aims(
    trials: Sequence[Trial], chosen: Sequence[Replay], stopping: Stopping, subscales: Subscales, spread: float
) -> tuple[AimRun, ...]:
    """`chosen` are the replays of the aim that was chosen."""
    runs = []
    for aim in AIMS if trials[0].mixture.profiles > 1 else ("scores",):
        replays = chosen if aim == stopping.aim else serve_aim(trials, replace(stopping, aim=aim), subscales, spread)
        (scores, truth), result = _score(trials, replays, subscales, spread), join_records(replays)
        mean = partial(_mean, rows=~np.isnan(truth))
        explained = 1 - mean((scores.values - truth) ** 2) / np.maximum(mean((truth - mean(truth)) ** 2), 1e-9)
        run = AimRun(
            aim=aim,
            asked=float(result.asked.mean()),
            told=float((result.confidence > stopping.threshold).mean()),
            explained=explained.clip(0, 1).round(3).tolist(),
            half_widths=mean((scores.high - scores.low) / 2).round(3).tolist(),
            precise=mean(are_within(scores.low, scores.high, subscales.precision(stopping.precision)))
            .round(3)
            .tolist(),
        )
        runs.append(run)
    return tuple(runs)


def _mean(values: Floats | Mask, rows: Mask) -> Floats:
    return np.where(rows, values, 0).sum(axis=0) / np.maximum(rows.sum(axis=0), 1)


def _score(
    trials: Sequence[Trial], replays: Sequence[Replay], subscales: Subscales, spread: float
) -> tuple[Scores, Floats]:
    """At the stop, and on the full form."""
    scores, truth = [], []
    for trial, result in zip(trials, replays, strict=True):
        recorded = trial.recorded[: len(result.answers)]
        unasked = (recorded >= 0) & (result.answers < 0)
        scores.append(Completion(trial.normal, subscales, result.answers, unasked).scores(spread))
        truth.append(subscales.score(recorded))
    return join_records(scores), np.vstack(truth)
