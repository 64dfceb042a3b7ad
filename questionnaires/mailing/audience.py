"""Where each person's mail stands, and so who gets a mailing."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import models
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ..models import Letter, LetterState, Seat
from ..models.letters import PENDING

HOURS_BEFORE_A_REMINDER = 24


class MailStatus(models.TextChoices):
    SENT = "sent", _("Sent")
    WAITING = "waiting", _("Waiting")
    FAILED = "failed", _("Failed")
    UNSURE = "unsure", _("May have been sent")
    UNSENT = "unsent", _("Not sent")
    NO_ADDRESS = "no-address", _("No address")


STATUS_BY_STATE: dict[str | None, MailStatus] = {
    None: MailStatus.UNSENT,
    LetterState.QUEUED: MailStatus.WAITING,
    LetterState.SENDING: MailStatus.WAITING,
    LetterState.SENT: MailStatus.SENT,
    LetterState.UNSURE: MailStatus.UNSURE,
    LetterState.REFUSED: MailStatus.FAILED,
    LetterState.FAILED: MailStatus.FAILED,
}


class MailPurpose(models.TextChoices):
    INVITATIONS = "invitations", _("Invitations")
    REMINDERS = "reminders", _("Reminders")
    REPEATS = "repeats", _("Links that may not have been sent")


@dataclass(frozen=True, slots=True)
class Addressee:
    """Only mail with their present link to their present address counts, and what may have been sent does."""

    seat_id: int
    name: str
    email: str
    language: str
    group: str | None
    finished: bool
    last_state: str | None
    has_link: bool
    had_mail_lately: bool

    @property
    def status(self) -> MailStatus:
        return STATUS_BY_STATE[self.last_state] if self.email else MailStatus.NO_ADDRESS

    @property
    def may_be_mailed(self) -> bool:
        return bool(self.email) and not self.finished and self.last_state not in PENDING

    def gets(self, purpose: MailPurpose) -> bool:
        if not self.may_be_mailed or self.last_state == LetterState.REFUSED:
            return False
        if purpose == MailPurpose.REPEATS:
            return self.last_state == LetterState.UNSURE
        return not (self.had_mail_lately if purpose == MailPurpose.REMINDERS else self.has_link)


def list_addressees(seats: QuerySet[Seat]) -> list[Addressee]:
    """In one query, by name."""
    own = Letter.objects.filter(seat=OuterRef("pk"), is_outdated=False).alias(folded=Lower("address"))
    # By exclusion, since SQLite would otherwise look each seat's letters up by their state.
    current = own.filter(folded=Lower(OuterRef("participant__email"))).exclude(state=LetterState.WITHDRAWN)
    received = current.exclude(state__in=[*PENDING, LetterState.REFUSED, LetterState.FAILED])
    lately = timezone.now() - timedelta(hours=HOURS_BEFORE_A_REMINDER)
    rows = seats.order_by(Lower("participant__name"), "pk").values_list(
        "pk",
        "participant__name",
        "participant__email",
        "participant__language",
        "group__name",
        "finished",
        Subquery(current.order_by("-pk").values("state")[:1]),
        Exists(received),
        Exists(received.filter(changed_at__gt=lately)),
    )
    return [Addressee(*row) for row in rows]
