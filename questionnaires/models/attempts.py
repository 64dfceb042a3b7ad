from django.db import models
from django.utils import timezone

from .origins import Origin
from .rounds import Round


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def begun(self) -> "AttemptQuerySet":
        """Those that saved at least one page."""
        return self.filter(revision__gt=0)

    def finished(self) -> "AttemptQuerySet":
        return self.filter(finished_at__isnull=False)


class Attempt(models.Model):
    """One respondent's way through a round: a single row, so that a page is saved by one statement.

    `answering.records` gives the shapes of the JSON fields.
    """

    # A digest of the attempt's address, which is itself never stored. Sorting by it shuffles.
    id = models.CharField(primary_key=True, max_length=32)
    round = models.ForeignKey(Round, models.CASCADE, related_name="attempts")
    guide_reference = models.TextField(blank=True)
    name = models.CharField(max_length=200, blank=True)  # in named rounds only
    origin = models.CharField(max_length=10, choices=Origin)

    answers = models.JSONField(default=dict)
    comments = models.JSONField(default=dict)
    routes = models.JSONField(default=dict)
    told = models.JSONField(default=dict)
    profiles = models.JSONField(default=dict)  # each part's final profile, apart so that reports read little
    log = models.JSONField(default=list)

    part_index = models.PositiveSmallIntegerField(default=0)
    page_index = models.PositiveSmallIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)
    last_post = models.CharField(max_length=32, blank=True)  # a digest, by which a retry is known

    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = AttemptQuerySet.as_manager()

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        """Its name in exports. The letter keeps a spreadsheet from reading it as a number."""
        return f"a{self.id[:12]}"
