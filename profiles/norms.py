"""What a student's scores are set beside: the model's sample, else an imported one, else the class."""

from functools import lru_cache

from questionnaires.anonymity import SMALLEST_GROUP, released
from questionnaires.guide import Norm, NormSource
from questionnaires.models import Origin, Round, Sample
from questionnaires.schema.definition import Part
from questionnaires.schema.responses import Responses
from questionnaires.schema.tabulating import recorded_responses
from questionnaires.tabulating import load_tabulated

from .families.scoring import Scoring
from .models import StoredModel, load_scoring

MOST_CLASSMATES = 200


def find_norms(round_: Round, pin: int | None, part: Part) -> dict[str, Norm]:
    scoring = load_scoring(pin, part)
    if scoring.sample_means:
        is_simulated = StoredModel.objects.filter(tunings=pin, simulated=True).exists()
        source: NormSource = "simulated" if is_simulated else "sample"
        return {name: Norm(mean.value, source) for name, mean in scoring.sample_means.items()}
    samples = round_.questionnaire.samples.exclude(origin=Origin.SIMULATED).values_list("pk", flat=True)
    if (sample_id := samples.last()) and (norms := _of_sample(sample_id, part)):
        return norms
    return _of_class(round_, scoring) if round_.pk else {}


@lru_cache(maxsize=256)
def _of_sample(sample_id: int, part: Part) -> dict[str, Norm]:
    return _means(Scoring(part.unmarked), Sample.objects.get(pk=sample_id).cells.unbiased, "sample")


def _of_class(round_: Round, scoring: Scoring) -> dict[str, Norm]:
    """It grows five at a time, so that a student who looks again does not learn a classmate's score."""
    first = list(released(round_).finished().order_by("finished_at").values_list("pk", flat=True)[:MOST_CLASSMATES])
    attempts = round_.attempts.filter(pk__in=first[: len(first) // SMALLEST_GROUP * SMALLEST_GROUP])
    return _means(scoring, recorded_responses(round_.definition, load_tabulated(round_, attempts).records), "class")


def _means(scoring: Scoring, responses: Responses, source: NormSource) -> dict[str, Norm]:
    if len(responses.answers) < SMALLEST_GROUP:
        return {}
    means = scoring.class_means(scoring.figures(responses))
    return {name: Norm(mean.value, source) for name, mean in means.items() if mean and mean.count >= SMALLEST_GROUP}
