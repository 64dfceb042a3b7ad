"""Learning a calibration from out-of-fold replays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Mask, one_hot, safe_log, softmax, wilson_interval
from ..core.predictor import Predictor
from ..core.questioning import Rule, Situation
from ..core.replay import replay
from .calibrated import Calibrated, CalibratedBelief, Calibration, pace_terms

# The default calibration counts for as much as this many respondents.
DEFAULT_WEIGHT = 10
# The pooling is cooled until, at the stop, agreement is shown (one-sided, 95%) to be within this of the
# threshold, and the mean claim is above it by no more than its standard error.
TOLERANCE, COOLINGS = 0.05, np.linspace(1, 0.4, 13)


@dataclass(frozen=True, eq=False)
class Paths:
    """Respondents' states after each answer, in order of respondent and then of time. T states in all."""

    evidence: Floats  # (T, K, terms)
    known: Ints  # (T,): how many answers
    truth: Ints  # (T,): the full form's profile
    last: Mask  # (T,): whether the respondent's path ends here
    free: Mask  # (T,): whether nothing but the confidence stands before the stop

    @property
    def starts(self) -> Ints:
        return np.flatnonzero(self.known == 0)

    def probabilities(self, pooling: Sequence[float]) -> Floats:
        return softmax(self.evidence @ np.array(pooling, dtype=np.float32))

    def stops(self, confidence: Floats, threshold: float) -> Ints:
        """Each respondent's first state past the threshold, or their last."""
        candidates = np.flatnonzero(((confidence > threshold) & (self.known > 0) & self.free) | self.last)
        return candidates[np.searchsorted(candidates, self.starts)]


def explore(predictor: Predictor, recorded: Ints, truth: Ints, rule: Rule, seed: int = 0) -> Paths:
    """Replay one question at a time, and on past the threshold, so that any calibration can be tried."""
    seen: list[tuple[Ints, Ints, Floats, Mask]] = []

    def watch(rows: Ints, situation: Situation) -> None:
        belief = situation.belief
        terms = belief.evidence if isinstance(belief, CalibratedBelief) else safe_log(belief.probabilities)[..., None]
        seen.append((rows, situation.answered.sum(axis=1), terms.astype(np.float32), ~situation.owes))

    # The raw posterior has to claim far more before it agrees as often.
    doubt = (1 - rule.threshold) / (2.5 if isinstance(predictor, Calibrated) else 40)
    exploring = Rule(1 - doubt, longest_chunk=1, pools=rule.pools)
    replay(predictor, exploring, recorded, watch, seed=seed)
    rows, known, terms, free = (np.concatenate(column) for column in zip(*seen, strict=True))
    order = np.lexsort((known, rows))
    last = np.append(np.diff(rows[order]) > 0, True)
    return Paths(terms[order], known[order], truth[rows[order]], last, free[order])


def learn_pooling(paths: Paths, threshold: float) -> tuple[float, ...]:
    """The weights that predict the full form best, cooled as far as it takes to hold at the stop."""
    best = _likeliest_pooling(paths)
    for cooling in COOLINGS:
        probabilities = paths.probabilities(pooling := tuple((cooling * best).tolist()))
        confidence = probabilities.max(axis=1)
        stops = paths.stops(confidence, threshold)
        if _holds(confidence[stops], probabilities[stops].argmax(axis=1) == paths.truth[stops], threshold):
            break
    return pooling


def _likeliest_pooling(paths: Paths) -> Floats:
    """Multinomial logistic regression by Newton's method, drawn towards the default."""
    default = np.array(Calibration().pooling)
    terms, truth = paths.evidence[paths.known > 0], paths.truth[paths.known > 0]
    observed = terms[np.arange(len(truth)), truth].sum(axis=0, dtype=np.float64)
    flat = terms.reshape(-1, len(default))
    # A respondent's states repeat one outcome, so they count as one case between them.
    penalty = DEFAULT_WEIGHT * len(truth) / len(paths.starts) * np.diag([1, 0.1, 0.1])
    pooling = default.copy()
    for _ in range(20):
        weighted = flat * softmax(terms @ pooling.astype(np.float32)).reshape(-1, 1)
        expected = weighted.reshape(terms.shape).sum(axis=1)
        gradient = observed - expected.sum(axis=0, dtype=np.float64) - penalty @ (pooling - default)
        step = np.linalg.solve(weighted.T @ flat - expected.T @ expected + penalty, gradient)
        pooling += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 0.01:
            break
    # The forecast must keep a say: only it becomes exact as the form fills.
    return np.maximum(pooling, [0.3, -np.inf, 0])


def _holds(claims: Floats, agreed: Mask, threshold: float) -> bool:
    agreement, count = float(agreed.mean()), len(agreed)
    low = wilson_interval(agreement, count, z=1.645)[0]
    error = (threshold * (1 - threshold) / count) ** 0.5
    return low >= threshold - TOLERANCE and agreement >= threshold and claims.mean() - agreement <= error


def learn_pace(confidence: Floats, known: Ints, left: Ints, threshold: float) -> tuple[float, ...]:
    """Poisson regression of the questions that were still to come at each served page."""
    terms = pace_terms(confidence, known, threshold)
    pace, penalty = np.array([np.log(left.mean()), 0, 0]), np.diag([0, 1, 1])
    for _ in range(12):
        expected = np.exp(terms @ pace)
        step = np.linalg.solve((terms.T * expected) @ terms + penalty, terms.T @ (left - expected) - penalty @ pace)
        pace += step / max(1, np.abs(step).max())
    return tuple(pace.tolist())


def compare_predictions(predictor: Calibrated, recorded: Ints, rng: np.random.Generator) -> Floats:
    """Two sums whose ratio is the factor model's best share in predictions, from a random third of the form.

    The loss is the ranked probability score: the squared error of the cumulative distribution.
    """
    shown = np.where(rng.random(recorded.shape) < 1 / 3, recorded, -1)
    hidden, forecast = (shown < 0) & (recorded >= 0), predictor.forecast
    mixture = forecast.mixture.predict(shown)[hidden].cumsum(axis=1)
    difference = forecast.factors.predict(shown)[hidden].cumsum(axis=1) - mixture
    error = one_hot(recorded, mixture.shape[1])[hidden].cumsum(axis=1) - mixture
    return np.array([(difference * error).sum(), (difference**2).sum()])
