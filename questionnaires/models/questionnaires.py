from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from ..codes import make_code
from ..schema.correcting import correct_keys
from ..schema.definition import Definition
from ..schema.upgrades import read_definition
from .scopes import Scope

if TYPE_CHECKING:
    from .rounds import Round


class Role(models.TextChoices):
    READER = "reader", _("Reader")
    EDITOR = "editor", _("Editor")


class QuestionnaireQuerySet(models.QuerySet["Questionnaire"]):
    def visible_to(self, user_id: int) -> "QuestionnaireQuerySet":
        shared = Share.objects.filter(user_id=user_id).values("questionnaire")
        return self.filter(models.Q(owner_id=user_id) | models.Q(pk__in=shared))


class Questionnaire(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="questionnaires")
    title = models.CharField(max_length=200)
    draft_content = models.JSONField()
    draft_revision = models.PositiveIntegerField(default=0)
    # Counts the codes given to new parts and questions. One that was used again would attract old answers.
    codes_given = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    # These two are of whoever has asked for it, and `access` sets them. Rounds that are read through it share them.
    hides_draft = False  # from a reader, for whom the published version stands in its place
    scope = Scope()

    _read_draft: tuple[object, Definition] | None = None

    objects = QuestionnaireQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("show_questionnaire", args=[self.pk])

    @property
    def draft(self) -> Definition:
        if self.hides_draft:
            return self.definition
        # With its translations it is slow to read, and a page asks for it many times.
        if self._read_draft is None or self._read_draft[0] is not self.draft_content:
            self._read_draft = self.draft_content, read_definition(self.draft_content)
        return self._read_draft[1]

    @cached_property
    def latest_version(self) -> "Version | None":
        return self.versions.defer("content").order_by("number").last()

    @property
    def definition(self) -> Definition:
        """As last published."""
        return self.latest_version.definition if self.latest_version else Definition(self.title)

    @property
    def has_changes(self) -> bool:
        return self.draft != self.definition

    @property
    def groups_in_scope(self) -> models.QuerySet["Group"]:
        return self.groups.filter(self.scope.of_groups("pk"))

    @property
    def rounds_in_scope(self) -> models.QuerySet["Round"]:
        rounds = self.rounds.filter(self.scope.of_rounds())
        if self.scope.groups is None:
            return rounds
        return rounds.filter(pk__in=self.groups_in_scope.values("rounds"))


class Group(models.Model):
    """A class or a course."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=200)
    slug = models.CharField(max_length=20, unique=True, default=make_code)  # in its links

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class Share(models.Model):
    """A colleague's access to a questionnaire and all that belongs to it, or only to some groups or rounds."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="shares")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="shares")
    role = models.CharField(max_length=10, choices=Role)
    # With the flags, deleting someone's last group or round leaves them nothing, and not everything.
    limits_groups = models.BooleanField(default=False)
    limits_rounds = models.BooleanField(default=False)
    groups = models.ManyToManyField(Group, blank=True, related_name="shares")
    rounds = models.ManyToManyField("Round", blank=True, related_name="shares")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["questionnaire", "user"], name="one_share_each")]

    def __str__(self) -> str:
        return f"{self.user}: {self.role} of {self.questionnaire}"

    @cached_property
    def scope(self) -> Scope:
        return Scope(
            groups=frozenset(self.groups.values_list("pk", flat=True)) if self.limits_groups else None,
            rounds=frozenset(self.rounds.values_list("pk", flat=True)) if self.limits_rounds else None,
        )


class Version(models.Model):
    """A published questionnaire. It never changes."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["questionnaire", "number"], name="one_version_each")]

    def __str__(self) -> str:
        return f"{self.questionnaire}, version {self.number}"

    @property
    def definition(self) -> Definition:
        return load_definition(self.pk)


@lru_cache(maxsize=256)
def load_definition(version_id: int) -> Definition:
    return read_definition(Version.objects.values_list("content", flat=True).get(pk=version_id))


@lru_cache(maxsize=256)
def load_corrected(version_id: int, keys_version_id: int) -> Definition:
    """A question that has since been removed keeps the last key that it had."""
    since = Version.objects.filter(questionnaire__versions=version_id, pk__gt=version_id, pk__lte=keys_version_id)
    later = map(load_definition, since.order_by("number").values_list("pk", flat=True))
    return reduce(correct_keys, later, load_definition(version_id))


class Image(models.Model):
    """A question's picture, as WebP. Its digest is its address."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="images")
    digest = models.CharField(max_length=32, db_index=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest
