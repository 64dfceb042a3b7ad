"""How a group spreads over the profiles."""

from dataclasses import dataclass

import numpy as np

from profiles.engine.core.arrays import Mask, wilson_interval
from profiles.models import StoredModel
from questionnaires.schema.definition import Part

from .respondents import OTHER_MODEL, UNCLEAR, Respondents


@dataclass(frozen=True)
class Bar:
    number: int  # or UNCLEAR
    name: str
    count: int
    share: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Spread:
    """One part under one set of profiles. After a refit a round has several, since they do not carry over."""

    part: Part
    stored: StoredModel
    total: int
    mean_answered: float
    bars: list[Bar]
    afterwards: bool  # whether any of them answered before these profiles were in use


def spread_profiles(respondents: Respondents, rows: Mask | slice = slice(None), *, fewest: int = 1) -> list[Spread]:
    spreads = []
    for stored, cohort in {each.stored: each for each in respondents.mixture_cohorts if each.stored}.items():
        numbers = respondents.profiles[stored.pk][rows]
        members = numbers != OTHER_MODEL
        if (total := int(members.sum())) < fewest:
            continue
        counts = np.bincount(numbers[members], minlength=cohort.model.profiles + 1).tolist()
        bars = [
            Bar(number, name, counts[number], counts[number] / total, wilson_interval(counts[number] / total, total))
            for number, name in [*enumerate(stored.names, 1), (UNCLEAR, "")]
        ]
        afterwards = any(each.afterwards and each.stored == stored for each in respondents.cohorts)
        columns = [respondents.columns[question.code] for question in cohort.part.modelled]
        answered = (respondents.cells[rows][members][:, columns] >= 0).sum() / total
        spreads.append(Spread(cohort.part, stored, total, float(answered), bars, afterwards))
    return spreads
