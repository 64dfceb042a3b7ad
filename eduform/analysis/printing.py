"""Tables and analyses as short text, for a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from .exhibits import Analysis, Exhibit, Quantity

MOST_ROWS, WIDTH, NARROWEST, WIDEST_CELL = 15, 120, 10, 44
GAP = "  "


def print_analysis(analysis: Analysis, *, most_rows: int | None = MOST_ROWS) -> str:
    findings = "\n".join(_wrap(finding) for finding in analysis.findings)
    head = "\n".join(filter(None, [_plain(analysis.title), "=" * min(_width(analysis.title), WIDTH), findings]))
    return "\n\n".join([head, *(print_exhibit(table, most_rows=most_rows) for table in analysis.tables)])


def print_exhibit(exhibit: Exhibit, *, most_rows: int | None = MOST_ROWS) -> str:
    """A table that is too wide has its headings wrapped. Then it goes on below, with its rows' names again."""
    shown, left_out = shorten(exhibit, most_rows)
    cells = [[_cut(row[place]) for row in shown] for place in range(len(exhibit.columns))]
    columns = _lay_out(exhibit.columns, cells, wraps=False)
    if _measure(columns) > WIDTH:
        columns = _lay_out(exhibit.columns, cells, wraps=True)
    naming = max(1, len(list(takewhile(lambda column: not column.form, exhibit.columns[:2]))))
    lines = [[GAP.join(row).rstrip() for row in zip(*block, strict=True)] for block in _fold(columns, naming)]
    blocks = ["\n".join(filter(None, block)) for block in lines]
    more = f"… and {left_out:,} more rows" if left_out else ""
    return "\n".join(filter(None, [_plain(exhibit.title), "\n\n".join(blocks), more, _wrap(exhibit.note)]))


def shorten(exhibit: Exhibit, most_rows: int | None) -> tuple[list[list[str]], int]:
    """The first rows as they are spelt, and how many follow. Leaving out a single row would save nothing."""
    count = len(exhibit.rows)
    kept = count if most_rows is None or count <= most_rows + 1 else most_rows
    return Exhibit(exhibit.name, exhibit.title, exhibit.columns, exhibit.rows[:kept]).spelt, count - kept


def _lay_out(quantities: Sequence[Quantity], cells: Sequence[list[str]], *, wraps: bool) -> list[list[str]]:
    headings = [[_cut(quantity.heading)] for quantity in quantities]
    if wraps:
        widths = [max([NARROWEST, *map(_width, column)]) for column in cells]
        headings = [
            textwrap.wrap(heading, width, break_long_words=False)
            for (heading,), width in zip(headings, widths, strict=True)
        ]
    height = max(map(len, headings))
    return [
        _align([*[""] * (height - len(heading)), *heading, *column], is_text=not quantity.form)
        for quantity, heading, column in zip(quantities, headings, cells, strict=True)
    ]


def _measure(columns: Sequence[list[str]]) -> int:
    return _width(GAP.join(column[0] for column in columns))


def _fold(columns: Sequence[list[str]], naming: int) -> list[list[list[str]]]:
    blocks = [list(columns[:naming])]
    for column in columns[naming:]:
        if len(blocks[-1]) > naming and _measure([*blocks[-1], column]) > WIDTH:
            blocks.append(list(columns[:naming]))
        blocks[-1].append(column)
    return blocks


def _align(cells: Sequence[str], *, is_text: bool) -> list[str]:
    widest = max(map(_width, cells))
    paddings = [" " * (widest - _width(cell)) for cell in cells]
    return [cell + padding if is_text else padding + cell for cell, padding in zip(cells, paddings, strict=True)]


def _cut(cell: str) -> str:
    """In the middle, since the questions of a grid begin alike."""
    text, half = _plain(cell), WIDEST_CELL // 2
    return text if len(text) <= WIDEST_CELL else f"{text[:half]}…{text[1 - half :]}"


def _wrap(text: str) -> str:
    return textwrap.fill(_plain(text), WIDTH)


def _plain(text: str) -> str:
    """On one line, and without the characters that steer a terminal."""
    return " ".join("".join(" " if unicodedata.category(each) == "Cc" else each for each in text).split())


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
