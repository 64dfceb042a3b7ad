"""A model: what one fit produced for one part, bound to the codes of its questions and options."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter

import numpy as np

from questionnaires.definition import Part, Question
from questionnaires.errors import InputError
from questionnaires.responses import Responses

from .engine.arrays import Floats, Ints, Progress, ignore_progress
from .engine.mixture import Mixture
from .engine.predictor import Predictor
from .engine.questioning import Rule
from .engine.search import DEFAULT_PRIOR, DEFAULT_PROFILES, Candidate, search_profiles

MOST_PROFILES = 20
MOST_STARTS = 1000
NO_PROFILE = -1


@dataclass(frozen=True)
class FitOptions:
    profiles: Sequence[int] = tuple(DEFAULT_PROFILES)
    starts: int | None = None
    prior: float = DEFAULT_PRIOR
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a model makes of N respondents' answers."""

    probabilities: Floats  # (N, K); the largest is the confidence
    clarity: Floats  # (N,): the mixture's own posterior for the most probable profile
    profile: Ints  # (N,): from 0, or NO_PROFILE where none stands out


@dataclass(frozen=True, eq=False)
class Model:
    questions: tuple[Question, ...]
    mixture: Mixture
    rule: Rule
    candidates: tuple[Candidate, ...]
    rows: int
    prior: float
    seed: int

    @property
    def profiles(self) -> int:
        return self.mixture.profiles

    @property
    def chosen(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.profiles == self.profiles)

    @property
    def predictor(self) -> Predictor:
        return self.mixture

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each question's index, by its code."""
        return {question.code: column for column, question in enumerate(self.questions)}

    def suits(self, part: Part) -> bool:
        """Whether the part still has the model's questions, with the same options."""
        return all(
            question.code in part.by_code and part.by_code[question.code].positions.keys() == question.positions.keys()
            for question in self.questions
        )

    def judge(self, answers: Ints) -> Verdicts:
        probabilities = self.predictor.believe(answers).probabilities
        top = probabilities.argmax(axis=1)
        clarity = self.mixture.posterior(answers)[np.arange(len(top)), top]
        clear = (probabilities.max(axis=1) > self.rule.threshold) & (answers >= 0).any(axis=1)
        return Verdicts(probabilities, clarity, np.where(clear, top, NO_PROFILE))


@dataclass(frozen=True)
class Fitted:
    model: Model
    search_seconds: float


def fit_model(responses: Responses, options: FitOptions, progress: Progress = ignore_progress) -> Fitted:
    """Questions that nobody answered stay out of the model."""
    answered = np.flatnonzero((responses.answers >= 0).any(axis=0))
    responses = responses.aligned([responses.questions[column] for column in answered])
    rows = int(responses.answered.sum())
    if rows < min(options.profiles):
        raise InputError(f"Only {rows} rows have answers, too few for {min(options.profiles)} profiles.")
    started = perf_counter()
    search = search_profiles(
        responses.answers,
        responses.sizes,
        profiles=options.profiles,
        starts=options.starts,
        prior=options.prior,
        seed=options.seed,
        progress=progress,
    )
    seconds = perf_counter() - started
    model = Model(responses.questions, search.mixture, Rule(), search.candidates, rows, options.prior, options.seed)
    return Fitted(model, seconds)
