"""A mixture with all that is known of it: how it was found, when students may stop, and whether that is safe."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, Mask, join_records, outline, row_blocks
from ..core.predictor import Predictor
from ..core.questioning import Rule
from ..core.weights import Weighting
from ..scores.figures import Reference
from ..scores.normal import LEAST_VARIANCE, Normal
from ..scores.subscales import Subscales
from .calibrated import Calibrated
from .components import Mixture
from .finding.candidates import CLEAR, Candidate
from .finding.kinds import HeldOut
from .stopping import Stopping
from .style import StyleCheck
from .validation import Validation, is_full

TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a mixture makes of N respondents' answers."""

    probabilities: Floats  # (N, K); the largest is the confidence
    posterior: Floats  # (N, K): the mixture's own; its entry for the profile is the clarity
    profile: Ints  # (N,): the most probable, from 0
    full: Mask  # (N,): whether the form is as good as full
    clear: Mask  # (N,): whether that profile stands out

    __repr__ = outline


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedMixture:
    mixture: Mixture
    validation: Validation
    subscales: Subscales
    stopping: Stopping = field(default_factory=Stopping)
    candidates: tuple[Candidate, ...] = ()
    rows: int = 0
    weighting: Weighting | None = None  # of those rows, if they had unequal survey weights
    prior: float = 0
    seed: int = 0
    stability: tuple[float, ...] = ()  # of each profile under resampling
    held_out: HeldOut | None = None  # where the kind of mixture was left to the evidence
    is_kind_by_hand: bool = False
    style_check: StyleCheck | None = None
    from_theory: bool = False  # defined by a teacher's typical answers, and not estimated
    search_seconds: float | None = None  # known only to the process that searched
    first_code: int = 0  # 1 if `api` was given options that count from 1; no model file has such

    def __repr__(self) -> str:
        return f"FittedMixture({self.mixture!r}, rows={self.rows}, dry_run={self.validation.dry_run!r})"

    @property
    def profiles(self) -> int:
        return self.mixture.profiles

    @property
    def chosen(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.profiles == self.profiles)

    @property
    def is_still_rising(self) -> bool:
        """Whether the most profiles that were tried had the best score."""
        return len(self.candidates) > 1 and max(self.candidates, key=lambda each: each.merit) == self.candidates[-1]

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
        rule = self.stopping.rule(self.subscales, self.reference.normal, self.reference.spread, profiles=self.profiles)
        has_an_aim = self.profiles > 1 or rule.goal is not None
        return replace(rule, stops_early=has_an_aim and not self.validation.missing_rows)

    @cached_property
    def reference(self) -> Reference:
        """Without a covariance of its own, it takes the one that its factors or its profiles imply."""
        if (normal := self.validation.normal) is None:
            source = self.predictor.forecast.factors if isinstance(self.predictor, Calibrated) else self.mixture
            mean, covariance = source.moments()
            normal = Normal(mean, covariance + LEAST_VARIANCE * np.eye(len(mean)))
        return Reference(normal, self.mixture.weights, self.mixture.table, self.validation.spread)

    def judge(self, answers: Ints) -> Verdicts:
        return join_records([self._judge(answers[block]) for block in row_blocks(len(answers), 1, 250)])

    def _judge(self, answers: Ints) -> Verdicts:
        posterior = self.mixture.posterior(answers)
        probabilities = self._believe(answers, posterior)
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

    def _believe(self, answers: Ints, posterior: Floats) -> Floats:
        """A complete form leaves nothing to forecast, which spares most of the work on a large sample."""
        if not isinstance(self.predictor, Calibrated):
            return posterior
        probabilities, has_gaps = np.eye(self.profiles)[posterior.argmax(axis=1)], (answers < 0).any(axis=1)
        if has_gaps.any():
            probabilities[has_gaps] = self.predictor.believe(answers[has_gaps]).probabilities
        return probabilities
