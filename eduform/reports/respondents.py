"""Respondents as arrays, with what their models predict for the questions that they were not asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from profiles.catalogue import Catalogue
from profiles.engine.core.arrays import Floats, Ints, Mask, one_hot, row_blocks
from profiles.families.marking import Marker
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import Judge
from profiles.families.registry import FAMILIES
from profiles.models import StoredModel, load_model
from questionnaires.anonymity import released
from questionnaires.models import Round
from questionnaires.models.attempts import AttemptQuerySet
from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.cells import NOT_ASKED
from questionnaires.schema.definition import Definition, Part, Question
from questionnaires.schema.responses import Responses, to_responses

UNCLEAR, OTHER_MODEL = 0, -1

Speaker = TypeVar("Speaker", bound=Judge[Any])


@dataclass(frozen=True, eq=False)
class Cohort(Generic[Speaker]):
    """The rows that one model speaks for, under one tuning."""

    part: Part
    stored: StoredModel | None  # None for a quiz that is only marked
    model: Speaker
    afterwards: bool  # they answered without a model, and are judged by the one now in use
    rows: Ints
    answers: Ints  # theirs, as the model takes them

    @cached_property
    def verdicts(self) -> Any:
        return self.model.judge(self.answers)

    @property
    def model_id(self) -> int | None:
        return self.stored.pk if self.stored else None


@dataclass(frozen=True, eq=False)
class Respondents:
    definition: Definition
    given: Responses  # as they were stored, to the questions that were asked then
    catalogue: Catalogue
    version_id: int | None = None  # a sample has none, and no states
    states: Sequence[AttemptState] = ()
    names: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.given.answers)

    @cached_property
    def responses(self) -> Responses:
        """To all of the definition's questions that have options, with the reason for each empty cell."""
        return self.given.aligned(self.definition.with_options, NOT_ASKED)

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.responses.questions

    @property
    def cells(self) -> Ints:
        return self.responses.answers

    @property
    def columns(self) -> dict[str, int]:
        return self.responses.columns

    def adaptive(self, part: Part) -> Mask:
        """(N,): whose questions in this part were chosen for them."""
        if self.states:
            return np.array([state.routes[part.code].asking.adaptive for state in self.states])
        return np.zeros(len(self), dtype=bool) if self.given.adaptive is None else self.given.adaptive

    @cached_property
    def cohorts(self) -> list[Cohort[Any]]:
        return [cohort for part in self.definition.parts for cohort in self._split(part)]

    @property
    def mixture_cohorts(self) -> list[Cohort[MixtureModel]]:
        return [cohort for cohort in self.cohorts if isinstance(cohort.model, MixtureModel)]

    @property
    def quiz_cohorts(self) -> list[Cohort[Marker]]:
        return [cohort for cohort in self.cohorts if isinstance(cohort.model, Marker)]

    def _split(self, part: Part) -> list[Cohort[Any]]:
        pins = [state.routes[part.code].asking.pin or 0 for state in self.states] or [0] * len(self)
        by_row, cohorts = np.array(pins, dtype=int), []
        for pin in sorted(set(pins)):
            stored, model = find_speaker(self.catalogue, part, self.version_id, pin or None)
            if model:
                rows = np.flatnonzero(by_row == pin)
                cohorts.append(Cohort(part, stored, model, not pin, rows, model.encode(self.given)[rows]))
        return cohorts

    @cached_property
    def shares(self) -> Floats:
        """(N, J, C): one-hot where answered, predicted where not asked, else zero."""
        shares = one_hot(self.cells, self.responses.sizes.max(initial=1)).astype(np.float32)
        for cohort in self.mixture_cohorts:
            if cohort.model.fitted.has_probabilities:
                self._predict(cohort, shares)
        return shares

    def _predict(self, cohort: Cohort[MixtureModel], shares: Floats) -> None:
        fitted = cohort.model.fitted
        columns = np.array([self.columns[code] for code in cohort.model.columns])
        for block in row_blocks(len(cohort.rows), fitted.mixture.table[0].size, 200_000):
            rows = cohort.rows[block]
            row, question = np.nonzero(self.cells[np.ix_(rows, columns)] == NOT_ASKED)
            if len(row):
                predictions = fitted.predictor.predict(cohort.answers[block])
                shares[rows[row], columns[question], : predictions.shape[2]] = predictions[row, question]

    @cached_property
    def predicted(self) -> Mask:
        """(N, J)"""
        return (self.cells == NOT_ASKED) & (self.shares @ np.ones(self.shares.shape[2], dtype=np.float32) > 0)

    @cached_property
    def profiles(self) -> dict[int | None, Ints]:
        """By model id, (N,): the profile's number, UNCLEAR or OTHER_MODEL."""
        profiles: dict[int | None, Ints] = defaultdict(lambda: np.full(len(self), OTHER_MODEL))
        for cohort in self.mixture_cohorts:
            if cohort.afterwards:
                numbers = np.where(cohort.verdicts.clear, cohort.verdicts.profile + 1, UNCLEAR).tolist()
            else:
                results = (self.states[row].routes[cohort.part.code].result for row in cohort.rows.tolist())
                numbers = [(result and result.profile) or UNCLEAR for result in results]
            profiles[cohort.model_id][cohort.rows] = numbers
        return profiles


def find_speaker(
    catalogue: Catalogue, part: Part, version_id: int | None, pin: int | None
) -> tuple[StoredModel | None, Judge[Any] | None]:
    """What an attempt has pinned or, for a row without a pin, what is now in use."""
    if pin:
        return catalogue.by_pin[pin], load_model(pin).worded(part)
    if stored := catalogue.telling(part, version_id):
        return stored, stored.model.worded(part)
    return None, FAMILIES[part.kind].unfitted(part)


def load_respondents(round_: Round, attempts: AttemptQuerySet | None = None) -> Respondents:
    """By default, all who have finished and may be seen."""
    attempts = released(round_).finished() if attempts is None else attempts
    rows = list(attempts.order_by("pk").values_list("name", "state"))
    states = [state for _name, state in rows]
    given = to_responses(round_.definition.with_options, [state.answers for state in states])
    return Respondents(
        round_.definition,
        given,
        Catalogue(round_.questionnaire_id),
        round_.version_id,
        states,
        [name for name, _ in rows],
    )
