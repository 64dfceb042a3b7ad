from dataclasses import replace
from functools import lru_cache
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from questionnaires.models import Questionnaire, Version, load_definition
from questionnaires.schema.definition import Definition, Part

from .families import mixture_data as modelfile
from .families import quiz_data as quizfile
from .families.mixture import Model
from .families.quiz import Quiz
from .families.sentences import summary


class FitStatus(models.TextChoices):
    QUEUED = "queued", gettext_lazy("Waiting")
    RUNNING = "running", gettext_lazy("Running")
    DONE = "done", gettext_lazy("Done")
    FAILED = "failed", gettext_lazy("Failed")
    CANCELLED = "cancelled", gettext_lazy("Cancelled")


UNDER_WAY = [FitStatus.QUEUED, FitStatus.RUNNING]


class FitQuerySet(models.QuerySet["Fit"]):
    def under_way(self) -> "FitQuerySet":
        return self.filter(status__in=UNDER_WAY)


class Fit(models.Model):
    """One background job, which finds the profiles of every part or of one."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="fits")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="fits")
    part = models.CharField(max_length=40, blank=True)
    options = models.JSONField()  # empty where the profiles came from theory or from a file
    with_attempts = models.BooleanField(default=False)
    data_until = models.DateTimeField(default=timezone.now)  # later samples and attempts are left out
    # With these, the job keeps the base's profiles and only recalibrates them for another rule.
    base = models.ForeignKey("StoredModel", models.CASCADE, null=True, related_name="+")
    stopping = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=FitStatus, default=FitStatus.QUEUED)
    # Counts the workers that have taken the job. Only the latest may write to it.
    run = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = FitQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["questionnaire"], condition=models.Q(status__in=UNDER_WAY), name="one_fit_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Fit {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("show_fit", args=[self.pk])

    @property
    def is_under_way(self) -> bool:
        return self.status in UNDER_WAY


class StoredModelQuerySet(models.QuerySet["StoredModel"]):
    def light(self) -> "StoredModelQuerySet":
        """Without the parameters, which `StoredModel.model` loads once for each process."""
        return self.defer("content")


class StoredModel(models.Model):
    """A part's model. Its content never changes; the teacher's words for its profiles stand beside it."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="stored_models")
    fit = models.ForeignKey(Fit, models.CASCADE, related_name="stored_models")
    part = models.CharField(max_length=40)
    # Models that differ only in their rule for stopping have the same profiles, and share this.
    lineage = models.UUIDField(default=uuid4)
    in_use = models.BooleanField(default=False)  # for attempts that start from now on
    simulated = models.BooleanField(default=False)  # fitted on simulated respondents
    texts = models.JSONField(default=list)  # each profile's name and explanation, once the teacher gave any
    content = models.JSONField()

    objects = StoredModelQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["questionnaire", "part"], condition=models.Q(in_use=True), name="one_model_in_use"
            )
        ]

    def __str__(self) -> str:
        return f"Model {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("show_model", args=[self.pk])

    @property
    def model(self) -> Model:
        return load_model(self.pk)

    @property
    def fitted_part(self) -> Part:
        return next(part for part in load_definition(self.fit.version_id).parts if part.code == self.part)

    @property
    def summary(self) -> str:
        return summary(self.model)

    @property
    def names(self) -> list[str]:
        return [
            (self.texts[index]["name"] if self.texts else "") or _("Profile %(number)d") % {"number": index + 1}
            for index in range(self.model.profiles)
        ]

    @property
    def is_confirmed(self) -> bool:
        """Students are told their profile only once every profile has the teacher's name for it."""
        return bool(self.texts) and all(text["name"] for text in self.texts)

    @property
    def worded(self) -> Model:
        """The model, with its questions as they are now worded and grouped."""
        now = self.questionnaire.definition.by_code
        return replace(
            self.model,
            questions=tuple(now[q.code] if q.code in now and now[q.code].modelled else q for q in self.model.questions),
        )

    def explanation(self, index: int) -> str:
        return self.texts[index]["explanation"] if self.texts else ""


@lru_cache(maxsize=128)
def load_model(pk: int) -> Model:
    return modelfile.from_data(StoredModel.objects.values_list("content", flat=True).get(pk=pk))


class StoredQuiz(models.Model):
    """A quiz part's model. It never changes, and new attempts get the newest."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="stored_quizzes")
    part = models.CharField(max_length=40)
    simulated = models.BooleanField(default=False)
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Quiz model {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("show_quiz", args=[self.pk])

    @property
    def quiz(self) -> Quiz:
        return load_quiz(self.pk)


@lru_cache(maxsize=128)
def load_quiz(pk: int) -> Quiz:
    return quizfile.from_data(StoredQuiz.objects.values_list("content", flat=True).get(pk=pk))


def quizzes_in_use(questionnaire_id: int, definition: Definition) -> dict[str, int]:
    """Their ids, by part code."""
    parts = [part for part in definition.parts if part.keyed]
    stored = StoredQuiz.objects.filter(questionnaire_id=questionnaire_id).order_by("pk")
    newest = dict(stored.values_list("part", "pk")) if parts else {}
    return {
        part.code: newest[part.code]
        for part in parts
        if part.code in newest and load_quiz(newest[part.code]).suits(part)
    }
