"""A questionnaire's page: where each part stands, and how near a useful fit is."""

from dataclasses import dataclass

from django.db.models import Sum

from profiles.catalogue import Catalogue
from profiles.engine.mixture.validation import FEWEST_FOR_DRY_RUN, FEWEST_TO_STOP_EARLY
from profiles.families.mixture import MixtureModel
from profiles.families.registry import FAMILIES
from profiles.models import StoredModel
from profiles.training import usable_attempts
from profiles.views.uses import Use, list_uses
from questionnaires.models import Origin, Questionnaire
from questionnaires.schema.definition import Part


@dataclass(frozen=True)
class PartState:
    part: Part
    uses: list[Use]

    @property
    def in_use(self) -> StoredModel | None:
        return next((use.stored for use in self.uses if use.in_use), None)

    @property
    def waiting(self) -> StoredModel | None:
        """A newer one, for the teacher to confirm."""
        return next((use.stored for use in self.uses if use.is_waiting), None)

    @property
    def has_others(self) -> bool:
        return any(not use.in_use for use in self.uses)

    @property
    def is_outdated(self) -> bool:
        """Whether it had a model, which no longer fits its questions."""
        had_one = any(use.stored.chosen_at and use.stored.model.part_kind == self.part.kind for use in self.uses)
        return had_one and self.in_use is None

    @property
    def is_open_to_theory(self) -> bool:
        if self.in_use is None:
            return not self.part.is_quiz
        model = self.in_use.model
        return isinstance(model, MixtureModel) and (model.fitted.from_theory or model.profiles == 1)


@dataclass(frozen=True)
class Readiness:
    responses: int
    needed = FEWEST_TO_STOP_EARLY

    @property
    def may_try(self) -> bool:
        return self.responses >= FEWEST_FOR_DRY_RUN

    @property
    def is_ready(self) -> bool:
        return self.responses >= self.needed


def part_states(questionnaire: Questionnaire) -> list[PartState]:
    """Of the parts that can have a model."""
    catalogue = Catalogue(questionnaire.pk)
    parts = [part for part in questionnaire.definition.parts if FAMILIES[part.kind].questions_of(part)]
    return [PartState(part, list_uses(questionnaire, part.code, catalogue)) for part in parts]


def measure_readiness(questionnaire: Questionnaire) -> Readiness:
    imported = questionnaire.samples.exclude(origin=Origin.SIMULATED).aggregate(rows=Sum("rows", default=0))["rows"]
    return Readiness(imported + usable_attempts(questionnaire).filter(origin=Origin.FULL_FORM).count())
