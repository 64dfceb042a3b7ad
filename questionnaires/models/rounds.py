from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from ..definition import Definition
from .questionnaires import Questionnaire, Version, load_definition

# Nothing that is easily misread from a projector.
LINK_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
# Students who are under way when a round closes get this long to finish.
GRACE = timedelta(minutes=30)


def make_slug() -> str:
    return get_random_string(8, LINK_ALPHABET)


class Round(models.Model):
    """One use of a version with one group."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="rounds")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="rounds")
    name = models.CharField(max_length=200)
    slug = models.CharField(max_length=20, unique=True, default=make_slug)
    full_form_percent = models.PositiveSmallIntegerField(default=0)  # of students, drawn at random
    closes_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("show_round", args=[self.pk])

    @property
    def student_path(self) -> str:
        return reverse("welcome", args=[self.slug])

    @property
    def definition(self) -> Definition:
        return load_definition(self.version_id)

    @property
    def is_open(self) -> bool:
        return self.closes_at is None or timezone.now() < self.closes_at

    @property
    def takes_answers(self) -> bool:
        return self.closes_at is None or timezone.now() < self.closes_at + GRACE
