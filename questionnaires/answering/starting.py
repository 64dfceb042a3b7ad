"""Letting a student into a round, and back into their own attempt."""

from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from ..codes import read_code, spell_number
from ..errors import InputError
from ..models import Attempt, Round, Seat
from .journey import Journey
from .saving import digest, find_attempt

# The token is the attempt's address and its resume code: 79 random bits.
TOKEN_LENGTH = 16


@dataclass(frozen=True)
class Entry:
    """What a student brings to the first page. The nonce is random, and the same if they press Start twice."""

    nonce: str
    code: str = ""
    name: str = ""


def start_attempt(round_: Round, entry: Entry) -> str:
    """The token of a new attempt, or of the one that this entry has started already."""
    seat = _find_seat(round_, entry.code) if round_.uses_codes else None
    # The teacher knows the codes, so in an anonymous round a code must not lead to its attempt.
    secret = seat.code if seat and round_.named else entry.nonce
    random = int(salted_hmac("attempt", f"{round_.pk}:{secret}", algorithm="sha256").hexdigest(), 16)
    token = spell_number(random, TOKEN_LENGTH)
    name = (seat.name if seat else entry.name) if round_.named else ""
    attempt = Attempt(id=digest(token), round=round_, name=name)
    Journey(attempt).begin(in_full=(random >> 128) % 100 < round_.full_form_percent)
    try:
        with transaction.atomic():
            attempt.save(force_insert=True)
            if seat and not Seat.objects.filter(pk=seat.pk, used=False).update(used=True):
                raise InputError(_("This code has been used. To go on with your answers, use your resume code."))
    except IntegrityError:
        pass  # Started already.
    return token


def _find_seat(round_: Round, typed: str) -> Seat:
    if seat := round_.seats.filter(code=read_code(typed)).first():
        return seat
    raise InputError(_("This code is not on the class list. Check it and try again."))


def resume_attempt(round_: Round, typed: str) -> str:
    attempt = find_attempt(token := read_code(typed))
    if attempt is None or attempt.round_id != round_.pk:
        raise InputError(_("No answers have this resume code. Check it and try again."))
    return token
