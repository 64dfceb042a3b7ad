"""Geometry for the SVG templates. Positions are shares of the plot, so that it resizes and its text does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

Point = tuple[float, float]


@dataclass(frozen=True)
class Tick:
    label: str
    at: float


@dataclass(frozen=True)
class ChartLine:
    name: str
    colour: int
    values: Sequence[Sequence[float]]
    segments: list[tuple[Point, Point]]


@dataclass(frozen=True)
class Pillar:
    label: str
    share: float
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Plot:
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    series: Sequence[ChartLine] = ()
    columns: Sequence[Pillar] = ()
    mark: float | None = None


def round_step(span: float, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20 and so on that covers the span in at most so many steps."""
    return next(step for power in range(12) for base in (1, 2, 5) if (step := base * 10**power) * most >= span)


def line_plot(curves: Sequence[tuple[str, int, Sequence[Sequence[float]]]], width: float, mark: float | None) -> Plot:
    """Curves of (x, share), each with its name and colour."""
    floor = min(int(10 * min(share for _name, _colour, values in curves for _x, share in values)), 7) * 10

    def height(share: float) -> float:
        return (100 - 100 * share) / (100 - floor)

    return Plot(
        x_ticks=[Tick(str(x), x / width) for x in range(0, int(width) + 1, round_step(width, 7))],
        y_ticks=[Tick(f"{y}%", height(y / 100)) for y in range(100, floor - 1, -round_step(100 - floor, 6))],
        series=[
            ChartLine(name, colour, values, list(pairwise((x / width, height(share)) for x, share in values)))
            for name, colour, values in curves
        ],
        mark=None if mark is None or mark * 100 < floor else height(mark),
    )


def histogram(counts: Sequence[int], first: int = 1) -> Plot:
    """`counts` are by value from 0. Long ranges are grouped."""
    size = round_step(len(counts) - first, 24)
    starts = range(first, len(counts), size)
    shares = [sum(counts[start : start + size]) / sum(counts) for start in starts]
    step = round_step(100 * max(shares), 5)
    top = ceil(100 * max(shares) / step) * step
    labels = [str(start) if size == 1 else f"{start}–{start + size - 1}" for start in starts]
    slot = 1 / max(len(labels), 6)
    columns = [
        Pillar(label, share, (i + 0.08) * slot, 1 - 100 * share / top, 0.84 * slot, 100 * share / top)
        for i, (label, share) in enumerate(zip(labels, shares, strict=True))
    ]
    every = ceil(len(labels) / (8 if size == 1 else 4))
    return Plot(
        x_ticks=[Tick(label, (i + 0.5) * slot) for i, label in enumerate(labels) if i % every == 0],
        y_ticks=[Tick(f"{y}%", 1 - y / top) for y in range(0, top + 1, step)],
        columns=columns,
    )
