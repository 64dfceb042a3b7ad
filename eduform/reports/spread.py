"""How a group spreads over the profiles."""

from dataclasses import dataclass

import numpy as np

from profiles.models import StoredModel
from questionnaires.schema.definition import Part

from .respondents import OTHER_MODEL, UNCLEAR, PartAnswers


@dataclass(frozen=True)
class Bar:
    number: int  # or UNCLEAR
    name: str
    count: int
    share: float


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
        counts = np.bincount(numbers[members], minlength=len(stored.names) + 1).tolist()
        names = [*enumerate(stored.names, 1), (UNCLEAR, "")]
        bars = [Bar(number, name, counts[number], counts[number] / total) for number, name in names]
        afterwards = answers.routes is not None and any(c.afterwards and c.stored == stored for c in answers.profiled)
        spreads.append(
            Spread(answers.part, stored, total, float((cells[members] >= 0).sum() / total), bars, afterwards)
        )
    return spreads
