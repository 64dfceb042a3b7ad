"""A questionnaire's page: where each part stands, and how near a useful fit is."""

from dataclasses import dataclass

from django.db.models import Sum

from profiles.engine.mixture.validation import FEWEST_FOR_DRY_RUN, FEWEST_TO_STOP_EARLY
from profiles.models import StoredModel, StoredQuiz, quizzes_in_use
from profiles.training import usable_attempts
from questionnaires.models import Origin, Questionnaire
from questionnaires.schema.definition import Part


@dataclass(frozen=True)
class PartState:
    part: Part
    in_use: StoredModel | None
    waiting: StoredModel | None  # a newer one, for the teacher to confirm
    quiz: StoredQuiz | None
    outdated: bool  # the model in use no longer fits the part's questions

    @property
    def is_open_to_theory(self) -> bool:
        return self.in_use is None or self.in_use.model.from_theory or self.in_use.model.profiles == 1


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
    stored_models = list(questionnaire.stored_models.light().order_by("pk"))
    in_use = {stored.part: stored for stored in stored_models if stored.in_use}
    newest = {stored.part: stored for stored in stored_models}
    quizzes = quizzes_in_use(questionnaire.pk, questionnaire.definition)
    stored_quizzes, states = StoredQuiz.objects.defer("content").in_bulk(quizzes.values()), []
    for part in questionnaire.definition.parts:
        used, new = (s if s and s.model.suits(part) else None for s in (in_use.get(part.code), newest.get(part.code)))
        states.append(
            PartState(
                part,
                used,
                new if new != used else None,
                stored_quizzes.get(quizzes.get(part.code)),
                part.code in in_use and used is None,
            )
        )
    return states


def measure_readiness(questionnaire: Questionnaire) -> Readiness:
    imported = questionnaire.samples.exclude(origin=Origin.SIMULATED).aggregate(rows=Sum("rows", default=0))["rows"]
    return Readiness(imported + usable_attempts(questionnaire).filter(origin=Origin.FULL_FORM).count())
