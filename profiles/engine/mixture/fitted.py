"""A mixture with all that is known of it: how it was found, when students may stop, and whether that is safe."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, join_records, row_blocks
from ..core.predictor import Predictor
from ..core.questioning import Rule
from .categorical import Mixture
from .search import CLEAR, Candidate
from .validation import Validation, is_full

CONFIDENCES = ("calibrated", "posterior")
TIE = 1e-9


@dataclass(frozen=True)
class Stopping:
    """What the teacher decides about the stop."""

    threshold: float = 0.8
    minimum: int = 1
    maximum: int | None = None
    per_subscale: int = 0
    confidence: str = CONFIDENCES[0]

    @property
    def calibrates(self) -> bool:
        return self.confidence == "calibrated"

    def rule(self, subscales: tuple[int, ...]) -> Rule:
        return Rule(
            threshold=self.threshold,
            minimum=self.minimum,
            maximum=self.maximum,
            per_subscale=self.per_subscale,
            subscales=subscales,
        )


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a mixture makes of N respondents' answers."""

    probabilities: Floats  # (N, K); the largest is the confidence
    posterior: Floats  # (N, K): the mixture's own; its entry for the profile is the clarity
    profile: Ints  # (N,): the most probable, from 0
    full: Mask  # (N,): whether the form is as good as full
    clear: Mask  # (N,): whether that profile stands out


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedMixture:
    mixture: Mixture
    validation: Validation
    stopping: Stopping = Stopping()
    subscales: tuple[int, ...] = ()  # each question's, from 0, or -1
    candidates: tuple[Candidate, ...] = ()
    rows: int = 0
    prior: float = 0
    seed: int = 0
    stability: tuple[float, ...] = ()  # of each profile under resampling
    from_theory: bool = False  # defined by a teacher's typical answers, and not estimated
    search_seconds: float | None = None  # known only to the process that searched

    @property
    def profiles(self) -> int:
        return self.mixture.profiles

    @property
    def chosen(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.profiles == self.profiles)

    @property
    def predictor(self) -> Predictor:
        return self.validation.predictor

    @property
    def has_probabilities(self) -> bool:
        """Until they are calibrated on responses, profiles from theory only label full forms."""
        return not self.from_theory or self.rule.stops_early

    @property
    def confidence_kind(self) -> str:
        return "unchecked" if self.validation.missing_rows else self.stopping.confidence

    @cached_property
    def rule(self) -> Rule:
        is_safe = self.profiles > 1 and not self.validation.missing_rows
        return replace(self.stopping.rule(self.subscales), stops_early=is_safe)

    def judge(self, answers: Ints) -> Verdicts:
        return join_records([self._judge(answers[block]) for block in row_blocks(len(answers), 1, 250)])

    def _judge(self, answers: Ints) -> Verdicts:
        probabilities = self.predictor.believe(answers).probabilities
        posterior = self.mixture.posterior(answers)
        profile, full = probabilities.argmax(axis=1), is_full(answers)
        clarity = posterior[np.arange(len(profile)), profile]
        confident = (probabilities.max(axis=1) > self.rule.threshold) & (answers >= 0).any(axis=1)
        if self.from_theory:
            # A theory's probabilities are conventions, so only their order means anything.
            clear_in_full = (posterior > clarity[:, None] - TIE).sum(axis=1) == 1
        else:
            clear_in_full = confident & (clarity > min(CLEAR, self.rule.threshold))
        # A confidence that could not be checked vouches for nothing short of the full form.
        clear = np.where(full, clear_in_full, confident & self.rule.stops_early)
        return Verdicts(probabilities, posterior, profile, full, clear)
