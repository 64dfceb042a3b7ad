"""From a file or a pasted text to its filled rows."""

import re
import unicodedata
from collections.abc import Iterable

from ...errors import InputError
from ...translating import gettext as _
from ..files.sheets import LEADING_ROWS, Row
from ..files.text import detect_encoding, read_text
from ..files.workbooks import open_workbook
from ..limits import check_unpacked_size, unpacked_size
from ..tables import as_text
from ..values import tidy

MOST_PEOPLE = 20_000
MOST_ROSTER_BYTES, MOST_UNPACKED_BYTES = 10 * 2**20, 100 * 2**20
# A gradebook says who is who before its marks.
MOST_COLUMNS = 40
# Longer than anything that can be stored, so that such a cell is still refused.
LONGEST_CELL = 500
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
# As a mail program lists recipients. A comma with no space after it separates columns instead.
RECIPIENT = re.compile(r"[,; ]*+((?:[^<>\t;,]|, )*+)<([^<>\s]++)>[,; ]*+")

RosterRow = tuple[int, list[str]]  # with its number in the file


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook_rows(content: bytes, sheet: str) -> tuple[list[RosterRow], list[str]]:
    """With notes on how it was read."""
    check_unpacked_size(unpacked_size(content), MOST_UNPACKED_BYTES)
    with open_workbook(content, sheet, skips_cover=True) as opened:
        return _collect(opened.rows), opened.notes


def decode_list(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding or detect_encoding(content) or "")
    except (UnicodeError, LookupError) as error:
        raise InputError(_("This cannot be read as text or a workbook. Save it as xlsx, ods or CSV.")) from error


def check_roster_size(size: int) -> None:
    if size > MOST_ROSTER_BYTES:
        raise InputError(_("The file is larger than the limit of %(most)d MB.") % {"most": MOST_ROSTER_BYTES >> 20})


def read_text_rows(text: str) -> list[RosterRow]:
    text = INVISIBLE.sub("", text)
    lines = text.splitlines()
    if "\t" not in text and 2 * sum(map(_lists_recipients, lines)) >= sum(bool(line.strip()) for line in lines):
        return _collect((number, cells) for number, line in enumerate(lines, 1) for cells in _split_recipients(line))
    has_broken_cell = any(line.startswith('"') and line.count('"') == 1 for line in lines)
    if not (has_broken_cell or re.search("[\t,;|]", text)):
        return _collect((number, [_unquote(line)]) for number, line in enumerate(lines, 1))
    # What is copied from a spreadsheet has tabs, whatever commas its names have.
    separator = "tab" if 2 * sum("\t" in line.strip() for line in lines) > len(lines) else ""
    return _collect(read_text(text.encode(errors="replace"), "utf-8", separator).rows)


def _lists_recipients(line: str) -> bool:
    return bool(_match_recipients(line) or _split_addresses(line))


def _split_addresses(line: str) -> list[str]:
    """None, unless they are all that the line has."""
    words = re.findall(r"[^\s,;]+", line)
    return words if len(words) > 1 and all("@" in word for word in words) else []


def _match_recipients(line: str) -> list[re.Match[str]]:
    """None, unless they are all that the line has."""
    found: list[re.Match[str]] = []
    while match := RECIPIENT.match(line, found[-1].end() if found else 0):
        found.append(match)
    return found if found and found[-1].end() == len(line) else []


def _split_recipients(line: str) -> list[list[str]]:
    named = [[_unquote(match[1]), match[2]] for match in _match_recipients(line)]
    return named or [["", address] for address in _split_addresses(line)] or [[_unquote(line)]]


def _unquote(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _collect(rows: Iterable[Row]) -> list[RosterRow]:
    filled: list[RosterRow] = []
    for number, cells in rows:
        texts = [_clean(cell) for cell in cells[:MOST_COLUMNS]]
        if any(map(str.isalnum, "".join(texts))):
            filled.append((number, texts))
        if len(filled) > MOST_PEOPLE + LEADING_ROWS:
            raise too_many_people()
    if not filled:
        raise InputError(_("The list is empty."))
    width = max(len(cells) for _number, cells in filled)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in filled]


def _clean(cell: object) -> str:
    return unicodedata.normalize("NFC", tidy(INVISIBLE.sub("", as_text(cell)[:LONGEST_CELL])))


def too_many_people() -> InputError:
    return InputError(_("A roster holds at most %(most)s people.") % {"most": f"{MOST_PEOPLE:,}"})
