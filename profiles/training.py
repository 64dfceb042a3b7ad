"""The rows that a fit learns from."""

from functools import reduce
from operator import or_

import numpy as np
from django.db.models import QuerySet

from questionnaires.anonymity import released
from questionnaires.models import Attempt, Origin, Questionnaire
from questionnaires.schema.definition import Part
from questionnaires.schema.responses import Matrix, Responses, to_cells, to_matrix

from .guide import pinned_models
from .models import Fit, load_model


class Training:
    def __init__(self, fit: Fit) -> None:
        samples = list(fit.questionnaire.samples.filter(created_at__lte=fit.data_until))
        attempts = usable_attempts(fit.questionnaire).filter(finished_at__lte=fit.data_until).order_by("pk")
        # A round's export that was imported again holds the same attempts.
        imported = {key for sample in samples for key in sample.keys}
        light = attempts.only("answers", "origin", "guide_reference") if fit.with_attempts else []
        self.attempts = [attempt for attempt in light if attempt.label not in imported]
        # Simulated respondents never mix with real ones.
        self.simulated = not self.attempts and all(sample.origin == Origin.SIMULATED for sample in samples)
        self.samples = [s.cells.taking(self.simulated | (s.origins != Origin.SIMULATED)) for s in samples]

    def marks(self, part: Part) -> Matrix:
        """Of a quiz's rows that were not adaptive: links and covariances would be biased by the others."""
        in_full = [
            a.answers
            for a in self.attempts
            if a.origin != Origin.ADAPTIVE or part.code not in pinned_models(a.guide_reference, "@")
        ]
        collected = Responses(part.keyed, to_cells(part.keyed, in_full))
        marks = np.vstack([each.unbiased.marks(part.keyed) for each in (*self.samples, collected)])
        return marks[(marks >= 0).any(axis=1)]

    def responses(self, part: Part) -> Responses:
        """Only what was really answered: never a prediction."""
        imported = [np.maximum(sample.aligned(part.modelled).answers, -1) for sample in self.samples]
        collected = to_matrix(part.modelled, [attempt.answers for attempt in self.attempts])
        flags = [was_adaptive(attempt.origin, attempt.guide_reference, part) for attempt in self.attempts]
        adaptive = np.concatenate(
            [*(s.adaptive for s in self.samples if s.adaptive is not None), np.array(flags, dtype=bool)]
        )
        return Responses(part.modelled, np.vstack([*imported, collected]), adaptive)


def usable_attempts(questionnaire: Questionnaire) -> QuerySet[Attempt]:
    """Profiles would give away the answers of a round that withholds them."""
    rounds = questionnaire.rounds.filter(simulated=False)
    return reduce(or_, map(released, rounds), Attempt.objects.none()).filter(finished_at__isnull=False)


def was_adaptive(origin: str, reference: str, part: Part) -> bool:
    """Even if they went on to answer everything: those who do so choose to."""
    model_id = pinned_models(reference).get(part.code)
    return origin == Origin.ADAPTIVE and model_id is not None and load_model(model_id).rule.stops_early
