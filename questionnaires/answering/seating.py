"""Between a seat and its attempt, without a link from a person to an anonymous row."""

from django.utils.crypto import salted_hmac

from ..codes import TOKEN_LENGTH, make_key, spell_number
from ..errors import InputError
from ..models import Attempt, Seat


class FinishedElsewhere(InputError):
    """The same person has finished another attempt."""


def cipher_seat(number: int, token: str) -> int:
    """A seat's id as a receipt, or a receipt as the id. The token is stored nowhere."""
    return number ^ int(salted_hmac("receipt", token, algorithm="sha256").hexdigest()[:15], 16)


def give_way_back(seat: Seat) -> None:
    same = Seat.objects.filter(pk=seat.pk)
    same.filter(way_back="", finished=False).update(way_back=make_key())
    seat.way_back = same.values_list("way_back", flat=True).first() or ""


def token_of(seat: Seat) -> str:
    """Of a seat that has a way back."""
    return spell_number(int(salted_hmac("way back", seat.way_back, algorithm="sha256").hexdigest(), 16), TOKEN_LENGTH)


def finish_seat(attempt: Attempt, token: str) -> None:
    """In the transaction that finishes the attempt."""
    seats = Seat.objects.filter(round_id=attempt.round_id)
    if attempt.participant_id:
        seats.filter(participant_id=attempt.participant_id).note_change(finished=True)
    elif attempt.receipt is not None:
        own = seats.filter(pk=cipher_seat(attempt.receipt, token))
        if not own.filter(finished=False).note_change(used=True, finished=True, way_back="") and own.exists():
            raise FinishedElsewhere
        Attempt.objects.filter(pk=attempt.pk).update(receipt=None)
