"""What a teacher does to the queue."""

from collections.abc import Sequence
from contextlib import closing

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..errors import InputError
from ..models import Letter, LetterState, Mailing, Round, Seat
from ..models.batches import giving_way
from . import pacing
from .audience import Addressee, MailPurpose, list_addressees
from .envelopes import seal_envelope, spell_address
from .smtp import MailConnection, NotDelivered
from .wording import find_teacher, write_example

LETTERS_AT_ONCE = 400


def is_mail_set_up() -> bool:
    return settings.MAIL_CONFIGURED and bool(settings.PUBLIC_URL)


def find_obstacle(round_: Round, reply_address: str) -> str:
    """Why this teacher can send nothing for this round, or ""."""
    if not is_mail_set_up():
        return _("This site cannot send mail.")
    if not (round_.is_open or round_.is_waiting):
        return _("The round is closed, so no mail can be sent.")
    try:
        spell_address(reply_address)
    except InputError:
        return _("To send mail, first give a valid e-mail address under Account. Students’ replies go to it.")
    return ""


def queue_mailing(mailing: Mailing, seats: QuerySet[Seat], purpose: MailPurpose) -> int:
    """How many will get it. Each step looks again under the round's lock, as a colleague may be doing the same."""
    ids = [each.seat_id for each in list_addressees(seats) if each.gets(purpose)]
    queued = 0
    for start in giving_way(range(0, len(ids), LETTERS_AT_ONCE)):
        with transaction.atomic():
            lock_round(mailing.round)
            step = list_addressees(seats.filter(pk__in=ids[start : start + LETTERS_AT_ONCE]))
            queued += _add_letters(mailing, [each for each in step if each.gets(purpose)])
    return queued


@transaction.atomic
def queue_again(seat: Seat, *, sender_id: int, seen: int) -> None:
    """In the words of their last mail. `seen` is the id of the latest letter that the teacher's page showed."""
    lock_round(seat.round)
    last = seat.letters.select_related("mailing").order_by("pk").last()
    if last and last.pk > seen:
        raise InputError(_("Mail was queued for them after you opened this page, so no more was."))
    people = [each for each in list_addressees(Seat.objects.filter(pk=seat.pk)) if each.may_be_mailed]
    mailing = Mailing(round=seat.round, sender_id=sender_id)
    if last:
        mailing.is_reminder, mailing.wording = last.mailing.is_reminder, last.mailing.wording
    if not _add_letters(mailing, people):
        raise InputError(_("Nothing was sent: they have finished, have no address, or have mail on its way."))


def _add_letters(mailing: Mailing, people: Sequence[Addressee]) -> int:
    """Any of them may still have a letter on its way to an earlier address."""
    earlier = Letter.objects.filter(seat__in=[each.seat_id for each in people])
    earlier.withdraw(_("Their address had changed."))
    busy = set(earlier.filter(state=LetterState.SENDING).values_list("seat", flat=True))
    free = [each for each in people if each.seat_id not in busy]
    if free and mailing.pk is None:
        mailing.save()
    Letter.objects.bulk_create(Letter(mailing=mailing, seat_id=each.seat_id, address=each.email) for each in free)
    return len(free)


def cancel_mail(seats: QuerySet[Seat]) -> int:
    return Letter.objects.filter(seat__in=seats.values("pk")).withdraw(_("It was cancelled."))


def send_trial(mailing: Mailing, language: str) -> None:
    """At once, so that the teacher learns what the server says."""
    teacher = find_teacher(mailing)
    envelope = seal_envelope(write_example(mailing, language), to=teacher, reply_to=teacher)
    try:
        with closing(MailConnection()) as connection:
            connection.send(envelope)
    except NotDelivered as failure:
        raise InputError(failure.reason) from None
    pacing.note_success()
