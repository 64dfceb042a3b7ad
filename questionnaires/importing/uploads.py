"""A file between its upload and the teacher's confirmation. A large one is read by the job worker."""

import logging
import time
from typing import Any

import msgspec
import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from django_tasks import task

from ..errors import InputError
from ..models import Upload, UploadData
from ..reading.files import read_table
from ..reading.tables import Column, Progress, Table

logger = logging.getLogger(__name__)

# A smaller file is read while the teacher waits; it takes well under a second.
READ_AT_ONCE = 300_000
SECONDS_BETWEEN_REPORTS = 0.5


def store_upload(content: bytes, **fields: Any) -> Upload:
    with transaction.atomic():
        upload = Upload.objects.create(size=len(content), **fields)
        UploadData.objects.create(upload=upload, content=content)
    start_reading(upload)
    return upload


def start_reading(upload: Upload, *, encoding: str = "", separator: str = "", sheet: str = "") -> None:
    Upload.objects.filter(pk=upload.pk).update(
        encoding=encoding, separator=separator, sheet=sheet, is_read=False, error="", progress=0
    )
    if upload.size <= READ_AT_ONCE:
        parse_upload(upload.pk)
    else:
        parse_task.enqueue(upload.pk)


@task(priority=10)
def parse_task(upload_id: int) -> None:
    parse_upload(upload_id)


def parse_upload(upload_id: int) -> None:
    same = Upload.objects.filter(pk=upload_id)
    if (upload := same.first()) is None:
        return
    try:
        table = read_table(
            bytes(upload.data.content),
            encoding=upload.encoding,
            separator=upload.separator,
            sheet=upload.sheet,
            progress=_reporter(upload_id),
        )
        UploadData.objects.filter(upload=upload).update(table=_pack(table))
        same.update(is_read=True, sheets=table.sheets)
    except InputError as error:
        same.update(error=str(error))
    except Exception:
        logger.exception("Upload %s could not be read.", upload_id)
        same.update(error=_("The file could not be read. The site’s log has the details."))


def _reporter(upload_id: int) -> Progress:
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() > last + SECONDS_BETWEEN_REPORTS:
            Upload.objects.filter(pk=upload_id).update(progress=share)
            last = time.monotonic()

    return report


def _pack(table: Table) -> bytes:
    return msgspec.msgpack.encode(table, enc_hook=lambda array: (array.dtype.str, array.tobytes()))


def load_table(upload: Upload) -> Table:
    data = msgspec.msgpack.decode(UploadData.objects.values_list("table", flat=True).get(upload=upload))
    columns = [Column(**each | {"cells": _array(*each["cells"])}) for each in data["columns"]]
    return Table(**data | {"columns": columns, "lines": _array(*data["lines"])})


def _array(kind: str, content: bytes) -> np.ndarray:
    return np.frombuffer(content, dtype=kind)
