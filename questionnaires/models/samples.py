import zlib
from dataclasses import asdict
from datetime import timedelta
from typing import Any, Self

import msgspec
import numpy as np
from django.conf import settings
from django.db import models
from django.utils import timezone

from ..definition import Question
from ..responses import Responses
from .origins import Origin
from .questionnaires import Questionnaire

UPLOAD_LIFETIME = timedelta(hours=2)


class Sample(models.Model):
    """Earlier responses, as one compact matrix."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="samples")
    name = models.CharField(max_length=255)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.IMPORTED)
    rows = models.PositiveIntegerField()
    questions = models.JSONField()
    matrix = models.BinaryField()
    source_rows = models.BinaryField()  # where each row stood in its file
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def responses(self) -> Responses:
        answers = np.frombuffer(zlib.decompress(self.matrix), dtype=np.int8).reshape(self.rows, -1)
        return Responses(msgspec.convert(self.questions, tuple[Question, ...]), answers)

    @classmethod
    def pack(cls, responses: Responses, source_rows: np.ndarray, **fields: Any) -> Self:
        """An unsaved sample of the rows that hold any answer."""
        kept = responses.answered
        return cls(
            rows=int(kept.sum()),
            questions=[asdict(question) for question in responses.questions],
            matrix=zlib.compress(responses.answers[kept].tobytes(), 1),
            source_rows=zlib.compress(source_rows[kept].astype("<i4").tobytes(), 1),
            **fields,
        )


class UploadQuerySet(models.QuerySet["Upload"]):
    def pending(self) -> "UploadQuerySet":
        return self.filter(created_at__gt=timezone.now() - UPLOAD_LIFETIME)

    def expired(self) -> "UploadQuerySet":
        return self.filter(created_at__lte=timezone.now() - UPLOAD_LIFETIME)


class Upload(models.Model):
    """A file between its upload and the teacher's confirmation. It may hold names, so it is not kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="uploads")
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, null=True, related_name="uploads")
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)
    content = models.BinaryField()

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
