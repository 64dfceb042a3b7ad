from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ..codes import make_code, make_key
from ..schema.definition import Definition
from .questionnaires import Group, Questionnaire, Version, load_corrected, load_definition
from .scopes import GroupFilter, Scope

if TYPE_CHECKING:
    from .attempts import AttemptQuerySet
    from .participants import SeatQuerySet

# Students who are under way when a round closes get this long to finish.
GRACE = timedelta(minutes=30)
PROMISED = ("named", "access", "consent", "practice")


class Access(models.TextChoices):
    LINK = "link", _("Anyone with the link")
    CODES = "codes", _("Only my class list, each with a code or a personal link")
    LMS = "lms", _("Only students who come from a course in Moodle, Canvas or the like")


class Invited(models.TextChoices):
    """Whom the roster seats in a round with codes."""

    LISTED = "listed"  # nobody: its class list is pasted
    EVERYONE = "everyone"
    GROUPS = "groups"


class Showing(models.TextChoices):
    DURING = "during", _("While answering, and at the end")
    AFTER = "after", _("Only at the end")
    NEVER = "never", _("Never")


class Review(models.TextChoices):
    NEVER = "never", _("Never")
    AFTER = "after", _("As soon as they have finished")
    CLOSED = "closed", _("Once the round has closed, with their resume code")


class RoundManager(models.Manager["Round"]):
    def get_queryset(self) -> models.QuerySet["Round"]:
        """A round that has lost some of its attempts is hidden, since the rest would be a changed release."""
        return super().get_queryset().filter(is_being_deleted=False)

    def being_deleted(self) -> models.QuerySet["Round"]:
        return super().get_queryset().filter(is_being_deleted=True)


class Round(models.Model):
    """One use of a version."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="rounds")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="rounds")
    # The latest version, if it has corrected a key of the round's own.
    keys_version = models.ForeignKey(Version, models.RESTRICT, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=200)
    slug = models.CharField(max_length=20, unique=True, default=make_code)
    # Those that it serves. The group of every seat and attempt of the round is among them.
    groups = models.ManyToManyField(Group, blank=True, related_name="rounds")

    access = models.CharField(max_length=10, choices=Access, default=Access.LINK)
    invited = models.CharField(max_length=10, choices=Invited, default=Invited.LISTED)
    invited_groups = models.ManyToManyField(Group, blank=True, related_name="+")
    named = models.BooleanField(default=False)
    consent = models.TextField(blank=True, max_length=10_000)
    show_profile = models.CharField(max_length=10, choices=Showing, default=Showing.DURING)
    practice = models.BooleanField(default=False)  # else its quizzes are tests
    review = models.CharField(max_length=10, choices=Review, default=Review.NEVER)  # of a test's right answers
    full_form_percent = models.PositiveSmallIntegerField(default=0)  # of students, drawn at random
    group_size = models.PositiveIntegerField(null=True, blank=True)  # for the response rate of an open link
    simulated = models.BooleanField(default=False)

    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    # While it is closed by hand, the later closing time that it had.
    put_aside_close = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")  # the teacher's, in which students are told the times
    code_key = models.CharField(max_length=32, default=make_key)  # turns attempts' addresses into resume codes
    sealed = models.BooleanField(default=False)  # closed for good
    safe_until = models.DateTimeField(null=True, blank=True)  # the releases up to this have been made safe
    is_being_deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    group_filter = GroupFilter()  # of whoever has asked for it; `running.filtering` sets it

    objects = RoundManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("show_round", args=[self.pk])

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        self.discard_downloads()
        return super().delete(*args, **options)

    def discard_downloads(self) -> None:
        self.questionnaire.downloads.holding("rounds", self.pk).discard()

    @property
    def student_path(self) -> str:
        return reverse("welcome", args=[self.slug])

    def group_path(self, group: Group) -> str:
        return reverse("welcome_group", args=[self.slug, group.slug])

    @property
    def scope(self) -> Scope:
        return self.questionnaire.scope if Round.questionnaire.is_cached(self) else Scope()

    @property
    def attempts_in_scope(self) -> "AttemptQuerySet":
        """For counting, and for named rounds. An anonymous round's answers come only from `anonymity.released`."""
        return self.attempts.filter(self.scope.of_groups())

    @property
    def seats_in_scope(self) -> "SeatQuerySet":
        return self.seats.filter(self.scope.of_groups())

    @property
    def groups_in_scope(self) -> models.QuerySet[Group]:
        return self.groups.filter(self.scope.of_groups("pk"))

    @property
    def definition(self) -> Definition:
        """What its version asks, marked by the keys as they now stand."""
        if self.keys_version_id is None:
            return load_definition(self.version_id)
        return load_corrected(self.version_id, self.keys_version_id)

    @property
    def uses_codes(self) -> bool:
        return self.access == Access.CODES

    @property
    def has_class_list(self) -> bool:
        """Whether only those with a seat get in, so that the teacher sees who has answered."""
        return self.access != Access.LINK

    @property
    def promise(self) -> dict[str, object]:
        """What the first page tells students, which cannot change once one of them has started."""
        return {name: getattr(self, name) for name in PROMISED}

    @property
    def is_waiting(self) -> bool:
        return not self.sealed and self.opens_at is not None and timezone.now() < self.opens_at

    @property
    def is_open(self) -> bool:
        return not (self.sealed or self.is_waiting) and (self.closes_at is None or timezone.now() < self.closes_at)

    @property
    def is_closed(self) -> bool:
        return not (self.is_open or self.is_waiting)

    @property
    def takes_answers(self) -> bool:
        return not self.sealed and (self.closes_at is None or timezone.now() < self.closes_at + GRACE)
