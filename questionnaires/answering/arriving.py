"""The addresses by which a student reaches a round's first page."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone, translation

from ..codes import read_code
from ..errors import InputError, Throttled
from ..models import Access, Round, Seat
from ..schema.languages import match_language
from ..throttling import client_address
from . import seating, starting
from .journey import Journey
from .languages import StudentLanguage, choose_language
from .rendering import page_address, render_student, see_other, student_view
from .report import report_context
from .saving import find_attempt
from .starting import Arrival
from .welcome import EntryForm, welcome_context

# Long enough to read the first page.
LAUNCH_LIFETIME = timedelta(hours=1)


@student_view
def welcome(request: HttpRequest, slug: str) -> HttpResponse:
    return _show_welcome(request, _get_round(slug), Arrival())


@student_view
def welcome_group(request: HttpRequest, slug: str, group: str) -> HttpResponse:
    round_ = _get_round(slug)
    return _show_welcome(request, round_, Arrival(group=get_object_or_404(round_.groups, slug=group.lower())))


@student_view
def welcome_person(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    round_ = _get_round(slug)
    seat = get_object_or_404(round_.seats, key=key, round__access=Access.CODES)
    return _show_welcome(request, round_, Arrival(seat=seat, language=seat.participant.language))


def launch_path(seat: Seat, language: str) -> str:
    """Where a student goes once their LMS has vouched for them."""
    return reverse("welcome_launched", args=[seat.round.slug, signing.dumps([seat.pk, language], salt="launch")])


def report_to_launched(request: HttpRequest, seat: Seat) -> HttpResponse | None:
    """For a named student who has finished and has something to see. It is the reply to the launch itself, which
    works once, so no address in a shared computer's history leads to it."""
    if not (seat.finished and seat.round.named):
        return None
    if (attempt := seat.round.attempts.finished().filter(participant=seat.participant_id).first()) is None:
        return None
    journey = Journey(attempt)
    with translation.override(journey.language.interface):
        report = report_context(journey)
        if not (report["results"] or report["review_awaits_close"]):
            return None
        circumstances = {"round": seat.round, "is_reopened": True}
        return render_student(request, "result", journey.language.context | report | circumstances)


@student_view
def welcome_launched(request: HttpRequest, slug: str, ticket: str) -> HttpResponse:
    round_ = _get_round(slug)
    try:
        seat_id, wish = signing.loads(ticket, salt="launch", max_age=LAUNCH_LIFETIME)
    except signing.SignatureExpired:
        language = choose_language(request, round_, signing.loads(ticket, salt="launch")[1])
        language.activate()
        return render_student(request, "elsewhere", language.context | {"round": round_}, status=403)
    except signing.BadSignature:
        raise Http404 from None
    seat = get_object_or_404(round_.seats, pk=seat_id)
    known = match_language([wish, seat.participant.language], round_.definition.languages)
    return _show_welcome(request, round_, Arrival(seat=seat, is_launch=True, language=known))


@student_view
def mend_link(request: HttpRequest, typed: str) -> HttpResponse:
    """A link at the end of a sentence often takes the full stop with it."""
    pieces = [piece for piece in map(read_code, typed.split("/")) if piece]
    round_ = _get_round(pieces[0] if pieces else "")
    mended = round_.student_path + "".join(f"{piece}/" for piece in pieces[1:])
    if mended == request.path:
        raise Http404
    return see_other(mended)


def _get_round(slug: str) -> Round:
    return get_object_or_404(Round, slug=slug.lower())


def _show_welcome(request: HttpRequest, round_: Round, arrival: Arrival) -> HttpResponse:
    language = choose_language(request, round_, arrival.language)
    language.activate()
    context = language.context | {"round": round_, "arrival": arrival}
    if "resume" in request.POST:
        try:
            return see_other(starting.resume_attempt(round_, request.POST["resume"]))
        except InputError as error:
            context |= {"resume_error": str(error), "typed": request.POST["resume"]}
    elif token := _find_way_back(round_, arrival):
        return see_other(reverse("resume", args=[token]))
    if arrival.seat and arrival.seat.finished:
        return render_student(request, "finished", context)
    if not round_.is_open:
        with timezone.override(round_.time_zone):
            return render_student(request, "closed", context, status=403)
    if round_.access == Access.LMS and not arrival.is_launch:
        return render_student(request, "elsewhere", context, status=403)
    return _let_in(request, round_, arrival, language, context)


def _find_way_back(round_: Round, arrival: Arrival) -> str:
    """The token of the attempt that they have begun, or ""."""
    if not (arrival.seat and arrival.seat.way_back and arrival.leads_back(round_)):
        return ""
    token = seating.token_of(arrival.seat)
    return token if find_attempt(token) else ""


def _let_in(
    request: HttpRequest, round_: Round, arrival: Arrival, language: StudentLanguage, context: dict[str, Any]
) -> HttpResponse:
    status = 200
    form = EntryForm(
        request.POST if "nonce" in request.POST else None, round_=round_, arrival=arrival, language=language
    )
    if form.is_valid():
        try:
            entry = replace(form.entry, has_chosen_language="language" in request.GET)
            token, place = starting.start_attempt(round_, entry, arrival, client_address(request))
            return see_other(page_address(token, place))
        except starting.PromiseChanged:
            # Under the new terms, the form says that they have changed.
            return _show_welcome(request, _get_round(round_.slug), arrival)
        except InputError as error:
            form.add_error("code" if "code" in form.fields else None, str(error))
            status = 429 if isinstance(error, Throttled) else 200
    if form.is_bound:
        form.renew()
    context |= {"form": form, "consent": language.consent(round_)} | welcome_context(round_, round_.definition)
    return render_student(request, "welcome", context, status)
