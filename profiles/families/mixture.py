"""A model: what one fit produced for one part, bound to the codes of its questions and options."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from time import perf_counter

import numpy as np

from questionnaires.errors import InputError
from questionnaires.schema.definition import Part, Question
from questionnaires.schema.responses import Responses

from ..engine.core.arrays import Floats, Ints, Mask, Progress, ignore_progress, join_records, row_blocks, stage
from ..engine.core.predictor import Predictor
from ..engine.core.questioning import Rule
from ..engine.mixture.categorical import Mixture
from ..engine.mixture.search import CLEAR, DEFAULT_PRIOR, DEFAULT_PROFILES, Candidate, search_profiles
from ..engine.mixture.stability import resample_stability
from ..engine.mixture.validation import Validation, is_full, validate

MOST_PROFILES = 20
MOST_STARTS = 1000
CONFIDENCES = ("calibrated", "posterior")


@dataclass(frozen=True)
class FitOptions:
    profiles: Sequence[int] = tuple(DEFAULT_PROFILES)
    choose: int | None = None
    starts: int | None = None
    prior: float = DEFAULT_PRIOR
    seed: int = 0


@dataclass(frozen=True)
class Stopping:
    """What the teacher decides about the stop."""

    threshold: float = 0.8
    minimum: int = 1
    maximum: int | None = None
    per_subscale: int = 0
    confidence: str = CONFIDENCES[0]

    def rule(self, questions: Sequence[Question]) -> Rule:
        names = list(dict.fromkeys(question.subscale for question in questions if question.subscale))
        return Rule(
            threshold=self.threshold,
            minimum=self.minimum,
            maximum=self.maximum,
            per_subscale=self.per_subscale,
            subscales=tuple(names.index(question.subscale) if question.subscale else -1 for question in questions),
        )


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a model makes of N respondents' answers."""

    probabilities: Floats  # (N, K); the largest is the confidence
    posterior: Floats  # (N, K): the mixture's own; its entry for the profile is the clarity
    profile: Ints  # (N,): the most probable, from 0
    full: Mask  # (N,): whether the form is as good as full
    clear: Mask  # (N,): whether that profile stands out


@dataclass(frozen=True, eq=False)
class Model:
    questions: tuple[Question, ...]
    mixture: Mixture
    candidates: tuple[Candidate, ...]
    rows: int
    prior: float
    seed: int
    stopping: Stopping
    validation: Validation
    stability: tuple[float, ...] = ()  # of each profile under resampling
    from_theory: bool = False  # defined by a teacher's typical answers, and not estimated

    @property
    def profiles(self) -> int:
        return self.mixture.profiles

    @property
    def chosen(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.profiles == self.profiles)

    @property
    def has_probabilities(self) -> bool:
        """Until they are calibrated on responses, profiles from theory only label full forms."""
        return not self.from_theory or self.rule.stops_early

    @property
    def confidence_kind(self) -> str:
        return "unchecked" if self.validation.missing_rows else self.stopping.confidence

    @property
    def predictor(self) -> Predictor:
        return self.validation.predictor

    @cached_property
    def rule(self) -> Rule:
        safe = self.profiles > 1 and not self.validation.missing_rows
        return replace(self.stopping.rule(self.questions), stops_early=safe)

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each question's index, by its code."""
        return {question.code: column for column, question in enumerate(self.questions)}

    def suits(self, part: Part) -> bool:
        """Whether the part still has the model's questions, with the same options."""
        return not part.keyed and all(
            (now := part.by_code.get(question.code))
            and now.modelled
            and now.positions.keys() == question.positions.keys()
            for question in self.questions
        )

    def judge(self, answers: Ints) -> Verdicts:
        return join_records([self._judge(answers[block]) for block in row_blocks(len(answers), 1, 250)])

    def _judge(self, answers: Ints) -> Verdicts:
        probabilities, posterior = self.predictor.believe(answers).probabilities, self.mixture.posterior(answers)
        profile, full = probabilities.argmax(axis=1), is_full(answers)
        between = full & (
            posterior[np.arange(len(profile)), profile]
            <= (0.5 + 1e-9 if self.from_theory else min(CLEAR, self.rule.threshold))
        )
        confident = (probabilities.max(axis=1) > self.rule.threshold) & (answers >= 0).any(axis=1)
        # A confidence that could not be checked vouches for nothing short of the full form.
        return Verdicts(probabilities, posterior, profile, full, confident & ~between & (full | self.rule.stops_early))


@dataclass(frozen=True)
class Fitted:
    model: Model
    search_seconds: float


def fit_model(
    responses: Responses, options: FitOptions, stopping: Stopping, progress: Progress = ignore_progress
) -> Fitted:
    """Questions that nobody answered stay out of the model."""
    answered = np.flatnonzero((responses.answers >= 0).any(axis=0))
    responses = responses.aligned([responses.questions[column] for column in answered])
    rows = int(responses.answered.sum())
    if rows < min(options.profiles):
        raise InputError(f"Only {rows} rows have answers, too few for {min(options.profiles)} profiles.")
    started = perf_counter()
    search = search_profiles(responses.answers, responses.sizes, **asdict(options), progress=stage(progress, 0, 0.4))
    seconds = perf_counter() - started
    unchecked = Validation(search.mixture, None, 0)
    model = Model(
        responses.questions, search.mixture, search.candidates, rows, options.prior, options.seed, stopping, unchecked
    )
    stability = resample_stability(
        model.mixture, responses.answers, options.prior, options.seed, stage(progress, 0.4, 0.5)
    )
    model = replace(model, stability=tuple(stability.round(3).tolist()))
    return Fitted(tune_model(model, responses, stopping, stage(progress, 0.5, 1)), seconds)


def tune_model(
    model: Model,
    responses: Responses,
    stopping: Stopping,
    progress: Progress = ignore_progress,
    *,
    own_rows: bool = True,
) -> Model:
    """The same profiles under this rule for stopping, calibrated and dry-run for it.

    `own_rows` says whether the profiles were estimated from these responses.
    """
    validation = validate(
        model.mixture,
        responses.aligned(model.questions).answers,
        stopping.rule(model.questions),
        adaptive=responses.adaptive,
        calibrate=stopping.confidence == "calibrated",
        prior=model.prior if own_rows else None,
        seed=model.seed,
        progress=progress,
    )
    return replace(model, stopping=stopping, validation=validation)
