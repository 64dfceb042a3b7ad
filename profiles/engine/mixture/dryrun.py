"""The dry run: what adaptive questioning would have saved and cost, on rows that the model had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import MISSING, Floats, Ints, join_records, wilson_interval
from ..core.predictor import Predictor
from ..core.questioning import Rule, Situation
from ..core.replay import Replay, replay
from ..scores.normal import Normal
from .calibrated import Calibrated
from .calibrating import Paths
from .components import Mixture

CURVE_POINTS = 12
Curve = Sequence[Sequence[float]]  # pairs of mean questions and agreement


@dataclass(frozen=True)
class DryRun:
    rows: int
    asked: float
    pages: float
    agreement: float
    claimed: float
    passed: float  # the share that passed the threshold
    capped: float  # the share that the maximum, or a stop for the scores, ended without passing it
    told_agreement: float  # among all but those, and so among those who are told a profile
    told_claimed: float
    histogram: Sequence[int]  # respondents, by the number of questions from 0
    ask_rates: Sequence[float]
    explained: float | None  # R2 of unasked answers' positions; None where everything was asked
    hits: float | None  # how often the likeliest option was the real one
    hits_by_guessing: float | None  # the same for each question's most common option
    progress_error: float  # of the estimate of questions left, over all pages: mean absolute, then mean
    progress_bias: float
    adaptive_curve: Curve
    fixed_curve: Curve
    random_curve: Curve
    # How the sample looked at the stop, to compare later groups with.
    stop_shares: Sequence[float]
    surprise: float
    surprise_deviation: float
    stop_table: Sequence[Sequence[float]] = ()  # as `tabulate_stops` gives it; older models have none

    def __repr__(self) -> str:
        return f"DryRun(rows={self.rows}, asked={self.asked:.1f}, agreement={self.agreement:.3f})"

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.told_agreement, max(1, self.rows * (1 - self.capped)))


@dataclass(frozen=True, eq=False)
class Trial:
    """One fold: a model that has not seen these rows, and their paths one question at a time."""

    predictor: Predictor
    mixture: Mixture
    recorded: Ints
    paths: Paths
    examples: Ints  # some of the rows that the model has seen
    normal: Normal
    seed: int = 0

    @property
    def pooling(self) -> Sequence[float]:
        return self.predictor.calibration.pooling if isinstance(self.predictor, Calibrated) else (1,)


@dataclass(frozen=True, eq=False)
class Pages:
    """Every page that a replay served."""

    confidence: Floats
    known: Ints
    room: Ints
    estimate: Floats  # of the questions left, this page's included
    left: Ints  # as it turned out


def serve(trial: Trial, rule: Rule) -> tuple[Replay, Pages]:
    """The fold's replay under the real rule and chunks."""
    shown = []

    def watch(rows: Ints, situation: Situation) -> None:
        columns = rows, situation.belief.confidence, situation.answered.sum(axis=1)
        going = ~situation.passed & (situation.room > 0)
        shown.append([column[going] for column in (*columns, situation.room, situation.left)])

    result = replay(trial.predictor, rule, trial.recorded, watch, seed=trial.seed)
    rows, confidence, known, room, estimate = map(np.concatenate, zip(*shown, strict=True))
    return result, Pages(confidence, known, room, estimate, result.asked[rows] - known)


def summarise(
    mixture: Mixture,
    trials: Sequence[Trial],
    replays: Sequence[Replay],
    pages: Pages,
    rule: Rule,
    rng: np.random.Generator,
) -> DryRun:
    result, errors = join_records(replays), pages.estimate - pages.left
    truth = np.concatenate([trial.mixture.classify(trial.recorded) for trial in trials])
    pairs = [(trial, replayed.answers) for trial, replayed in zip(trials, replays, strict=True)]
    surprises = np.concatenate([surprise(trial.mixture, answers) for trial, answers in pairs])
    questions, recorded = result.answers.shape[1], np.concatenate([trial.recorded for trial in trials])
    lengths = np.unique(np.geomspace(1, questions, CURVE_POINTS).round().astype(int))
    agreed, capped = result.profile == truth, ~result.passed & (result.asked == (rule.maximum or -1))
    if rule.goal:
        capped = result.confidence <= rule.threshold
    told = ~capped | capped.all()
    explained, hits, hits_by_guessing = _prediction_quality(pairs)
    return DryRun(
        rows=len(truth),
        asked=float(result.asked.mean()),
        pages=float(result.pages.mean()),
        agreement=float(agreed.mean()),
        claimed=float(result.confidence.mean()),
        passed=float(result.passed.mean()),
        capped=float(capped.mean()),
        told_agreement=float(agreed[told].mean()),
        told_claimed=float(result.confidence[told].mean()),
        histogram=np.bincount(result.asked).tolist(),
        ask_rates=(result.answers >= 0).mean(axis=0).round(4).tolist(),
        explained=explained,
        hits=hits,
        hits_by_guessing=hits_by_guessing,
        progress_error=float(np.abs(errors).mean()),
        progress_bias=float(errors.mean()),
        adaptive_curve=adaptive_curve(trials, rule.threshold),
        fixed_curve=form_curve(trials, [_best_fixed_order(trial) for trial in trials], lengths),
        random_curve=form_curve(trials, [rng.random(t.recorded.shape).argsort(axis=1) for t in trials], lengths),
        stop_shares=profile_shares(mixture, result.answers).tolist(),
        surprise=float(surprises.mean()),
        surprise_deviation=float(surprises.std()),
        stop_table=tabulate_stops(mixture, recorded, result.answers).round(3).tolist(),
    )


