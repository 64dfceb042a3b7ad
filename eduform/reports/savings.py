"""The 2001 paper's Tables 1 and 2: those who stopped early against those who went on, for each part."""

from dataclasses import dataclass

import numpy as np

from questionnaires.schema.anonymising import safe_groups
from questionnaires.schema.definition import Part
from questionnaires.schema.tabulating import Way

from .respondents import Respondents


@dataclass(frozen=True)
class Saving:
    way: str
    count: int
    share: float
    questions: tuple[float, ...]  # the mean, fewest and most; empty where the group is too small to show
    seconds: tuple[float, ...]  # the median, shortest and longest; if anonymous, only the first


def tabulate_savings(respondents: Respondents, *, named: bool) -> list[tuple[Part, list[Saving]]]:
    found = [(part, respondents.of(part).routes) for part in respondents.definition.parts]
    return [(part, _rows(routes, named)) for part, routes in found if routes is not None and len(routes)]


def _rows(routes: np.ndarray, named: bool) -> list[Saving]:
    shown, rows = set(Way) if named else safe_groups(routes["way"].tolist()), []
    for way in Way:
        own = routes[routes["way"] == way]
        questions = seconds = tuple[float, ...]()
        if len(own) and way in shown:
            questions = float(own["asked"].mean()), int(own["asked"].min()), int(own["asked"].max())
            seconds = tuple(np.percentile(own["seconds"], [50, 0, 100] if named else [50]).tolist())
        rows.append(Saving(way.name.lower(), len(own), len(own) / len(routes), questions, seconds))
    return rows
