"""CSV that Excel, R and pandas all read as meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from django.utils.http import content_disposition_header
from django.utils.text import slugify

Cell = str | int | float | None
Rows = Iterator[Sequence[Cell]]

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
ROWS_PER_WRITE = 500


def defuse(text: str) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe. Negative numbers stay numbers."""
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text


def write_csv(rows: Iterable[Sequence[Cell]], *, bom: bool = True) -> Iterator[bytes]:
    """Without the byte-order mark, Excel garbles accents."""
    rows, buffer = iter(rows), io.StringIO()
    writer = csv.writer(buffer)
    buffer.write("\ufeff" if bom else "")
    while batch := list(islice(rows, ROWS_PER_WRITE)):
        writer.writerows([defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in batch)
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def attachment(title: str, suffix: str) -> dict[str, str]:
    """The header that makes a response a download."""
    name = (slugify(title, allow_unicode=True)[:60] or "eduform") + suffix
    return {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or ""}
