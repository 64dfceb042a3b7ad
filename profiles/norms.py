"""What a student's scores are set beside: the model's sample, else the largest imported one, else the class."""

from functools import lru_cache

import numpy as np

from questionnaires.anonymity import released
from questionnaires.guide import Norm, NormSource
from questionnaires.models import Origin, Round, Sample
from questionnaires.schema.anonymising import SMALLEST_GROUP
from questionnaires.schema.definition import Part
from questionnaires.tabulating import load_tabulated

from .engine.core.arrays import Floats
from .engine.core.weights import scale_weights
from .families.scoring import Scoring
from .models import StoredModel, load_scoring

MOST_CLASSMATES = 200


def find_norms(round_: Round, pin: int | None, part: Part) -> dict[str, Norm]:
    if round_.scope.is_limited:  # A colleague's preview. Every norm is of others' students.
        return {}
    scoring = load_scoring(pin, part)
    if scoring.sample_means:
        is_simulated = StoredModel.objects.filter(tunings=pin, simulated=True).exists()
        source: NormSource = "simulated" if is_simulated else "sample"
        return {name: Norm(mean.value, source) for name, mean in scoring.sample_means.items()}
    sample = round_.questionnaire.samples.largest()
    if sample and sample.origin != Origin.SIMULATED and (norms := _of_sample(sample.pk, part, sample.uses_weights)):
        return norms
    return _of_class(round_, scoring) if round_.pk else {}


@lru_cache(maxsize=256)
def _of_sample(sample_id: int, part: Part, uses_weights: bool) -> dict[str, Norm]:
    """The switch is an argument so that no process keeps the means from before it was turned."""
    scoring, sample = Scoring(part.unmarked), Sample.objects.get(pk=sample_id)
    sample.uses_weights = uses_weights
    responses = sample.cells.unbiased.weighed_in
    return _means(scoring, scoring.complete(responses).values, "sample", in_steps_of=1, weights=responses.weights)


def _of_class(round_: Round, scoring: Scoring) -> dict[str, Norm]:
    """Each mean grows five scores at a time, so that a student who looks again does not learn a classmate's."""
    in_turn = released(round_).finished().order_by(*(["finished_at"] if round_.named else ["released_at", "pk"]))
    first = list(in_turn.values_list("pk", flat=True)[:MOST_CLASSMATES])
    if len(first) < SMALLEST_GROUP:
        return {}
    tabulated = load_tabulated(round_, round_.attempts.filter(pk__in=first))
    in_order = tabulated.responses.taking(np.argsort([first.index(pk) for pk in tabulated.ids]))
    scores = scoring.complete(in_order).values
    return _means(scoring, scores, "class", in_steps_of=SMALLEST_GROUP)


def _means(
    scoring: Scoring, scores: Floats, source: NormSource, *, in_steps_of: int, weights: Floats | None = None
) -> dict[str, Norm]:
    norms = {}
    for name, column in zip(scoring.names, scores.T, strict=True):
        known = np.flatnonzero(~np.isnan(column))
        if len(known) >= SMALLEST_GROUP:
            rows = known[: len(known) // in_steps_of * in_steps_of]
            norms[name] = Norm(float(np.average(column[rows], weights=scale_weights(weights, rows))), source)
    return norms
