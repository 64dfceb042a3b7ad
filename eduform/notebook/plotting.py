"""A figure, drawn with matplotlib."""

from typing import Any

import numpy as np

from ..analysis.exhibits import Diagram, Series
from .extras import import_pyplot

# The pages' colours. Markers tell the series apart in print, and where the colours come round again.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9b800", "#44405c")
MARKERS = "os^DvP<X>"
LONGEST_LABEL, MOST_LABELS, LETTERS_ACROSS = 32, 140, 70
INCHES_PER_STEP, LEAST_WIDTH, MOST_WIDTH, HEIGHT = 0.14, 6.0, 20.0, 3.8


def draw_diagram(diagram: Diagram, ax: Any = None) -> Any:
    steps = np.arange(len(diagram.steps))
    labels = list(map(_shorten, diagram.steps))
    longest = max(map(len, labels), default=0)
    are_upright = (longest + 2) * len(labels) > LETTERS_ACROSS
    if ax is None:
        width = np.clip(1 + INCHES_PER_STEP * len(steps), LEAST_WIDTH, MOST_WIDTH) + 1.8 * (len(diagram.series) > 1)
        size = width, HEIGHT + 0.07 * longest * are_upright
        ax = import_pyplot().subplots(figsize=size, layout="constrained")[1]
    lines = [_draw_series(ax, diagram, series, index) for index, series in enumerate(diagram.series)]
    every = -(-len(steps) // MOST_LABELS) or 1
    style = {"rotation": 90, "fontsize": 8} if are_upright else {}
    # A name with two dollar signs in it is no formula.
    ax.set_xticks(steps[::every], labels[::every], parse_math=False, **style)
    ax.set_xlim(-0.5, max(len(steps), 1) - 0.5)
    ax.set_title(diagram.title, parse_math=False)
    ax.set_xlabel(diagram.step_label, parse_math=False)
    ax.set_ylabel(diagram.value_label, parse_math=False)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", alpha=0.3)
    if len(lines) > 1:
        names = [_shorten(series.name) for series in diagram.series]
        for text in ax.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False).get_texts():
            text.set_parse_math(False)
    return ax


def _draw_series(ax: Any, diagram: Diagram, series: Series, index: int) -> Any:
    """Points that no line joins stand side by side, so that their intervals do not hide each other."""
    count, own = len(diagram.series), index if series.profile is None else series.profile - 1
    aside = 0 if diagram.is_joined else (index - (count - 1) / 2) * min(0.15, 0.7 / count)
    places, colour = np.arange(len(series.values)) + aside, COLOURS[own % len(COLOURS)]
    for place, interval in zip(places, series.intervals, strict=False):
        if interval:
            ax.vlines(place, *interval, colors=colour, linewidth=1.2)
    return ax.plot(
        places,
        np.array(series.values, dtype=float),
        color=colour,
        marker=MARKERS[own % len(MARKERS)],
        markersize=5 if len(places) < 40 else 3,
        linestyle="-" if diagram.is_joined else "none",
        linewidth=1.4,
        label=series.name,
    )[0]


def _shorten(label: str) -> str:
    text, half = " ".join(label.split()), LONGEST_LABEL // 2
    return text if len(text) <= LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"
