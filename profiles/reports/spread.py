"""How a round's finished attempts spread over the profiles."""

from collections import Counter, defaultdict
from dataclasses import dataclass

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
    profiles: dict[int, Counter[int | None]] = defaultdict(Counter)
    answered: Counter[int] = Counter()
    for reference, told in round_.attempts.finished().values_list("guide_reference", "told"):
        for part, model_id in pinned_models(reference).items():
            if result := told.get(part, {}).get("result"):
                profiles[model_id][result["profile"]] += 1
                answered[model_id] += result["answered"]
    stored_models = list(StoredModel.objects.light().filter(pk__in=profiles).order_by("-pk"))
    return [
        _spread(part, stored, profiles[stored.pk], answered[stored.pk])
        for part in round_.definition.parts
        for stored in stored_models
        if stored.part == part.code
    ]


def _spread(part: Part, stored: StoredModel, counts: Counter[int | None], answered: int) -> Spread:
    total = counts.total()
    names: list[tuple[int | None, str]] = [*enumerate(stored.names, 1), (None, "")]
    bars = [Bar(number, name, counts[number], counts[number] / total) for number, name in names]
    return Spread(part, stored, total, answered / total, bars)
