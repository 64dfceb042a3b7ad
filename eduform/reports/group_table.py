"""Many groups in one table: each one's subscale means, marks and profile shares in a part."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from profiles.engine.scores.differences import Difference, Estimate, Measure, find_differences
from profiles.engine.scores.pooling import pool_others
from questionnaires.filters import down, percent, percent_range, up
from questionnaires.schema.definition import Part

from .comparison import UNLIKE, Heading, measure_leading
from .groups import Side


@dataclass
class GroupFigure:
    side: Side
    heading: Heading
    estimate: Estimate
    others: Estimate | None = None
    difference: Difference | None = None  # from the others, where it was looked for

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.estimate.wider_interval

    @property
    def stands_out(self) -> str:
        if not (self.difference and self.difference.is_clear):
            return ""
        return "above" if self.difference.higher == 0 else "below"

    @property
    def value(self) -> str:
        return self._spell(self.estimate)

    @property
    def value_of_others(self) -> str:
        return self._spell(self.others) if self.others else ""

    @property
    def range(self) -> str:
        low, high = self.interval
        return percent_range((low, high)) if self.heading.in_percent else f"{down(low):.1f}–{up(high):.1f}"

    def _spell(self, estimate: Estimate) -> str:
        return percent(estimate.value) if self.heading.in_percent else f"{estimate.value:.2f}"


@dataclass
class GroupColumn:
    heading: Heading
    figures: dict[Side, GroupFigure] = field(default_factory=dict)

    @property
    def falling(self) -> list[GroupFigure]:
        return sorted(self.figures.values(), key=lambda each: -each.estimate.value)

    @property
    def mean(self) -> float:
        estimates = [each.estimate for each in self.figures.values()]
        return sum(each.value * each.count for each in estimates) / sum(each.count for each in estimates)

    @cached_property
    def span(self) -> tuple[float, float]:
        """As much of the scale as the ranges take, so that the differences show."""
        lows, highs = zip(*(each.interval for each in self.figures.values()), strict=True)
        return down(min(lows)), up(max(highs))


@dataclass(frozen=True)
class GroupTable:
    sides: Sequence[Side]
    columns: list[GroupColumn]
    unlike: list[Side]  # had the short form much more or less often than the others

    @property
    def rows(self) -> list[tuple[Side, list[GroupFigure | None]]]:
        return [(side, [column.figures.get(side) for column in self.columns]) for side in self.sides]

    @property
    def clear(self) -> list[GroupFigure]:
        """The surest first."""
        figures = (each for column in self.columns for each in column.figures.values() if each.stands_out)
        return sorted(figures, key=lambda each: -each.difference.strength if each.difference else 0)


def tabulate_groups(sides: Sequence[Side], part: Part, *, fewest: int) -> GroupTable:
    """Each group is set against all the others together. Every pair of fifty would be too many to allow for."""
    answered = {side: side.respondents.of(part).among_met for side in sides if side.respondents.of(part).met.any()}
    columns: dict[Hashable, GroupColumn] = {}
    for side, answers in answered.items():
        for key, heading, estimate in measure_leading(answers, part):
            column = columns.setdefault(key, GroupColumn(heading))
            if estimate and estimate.count >= fewest:
                column.figures[side] = GroupFigure(side, heading, estimate)
    shown = [column for column in columns.values() if column.figures]
    has_profiles = any(column.heading.profile is not None for column in shown)
    forms = {side: (int(each.adaptive.sum()), len(each.adaptive)) for side, each in answered.items()}
    unlike = _find_unlike(forms) if has_profiles else []
    _look_for_differences(shown, unlike)
    return GroupTable(sides, shown, unlike)


def _find_unlike(forms: dict[Side, tuple[int, int]]) -> list[Side]:
    """From how many of each had the short form, and of how many. It tells more of them a profile than the full one."""
    all_short, everyone = map(sum, zip(*forms.values(), strict=True))
    return [
        side
        for side, (short, count) in forms.items()
        if count < everyone and abs(short / count - (all_short - short) / (everyone - count)) > UNLIKE
    ]


def _look_for_differences(columns: Sequence[GroupColumn], unlike: Sequence[Side]) -> None:
    tested, measures = [], []
    for column in columns:
        is_share = column.heading.profile is not None
        figures = [each for side, each in column.figures.items() if not (is_share and side in unlike)]
        if len(figures) < 2:
            continue
        for figure, others in zip(figures, pool_others([each.estimate for each in figures]), strict=True):
            figure.others = others
            tested.append(figure)
            measures.append(Measure({0: figure.estimate, 1: others}, leads=True))
    for figure, difference in zip(tested, find_differences(measures), strict=True):
        figure.difference = difference
