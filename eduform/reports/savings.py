"""The 2001 paper's Tables 1 and 2: those who stopped early against those who went on, for each part."""

from dataclasses import dataclass

import numpy as np

from questionnaires.anonymity import safe_groups
from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.definition import Part

from .respondents import Respondents

WAYS = ("stopped", "went_on", "no_stop")


@dataclass(frozen=True)
class Saving:
    way: str
    count: int
    share: float
    questions: tuple[float, ...]  # the mean, fewest and most; empty where the group is too small to show
    seconds: tuple[float, ...]  # the median, shortest and longest


def tabulate_savings(respondents: Respondents, *, named: bool) -> list[tuple[Part, list[Saving]]]:
    parts = respondents.definition.parts if respondents.states else ()
    return [(part, _rows([_measure(state, part) for state in respondents.states], named)) for part in parts]


def _measure(state: AttemptState, part: Part) -> tuple[str, int, float]:
    route = state.routes[part.code]
    way = "went_on" if route.went_on else "stopped" if route.took_way_out else "no_stop"
    return way, len(state.asked(part.code)), route.seconds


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
