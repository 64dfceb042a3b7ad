"""Respondents as arrays. All that rests on a model is worked out for one part at a time, when it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from profiles.catalogue import Catalogue
from profiles.engine.core.arrays import Floats, Ints, Mask
from profiles.engine.core.weights import scale_weights
from profiles.engine.quiz.shift import ClassMarks
from profiles.engine.scores.figures import ClassFigures
from profiles.engine.scores.students import Completion
from profiles.families.marking import Marker
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import Judge
from profiles.families.quiz import QuizModel
from profiles.families.registry import FAMILIES
from profiles.families.scoring import Scoring
from profiles.models import StoredModel, load_scoring, load_worded
from questionnaires.models import Round, Sample
from questionnaires.running.filtering import rows_in_view
from questionnaires.schema.attempts import Way
from questionnaires.schema.cells import NOT_ASKED, ROUTED_OUT, WITHHELD
from questionnaires.schema.definition import Definition, Part
from questionnaires.schema.responses import Responses
from questionnaires.tabulating import load_tabulated

from .routing import find_routed_out, having_only, route_out

UNCLEAR, OTHER_MODEL = 0, -1

Speaker = TypeVar("Speaker", bound=Judge[Any])


@dataclass(frozen=True, eq=False)
class Cohort(Generic[Speaker]):
    """The rows that one model speaks for, under one tuning."""

    stored: StoredModel | None  # None for a quiz that is only marked
    pin: int | None
    model: Speaker
    afterwards: bool  # they answered without a model, and are judged by the one now in use
    rows: Ints
    given: Responses  # everyone's

    @cached_property
    def answers(self) -> Ints:
        """Theirs, as the model takes them."""
        return self.model.encode(self.given)[self.rows]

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
    # A sample has none of these.
    version_id: int | None = None
    records: np.ndarray | None = None
    ids: Sequence[str] = ()
    hides_sample: bool = False  # from a colleague with a limited scope, since a model learns from everyone's students
    _parts: dict[str, "PartAnswers"] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.given.answers)

    @property
    def is_weighted(self) -> bool:
        return self.given.weights is not None

    def weights_of(self, rows: Mask | Ints) -> Floats | None:
        return scale_weights(self.given.weights, rows)

    @cached_property
    def responses(self) -> Responses:
        """To all of the definition's questions that have options, with the reason for each empty cell."""
        return self.given.aligned(self.definition.picking_one, NOT_ASKED)

    @cached_property
    def routed_out(self) -> dict[str, Mask]:
        """By the codes of the questions that are under a condition."""
        return find_routed_out(self.definition, self.given)

    def of(self, part: Part) -> "PartAnswers":
        if part.code not in self._parts:
            self._parts[part.code] = PartAnswers(self, part)
        return self._parts[part.code]

    def taking(self, rows: Mask | Ints) -> "Respondents":
        records = None if self.records is None else self.records[rows]
        return replace(self, given=self.given.taking(rows), records=records, ids=())


