"""Whom the site trusts, and what passes while that trust is made or used."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from ..claims import LONGEST_ADDRESS, LONGEST_ID


class Platform(models.Model):
    """One registration of this site in an LMS. Schools that share a hosted LMS share its issuer."""

    name = models.CharField(max_length=200)
    issuer = models.CharField(max_length=LONGEST_ID)
    client_id = models.CharField(max_length=LONGEST_ID)
    deployments = models.TextField(blank=True, max_length=50_000)  # an id on each line
    unknown_deployment = models.CharField(max_length=LONGEST_ID, blank=True)  # of the last launch refused only for it
    login_url = models.CharField(max_length=LONGEST_ADDRESS)
    token_url = models.CharField(max_length=LONGEST_ADDRESS)
    token_audience = models.CharField(max_length=LONGEST_ADDRESS, blank=True)
    keys_url = models.CharField(max_length=LONGEST_ADDRESS)
    is_active = models.BooleanField(default=True)

    keys = models.JSONField(default=dict)  # its public ones, by kid
    keys_asked_at = models.DateTimeField(null=True, blank=True)
    keys_fetched_at = models.DateTimeField(null=True, blank=True)
    keys_error = models.TextField(blank=True)

    # One worker at a time speaks to it.
    turn = models.CharField(max_length=32, blank=True)
    turn_ends_at = models.DateTimeField(null=True, blank=True)
    # While it does not answer at all, it is left alone for longer and longer.
    outages = models.PositiveIntegerField(default=0)
    outage = models.TextField(blank=True)
    paused_until = models.DateTimeField(null=True, blank=True)
    batch_hour = models.DateTimeField(null=True, blank=True)  # in which anonymous rounds' completions last fell due

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform_for_a_client")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("edit_platform", args=[self.pk])

    @property
    def deployment_ids(self) -> list[str]:
        return [line.strip() for line in self.deployments.splitlines() if line.strip()]


class ToolKey(models.Model):
    """One of the site's own signing keys."""

    kid = models.CharField(max_length=64, unique=True)
    private = models.TextField()  # PEM
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.kid


class RegistrationLink(models.Model):
    """An administrator's leave for one LMS to register itself."""

    digest = models.CharField(max_length=64, unique=True)
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    taken_by = models.CharField(max_length=64, blank=True)  # a digest of the request, by which a repeat is known
    platform = models.ForeignKey(Platform, models.CASCADE, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Registration link {self.pk}"


class PendingLogin(models.Model):
    """Between a login and its launch, in place of a cookie. It does not say whose it is."""

    state = models.CharField(primary_key=True, max_length=64)  # a digest
    nonce = models.CharField(max_length=64)
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    browser = models.CharField(max_length=32)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Login from {self.platform}"


class Instructor(models.Model):
    """A user of an LMS who has shown that they hold an account here."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="instructors")
    subject = models.CharField(max_length=LONGEST_ID)
    name = models.CharField(max_length=200)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="instructors")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "subject"], name="one_account_for_an_instructor")]

    def __str__(self) -> str:
        return self.name


class ConnectionCode(models.Model):
    """Shown to whoever is signed in here, and good only when this one user of the LMS enters it there."""

    digest = models.CharField(max_length=64, unique=True)
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=LONGEST_ID)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Code of {self.user}"


def is_any_active() -> bool:
    return Platform.objects.filter(is_active=True).exists()
