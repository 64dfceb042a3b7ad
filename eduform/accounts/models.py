import hashlib
import unicodedata
from collections.abc import Collection
from typing import Any, ClassVar, Self

from django.conf import settings
from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .zones import validate_zone

USERNAME_TAKEN = _("Someone already has this username.")


def fold_username(username: str) -> str:
    return unicodedata.normalize("NFKC", username).casefold()


def digest_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_username=fold_username(username or ""))

    def administrators(self) -> models.QuerySet["User"]:
        return self.filter(is_superuser=True)


class User(auth.AbstractUser):
    """A teacher, analyst or operator. Students have no account."""

    # A column of its own, because SQLite ignores the case of ASCII letters only.
    folded_username = models.TextField(unique=True, editable=False)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[validate_zone])
    reset_mailed_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    def save(self, **options: Any) -> None:
        self.folded_username = fold_username(self.username)
        if "username" in (options.get("update_fields") or ()):
            options["update_fields"] = [*options["update_fields"], "folded_username"]
        super().save(**options)

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        namesakes = User.objects.filter(folded_username=fold_username(self.username)).exclude(pk=self.pk)
        if "username" not in (exclude or ()) and namesakes.exists():
            raise ValidationError({"username": USERNAME_TAKEN})
        super().validate_unique(exclude)

    @property
    def provider_name(self) -> str:
        """Of the provider that signs them in. Empty if none does, as when the site has since changed to another."""
        provider, identity = settings.OIDC_PROVIDER, getattr(self, "identity", None)
        return provider.name if provider and identity and identity.issuer == provider.issuer else ""


class ProviderIdentity(models.Model):
    """Who an account's holder is at an OpenID Connect provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    # They joined by the operator's rule and nobody invited them, so they must meet it at every sign-in.
    depends_on_rule = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_for_an_identity")]

    def __str__(self) -> str:
        return f"Identity of {self.user_id} at {self.issuer}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def expired(self) -> Self:
        return self.filter(expires_at__lte=timezone.now())

    def open(self) -> Self:
        """An invitation is good only while its sender could still make one."""
        return self.filter(expires_at__gt=timezone.now(), sender__is_active=True, sender__is_superuser=True)

    def open_for_set_up(self) -> Self:
        unclaimed = ~models.Exists(User.objects.administrators())
        return self.filter(unclaimed, expires_at__gt=timezone.now(), sender=None)


class Invitation(models.Model):
    """The right to make one account. The set-up link is an invitation that nobody sent."""

    digest = models.CharField(max_length=64, unique=True)
    sender = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    email = models.EmailField(blank=True)
    makes_administrator = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.email or str(_("Invitation %(number)s") % {"number": self.pk})


class Posting(models.Model):
    """The last form that someone sent, and where it led."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64)
    sent_at = models.DateTimeField(default=timezone.now)
    outcome = models.TextField(blank=True)  # empty while it is being handled

    def __str__(self) -> str:
        return f"Posting by {self.pk}"