def profile_shares(mixture: Mixture, answers: Ints) -> Floats:
    return np.bincount(mixture.classify(answers), minlength=mixture.profiles) / len(answers)


def tabulate_stops(mixture: Mixture, recorded: Ints, at_stop: Ints) -> Floats:
    """(K, K): the full forms' posteriors, summed by the most probable profile at the stop."""
    return mixture.posterior(recorded).T @ np.eye(mixture.profiles)[mixture.classify(at_stop)]


def surprise(mixture: Mixture, answers: Ints) -> Floats:
    """(N,): minus the log-likelihood of each respondent, per answer."""
    return -mixture.log_likelihoods(answers) / np.maximum((answers >= 0).sum(axis=1), 1)


def _prediction_quality(pairs: Sequence[tuple[Trial, Ints]]) -> tuple[float | None, float | None, float | None]:
    sums = np.zeros(5)
    for trial, answers in pairs:
        hidden = (answers < 0) & (trial.recorded >= 0)
        real, predicted = trial.recorded[hidden], trial.predictor.predict(answers)[hidden]
        overall = np.tensordot(trial.mixture.weights, trial.mixture.table, axes=1)[hidden.nonzero()[1]]
        errors = [((each @ np.arange(each.shape[1]) - real) ** 2).sum() for each in (predicted, overall)]
        sums += [*errors, *((each.argmax(axis=1) == real).sum() for each in (predicted, overall)), len(real)]
    error, spread, hits, guessed, count = sums.tolist()
    return (1 - error / spread, hits / count, guessed / count) if spread else (None, None, None)


def adaptive_curve(trials: Sequence[Trial], threshold: float) -> Curve:
    beliefs = [trial.paths.probabilities(trial.pooling) for trial in trials]
    paths = join_records([replace(trial.paths, evidence=np.empty(0)) for trial in trials])
    confidence = np.concatenate([each.max(axis=1) for each in beliefs])
    agreed = np.concatenate([each.argmax(axis=1) for each in beliefs]) == paths.truth
    least_doubt = max(1e-4, min(1 - threshold, 1 - float(np.median(confidence[paths.last]))))
    stops = [paths.stops(confidence, 1 - doubt) for doubt in np.geomspace(0.7, least_doubt, 2 * CURVE_POINTS)]
    return sorted({(round(float(paths.known[s].mean()), 2), round(float(agreed[s].mean()), 4)) for s in stops})


def _best_fixed_order(trial: Trial) -> Ints:
    """(1, J): greedily, by the mean gain over some respondents who have answered the questions so far."""
    answers, order = np.full_like(trial.examples, MISSING), list[int]()
    rows, questions = np.arange(len(answers)), answers.shape[1]
    while len(order) < questions:
        gains = trial.predictor.believe(answers).gains(rows, np.empty((len(rows), 0), dtype=int)).mean(axis=0)
        gains[order] = -np.inf
        # Late in a long form the order matters little, so several are taken at a time.
        chunk = np.argsort(-gains, kind="stable")[: min(1 + len(order) // 10, questions - len(order))].tolist()
        answers[:, chunk] = trial.examples[:, chunk]
        order += chunk
    return np.array([order])


def form_curve(trials: Sequence[Trial], orders: Sequence[Ints], lengths: Ints) -> Curve:
    """Agreement when everyone gets the first questions of an order, or of their own."""
    agreed = np.zeros(len(lengths))
    for trial, order in zip(trials, orders, strict=True):
        order = np.broadcast_to(order, trial.recorded.shape)
        rank = np.empty(order.shape, dtype=int)
        np.put_along_axis(rank, order, np.take_along_axis(trial.recorded >= 0, order, axis=1).cumsum(axis=1), axis=1)
        truth = trial.mixture.classify(trial.recorded)
        for index, length in enumerate(lengths):
            belief = trial.predictor.believe(np.where(rank <= length, trial.recorded, MISSING))
            agreed[index] += (belief.probabilities.argmax(axis=1) == truth).sum()
    shares = agreed / sum(len(trial.recorded) for trial in trials)
    return list(zip(lengths.tolist(), shares.round(4).tolist(), strict=True))
