"""The round and the people that a request about mail means."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse

from ..access import get_round, may_admit
from ..models import Group, Round, Seat
from ..running.filtering import choose_group
from .queueing import find_obstacle


@dataclass(frozen=True)
class ChosenSeats:
    """All within the teacher's scope, or those of one group."""

    round: Round

    @property
    def group(self) -> Group | None:
        return self.round.group_filter.chosen

    @property
    def seats(self) -> QuerySet[Seat]:
        return self.round.seats_in_scope.on_roster().filter(self.round.group_filter.of_group())

    @property
    def query(self) -> str:
        return self.round.group_filter.query

    @property
    def address(self) -> str:
        return reverse("show_mail", args=[self.round.pk]) + self.query


def get_listed_round(request: HttpRequest, pk: int) -> Round:
    """For editors only, because whoever has a link can answer with it."""
    round_ = get_round(request, pk, needs=may_admit)
    if not round_.uses_codes:
        raise Http404
    return round_


def choose_seats(request: HttpRequest, pk: int) -> ChosenSeats:
    """A group that is gone or another's is not found, lest mail for one group go to all."""
    round_ = get_listed_round(request, pk)
    choose_group(round_, request.GET.get("group", ""))
    return ChosenSeats(round_)


def find_own_obstacle(request: HttpRequest, round_: Round) -> str:
    return find_obstacle(round_, getattr(request.user, "email", ""))
