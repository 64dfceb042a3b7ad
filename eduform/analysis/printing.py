"""Tables and analyses as short text, for a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence

from .exhibits import Analysis, Exhibit

MOST_ROWS, WIDTH, WIDEST_CELL = 12, 110, 44
GAP = "  "


def print_analysis(analysis: Analysis, *, most_rows: int | None = MOST_ROWS) -> str:
    findings = "\n".join(_wrap(finding) for finding in analysis.findings)
    head = "\n".join(filter(None, [_plain(analysis.title), "=" * min(_width(analysis.title), WIDTH), findings]))
    return "\n\n".join([head, *(print_exhibit(table, most_rows=most_rows) for table in analysis.tables)])


def print_exhibit(exhibit: Exhibit, *, most_rows: int | None = MOST_ROWS) -> str:
    """A table that is too wide goes on below, with its first column again."""
    shown, left_out = shorten(exhibit, most_rows)
    headings = [column.heading for column in exhibit.columns]
    columns = [
        _align([_cut(cell) for cell in cells], is_text=not quantity.form)
        for quantity, cells in zip(exhibit.columns, zip(headings, *shown, strict=True), strict=True)
    ]
    blocks = ["\n".join(GAP.join(row).rstrip() for row in zip(*block, strict=True)) for block in _fold(columns)]
    more = f"… and {left_out:,} more rows" if left_out else ""
    return "\n".join(filter(None, [_plain(exhibit.title), "\n\n".join(blocks), more, _wrap(exhibit.note)]))


def shorten(exhibit: Exhibit, most_rows: int | None) -> tuple[list[list[str]], int]:
    """The first rows as they are spelt, and how many follow. Leaving out a single row would save nothing."""
    count = len(exhibit.rows)
    kept = count if most_rows is None or count <= most_rows + 1 else most_rows
    return Exhibit(exhibit.name, exhibit.title, exhibit.columns, exhibit.rows[:kept]).spelt, count - kept


def _fold(columns: Sequence[list[str]]) -> list[list[list[str]]]:
    blocks = [list(columns[:1])]
    for column in columns[1:]:
        if len(blocks[-1]) > 1 and _width(GAP.join(each[0] for each in [*blocks[-1], column])) > WIDTH:
            blocks.append([columns[0]])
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
