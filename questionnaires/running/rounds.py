from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..errors import InputError
from ..models import Access, Attempt, Questionnaire, Round, Seat
from ..participants.seats import add_seats
from ..schema.anonymising import SMALLEST_GROUP


@transaction.atomic
def open_round(questionnaire: Questionnaire, *, names: Sequence[str] = (), **settings: Any) -> Round:
    # Publishing takes the same lock, so no round is opened on a version whose keys have just been corrected.
    locked = Questionnaire.objects.select_for_update(no_key=True).only("pk").get(pk=questionnaire.pk)
    if locked.latest_version is None:
        raise InputError(_("Publish the questionnaire first."))
    zone = timezone.get_current_timezone_name()
    round_ = questionnaire.rounds.create(version=locked.latest_version, time_zone=zone, **settings)
    add_seats(round_, names if round_.uses_codes else ())
    return round_


@transaction.atomic
def change_round(round_: Round, *, names: Sequence[str] = (), **settings: Any) -> None:
    promise = lock_round(round_).promise
    if round_.attempts.exists() and any(settings.get(name, value) != value for name, value in promise.items()):
        raise InputError(_("A student has started, so anonymity, access, consent and practice can no longer change."))
    if "closes_at" in settings:
        settings["put_aside_close"] = None
    Round.objects.filter(pk=round_.pk).update(time_zone=timezone.get_current_timezone_name(), **settings)
    if settings.get("access", round_.access) == Access.CODES:
        add_seats(round_, names)


def set_open(round_: Round, *, is_open: bool) -> None:
    """Opening brings back the closing time that closing by hand replaced, unless it has passed."""
    if is_open == round_.is_open:
        return
    now, same = timezone.now(), Round.objects.filter(pk=round_.pk)
    if not is_open:
        same.update(opens_at=None, closes_at=now, put_aside_close=round_.closes_at)
        return
    planned = round_.closes_at if round_.is_waiting else round_.put_aside_close
    same.update(opens_at=None, closes_at=planned if planned and planned > now else None, put_aside_close=None)


def has_only_trials(round_: Round) -> bool:
    """Whether its attempts are so few that they may be the teacher's own. None of so few is in a release."""
    return 0 < round_.attempts.all()[:SMALLEST_GROUP].count() < SMALLEST_GROUP


def clear_trials(round_: Round) -> None:
    """As if nobody had started, so that every setting can be changed again."""
    round_.discard_downloads()
    with transaction.atomic():
        if not has_only_trials(lock_round(round_)):
            raise InputError(_("This is for a round with one to four attempts, and so nothing was deleted."))
        round_.attempts.all().delete()
        round_.seats.filter(used=True).vacate()


@transaction.atomic
def seal_round(round_: Round) -> None:
    Round.objects.filter(pk=round_.pk).update(sealed=True)
    if not round_.named:
        round_.seats.exclude(way_back="").update(way_back="")


def check_deletable(attempt: Attempt) -> None:
    if Attempt.objects.filter(pk=attempt.pk, released_at__isnull=False).exists():
        raise InputError(
            _(
                "These answers are in the anonymous results already. Taking them out would show which they were, "
                "and leave the others in a smaller group. Only the whole round can be deleted."
            )
        )


def delete_attempt(attempt: Attempt) -> None:
    """A named student's code works again afterwards."""
    check_deletable(attempt)
    attempt.round.discard_downloads()
    with transaction.atomic():
        lock_round(attempt.round)
        check_deletable(attempt)
        if attempt.participant_id:
            Seat.objects.filter(round_id=attempt.round_id, participant_id=attempt.participant_id).vacate()
        attempt.delete()
