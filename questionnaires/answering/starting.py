"""Letting a student into a round, and back into their own attempt."""

import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..codes import ALPHABET, TOKEN_LENGTH, read_code, spell_number, to_token
from ..errors import InputError, Throttled
from ..models import Attempt, Group, Round, Seat
from ..schema.attempts import Place
from ..schema.languages import match_language
from ..throttling import Allowance
from . import seating
from .journey import Journey
from .saving import digest, find_attempt, issue_ticket

# An open link stops letting people in while the disk has less room than this.
LEAST_FREE_BYTES = 200 * 2**20
TAKEN_OVER = "taken over"


@dataclass(frozen=True)
class Entry:
    """What a student brings to the first page. The nonce is random, and the same if they press Start twice."""

    nonce: str
    code: str = ""
    name: str = ""
    language: str = ""
    has_chosen_language: bool = False  # else it is only the one that the page came in


@dataclass(frozen=True)
class Arrival:
    """What the address that a student came by says of them."""

    group: Group | None = None  # by a group's link
    seat: Seat | None = None  # by a personal link or a launch
    is_launch: bool = False
    language: str = ""  # the roster's or the LMS's, which the questionnaire may not have

    def leads_back(self, round_: Round) -> bool:
        """To an attempt that is under way. Teachers have the personal links, so those open no anonymous one."""
        return self.seat is not None and (round_.named or self.is_launch)


class PromiseChanged(InputError):
    def __init__(self) -> None:
        super().__init__(_("Your teacher has changed the terms since you opened this page. Read them again."))


def start_attempt(round_: Round, entry: Entry, arrival: Arrival, address: str) -> tuple[str, Place]:
    """The token of a new attempt, or of the one that this very entry has just started, and where it stands."""
    seat = arrival.seat or (_find_seat(round_, entry.code, address) if round_.has_class_list else None)
    secret = f"{round_.pk}:{entry.nonce}:{seat.key if seat else ''}:{read_code(entry.code)}:{entry.name}"
    random = int(salted_hmac("attempt", secret, algorithm="sha256").hexdigest(), 16)
    token = spell_number(random, TOKEN_LENGTH)
    if seat and arrival.leads_back(round_):
        seating.give_way_back(seat)
        token = seating.token_of(seat) if seat.way_back else token
    if (seat is None or seat.used) and _is_full(round_) and find_attempt(token) is None:
        raise InputError(_("This round has as many attempts as it can take. Tell your teacher."))
    attempt = _new_attempt(round_, token, entry, seat, arrival.group)
    Journey(attempt).begin(in_full=(random >> 128) % 100 < round_.full_form_percent)
    with transaction.atomic():
        locked = lock_round(round_)
        if (locked.promise, locked.version_id) != (round_.promise, round_.version_id):
            raise PromiseChanged
        return token, _admit(attempt, seat, arrival).state.place


def _new_attempt(round_: Round, token: str, entry: Entry, seat: Seat | None, group: Group | None) -> Attempt:
    attempt = Attempt(id=digest(token), round=round_, language=_choose_language(round_, entry, seat))
    attempt.group_id = seat.group_id if seat else group.pk if group else None
    if round_.named:
        attempt.participant = seat.participant if seat else None
        attempt.name = seat.participant.name if seat else entry.name
    elif seat:
        attempt.receipt = seating.cipher_seat(seat.pk, token)
    return attempt


def _choose_language(round_: Round, entry: Entry, seat: Seat | None) -> str:
    """Only a typed code tells whose roster language it is, and by then the first page has been shown."""
    if seat and entry.code and entry.language and not entry.has_chosen_language:
        return match_language([seat.participant.language], round_.definition.languages) or entry.language
    return entry.language


def _admit(attempt: Attempt, seat: Seat | None, arrival: Arrival) -> Attempt:
    """A form that is sent again may be the next student's on a shared computer, so it is a repeat only until a
    page is saved."""
    started = Attempt.objects.filter(pk=attempt.pk).first()
    if started and (started.revision == 0 or started.last_post == TAKEN_OVER or arrival.leads_back(attempt.round)):
        return started
    if seat:
        _take_seat(seat, is_typed=arrival.seat is None)
    if started:
        raise InputError(_("Someone has started from this page already. Press Start to begin afresh."))
    own = attempt.round.attempts.filter(participant=attempt.participant)
    if attempt.participant and (earlier := own.select_for_update().first()):
        return _take_over(earlier, attempt.pk)
    attempt.save(force_insert=True)
    return attempt


def _take_seat(seat: Seat, *, is_typed: bool) -> None:
    """A slip of paper is easily found by another, so its code works once. A link works until they have finished."""
    same = Seat.objects.filter(pk=seat.pk)
    if is_typed and not same.filter(code=seat.code, used=False).update(used=True):
        raise InputError(
            _("This code has been used. To go on, use your resume code or ask your teacher for a new code.")
        )
    if not same.filter(finished=False).update(used=True):
        raise InputError(_("You have finished already."))


def _take_over(earlier: Attempt, new_id: str) -> Attempt:
    """The teacher has let them go on. The attempt moves to a new address, and the old one opens nothing."""
    if earlier.finished_at:
        raise InputError(_("You have finished already."))
    earlier.state.seed = earlier.seed
    Attempt.objects.filter(pk=earlier.pk).update(id=new_id, state=earlier.state, last_post=TAKEN_OVER)
    return earlier


def _is_full(round_: Round) -> bool:
    return (
        round_.attempts.count() >= settings.MOST_ATTEMPTS
        or shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES
    )


def _find_seat(round_: Round, typed: str, address: str) -> Seat:
    """An address that guesses gets only a few more tries for each beginning of a code. That holds a guesser
    to a few a second, while classmates' codes, which begin otherwise, still work."""
    code = read_code(typed)
    overall, alike = Allowance(("code", round_.pk, address), 30), Allowance(("code", round_.pk, address, code[:2]), 3)
    guessing = overall.is_spent
    if not (guessing and alike.is_spent) and (seat := round_.seats.filter(code=code).first()):
        return seat
    if set(code) <= set(ALPHABET):
        (alike if guessing else overall).strike()
    if guessing:
        raise Throttled(_("Too many wrong codes have been tried. Check yours, or wait ten minutes."))
    raise InputError(_("This code is not on the class list. Check it and try again."))


def find_by_code(round_: Round, typed: str) -> tuple[Attempt, str] | None:
    """With its token. Students who began under the first release were given the token itself for a resume code."""
    for token in (to_token(read_code(typed), round_.code_key), read_code(typed)):
        if (attempt := find_attempt(token)) and attempt.round_id == round_.pk:
            return attempt, token
    return None


def resume_attempt(round_: Round, typed: str) -> str:
    """The address of the page to go on from or, for a finished attempt, of one sight of its report. A token is in
    the browser's history, so it gives no such sight."""
    if (found := find_by_code(round_, typed)) is None:
        raise InputError(_("No answers have this resume code. Check it and try again."))
    attempt, token = found
    if attempt.finished_at and token != read_code(typed):
        return reverse("show_report", args=[token, issue_ticket(attempt)])
    return reverse("resume", args=[token])
