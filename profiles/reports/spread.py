"""How a round's finished attempts spread over the profiles."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from uuid import UUID

from questionnaires.definition import Part
from questionnaires.models import Round

from ..guide import pinned_models
from ..models import StoredModel


@dataclass(frozen=True)
class Bar:
    number: int | None  # None for those without a clear profile
    name: str
    count: int
    share: float


@dataclass(frozen=True)
class Spread:
    """One part under one model. After a refit a round has several, since profiles do not carry over."""

    part: Part
    stored: StoredModel
    total: int
    mean_answered: float
    bars: list[Bar]


def spread_profiles(round_: Round) -> list[Spread]:
    stored_models = round_.questionnaire.stored_models.light().order_by("pk").in_bulk()
    profiles: dict[UUID, Counter[int | None]] = defaultdict(Counter)
    answered: Counter[UUID] = Counter()
    for reference, told in round_.attempts.finished().values_list("guide_reference", "told"):
        for part, model_id in pinned_models(reference).items():
            if result := told.get(part, {}).get("result"):
                profiles[stored_models[model_id].lineage][result["profile"]] += 1
                answered[stored_models[model_id].lineage] += result["answered"]
    newest = {stored.lineage: stored for stored in stored_models.values() if stored.lineage in profiles}
    return [
        _spread(part, stored, profiles[lineage], answered[lineage])
        for part in round_.definition.parts
        for lineage, stored in reversed(newest.items())
        if stored.part == part.code
    ]


def _spread(part: Part, stored: StoredModel, counts: Counter[int | None], answered: int) -> Spread:
    total = counts.total()
    names: list[tuple[int | None, str]] = [*enumerate(stored.names, 1), (None, "")]
    bars = [Bar(number, name, counts[number], counts[number] / total) for number, name in names]
    return Spread(part, stored, total, answered / total, bars)
