"""From a file's bytes to a header and columns of text."""

import csv
import io
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, islice, pairwise

import chardet
import numpy as np
from clevercsv import Detector
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from ..definition import fold
from ..errors import InputError

MOST_BYTES = 300 * 2**20
MOST_ROWS = 500_000
MOST_COLUMNS = 2000
MOST_CELLS = 40_000_000
SEPARATORS = [",", ";", "\t", "|"]
LEADING_ROWS = 30  # within which the header must stand

Row = tuple[int, list[str]]  # with its line in the file


@dataclass(frozen=True, eq=False)
class Column:
    number: int  # from 1
    header: str
    values: list[str]  # the distinct cells, in order of first appearance in the file
    counts: list[int]
    cells: NDArray[np.integer]  # for each row, an index into the values

    @property
    def name(self) -> str:
        return self.header or _("Column %(number)d") % {"number": self.number}


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    lines: NDArray[np.integer]  # where each row stands in the file
    notes: list[str]

    def first_line(self, column: Column, value: str) -> int:
        return int(self.lines[np.argmax(column.cells == column.values.index(value))])


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(_("The file is larger than the limit of %(most)d MB.") % {"most": MOST_BYTES // 2**20})


def read_table(content: bytes) -> Table:
    check_size(len(content))
    rows, notes = _read_rows(_decode(content)), list[str]()
    leading = list(islice(rows, LEADING_ROWS))
    start = _find_header(leading)
    if titles := [str(line) for line, cells in leading[:start] if _filled(cells)]:
        notes.append(_("Read as a title and left out: line %(lines)s.") % {"lines": ", ".join(titles)})
    return _collect(leading[start][1], chain(leading[start + 1 :], rows), notes)


def _decode(content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(_("This is not a text file. Save it as CSV, and try again."))
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        message = _("Line %(line)d is not valid %(encoding)s text. The file may be cut short or damaged.")
        raise InputError(message % {"line": content.count(b"\n", 0, error.start) + 1, "encoding": encoding}) from error


def _read_rows(text: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=_find_separator(text), strict=True, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                message = _("Line %(line)d has %(count)d columns; the limit is %(most)d.")
                raise InputError(message % {"line": line, "count": len(cells), "most": MOST_COLUMNS})
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = _("Line %(line)d cannot be read (%(cause)s). Look for a quotation mark without its pair.")
        raise InputError(message % {"line": line, "cause": error}) from error


def _find_separator(text: str) -> str:
    sample = "\n".join(text[:50_000].splitlines()[:LEADING_ROWS])
    dialect = Detector().detect(sample, delimiters=SEPARATORS) if sample.strip() else None
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _find_header(leading: list[Row]) -> int:
    """Titles and notes above the header fill a cell or two, far fewer than the table's rows."""
    filled = [_filled(cells) for _line, cells in leading]
    widest = max(filled, default=0)
    if not widest:
        raise InputError(_("The file is empty."))
    return next(row for row, cells in enumerate(filled) if cells > 2 or cells * 2 > widest)


def _collect(header: list[str], rows: Iterator[Row], notes: list[str]) -> Table:
    width, repeated = len(header), 0
    ids: dict[str, int] = defaultdict(count().__next__)
    cells, lines = array("i"), array("i")
    most_rows = min(MOST_ROWS, MOST_CELLS // width)
    for line, row in rows:
        if row == header:
            repeated += 1
        elif len(row) == width or _filled(row):
            cells.extend(map(ids.__getitem__, row if len(row) == width else _fit_row(row, width, line)))
            lines.append(line)
            if len(lines) > most_rows:
                message = _("The file has more than %(most)d rows, the limit for %(width)d columns.")
                raise InputError(message % {"most": most_rows, "width": width})
    if repeated:
        notes.append(_("Rows that repeat the header, left out: %(count)d.") % {"count": repeated})
    if not lines:
        raise InputError(_("The file has a header but no responses."))
    grid, texts = np.array(cells, dtype=np.int32).reshape(-1, width), list(ids)
    columns = [_column(number, header[number - 1], grid[:, number - 1], texts) for number in range(1, width + 1)]
    _check_header(columns)
    return Table(columns, np.array(lines), notes)


def _fit_row(row: list[str], width: int, line: int) -> list[str]:
    """Spreadsheets leave out a row's empty last cells, or add some."""
    if _filled(row[width:]):
        message = _("Line %(line)d has %(count)d cells, but the header has %(width)d.")
        raise InputError(message % {"line": line, "count": len(row), "width": width})
    return row[:width] + [""] * (width - len(row))


def _column(number: int, header: str, ids: NDArray[np.integer], texts: list[str]) -> Column:
    counts = np.bincount(ids)
    present = np.flatnonzero(counts)
    index = np.zeros(len(counts), dtype=np.min_scalar_type(len(present)))
    index[present] = np.arange(len(present))
    title = " ".join(header.replace("\0", "").split())
    return Column(number, title, [texts[i] for i in present], counts[present].tolist(), index[ids])


def _check_header(columns: list[Column]) -> None:
    headers = [fold(column.header) for column in columns if column.header]
    like_answers = sum(column.header in column.values for column in columns if column.header)
    # Headers such as 1, 2, 3 or A, B, C are answers too, but they come in order.
    in_order = all((len(a), a) < (len(b), b) for a, b in pairwise(headers))
    if like_answers * 2 > len(headers) and not in_order:
        raise InputError(_("The first row holds answers. Add a header row that names each question."))
