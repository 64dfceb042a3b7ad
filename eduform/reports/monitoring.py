"""Whether the short form holds for a round's group."""

from collections import defaultdict
from dataclasses import dataclass

from profiles.engine.core.replay import replay
from profiles.engine.mixture.monitoring import FEWEST_TO_COMPARE, Agreement, find_drift, measure_agreement
from profiles.engine.mixture.validation import is_full
from profiles.guide import pinned_models
from profiles.models import StoredModel
from questionnaires.anonymity import released
from questionnaires.models import Origin, Round
from questionnaires.schema.responses import to_matrix

# Of each origin. Attempts are sorted at random, so these are a fair sample.
MOST_REPLAYED = 300


@dataclass(frozen=True)
class Check:
    stored: StoredModel
    compared: bool  # whether there were enough attempts to compare with the sample
    drift: str
    agreement: Agreement | None  # among those who were asked in full

    @property
    def falls_short(self) -> bool:
        model = self.stored.model
        promised = min(model.rule.threshold, model.validation.dry_run.agreement if model.validation.dry_run else 1)
        return self.agreement is not None and self.agreement.interval[1] < promised


def monitor_round(round_: Round) -> list[Check]:
    attempts: dict[int, dict[str, list[dict[str, str | None]]]] = defaultdict(lambda: defaultdict(list))
    for origin in (Origin.ADAPTIVE, Origin.FULL_FORM):
        rows = released(round_).finished().filter(origin=origin).order_by("pk")[:MOST_REPLAYED]
        for reference, answers in rows.values_list("guide_reference", "answers"):
            for model_id in pinned_models(reference).values():
                attempts[model_id][origin].append(answers)
    stored_models = StoredModel.objects.light().select_related("fit").filter(pk__in=attempts).order_by("pk")
    return [_check(stored, attempts[stored.pk]) for stored in stored_models if stored.model.rule.stops_early]


def _check(stored: StoredModel, attempts: dict[str, list[dict[str, str | None]]]) -> Check:
    model, sample = stored.model, stored.model.validation.dry_run
    full = to_matrix(model.questions, attempts[Origin.FULL_FORM])
    full = full[is_full(full)]
    agreement = measure_agreement(model.mixture, full, replay(model.predictor, model.rule, full)) if len(full) else None
    everyone = to_matrix(model.questions, attempts[Origin.ADAPTIVE] + attempts[Origin.FULL_FORM])
    everyone = everyone[(everyone >= 0).any(axis=1)][:MOST_REPLAYED]
    if sample is None or len(everyone) < FEWEST_TO_COMPARE:
        return Check(stored, False, "", agreement)
    return Check(
        stored, True, find_drift(model.mixture, sample, replay(model.predictor, model.rule, everyone)), agreement
    )
