"""When the site may send its next message, and whose it is."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from ..models import Letter, Mailing, MailPace

logger = logging.getLogger(__name__)

FIRST_PAUSE, MOST_DOUBLINGS = timedelta(minutes=1), 4


def get_pace() -> MailPace:
    return MailPace.objects.get_or_create(pk=1)[0]


def read_trouble() -> str:
    return MailPace.objects.values_list("trouble", flat=True).first() or ""


def take_slot(pace: MailPace) -> bool:
    """Of the workers that have seen this slot, one gets it. Slots that went unused are not saved up."""
    now = timezone.now()
    free = MailPace.objects.filter(pk=pace.pk, next_at__lte=now).exclude(paused_until__gt=now)
    return bool(free.update(next_at=now + timedelta(minutes=1) / settings.MAIL_PER_MINUTE))


def note_success() -> None:
    MailPace.objects.filter(setbacks__gt=0).update(setbacks=0, paused_until=None, trouble="")


def note_setback(trouble: str, *, tolerated: int = 0) -> None:
    """After more in a row than are tolerated, the queue pauses, each time for longer."""
    MailPace.objects.update(setbacks=F("setbacks") + 1)
    if (beyond := get_pace().setbacks - tolerated) > 0:
        pause = FIRST_PAUSE * 2 ** min(beyond - 1, MOST_DOUBLINGS)
        MailPace.objects.update(paused_until=timezone.now() + pause, trouble=trouble)
        logger.error("Mail to students is paused for %s. %s", pause, trouble)


def next_mailing() -> Mailing | None:
    """Teachers take turns, and so do each teacher's mailings. Mail for a round that has yet to open waits."""
    with_mail = Mailing.objects.filter(pk__in=Letter.objects.due().values("mailing")).select_related("round")
    ready = sorted((each for each in with_mail.order_by("pk") if not each.round.is_waiting), key=_last_turn)
    teachers_turns = {each.sender_id: _last_turn(each) for each in ready}
    return min(ready, key=lambda each: teachers_turns[each.sender_id], default=None)


def _last_turn(mailing: Mailing) -> datetime:
    return mailing.served_at or mailing.created_at
