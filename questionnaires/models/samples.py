import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from itertools import compress
from typing import Any, Self

import msgspec
import numpy as np
from django.conf import settings
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from ..schema.cells import NO_ANSWER
from ..schema.definition import Definition, Question, merge_definitions
from ..schema.plain import from_data, to_data
from ..schema.responses import ORIGINS, Responses, usable_weights
from ..schema.texts import TextColumn
from .batches import delete_in_batches
from .jobs import Job, JobQuerySet
from .origins import Origin
from .questionnaires import Questionnaire, Version, load_definition

UPLOAD_LIFETIME = timedelta(hours=2)


class SampleQuerySet(models.QuerySet["Sample"]):
    def light(self) -> "SampleQuerySet":
        return self.only("questionnaire", "version", "name", "origin", "rows", "uses_weights")

    def largest(self) -> "Sample | None":
        """Real ones come before simulated ones."""
        return max(self.light(), key=lambda each: (each.origin != Origin.SIMULATED, each.rows), default=None)


class Sample(models.Model):
    """Earlier responses, as one compact matrix."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="samples")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="samples")
    name = models.CharField(max_length=255)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.IMPORTED)  # simulated if all rows are
    rows = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    questions = models.JSONField()
    keys = models.JSONField(default=list)  # pseudonyms, if the teacher kept a column of them
    # Compressed arrays: the cells, where each row stood in its file, and each row's index into ORIGINS.
    packed_cells = models.BinaryField()
    packed_lines = models.BinaryField()
    packed_origins = models.BinaryField()
    packed_texts = models.BinaryField(default=b"")  # the answers that are not one option, and the texts beside “Other”
    packed_weights = models.BinaryField(default=b"")
    uses_weights = models.BooleanField(default=True)  # if it has any
    corrections = models.JSONField(default=dict)  # of its file, for the next one: importing/inheriting.py

    objects = SampleQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("show_sample", args=[self.pk])

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        downloads = self.questionnaire.downloads.holding("samples", self.pk)
        downloads.discard()
        with transaction.atomic():
            # Another may have been asked for meanwhile.
            downloads.discard()
            return super().delete(*args, **options)

    def attach(self, questionnaire: Questionnaire) -> None:
        """Save it as answers to the questionnaire's latest version."""
        self.questionnaire, self.version = questionnaire, questionnaire.versions.defer("content").latest("number")
        self.save()

    @cached_property
    def definition(self) -> Definition:
        """No version asked these rows, so their questions are read with the wording and keys given to them since."""
        since = self.questionnaire.versions.filter(pk__gte=self.version_id).order_by("-number")
        definitions = [load_definition(pk) for pk in since.values_list("pk", flat=True)]
        own, latest = definitions[-1].by_code, definitions[0].by_code
        merged = merge_definitions(definitions)
        parts = (
            replace(part, questions=tuple(q for q in part.questions if q.code in own or q.code in latest))
            for part in merged.parts
        )
        return replace(merged, parts=tuple(parts)).without_empty_parts()

    @property
    def lines(self) -> np.ndarray:
        return np.frombuffer(zlib.decompress(self.packed_lines), dtype="<i4")

    @property
    def origins(self) -> np.ndarray:
        return np.array(ORIGINS)[np.frombuffer(zlib.decompress(self.packed_origins), dtype=np.uint8)]

    @property
    def weights(self) -> np.ndarray | None:
        """NaN where a row has none."""
        return np.frombuffer(zlib.decompress(self.packed_weights), dtype="<f8") if self.packed_weights else None

    @property
    def cells(self) -> Responses:
        """With the reason for each empty cell, where the file gave one."""
        questions = from_data(self.questions, tuple[Question, ...])
        cells = np.frombuffer(zlib.decompress(self.packed_cells), dtype=np.int8).reshape(self.rows, len(questions))
        adaptive, weights = self.origins == Origin.ADAPTIVE, usable_weights(self.weights if self.uses_weights else None)
        return Responses(questions, cells, adaptive, _unpack_texts(self.packed_texts), weights)

    @property
    def responses(self) -> Responses:
        cells = self.cells
        return replace(cells, answers=np.maximum(cells.answers, NO_ANSWER))

    @classmethod
    def pack(
        cls,
        cells: Responses,
        lines: np.ndarray,
        *,
        origins: np.ndarray | int = 0,
        keys: Sequence[str] = (),
        weights: np.ndarray | None = None,
        **fields: Any,
    ) -> Self:
        """An unsaved sample of the rows that hold anything."""
        kept = (cells.answers != NO_ANSWER).any(axis=1)
        for column in cells.texts.values():
            kept |= column.cells != NO_ANSWER
        origins = np.broadcast_to(origins, kept.shape)[kept].astype(np.uint8)
        return cls(
            rows=int(kept.sum()),
            origin=Origin.SIMULATED if (origins == ORIGINS.index(Origin.SIMULATED)).all() else Origin.IMPORTED,
            questions=to_data(cells.questions),
            keys=list(compress(keys, kept)),
            packed_cells=zlib.compress(cells.answers[kept].tobytes(), 1),
            packed_lines=zlib.compress(lines[kept].astype("<i4").tobytes(), 1),
            packed_origins=zlib.compress(origins.tobytes(), 1),
            packed_texts=_pack_texts({code: column.taking(kept) for code, column in cells.texts.items()}),
            packed_weights=b"" if weights is None else zlib.compress(weights[kept].astype("<f8").tobytes(), 1),
            **fields,
        )


