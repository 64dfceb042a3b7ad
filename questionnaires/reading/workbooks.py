"""The rows of an xlsx or ods workbook."""

import io
import re
import zipfile
import zlib
from functools import partial
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..errors import InputError
from ..schema.definition import fold
from ..translating import gettext as _
from . import limits
from .tables import LEADING_ROWS, Sheet

FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^>/]*>')
FILLED_ROW = re.compile(rb'<c r="[A-Z]{1,3}(\d+)"[^>/]*>')


def read_workbook(content: bytes, wanted: str = "") -> Sheet:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            _check_archive(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        names = [each.name for each in workbook.sheets_metadata if (each.typ, each.visible) == shown]
        sheets = (
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in names
            if not wanted or fold(name) == fold(wanted)
        )
        sheet = next((sheet for sheet in sheets if sheet.height), None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError) as error:
        message = _("The workbook cannot be read (%(cause)s). It may be damaged or have a password.")
        raise InputError(message % {"cause": error}) from error
    if sheet is None:
        message = _("The workbook has no sheet “%(name)s” with data.") if wanted else _("The file is empty.")
        raise InputError(message % {"name": wanted})
    note = _("Read the sheet “%(name)s”, of: %(names)s.") % {"name": sheet.name, "names": ", ".join(names)}
    return Sheet(enumerate(sheet.iter_rows(), 1), sheet.height, [note] * (len(names) > 1), names)


def _check_archive(content: bytes) -> None:
    """calamine holds a sheet as a full rectangle, so one cell in a far corner would take all memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
            message = _("Unpacked, the workbook is larger than the limit of %(most)d MB.")
            raise InputError(message % {"most": limits.MOST_UNPACKED_BYTES >> 20})
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    _check_extent(sheet)


def _check_extent(sheet: IO[bytes]) -> None:
    letters, rows = {b"A"}, 0
    for chunk in iter(partial(sheet.read, 2**22), b""):
        letters.update(FILLED_CELL.findall(chunk))
        rows = max([rows, *map(int, FILLED_ROW.findall(chunk[-20_000:]) or FILLED_ROW.findall(chunk))])
        widest = max(letters, key=lambda each: (len(each), each))
        limits.check_shape(
            rows - LEADING_ROWS, sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1]))
        )
