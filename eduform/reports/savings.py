"""The 2001 paper's Tables 1 and 2: those who stopped early against those who went on, for each part."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from questionnaires.anonymity import released, safe_groups
from questionnaires.models import Round
from questionnaires.schema.definition import Part

WAYS = ("stopped", "went_on", "no_stop")


@dataclass(frozen=True)
class Saving:
    way: str
    count: int
    share: float
    questions: tuple[float, ...]  # the mean, fewest and most; empty where the group is too small to show
    seconds: tuple[float, ...]  # the median, shortest and longest


def tabulate_savings(round_: Round) -> list[tuple[Part, list[Saving]]]:
    found: dict[str, list[tuple[str, int, float]]] = defaultdict(list)
    for answers, routes in released(round_).finished().values_list("answers", "routes").iterator(100):
        for code, route in routes.items():
            asked = sum(question in answers for page in route["pages"] for question in page)
            way = "went_on" if route["went_on"] else "stopped" if route["took_way_out"] else "no_stop"
            found[code].append((way, asked, sum(route["seconds"])))
    return [(part, _rows(found[part.code], round_.named)) for part in round_.definition.parts if found[part.code]]


def _rows(attempts: list[tuple[str, int, float]], named: bool) -> list[Saving]:
    shown = WAYS if named else safe_groups(way for way, _asked, _seconds in attempts)
    rows = []
    for way in WAYS:
        figures = np.array([figures for each, *figures in attempts if each == way])
        questions = seconds = tuple[float, ...]()
        if len(figures) and way in shown:
            questions = figures[:, 0].mean(), figures[:, 0].min(), figures[:, 0].max()
            seconds = tuple(np.percentile(figures[:, 1], [50, 0, 100]))
        rows.append(Saving(way, len(figures), len(figures) / len(attempts), questions, seconds))
    return rows
