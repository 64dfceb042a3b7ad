"""How a group spreads over the profiles."""

from dataclasses import dataclass

from profiles.engine.core.arrays import Floats, Mask
from profiles.engine.scores.differences import measure_share
from profiles.models import StoredModel
from questionnaires.schema.definition import Part

from .respondents import OTHER_MODEL, UNCLEAR, PartAnswers


@dataclass(frozen=True)
class Bar:
    number: int  # or UNCLEAR
    name: str
    count: int
    share: float
    interval: tuple[float, float] | None = None  # in the population, if the share is weighted


@dataclass(frozen=True)
class Spread:
    """One part under one set of profiles. After a refit a round has several, since they do not carry over."""

    part: Part
    stored: StoredModel
    total: int
    mean_answered: float
    bars: list[Bar]
    afterwards: bool  # whether any of them answered before these profiles were in use


def spread_profiles(answers: PartAnswers, *, fewest: int = 1) -> list[Spread]:
    cells, spreads = answers.respondents.responses.aligned(answers.part.modelled).answers, []
    for stored, numbers in answers.profiles.items():
        members = numbers != OTHER_MODEL
        if (total := int(members.sum())) < fewest:
            continue
        weights = answers.respondents.weights_of(members)
        names = [*enumerate(stored.names, 1), (UNCLEAR, "")]
        bars = [_bar(number, name, numbers[members] == number, weights) for number, name in names]
        afterwards = answers.routes is not None and any(c.afterwards and c.stored == stored for c in answers.profiled)
        spreads.append(
            Spread(answers.part, stored, total, float((cells[members] >= 0).sum() / total), bars, afterwards)
        )
    return spreads


def _bar(number: int, name: str, members: Mask, weights: Floats | None) -> Bar:
    share = measure_share(members, weights)
    return Bar(number, name, int(members.sum()), share.value, share.interval if share.has_interval else None)
