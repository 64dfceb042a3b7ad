"""A report's tables and figures as HTML."""

import html
import re
from base64 import b64encode
from collections.abc import Sequence
from itertools import groupby, takewhile

from .drawing import draw_panels, one_line
from .exhibits import Diagram, Exhibit

# What an upright page holds, in rows and in characters; a cell of text wraps beyond the last.
LONG_TABLE, PAGE_WIDTH, WRAPPED_WIDTH = 45, 132, 22
# A longer table is folded away, and so is printed only if the reader opens it.
LONGEST_SHOWN = 400


def escape(text: str) -> str:
    return html.escape(one_line(text))


def is_long(table: Exhibit) -> bool:
    return len(table.rows) > LONG_TABLE


def write_table(table: Exhibit, number: str) -> str:
    """One that is too wide for a page goes on in another, with the columns that name its rows."""
    cells, pieces = table.spelt, []
    blocks = _fold(table, cells)
    for index, columns in enumerate(blocks):
        anchor = f"table-{number}" + (f"-{index + 1}" if index else "")
        caption = _caption(f"Table {number}", table.title, anchor, is_continued=index > 0)
        grid = _scroll(_write_grid(table, cells, columns, anchor), anchor, "long" if is_long(table) else "")
        note = _note(table.note) if index == len(blocks) - 1 else ""
        if len(cells) > LONGEST_SHOWN:
            grid = f"<details><summary>{len(cells):,} rows, which are printed only while open</summary>{grid}</details>"
        pieces.append(f'<div class="{"" if is_long(table) else "whole"}">\n{caption}\n{grid}\n{note}</div>')
    return "\n".join(pieces)


def write_figure(diagram: Diagram, number: int) -> str:
    panels, pieces = draw_panels(diagram), []
    for index, svg in enumerate(panels):
        anchor = f"figure-{number}" + (f"-{index + 1}" if index else "")
        caption = _caption(f"Figure {number}", diagram.title, anchor, is_continued=index > 0)
        address = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        which = f"figure {number}" + (f", part {index + 1}" if len(panels) > 1 else "")
        save = f'<p class="save"><a download="{anchor}.svg" href="{address}">Save {which} (SVG)</a></p>'
        note = _note(diagram.note) if index == len(panels) - 1 else ""
        pieces.append(f'<figure class="whole">\n{caption}\n{_scroll(svg, anchor)}\n{note}{save}\n</figure>')
    return "\n".join(pieces)


def _caption(label: str, title: str, anchor: str, *, is_continued: bool) -> str:
    label += ", continued" if is_continued else ""
    return f'<p class="caption" id="{anchor}"><b>{label}.</b> <i>{escape(title)}</i></p>'


def _note(note: str) -> str:
    return f'<p class="note"><i>Note.</i> {escape(note)}</p>\n' if note else ""


def _scroll(content: str, anchor: str, classes: str = "") -> str:
    return f'<div class="scroll {classes}" role="group" aria-labelledby="{anchor}" tabindex="0">{content}</div>'


def _write_grid(table: Exhibit, cells: Sequence[Sequence[str]], columns: Sequence[int], anchor: str) -> str:
    classes = {column: _classes(table, cells, column) for column in columns}
    head = "".join(f'<th scope="col"{classes[each]}>{escape(table.columns[each].heading)}</th>' for each in columns)
    runs = [name for name, _rows in groupby(row[0] for row in cells)]
    lines, is_grouped = [], _count_names(table) > 1 and len(runs) == len(set(runs))
    for index, row in enumerate(cells):
        is_repeat = is_grouped and index > 0 and table.rows[index][0] is not None and row[0] == cells[index - 1][0]
        first = "<td></td>" if is_repeat else f'<th scope="row"{classes[0]}>{escape(row[0])}</th>'
        rest = "".join(f"<td{classes[each]}>{_spell(table, row, each)}</td>" for each in columns[1:])
        lines.append(f"<tr>{first}{rest}</tr>\n")
    return (
        f'<table aria-labelledby="{anchor}">\n<thead><tr>{head}</tr></thead>\n<tbody>\n{"".join(lines)}</tbody></table>'
    )


def _spell(table: Exhibit, row: Sequence[str], column: int) -> str:
    text, quantity = escape(row[column]), table.columns[column]
    return f"−{text[1:]}" if quantity.form and text.startswith("-") else text


def _classes(table: Exhibit, cells: Sequence[Sequence[str]], column: int) -> str:
    if table.columns[column].form:
        return ' class="number"'
    return ' class="wordy"' if any(len(row[column]) > WRAPPED_WIDTH for row in cells) else ""


def _count_names(table: Exhibit) -> int:
    """The columns that name the rows: the first, and a second of text, such as a question's options."""
    return max(1, len(list(takewhile(lambda column: not column.form, table.columns[:2]))))


def _fold(table: Exhibit, cells: Sequence[Sequence[str]]) -> list[list[int]]:
    widths = [
        2 + min(WRAPPED_WIDTH, max(map(len, ["", *re.split("[ -]", column.heading), *(row[index] for row in cells)])))
        for index, column in enumerate(table.columns)
    ]
    names = list(range(_count_names(table)))
    blocks = [names.copy()]
    filled = (column for column in range(len(names), len(widths)) if any(row[column] for row in cells))
    for column in filled:
        if len(blocks[-1]) > len(names) and sum(widths[each] for each in [*blocks[-1], column]) > PAGE_WIDTH:
            blocks.append(names.copy())
        blocks[-1].append(column)
    return blocks
