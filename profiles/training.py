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
    labels: list[str]
    responses: Responses
    adaptive: dict[str, Mask]  # by part; even if they went on to answer everything, since that is their choice
    is_anonymous: bool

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
        rounds = fit.questionnaire.rounds.filter(simulated=False).order_by("pk") if fit.with_attempts else ()
        self.rounds = [_collect(round_, fit) for round_ in rounds]
        labels = {label for each in self.rounds for label in each.labels}
        # Simulated respondents never mix with real ones.
        self.simulated = not labels and all(sample.origin == Origin.SIMULATED for sample in samples)
        self.samples = []
        for sample in samples:
            kept = self.simulated | (sample.origins != Origin.SIMULATED)
            if sample.keys:
                # A round's export that was imported again holds the same attempts, and knows less of them.
                kept &= np.array([key not in labels for key in sample.keys])
            self.samples.append(sample.cells.taking(kept))

    def sources(self, questions: tuple[Question, ...]) -> list[Responses]:
        return [*self.samples, *(each.for_questions(questions) for each in self.rounds)]


def _collect(round_: Round, fit: Fit) -> Collected:
    # A part of a release would show which of its rows were the earlier ones.
    attempts = released(round_).filter(finished_at__lte=fit.data_until).exclude(released_at__gt=fit.data_until).shown()
    states = [attempt.shown_state for attempt in attempts]
    definition = round_.definition
    adaptive = {
        part.code: np.array([state.routes[part.code].asking.adaptive for state in states], dtype=bool)
        for part in definition.parts
    }
    responses = to_responses((*definition.picking_one, *definition.with_texts), [state.answers for state in states])
    return Collected(definition, [attempt.label for attempt in attempts], responses, adaptive, not round_.named)


def usable_attempts(questionnaire: Questionnaire) -> AttemptQuerySet:
    """Profiles would give away the answers of a round that withholds them. What is due is released by this."""
    rounds = questionnaire.rounds.filter(simulated=False)
    return reduce(or_, map(released, rounds), Attempt.objects.none()).finished()
