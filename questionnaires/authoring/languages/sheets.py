"""One language's rows as a spreadsheet, and back."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from itertools import islice

import xlsxwriter
from django.utils.translation import gettext as _

from ...errors import InputError
from ...reading import limits
from ...reading.files.sheets import LEADING_ROWS, Row
from ...reading.files.text import SEPARATORS, detect_encoding, read_text
from ...reading.files.workbooks import open_workbook
from ...reading.tables import as_text
from ...schema.definition import fold
from ...schema.languages import ENGLISH_LANGUAGE_NAMES, match_language
from ...translating import is_right_to_left
from .rows import Stamp, TranslationRow, digest_text
from .weighing import Offer

MOST_SHEET_ROWS, MOST_TRANSLATION_BYTES, MOST_TABS = 50_000, 20 * 2**20, 5
MISSING, TO_CHECK = "missing", "to check"
WIDTHS = (20, 24, 60, 60, 10, 21)
# What a spreadsheet would run, or turn into a number, a date or a truth value. XlsxWriter takes <r> for its own markup.
UNSAFE = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n]|<r>|(?:true|false|[\W\d]*\d[\W\de]*)\Z)", re.IGNORECASE)
LOST_LETTERS = re.compile(r"\?{3}|\ufffd|[^\W\d]\?+[^\W\d]")


def _header(own: str, language: str) -> list[str]:
    original, translation = (f"{ENGLISH_LANGUAGE_NAMES[code]} ({code})" for code in (own, language))
    return ["Code", "Where", f"Original: {original}", f"Translation: {translation}", "Status", "Stamp"]


def _cells(row: TranslationRow) -> list[str]:
    status = TO_CHECK if row.is_outdated else MISSING if row.is_missing else ""
    return [row.first.key, row.where, row.first.original, row.text, status, str(row.stamp)]


def _guard(text: str) -> str:
    return f"'{text}" if UNSAFE.match(text) else text


def _unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and UNSAFE.match(text[1:]) else text


def write_csv(rows: Sequence[TranslationRow], own: str, language: str) -> bytes:
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerows([_header(own, language), *(map(_guard, _cells(row)) for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Without the byte-order mark, Excel garbles accents.


def write_xlsx(rows: Sequence[TranslationRow], own: str, language: str) -> bytes:
    """Every cell is of the type text, also for what is typed into it, so a formula needs no apostrophe."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as workbook:
        sheet, plain = workbook.add_worksheet(language), {"num_format": "@", "text_wrap": True, "valign": "top"}
        styles = [workbook.add_format(plain) for _width in WIDTHS]
        styles[3].set_reading_order(2 if is_right_to_left(language) else 0)
        for column, (width, style) in enumerate(zip(WIDTHS, styles, strict=True)):
            sheet.set_column(column, column, width, style)
        sheet.write_row(0, 0, _header(own, language), workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(rows, 1):
            for column, text in enumerate(_cells(row)):
                sheet.write_string(
                    line, column, _guard(text) if text.startswith(("'", "<r>")) else text, styles[column]
                )
    return file.getvalue()


def read_offers(content: bytes, language: str) -> list[Offer]:
    for rows in _open(content):
        for place, (_line, cells) in enumerate(rows[:LEADING_ROWS]):
            if columns := _find_columns([as_text(cell).strip() for cell in cells], language):
                offers = (_read_offer(row, columns) for row in rows[place + 1 :] if row[1] != cells)
                return [offer for offer in offers if offer.key or offer.text]
    raise InputError(
        _("The file has no header with “Code” and “Translation”. Download the sheet, and keep its first row.")
    )


def _open(content: bytes) -> Iterator[list[Row]]:
    """Each way of reading it in which the header may be found: a workbook's sheets, or a text's separators."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        limits.check_unpacked_size(limits.unpacked_size(content), 2 * MOST_TRANSLATION_BYTES)
        with open_workbook(content) as sheet:
            rows, names = _take(sheet.rows), sheet.names
        yield rows
        for name in names[1:MOST_TABS]:
            with open_workbook(content, name) as sheet:
                rows = _take(sheet.rows)
            yield rows
        return
    encoding = detect_encoding(content) or ""
    start = content[:20_000].decode(encoding or "ascii", "ignore")
    header = next((line for line in start.splitlines() if re.search(r"(?i)\bcode\b", line)), "")
    # The header tells it more surely than the rows below, which are prose with commas and line breaks.
    separator = max(SEPARATORS, key=lambda name: header.count(SEPARATORS[name]))
    yield _take(read_text(content, encoding, separator).rows)


def _take(rows: Iterator[Row]) -> list[Row]:
    filled = list(islice((row for row in rows if any(cell != "" for cell in row[1])), MOST_SHEET_ROWS + 1))
    if len(filled) > MOST_SHEET_ROWS:
        raise InputError(_("The sheet has more than %(most)d rows.") % {"most": MOST_SHEET_ROWS})
    return filled


def _find_columns(header: list[str], language: str) -> dict[str, int]:
    """By what each holds; none if this is not the header."""
    columns: dict[str, int] = {}
    others = []
    for place, cell in enumerate(header):
        role, _colon, name = (piece.strip() for piece in fold(cell).partition(":"))
        named = match_language([name or role], list(ENGLISH_LANGUAGE_NAMES))
        if role == "translation" and named not in ("", language):
            others.append(named)
        elif role in ("code", "original", "translation", "status", "stamp"):
            columns.setdefault(role, place)
        elif named == language:
            columns.setdefault("translation", place)
    if "code" in columns and others and "translation" not in columns:
        names = {"theirs": ENGLISH_LANGUAGE_NAMES[others[0]], "ours": ENGLISH_LANGUAGE_NAMES[language]}
        raise InputError(_("This sheet is for %(theirs)s, and this page for %(ours)s.") % names)
    return columns if {"code", "translation"} <= columns.keys() else {}


def _read_offer(row: Row, columns: dict[str, int]) -> Offer:
    line, cells = row
    raw = {role: cells[place] if place < len(cells) else "" for role, place in columns.items()}
    texts = {role: _unguard(as_text(cell)) for role, cell in raw.items()}
    stamp = Stamp.read(texts.get("stamp", ""))
    if not stamp.original and texts.get("original"):
        stamp = Stamp(digest_text(texts["original"]))
    return Offer(
        key=texts["code"].strip(),
        text=texts["translation"],
        stamp=stamp,
        is_checked="status" in texts and fold(texts["status"]) != TO_CHECK,
        doubt=_doubt(raw["translation"], texts["translation"], texts.get("original", "")),
        line=line,
    )


def _doubt(cell: object, text: str, original: str) -> str:
    if not text.strip():
        return _("Its cell in the sheet is empty. Saving this removes the translation.")
    if isinstance(cell, date | time | timedelta):
        return _("The spreadsheet has turned this into a date or a time.")
    if LOST_LETTERS.search(text) and "?" not in original.rstrip("?"):
        return _("Letters seem to have been lost. Save the sheet as xlsx or as “CSV UTF-8”.")
    return ""