@dataclass(frozen=True, eq=False)
class PartAnswers:
    respondents: Respondents
    part: Part

    @cached_property
    def routes(self) -> np.ndarray | None:
        records, codes = self.respondents.records, [part.code for part in self.respondents.definition.parts]
        return None if records is None else records["routes"][:, codes.index(self.part.code)]

    @cached_property
    def routed_out(self) -> Mask:
        """(N,): whom a condition kept from the part."""
        if self.routes is None:
            return having_only(ROUTED_OUT, self.part.questions, self.respondents.given)
        return self.routes["way"] == Way.ROUTED_OUT

    @cached_property
    def met(self) -> Mask:
        """(N,): who is known to have been given the part. Where the deciding answer is withheld, nobody can tell."""
        if self.part.condition is None:
            return ~self.routed_out
        return ~(self.routed_out | having_only(WITHHELD, self.part.questions, self.respondents.given))

    @cached_property
    def _taken(self) -> "PartAnswers":
        return self.respondents.taking(self.met).of(self.part)

    @property
    def among_met(self) -> "PartAnswers":
        """The class whose figures the part has. A row that it was never put to would pass for one to be predicted."""
        return self if self.met.all() else self._taken

    @cached_property
    def adaptive(self) -> Mask:
        """(N,): whose questions were chosen for them."""
        if self.routes is not None:
            return self.routes["adaptive"]
        flags = self.respondents.given.adaptive
        return np.zeros(len(self.respondents), dtype=bool) if flags is None else flags

    @cached_property
    def cohorts(self) -> list[Cohort[Any]]:
        """Those who were judged afterwards come first, then each tuning from the oldest."""
        respondents, cohorts = self.respondents, []
        pins = np.zeros(len(respondents), dtype=int) if self.routes is None else self.routes["pin"]
        for own in np.unique(pins[self.met]).tolist():
            stored, pin, model = find_speaker(respondents.catalogue, self.part, respondents.version_id, own or None)
            if model:
                cohorts.append(
                    Cohort(stored, pin, model, not own, np.flatnonzero((pins == own) & self.met), respondents.given)
                )
        return cohorts

    @property
    def profiled(self) -> list[Cohort[MixtureModel]]:
        return [each for each in self.cohorts if isinstance(each.model, MixtureModel) and each.model.profiles > 1]

    @property
    def marked(self) -> list[Cohort[Marker]]:
        return [cohort for cohort in self.cohorts if isinstance(cohort.model, Marker)]

    @cached_property
    def profiles(self) -> dict[StoredModel, Ints]:
        """For each model, (N,): the profile's number, UNCLEAR or OTHER_MODEL."""
        profiles = {each.stored: np.full(len(self.respondents), OTHER_MODEL) for each in self.profiled if each.stored}
        for cohort in self.profiled:
            if cohort.stored is None:
                continue
            if cohort.afterwards or self.routes is None:
                numbers = np.where(cohort.verdicts.clear, cohort.verdicts.profile + 1, UNCLEAR)
            else:
                numbers = self.routes["profile"][cohort.rows]
            profiles[cohort.stored][cohort.rows] = numbers
        return profiles

    @cached_property
    def scoring(self) -> Scoring:
        return self.scoring_for(self.part)

    @cached_property
    def figures(self) -> ClassFigures:
        """Of the part's unmarked questions, if it has any."""
        return self.scoring.figures(self.respondents.given)

    def are_sure(self, completion: Completion, subscale: int | None = None) -> Mask:
        """Each row's scores are judged under the tuning that it answered with. `completion` is under `scoring`."""
        are_sure = self.scoring.are_sure(completion, subscale)
        for cohort in self.cohorts:
            if (own := load_scoring(cohort.pin, self.part)) is not self.scoring:
                are_sure[cohort.rows] = own.are_sure(own.complete(cohort.given.taking(cohort.rows)), subscale)
        return are_sure

    def scoring_for(self, part: Part) -> Scoring:
        """One model predicts for the whole class: the latest that can. The part may be of another version."""
        scorings = [load_scoring(cohort.pin, part) for cohort in self.cohorts]
        return next((each for each in reversed(scorings) if each.fitted), None) or load_scoring(None, part)

    @cached_property
    def marker(self) -> Marker:
        """Of a quiz, the latest that predicts."""
        models = [cohort.model for cohort in self.marked]
        predicting = [model for model in models if isinstance(model, QuizModel) and model.rule.stops_early]
        return predicting[-1] if predicting else Marker(self.part.keyed)

    @cached_property
    def marks(self) -> ClassMarks:
        given = self.respondents.given
        return self.marker.class_marks(self.marker.encode(given), given.weights)


def find_speaker(
    catalogue: Catalogue, part: Part, version_id: int | None, pin: int | None
) -> tuple[StoredModel | None, int | None, Judge[Any] | None]:
    """What an attempt has pinned or, for a row without a pin, what is now in use."""
    if pin:
        return catalogue.by_pin[pin], pin, load_worded(pin, part)
    if stored := catalogue.telling(part, version_id):
        return stored, stored.pin, load_worded(stored.pin, part)
    return None, None, FAMILIES[part.kind].unfitted(part)


def load_respondents(source: Round | Sample) -> Respondents:
    """Of a round, all who have finished and may be seen, in the groups in view. Of a sample, the rows that its
    weights do not leave out."""
    if isinstance(source, Sample):
        given = route_out(source.definition, source.cells.weighed_in)
        weights = scale_weights(given.weights)
        given = replace(given, weights=None if weights is None else weights.astype(np.float64))
        return Respondents(source.definition, given, Catalogue(source.questionnaire_id))
    tabulated = load_tabulated(source, rows_in_view(source))
    catalogue = Catalogue(source.questionnaire_id)
    return Respondents(
        source.definition,
        tabulated.responses,
        catalogue,
        source.version_id,
        tabulated.records,
        tabulated.ids,
        hides_sample=source.scope.is_limited,
    )