def _pack_texts(texts: Mapping[str, TextColumn]) -> bytes:
    """Without the answers that only rows which were left out had."""
    packed = {}
    for code, column in texts.items():
        cells, has_answer = column.cells.astype("<i4"), column.cells >= 0
        given, cells[has_answer] = np.unique(cells[has_answer], return_inverse=True)
        packed[code] = [column.answers[index] for index in given.tolist()], cells.tobytes()
    return zlib.compress(msgspec.msgpack.encode(packed), 1) if packed else b""


def _unpack_texts(packed: bytes | memoryview) -> dict[str, TextColumn]:
    columns = msgspec.msgpack.decode(zlib.decompress(packed)) if packed else {}
    return {
        code: TextColumn(tuple(answers), np.frombuffer(cells, dtype="<i4"))
        for code, (answers, cells) in columns.items()
    }


class UploadQuerySet(JobQuerySet["Upload"]):
    def pending(self) -> "UploadQuerySet":
        return self.filter(created_at__gt=timezone.now() - UPLOAD_LIFETIME)

    def expired(self) -> "UploadQuerySet":
        return self.filter(created_at__lte=timezone.now() - UPLOAD_LIFETIME)

    def expire(self) -> int:
        return self.update(created_at=timezone.now() - UPLOAD_LIFETIME)

    def discard(self) -> None:
        """They expire first, so that none is seen with a part of its file."""
        same = Upload.objects.filter(pk__in=list(self.values_list("pk", flat=True)))
        same.expire()
        delete_in_batches(UploadPiece.objects.filter(upload__in=same), size=1)
        same.delete()


class Upload(Job):
    """A file between its upload and the teacher's confirmation. It may hold names, so it is not kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="uploads")
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, null=True, related_name="uploads")
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)  # each correction renews it
    size = models.PositiveBigIntegerField()  # of the file or, if that is more, of what it holds as CSV
    encoding = models.CharField(max_length=20, blank=True)
    separator = models.CharField(max_length=20, blank=True)
    sheet = models.CharField(max_length=255, blank=True)
    sheets = models.JSONField(default=list)
    survey_name = models.CharField(max_length=255, blank=True)  # of the file with the survey's own definition
    language = models.CharField(max_length=255, blank=True)
    languages = models.JSONField(default=list)  # that the definition has
    choices = models.JSONField(default=dict)  # the teacher's: importing/choices.py
    revision = models.PositiveIntegerField(default=0)  # of the choices

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def discard(self) -> None:
        Upload.objects.filter(pk=self.pk).discard()


class UploadPiece(models.Model):
    """Of the file, or of the table that was read from it. In pieces, so that no write is long."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pieces")
    claim = models.UUIDField(null=True)  # of the run that read the table, and none for the file
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.upload)
