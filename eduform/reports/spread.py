"""How a group spreads over the profiles."""

from dataclasses import dataclass

import numpy as np

from profiles.engine.core.arrays import Mask, wilson_interval
from profiles.models import StoredModel
from questionnaires.schema.definition import Part

from .group import OTHER_MODEL, UNCLEAR, Group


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


def spread_profiles(group: Group, rows: Mask | slice = slice(None), *, fewest: int = 1) -> list[Spread]:
    spreads = []
    for lineage, cohort in {cohort.stored.lineage: cohort for cohort in group.cohorts}.items():
        numbers = group.profiles[lineage][rows]
        if (total := int((members := numbers != OTHER_MODEL).sum())) < fewest:
            continue
        counts = np.bincount(numbers[members], minlength=cohort.stored.model.profiles + 1).tolist()
        bars = [
            Bar(number, name, counts[number], counts[number] / total, wilson_interval(counts[number] / total, total))
            for number, name in [*enumerate(cohort.stored.names, 1), (UNCLEAR, "")]
        ]
        afterwards = any(each.afterwards and each.stored.lineage == lineage for each in group.cohorts)
        columns = [group.columns[question.code] for question in cohort.part.modelled]
        answered = (group.cells[rows][members][:, columns] >= 0).sum() / total
        spreads.append(Spread(cohort.part, cohort.stored, total, float(answered), bars, afterwards))
    return spreads
