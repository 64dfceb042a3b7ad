"""A diagram as SVG that stands alone. It has no style or script, and its series differ by more than their colours."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil, floor, isfinite, log10
from textwrap import wrap
from xml.etree.ElementTree import Element, SubElement, tostring

from .exhibits import Diagram, Series

INK, RULE = "#111", "#ddd"
# A profile's colour is that of the pages. Series that are no profiles are in greys.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9b800", "#44405c")
GREYS = (INK, "#555", "#777")
DASHES = ("none", "7 3", "2 3", "9 3 2 3", "4 4")
CIRCLE, SQUARE = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z", "m-3.5-3.5h7v7h-7z"
SHAPES = (CIRCLE, SQUARE, "m0-5l4.5 8h-9z", "m0-5l5 5l-5 5l-5-5z", "m0 5l4.5-8h-9z")
# In pixels. A letter's width is an estimate, since the reader's font is not known.
FONT, LETTER, LINE, MARGIN, SAMPLE = 12, 6.7, 14, 12, 36
NARROW, WIDE, UPRIGHT_HEIGHT, TALLEST_PANEL = 480, 680, 230, 700
MOST_UPRIGHT_STEPS, LONGEST_LABEL, LONGEST_NAME, TICKS = 20, 42, 60, 5

Point = tuple[float, float]


def draw_panels(diagram: Diagram) -> list[str]:
    """Steps run along the bottom if their labels fit there. If not they run down the side, a page of them at a time."""
    scale, count = _Scale.of(diagram.series), len(diagram.steps)
    room = (NARROW - 90) / max(count, 1)
    if count <= MOST_UPRIGHT_STEPS and all(_width(step) + 4 <= room for step in diagram.steps):
        return [_draw_upright(diagram, scale)]
    lines = max(len(_wrap_label(step)) for step in diagram.steps)
    pitch = max(LINE * lines + 3, 0 if diagram.is_joined else 7 * len(diagram.series) + 8)
    length = ceil(count / ceil(count * pitch / TALLEST_PANEL))
    panels = [range(first, min(first + length, count)) for first in range(0, count, length)]
    return [_draw_sideways(diagram, scale, steps, pitch) for steps in panels]


def one_line(text: str) -> str:
    """Without the characters that XML or UTF-8 cannot hold."""
    kept = (" " if unicodedata.category(each) in ("Cc", "Cs") or each in "\ufffe\uffff" else each for each in text)
    return " ".join("".join(kept).split())


@dataclass(frozen=True)
class _Scale:
    ticks: Sequence[float]
    decimals: int

    @classmethod
    def of(cls, series: Sequence[Series]) -> "_Scale":
        ends = [end for each in series for interval in each.intervals if interval for end in interval]
        known = [value for value in (*ends, *(v for each in series for v in each.values)) if _is_known(value)]
        values = [value for value in known if value is not None] or [0, 1]
        low, high = min(values), max(values)
        rough = max(high - low, 1e-6 * abs(high), 1e-3 * (high == low), 1e-9) / TICKS
        power = 10.0 ** floor(log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        first = floor(low / step + 1e-9)
        last = max(ceil(high / step - 1e-9), first + 1)
        return cls([index * step for index in range(first, last + 1)], max(0, -floor(log10(step) + 1e-9)))

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def spell(self, tick: float) -> str:
        return f"{tick:,.{self.decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class _Frame:
    """The area within the axes."""

    left: float
    top: float
    width: float
    height: float
    scale: _Scale
    steps: range
    is_sideways: bool

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def place(self, step: float, value: float) -> Point:
        along, up = (step - self.steps.start + 0.5) / max(len(self.steps), 1), self.scale.share(value)
        if self.is_sideways:
            return self.left + up * self.width, self.top + along * self.height
        return self.left + along * self.width, self.bottom - up * self.height


def _draw_upright(diagram: Diagram, scale: _Scale) -> str:
    svg, top = _begin(diagram, NARROW)
    left = MARGIN + 2 * LINE + max(_width(scale.spell(tick)) for tick in scale.ticks)
    frame = _Frame(left, top, NARROW - MARGIN - left, UPRIGHT_HEIGHT, scale, range(len(diagram.steps)), False)
    for tick in scale.ticks:
        y = frame.place(0, tick)[1]
        _line(svg, [(left, y), (left + frame.width, y)], RULE)
        _text(svg, scale.spell(tick), (left - 6, y + 4), "end")
    for step, label in enumerate(diagram.steps):
        _text(svg, label, (frame.place(step, 0)[0], frame.bottom + LINE + 3), "middle")
    _label_side(svg, frame, diagram.value_label)
    return _finish(svg, diagram, frame, diagram.step_label)


def _draw_sideways(diagram: Diagram, scale: _Scale, steps: range, pitch: int) -> str:
    left = MARGIN + 2 * LINE + max(_width(line) for step in diagram.steps for line in _wrap_label(step))
    width = NARROW if left < NARROW / 4 else WIDE
    svg, top = _begin(diagram, width)
    frame = _Frame(left, top + LINE, width - 2 * MARGIN - left, pitch * len(steps), scale, steps, True)
    for tick in scale.ticks:
        x = frame.place(0, tick)[0]
        _line(svg, [(x, frame.top), (x, frame.bottom)], RULE)
        for y in (frame.top - 6, frame.bottom + LINE + 3):
            _text(svg, scale.spell(tick), (x, y), "middle")
    for step in steps:
        lines, y = _wrap_label(diagram.steps[step]), frame.place(step, 0)[1]
        _line(svg, [(left, y), (left + frame.width, y)], "#eee")
        for index, line in enumerate(lines):
            _text(svg, line, (left - 8, y + 4 + (LINE - 1) * (index - (len(lines) - 1) / 2)), "end")
    _label_side(svg, frame, diagram.step_label)
    return _finish(svg, diagram, frame, diagram.value_label)


def _begin(diagram: Diagram, width: int) -> tuple[Element, float]:
    """With the legend, and the height at which the rest may start."""
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(width), role="img", fill=INK)
    svg.attrib |= {"font-family": "Arial, Helvetica, sans-serif", "font-size": str(FONT)}
    SubElement(svg, "title").text = one_line(diagram.title)
    SubElement(svg, "rect", width="100%", height="100%", fill="#fff")
    if len(diagram.series) < 2:
        return svg, MARGIN
    x, y = float(MARGIN), MARGIN + 4
    for index, series in enumerate(diagram.series):
        name = _cut(series.name, LONGEST_NAME)
        if x > MARGIN and x + SAMPLE + 6 + _width(name) > width:
            x, y = MARGIN, y + LINE + 4
        look = _Look.of(series, index)
        if diagram.is_joined:
            look.join(svg, [(x, y), (x + SAMPLE, y)])
        look.mark(svg, [(x + SAMPLE / 2, y)])
        _text(svg, name, (x + SAMPLE + 6, y + 4), "start")
        x += SAMPLE + 6 + _width(name) + MARGIN
    return svg, y + LINE + 6


def _finish(svg: Element, diagram: Diagram, frame: _Frame, bottom_label: str) -> str:
    _line(svg, [(frame.left, frame.top), (frame.left, frame.bottom), (frame.left + frame.width, frame.bottom)], INK)
    for index in range(len(diagram.series)):
        _plot(svg, diagram, index, frame)
    y = frame.bottom + LINE + 8
    for line in wrap(_cut(bottom_label, 2 * LONGEST_NAME), int(frame.width / LETTER)):
        _text(svg, line, (frame.left + frame.width / 2, y := y + LINE), "middle")
    svg.attrib |= {"height": f"{y + MARGIN:.0f}", "viewBox": f"0 0 {svg.get('width')} {y + MARGIN:.0f}"}
    return tostring(svg, encoding="unicode")


def _plot(svg: Element, diagram: Diagram, index: int, frame: _Frame) -> None:
    """Points that no line joins stand side by side, so that their intervals do not hide each other."""
    series, count = diagram.series[index], len(diagram.series)
    look, shift = _Look.of(series, index), 0 if diagram.is_joined else 0.7 * ((index + 0.5) / count - 0.5)
    for step in frame.steps if series.intervals else ():
        if (interval := series.intervals[step]) and all(map(_is_known, interval)):
            _line(svg, [frame.place(step + shift, end) for end in interval], look.colour)
    for is_known, steps in groupby(frame.steps, key=lambda step: _is_known(series.values[step])):
        if is_known:
            points = [frame.place(step + shift, series.values[step] or 0) for step in steps]
            if diagram.is_joined:
                look.join(svg, points)
            look.mark(svg, points)


@dataclass(frozen=True)
class _Look:
    colour: str
    place: int

    @classmethod
    def of(cls, series: Series, index: int) -> "_Look":
        if series.profile is None:
            return cls(GREYS[index % len(GREYS)], index)
        return cls(COLOURS[(series.profile - 1) % len(COLOURS)], series.profile - 1)

    def join(self, svg: Element, points: Sequence[Point]) -> None:
        dashes = DASHES[(self.place + self.place // len(SHAPES)) % len(DASHES)]
        _line(svg, points, self.colour).attrib |= {"stroke-width": "1.5", "stroke-dasharray": dashes}

    def mark(self, svg: Element, points: Sequence[Point]) -> None:
        """Every other one is hollow, so ten differ in black and white."""
        path = "".join(f"M{x:.1f} {y:.1f}{SHAPES[self.place % len(SHAPES)]}" for x, y in points)
        if self.place % 2:
            SubElement(svg, "path", {"stroke-width": "1.6"}, d=path, fill="#fff", stroke=self.colour)
        else:
            SubElement(svg, "path", {"stroke-width": "0.6"}, d=path, fill=self.colour, stroke=INK)


def _label_side(svg: Element, frame: _Frame, label: str) -> None:
    lines = wrap(one_line(label), max(12, int(frame.height / LETTER) + 8), max_lines=2, placeholder="…")
    for index, line in enumerate(lines):
        x, y = MARGIN + LINE * (index + 1 - len(lines) / 2), frame.top + frame.height / 2
        _text(svg, line, (x, y), "middle").set("transform", f"rotate(-90 {x:.1f} {y:.1f})")


def _line(svg: Element, points: Sequence[Point], colour: str) -> Element:
    return SubElement(
        svg, "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), fill="none", stroke=colour
    )


def _text(svg: Element, text: str, at: Point, anchor: str) -> Element:
    element = SubElement(svg, "text", {"text-anchor": anchor}, x=f"{at[0]:.1f}", y=f"{at[1]:.1f}")
    element.text = one_line(text)
    return element


def _wrap_label(label: str) -> list[str]:
    length = max(1, round(LONGEST_LABEL * LETTER * len(label) / max(_width(label), 1)))
    lines = wrap(_cut(label, 2 * length - 8), length) or [""]
    return lines if len(lines) <= 2 else [lines[0], _cut(" ".join(lines[1:]), length)]


def _cut(text: str, longest: int) -> str:
    """In the middle, since the questions of a grid begin alike."""
    text, half = one_line(text), longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


def _width(text: str) -> float:
    return LETTER * sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _is_known(value: float | None) -> bool:
    return value is not None and isfinite(value)
