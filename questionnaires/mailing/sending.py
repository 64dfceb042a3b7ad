"""The job worker's side of the queue. A letter is marked before it is handed over, and never taken up twice."""

import logging
import time
from contextlib import closing
from datetime import timedelta
from itertools import count

from django.conf import settings
from django.db import connection as database
from django.utils import timezone
from django.utils.translation import gettext as _

from ..errors import InputError
from ..models import Letter, LetterState, Mailing
from ..models.batches import giving_way
from . import pacing
from .envelopes import Envelope, seal_envelope
from .smtp import MailConnection, Mishap, NotDelivered
from .wording import find_teacher, write_letter

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS, SECONDS_AFTER_AN_ERROR = 1, 10
# Longer than all the timeouts of one message together.
STALLED_AFTER = timedelta(minutes=5)
# The pauses double, and come to 21 hours.
FIRST_DEFERRAL, MOST_DEFERRALS = timedelta(minutes=5), 8
# More in a row are taken for a fault of the site's, such as a spent quota.
TOLERATED_REJECTIONS = 2


def keep_sending() -> None:
    while True:
        try:
            send_due_mail()
            time.sleep(SECONDS_BETWEEN_LOOKS)
        except Exception:
            logger.exception("Mail to students was interrupted; it will go on.")
            database.close()
            time.sleep(SECONDS_AFTER_AN_ERROR)


def send_due_mail() -> None:
    """At the site's pace and over one connection, until nothing is due or the queue is paused."""
    if not settings.MAIL_CONFIGURED:
        return
    with closing(MailConnection()) as connection:
        for _step in giving_way(count()):
            _doubt_stalled()
            mailing = pacing.next_mailing()
            if mailing is None:
                return
            letter = _load(mailing.letters.due().order_by("due_at", "pk").values_list("pk", flat=True).first())
            if letter is None or _hold_back(letter):
                continue
            pace = pacing.get_pace()
            if pace.is_paused:
                return
            if (seconds := (pace.next_at - timezone.now()).total_seconds()) > 0:
                time.sleep(seconds)
            elif pacing.take_slot(pace):
                Mailing.objects.filter(pk=mailing.pk).update(served_at=timezone.now())
                _send(letter.pk, connection)


def _doubt_stalled() -> None:
    stalled = Letter.objects.filter(state=LetterState.SENDING, changed_at__lt=timezone.now() - STALLED_AFTER)
    # Even an update that finds nothing takes SQLite's write lock.
    if stalled.exists():
        stalled.settle(LetterState.UNSURE, _("The site was interrupted while it was sending this."))


def _load(pk: int | None) -> Letter | None:
    related = ("seat__participant", "seat__round", "mailing__round", "mailing__sender")
    return Letter.objects.due().select_related(*related).filter(pk=pk).first() if pk else None


def _hold_back(letter: Letter) -> bool:
    """Whether it must not go now. If it never should, it leaves the queue."""
    round_, same = letter.mailing.round, Letter.objects.filter(pk=letter.pk)
    if round_.is_waiting:
        return True
    if not round_.is_open:
        letter.mailing.letters.all().withdraw(_("The round had closed."))
    elif not round_.uses_codes:
        letter.mailing.letters.all().withdraw(_("The round no longer had personal links."))
    elif letter.seat.finished:
        # If it were kept, it would record at about what time they finished.
        same.queued().delete()
    elif letter.seat.participant.is_removed:
        same.withdraw(_("They had been removed from the roster."))
    elif letter.address.lower() != letter.seat.participant.email.lower():
        same.withdraw(_("Their address had changed."))
    elif letter.is_outdated:
        same.withdraw(_("Their link was replaced."))
    else:
        return False
    return True


def _send(pk: int, connection: MailConnection) -> None:
    try:
        connection.open()
    except NotDelivered as failure:
        pacing.note_setback(failure.reason)
        return
    # Connecting may have taken long, so everything is read again.
    if (letter := _load(pk)) is None or _hold_back(letter):
        return
    same = Letter.objects.filter(pk=pk)
    try:
        envelope = _address(letter)
    except InputError as error:
        same.queued().settle(LetterState.REFUSED, str(error))
        return
    # With a join in this condition, PostgreSQL could let two workers through.
    if not same.due().settle(LetterState.SENDING):
        return
    try:
        connection.send(envelope)
    except NotDelivered as failure:
        _note_failure(letter, failure)
    else:
        same.settle(LetterState.SENT)
        pacing.note_success()


def _address(letter: Letter) -> Envelope:
    mailing, person = letter.mailing, letter.seat.participant
    link = settings.PUBLIC_URL + letter.seat.personal_path
    text = write_letter(mailing, name=person.name, wanted=person.language, link=link)
    return seal_envelope(text, to=(person.name, letter.address), reply_to=find_teacher(mailing))


def _note_failure(letter: Letter, failure: NotDelivered) -> None:
    ours, now = Letter.objects.filter(pk=letter.pk, state=LetterState.SENDING), timezone.now()
    again = {"state": LetterState.QUEUED, "reason": failure.reason}
    match failure.mishap:
        case Mishap.SERVER:
            # To the back, in case it is this very message that upsets the server.
            ours.update(**again, due_at=now)
            pacing.note_setback(failure.reason)
        case Mishap.DEFERRED if letter.deferrals < MOST_DEFERRALS:
            ours.update(**again, due_at=now + FIRST_DEFERRAL * 2**letter.deferrals, deferrals=letter.deferrals + 1)
        case Mishap.DEFERRED:
            ours.settle(LetterState.FAILED, _("It was tried for about a day. %(why)s") % {"why": failure.reason})
        case Mishap.REFUSED:
            ours.settle(LetterState.REFUSED, failure.reason)
        case Mishap.REJECTED:
            ours.settle(LetterState.FAILED, failure.reason)
            pacing.note_setback(_("The mail server has rejected several messages."), tolerated=TOLERATED_REJECTIONS)
        case Mishap.UNSURE:
            ours.settle(LetterState.UNSURE, failure.reason)
            pacing.note_setback(failure.reason)
