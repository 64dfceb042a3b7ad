"""The rows that a fit learns from."""

import numpy as np
from django.db.models import QuerySet

from questionnaires.anonymity import reason_to_withhold
from questionnaires.definition import Part
from questionnaires.models import Attempt, Origin, Questionnaire
from questionnaires.responses import Responses, to_matrix

from .guide import pinned_models
from .models import Fit, load_model


class Training:
    def __init__(self, fit: Fit) -> None:
        samples = list(fit.questionnaire.samples.filter(created_at__lte=fit.data_until))
        attempts = usable_attempts(fit.questionnaire).filter(finished_at__lte=fit.data_until)
        rows = attempts.order_by("pk").values_list("answers", "origin", "guide_reference")
        self.attempts = list(rows) if fit.with_attempts else []
        # Simulated respondents never mix with real ones.
        real = [sample for sample in samples if sample.origin != Origin.SIMULATED]
        self.simulated = not real and not self.attempts
        self.samples = [sample.responses for sample in (samples if self.simulated else real)]

    def responses(self, part: Part) -> Responses:
        """Only what was really answered: never a prediction."""
        imported = [sample.aligned(part.modelled).answers for sample in self.samples]
        collected = to_matrix(part.modelled, [answers for answers, _origin, _reference in self.attempts])
        adaptive = [was_adaptive(origin, reference, part) for _answers, origin, reference in self.attempts]
        flags = np.array([False] * sum(map(len, imported)) + adaptive, dtype=bool)
        return Responses(part.modelled, np.vstack([*imported, collected]), flags)


def usable_attempts(questionnaire: Questionnaire) -> QuerySet[Attempt]:
    """Profiles would give away the answers of a round that withholds them."""
    rounds = [each.pk for each in questionnaire.rounds.filter(simulated=False) if not reason_to_withhold(each)]
    return Attempt.objects.finished().filter(round__in=rounds)


def was_adaptive(origin: str, reference: str, part: Part) -> bool:
    """Even if they went on to answer everything: those who do so choose to."""
    model_id = pinned_models(reference).get(part.code)
    return origin == Origin.ADAPTIVE and model_id is not None and load_model(model_id).rule.stops_early
