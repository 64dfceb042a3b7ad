from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .participants import Seat
from .rounds import Round


class Mailing(models.Model):
    """A teacher's order to send personal links, with their own wording."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="mailings")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    is_reminder = models.BooleanField(default=False)
    # "subject" and "words" are for everyone, and "subject_fi" and the like stand in for them in one language.
    wording = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    served_at = models.DateTimeField(null=True)  # when it last had its turn

    def __str__(self) -> str:
        return str(_("Reminder") if self.is_reminder else _("Invitation"))

    def own_text(self, name: str, language: str) -> str:
        return self.wording.get(f"{name}_{language}") or self.wording.get(name, "")


class LetterState(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    SENDING = "sending", _("Being sent")
    SENT = "sent", _("Sent")
    UNSURE = "unsure", _("May have been sent")
    REFUSED = "refused", _("Address refused")
    FAILED = "failed", _("Failed")
    WITHDRAWN = "withdrawn", _("Not sent")


PENDING = (LetterState.QUEUED, LetterState.SENDING)


class LetterQuerySet(models.QuerySet["Letter"]):
    def queued(self) -> Self:
        return self.filter(state=LetterState.QUEUED)

    def due(self) -> Self:
        return self.queued().filter(due_at__lte=timezone.now())

    def settle(self, state: LetterState, reason: str = "") -> int:
        return self.update(state=state, reason=reason, changed_at=timezone.now())

    def withdraw(self, reason: str) -> int:
        return self.queued().settle(LetterState.WITHDRAWN, reason)

    def doubt_pending(self) -> int:
        """In a backup. The site that wrote it went on sending."""
        reason = _("The site was restored from a backup in which this was still waiting.")
        return self.filter(state__in=PENDING).settle(LetterState.UNSURE, str(reason))


class Letter(models.Model):
    """One message to one person. Its text is made when it is sent, so it holds no link."""

    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="letters")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="letters")
    address = models.EmailField()
    state = models.CharField(max_length=10, choices=LetterState, default=LetterState.QUEUED)
    reason = models.TextField(blank=True)
    deferrals = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    is_outdated = models.BooleanField(default=False)  # its link has been replaced

    objects = LetterQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "mailing", "due_at"], name="letters_due")]
        constraints = [
            models.UniqueConstraint(
                fields=["seat"], condition=models.Q(state__in=["queued", "sending"]), name="one_pending_letter_each"
            )
        ]

    def __str__(self) -> str:
        return f"Letter {self.pk}"

    def personal_data(self) -> dict[str, object]:
        return {
            "round": self.mailing.round.name,
            "kind": "reminder" if self.mailing.is_reminder else "invitation",
            "address": self.address,
            "state": str(self.state),
            "reason": self.reason,
            "queued_at": self.mailing.created_at.isoformat(),
            "changed_at": self.changed_at.isoformat(),
        }


class MailPace(models.Model):
    """The site's one row, through which all workers keep to one pace and pause together."""

    next_at = models.DateTimeField(default=timezone.now)
    paused_until = models.DateTimeField(null=True)
    setbacks = models.PositiveIntegerField(default=0)  # since a message was last taken
    trouble = models.TextField(blank=True)  # every teacher sees it, so it names no student

    def __str__(self) -> str:
        return "The pace of mail"

    @property
    def is_paused(self) -> bool:
        return self.paused_until is not None and timezone.now() < self.paused_until
