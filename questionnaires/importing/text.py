"""The rows of a CSV or TSV file."""

import csv
import io
from collections.abc import Iterator

import chardet
from clevercsv import Detector
from django.utils.translation import gettext as _

from ..errors import InputError
from .tables import LEADING_ROWS, Row, Sheet

SEPARATORS = [",", ";", "\t", "|"]
# What the preview offers, should the detected encoding garble the text.
ENCODINGS = ["utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "cp1254", "cp1257", "iso-8859-15", "mac-roman"]


def read_text(content: bytes, encoding: str = "") -> Sheet:
    text = _decode(content, encoding)
    return Sheet(_read_rows(text), max(text.count("\n"), 1))


def _decode(content: bytes, chosen: str) -> str:
    encoding = chosen or chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(_("This is not a text file or a workbook. Save it as CSV, xlsx, ods or SPSS .sav."))
    try:
        return content.decode(encoding)
    except LookupError as error:
        raise InputError(_("“%(name)s” is not an encoding.") % {"name": encoding}) from error
    except UnicodeDecodeError as error:
        message = _("Line %(line)d is not valid %(encoding)s text. The file may be cut short or damaged.")
        raise InputError(message % {"line": content.count(b"\n", 0, error.start) + 1, "encoding": encoding}) from error


def _read_rows(text: str) -> Iterator[Row]:
    separator, line = _find_separator(text), 1
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True)
    try:
        for cells in reader:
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
