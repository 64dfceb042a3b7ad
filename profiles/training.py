"""The rows that a fit learns from: only what was really answered, never a prediction."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

import numpy as np

from questionnaires.anonymity import released
from questionnaires.models import Attempt, Origin, Questionnaire, Round
from questionnaires.models.attempts import AttemptQuerySet
from questionnaires.schema.definition import Definition, Question
from questionnaires.schema.responses import Responses, to_responses

from .engine.core.arrays import Mask
from .models import Fit


@dataclass(frozen=True, eq=False)
class Collected:
    """One round's finished attempts, read through the version that asked them."""

    definition: Definition
    responses: Responses
    adaptive: dict[str, Mask]  # by part; even if they went on to answer everything, since that is their choice

    def for_questions(self, questions: tuple[Question, ...]) -> Responses:
        """The questions may have stood in other parts then."""
        adaptive = np.zeros(len(self.responses.answers), dtype=bool)
        for part in self.definition.parts:
            if any(question.code in part.by_code for question in questions):
                adaptive |= self.adaptive[part.code]
        return replace(self.responses, adaptive=adaptive)


class Training:
    def __init__(self, fit: Fit) -> None:
        samples = list(fit.questionnaire.samples.filter(created_at__lte=fit.data_until))
        # A round's export that was imported again holds the same attempts.
        imported = {key for sample in samples for key in sample.keys}
        rounds = fit.questionnaire.rounds.filter(simulated=False).order_by("pk") if fit.with_attempts else ()
        self.rounds = [_collect(round_, fit, imported) for round_ in rounds]
        # Simulated respondents never mix with real ones.
        has_attempts = any(len(each.responses.answers) for each in self.rounds)
        self.simulated = not has_attempts and all(sample.origin == Origin.SIMULATED for sample in samples)
        self.samples = [each.cells.taking(self.simulated | (each.origins != Origin.SIMULATED)) for each in samples]

    def sources(self, questions: tuple[Question, ...]) -> list[Responses]:
        return [*self.samples, *(each.for_questions(questions) for each in self.rounds)]


def _collect(round_: Round, fit: Fit, imported: set[str]) -> Collected:
    attempts = released(round_).filter(finished_at__lte=fit.data_until).only("round", "state").order_by("pk")
    states = [attempt.state for attempt in attempts if attempt.label not in imported]
    definition = round_.definition
    adaptive = {
        part.code: np.array([state.routes[part.code].asking.adaptive for state in states], dtype=bool)
        for part in definition.parts
    }
    return Collected(definition, to_responses(definition.with_options, [state.answers for state in states]), adaptive)


def usable_attempts(questionnaire: Questionnaire) -> AttemptQuerySet:
    """Profiles would give away the answers of a round that withholds them."""
    rounds = questionnaire.rounds.filter(simulated=False)
    return reduce(or_, map(released, rounds), Attempt.objects.none()).finished()
