"""The rows that a fit learns from."""

import numpy as np

from questionnaires.definition import Part
from questionnaires.models import Attempt, Origin
from questionnaires.responses import Responses, to_matrix

from .guide import pinned_models
from .models import Fit, load_model


class Training:
    def __init__(self, fit: Fit) -> None:
        samples = list(fit.questionnaire.samples.filter(created_at__lte=fit.data_until))
        attempts = Attempt.objects.filter(round__questionnaire=fit.questionnaire, finished_at__lte=fit.data_until)
        rows = attempts.order_by("pk").values_list("answers", "origin", "guide_reference")
        self.attempts = list(rows) if fit.with_attempts else []
        # Simulated respondents never mix with real ones.
        real = [sample for sample in samples if sample.origin != Origin.SIMULATED]
        self.simulated = not real and not self.attempts
        self.samples = [sample.responses for sample in (samples if self.simulated else real)]

    def responses(self, part: Part) -> Responses:
        """Only what was really answered: never a prediction."""
        imported = [sample.aligned(part.questions).answers for sample in self.samples]
        collected = to_matrix(part.questions, [answers for answers, _origin, _reference in self.attempts])
        adaptive = [was_adaptive(origin, reference, part) for _answers, origin, reference in self.attempts]
        flags = np.array([False] * sum(map(len, imported)) + adaptive, dtype=bool)
        return Responses(part.questions, np.vstack([*imported, collected]), flags)


def was_adaptive(origin: str, reference: str, part: Part) -> bool:
    """Even if they went on to answer everything: those who do so choose to."""
    model_id = pinned_models(reference).get(part.code)
    return origin == Origin.ADAPTIVE and model_id is not None and load_model(model_id).rule.stops_early
