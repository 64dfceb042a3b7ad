"""The family that finds profiles in a survey."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from questionnaires.errors import InputError
from questionnaires.guide import ProfileChance, Standing
from questionnaires.schema.cells import Answers
from questionnaires.schema.definition import Part, PartKind, Question
from questionnaires.schema.plain import to_data
from questionnaires.schema.responses import Matrix, Responses, join_responses
from questionnaires.schema.upgrades import Data
from questionnaires.translating import gettext as _

from ..engine import api
from ..engine.core.arrays import Ints, Progress, ignore_progress
from ..engine.core.predictor import Predictor
from ..engine.core.questioning import Rule
from ..engine.core.weights import Weighting
from ..engine.mixture.fitted import FittedMixture, Verdicts
from ..engine.mixture.stopping import Stopping
from .data import read_questions
from .mixture_data import MODEL_FORMAT, read_fitted, write_fitted
from .protocol import FitOptions, Model, NoResponses, Words, are_named, list_names
from .scoring import Scoring, describe_subscales
from .sentences import summarise_mixture


@dataclass(frozen=True, eq=False)
class MixtureModel(Model[Verdicts]):
    fitted: FittedMixture

    part_kind = PartKind.SURVEY
    format = MODEL_FORMAT
    settings_type = Stopping
    tuned_fields = ("questions", "stopping", "forecast", "dry_run", "missing_rows", "scores")

    @classmethod
    def questions_of(cls, part: Part) -> tuple[Question, ...]:
        return part.modelled

    @classmethod
    def fit(
        cls,
        questions: tuple[Question, ...],
        sources: Sequence[Responses],
        options: FitOptions,
        settings: Stopping,
        progress: Progress = ignore_progress,
        *,
        check: bool = True,
    ) -> Self:
        """Questions that nobody answered stay out of the model. Without `check`, the stop is left for `tune`."""
        responses = join_responses(questions, sources).weighed_in
        if not (rows := int(responses.answered.sum())):
            raise NoResponses
        if rows < min(options.profiles):
            message = _("Only %(rows)d rows have answers, too few for %(count)d profiles.")
            raise InputError(message % {"rows": rows, "count": min(options.profiles)})
        _check_evenness(responses, min(options.profiles))
        answered = np.flatnonzero((responses.answers >= 0).any(axis=0))
        responses = responses.aligned([questions[column] for column in answered])
        fitted = api.fit(
            responses.answers,
            responses.sizes,
            mixture=options.mixture,
            profiles=options.profiles,
            choose=options.choose,
            keep_unstable=options.keep_unstable,
            prior=options.prior,
            starts=options.starts,
            seed=options.seed,
            stopping=settings,
            check=check,
            subscales=describe_subscales(responses.questions),
            adaptive=responses.adaptive,
            weights=responses.weights,
            progress=progress,
        )
        if options.choose and fitted.profiles != options.choose:
            message = _("It does not have %(count)d usable profiles: one would be tiny, or two the same. Choose fewer.")
            raise InputError(message % {"count": options.choose})
        return cls(responses.questions, replace(fitted, is_kind_by_hand=options.overrules))

    def tune(
        self, sources: Sequence[Responses], settings: Stopping, *, own_rows: bool, progress: Progress = ignore_progress
    ) -> Self:
        responses = join_responses(self.questions, sources).weighed_in
        if own_rows and not self.fitted.weighting:
            # Each fold is to be fitted as the model was.
            responses = replace(responses, weights=None)
        elif own_rows and responses.weights is None:
            raise InputError(
                _(
                    "This model was fitted with survey weights that are no longer in use, so other settings cannot be "
                    "checked. Turn the sample’s weights on, or find profiles again."
                )
            )
        fitted = api.tune(
            self.fitted,
            responses.answers,
            settings,
            subscales=describe_subscales(self.questions),
            adaptive=responses.adaptive,
            weights=responses.weights,
            own_rows=own_rows,
            progress=progress,
        )
        return replace(self, fitted=fitted)

    @classmethod
    def read(cls, data: Data) -> Self:
        questions = read_questions(data["questions"])
        return cls(questions, read_fitted(data, questions, describe_subscales(questions)))

    def write(self) -> Data:
        return {"questions": to_data(self.questions), **write_fitted(self.fitted)}

    def suits(self, part: Part) -> bool:
        return not part.is_quiz and all(
            _has_options_of(part.by_code.get(question.code), question) for question in self.questions
        )

    def worded(self, part: Part) -> Self:
        now = {question.code: question for question in part.modelled}
        questions = [
            now[own.code] if own.code in now and now[own.code].positions == own.positions else own
            for own in self.questions
        ]
        return replace(
            self, questions=tuple(questions), fitted=replace(self.fitted, subscales=describe_subscales(questions))
        )

    def scoring(self, questions: tuple[Question, ...]) -> Scoring:
        return Scoring(questions, self.fitted, self.columns) if self.fitted.has_probabilities else Scoring(questions)

    def carry_over(self, options: FitOptions) -> FitOptions:
        is_kept = options.mixture is None and self.fitted.is_kind_by_hand
        return replace(options, mixture=self.fitted.mixture.kind, overrules=True) if is_kept else options

    def count_rows(self, sources: Sequence[Responses]) -> int:
        return int(join_responses(self.questions, sources).weighed_in.answered.sum())

    def encode(self, responses: Responses) -> Matrix:
        return responses.positions(self.questions)

    def judge(self, encoded: Ints) -> Verdicts:
        return self.fitted.judge(encoded)

    def describe(self, answers: Answers, words: Sequence[Words]) -> Standing | None:
        if self.profiles == 1:
            return None
        verdicts, names = self.judge(self.encode_one(answers)), list_names(words, self.profiles)
        profile, is_clear, is_full = int(verdicts.profile[0]), bool(verdicts.clear[0]), bool(verdicts.full[0])
        probabilities = (verdicts.posterior if is_full else verdicts.probabilities)[0].tolist()
        chances = tuple(ProfileChance(index + 1, names[index], each) for index, each in enumerate(probabilities))
        # A theory's posterior is no measurement, and an unchecked confidence no promise.
        is_measured = not self.fitted.from_theory if is_full else self.rule.stops_early
        return Standing(
            chances=chances if is_measured else (),
            profile=profile + 1 if is_clear else None,
            name=names[profile] if is_clear else "",
            explanation=words[profile].explanation if is_clear and words else "",
            full=is_full,
            confirmed=are_named(words),
        )

    def predictor(self, seed: int = 0) -> Predictor:
        return self.fitted.predictor

    @property
    def rule(self) -> Rule:
        return self.fitted.rule

    @property
    def settings(self) -> Stopping:
        """A model from before there were draws gets them with its next settings or fit."""
        return replace(self.fitted.stopping, draws=True)

    @property
    def rows(self) -> int:
        return self.fitted.rows

    @property
    def summary(self) -> str:
        return summarise_mixture(self.fitted)

    @property
    def profiles(self) -> int:
        return self.fitted.profiles

    @property
    def is_telling(self) -> bool:
        return self.profiles > 1 or self.rule.stops_early

    @property
    def has_settings(self) -> bool:
        return self.profiles > 1 or self.fitted.subscales.count > 0


def _check_evenness(responses: Responses, profiles: int) -> None:
    weighting = Weighting.of(responses.taking(responses.answered).weights)
    if weighting and weighting.effective_rows < profiles:
        message = _(
            "The weights are so uneven that the rows count as %(rows).1f, too few for %(count)d profiles. "
            "Trim the largest weights, or do without them."
        )
        raise InputError(message % {"rows": weighting.effective_rows, "count": profiles})


def _has_options_of(now: Question | None, fitted: Question) -> bool:
    return now is not None and now.modelled and now.positions.keys() == fitted.positions.keys()
