from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from .batches import delete_in_batches
from .jobs import Job, JobQuerySet
from .questionnaires import Questionnaire

DOWNLOAD_LIFETIME = timedelta(hours=1)


class DownloadQuerySet(JobQuerySet["Download"]):
    """A download's last heartbeat is when it was finished."""

    def kept(self) -> "DownloadQuerySet":
        return self.filter(heartbeat__gt=timezone.now() - DOWNLOAD_LIFETIME)

    def expired(self) -> "DownloadQuerySet":
        return self.filter(heartbeat__lte=timezone.now() - DOWNLOAD_LIFETIME)

    def holding(self, kind: str, pk: int) -> "DownloadQuerySet":
        """Of one questionnaire's downloads, those with this round's or sample's rows."""
        return self.filter(models.Q(kind=kind, subject_id=pk) | models.Q(kind="questionnaires"))

    def expire(self) -> None:
        self.update(is_done=True, heartbeat=timezone.now() - DOWNLOAD_LIFETIME)

    def discard(self) -> None:
        """They end and expire first, so that none is built on, or fetched with a part of its file."""
        same = Download.objects.filter(pk__in=list(self.values_list("pk", flat=True)))
        same.expire()
        delete_in_batches(DownloadPiece.objects.filter(download__in=same), size=2)
        same.delete()


class Download(Job):
    """A table or a report too slow to build while the teacher waits. It comes from answers, so is not kept long."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="downloads")
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="downloads")
    kind = models.CharField(max_length=20)  # rounds, samples or questionnaires, as in its address
    subject_id = models.PositiveBigIntegerField()
    table = models.CharField(max_length=20)
    suffix = models.CharField(max_length=10)
    labels = models.BooleanField()
    pseudonyms = models.BooleanField(default=False)
    chosen_group = models.PositiveBigIntegerField(default=0)  # its id, or 0 for all
    scope = models.CharField(max_length=32, blank=True)  # the digest of the owner's, when they asked
    choices = models.TextField(blank=True)  # of a report, as JSON
    size = models.PositiveBigIntegerField(default=0)

    objects = DownloadQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=[
                    "owner",
                    "kind",
                    "subject_id",
                    "table",
                    "suffix",
                    "labels",
                    "pseudonyms",
                    "chosen_group",
                    "scope",
                    "choices",
                ],
                name="one_download_of_a_table",
            )
        ]

    def __str__(self) -> str:
        return f"{self.table}.{self.suffix}"

    def get_absolute_url(self) -> str:
        return reverse("show_download", args=[self.kind, self.subject_id, self.pk])


class DownloadPiece(models.Model):
    """In the database, since the worker may share no disk with the web server; in pieces, so that no write is long."""

    download = models.ForeignKey(Download, models.CASCADE, related_name="pieces")
    claim = models.UUIDField()  # a run that was cut short leaves pieces too
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.download)
