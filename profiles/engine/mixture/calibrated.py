"""The calibrated predictor: the forecast and the mixture's posterior, pooled by weights that
out-of-fold replays gave, so that its confidence is the rate at which the full form agrees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, log_sum_exp, softmax
from .components import MixtureBelief
from .forecast import Forecast, Outlook

LEAST_POSTERIOR = 1e-4
# Over this many first questions, selection passes from the mixture's expected KL to the forecast's.
HANDOVER = 4


@dataclass(frozen=True)
class Calibration:
    # The weights of `evidence`'s three terms. A small sample is drawn towards these defaults.
    pooling: tuple[float, ...] = (0.85, -0.5, 0.6)
    # The weights of `pace_terms`, for the logarithm of the questions that are left.
    pace: tuple[float, ...] = (1.0, 0.5, 0.3)
    # The factor model's share in predicted answers; the mixture has the rest.
    factor_share: float = 0.7


@dataclass(frozen=True, eq=False)
class Calibrated:
    forecast: Forecast
    calibration: Calibration

    @property
    def longest_chunk(self) -> int:
        return self.forecast.mixture.longest_chunk

    def believe(self, answers: Ints) -> "CalibratedBelief":
        joint = self.forecast.mixture.joint_scores(answers)
        outlook, scores = self.forecast.outlook(answers, joint), log_sum_exp(joint)
        terms = evidence(outlook.probabilities, softmax(scores), answers)
        probabilities = softmax(terms @ np.array(self.calibration.pooling))
        complete = ~outlook.unknown.any(axis=1)
        probabilities[complete] = np.eye(scores.shape[1])[scores[complete].argmax(axis=1)]
        return CalibratedBelief(self, answers, outlook, terms, probabilities)

    def predict(self, answers: Ints) -> Floats:
        share = self.calibration.factor_share
        return share * self.forecast.factors.predict(answers) + (1 - share) * self.forecast.mixture.predict(answers)


@dataclass(frozen=True, eq=False)
class CalibratedBelief:
    predictor: Calibrated
    answers: Ints
    outlook: Outlook
    evidence: Floats
    probabilities: Floats

    @cached_property
    def known(self) -> Ints:
        return (self.answers >= 0).sum(axis=1)

    @cached_property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)

    def gains(self, rows: Ints, chunk: Ints) -> Floats:
        """The mixture's is exact for a first answer, which also moves the profile too far for the forecast's
        expansion. After that it takes answers for independent, and so overrates those of a kind."""
        gains = self.outlook.gains(rows, chunk)
        known = self.known[rows] + chunk.shape[1]
        if len(early := (known < HANDOVER).nonzero()[0]):
            share = 1 - known[early, None] / HANDOVER
            mixture = MixtureBelief(
                self.predictor.forecast.mixture.without_styles, self.answers, self.probabilities[..., None]
            )
            gains[early] += share * (mixture.gains(rows[early], chunk[early]) - gains[early])
        return gains

    def questions_left(self, threshold: float) -> Floats:
        return expected_left(self.predictor.calibration.pace, self.confidence, self.known, threshold)


def evidence(forecast: Floats, posterior: Floats, answers: Ints) -> Floats:
    """(N, K, 3). The posterior is exact after one answer and drifts from then on, while the forecast's
    Gaussian gets better, so the last two terms fade as answers come in."""
    known = (answers >= 0).sum(axis=1)
    early = ((1 - known / answers.shape[1]) / np.sqrt(np.maximum(known, 1)))[:, None]
    logs = np.log(forecast)
    return np.stack([logs, early * logs, early * np.log(posterior + LEAST_POSTERIOR)], axis=2)


def pace_terms(confidence: Floats, known: Ints, threshold: float) -> Floats:
    """(N, 3): a constant, how far the stop is in log odds, and how long it has taken so far."""
    odds = np.clip([confidence, np.full_like(confidence, threshold)], 1e-4, 1 - 1e-4)
    distance = np.maximum(np.diff(np.log(odds / (1 - odds)), axis=0)[0], 0)
    return np.column_stack([np.ones(len(known)), np.log(distance + 0.2), np.log1p(known)])


def expected_left(pace: tuple[float, ...], confidence: Floats, known: Ints, threshold: float) -> Floats:
    return np.exp(np.clip(pace_terms(confidence, known, threshold) @ np.array(pace), 0, 10))
