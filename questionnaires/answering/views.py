"""The student's pages. They use no cookie and no account: an attempt's address is its credential."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from ..codes import in_groups, to_resume_code
from ..models import Attempt, Image
from ..schema.attempts import Place
from . import saving
from .forms import PageForm
from .journey import Journey
from .pages import page_context
from .rendering import page_address, read_posted, render_student, see_other, student_view, wants_fragment
from .report import report_context
from .seating import FinishedElsewhere


@student_view
def answer(request: HttpRequest, token: str, part: int = 0, page: int = 0) -> HttpResponse:
    journey = _load(token)
    place = Place(part - 1, page - 1)
    if request.method == "POST":
        form = PageForm(read_posted(request), place)
        if form.language in journey.definition.languages and form.language != journey.language.code:
            journey = _change_language(token, journey, form.language)
        return _receive(request, token, journey, form)
    if journey.attempt.finished_at:
        return _show(request, "finished", journey)
    if not journey.attempt.round.takes_answers:
        return _show(request, "closed", journey, {"under_way": True}, status=403)
    if not journey.has(place):
        return see_other(page_address(token, journey.place))
    return _show_page(request, token, journey, place)


@student_view
@require_POST
def close_result(request: HttpRequest, token: str) -> HttpResponse:
    saving.forget_last_post(_load(token).attempt)
    return see_other(reverse("resume", args=[token]))


@student_view
def note_result_seen(request: HttpRequest, token: str) -> HttpResponse:
    """The result's page fetches this, with or without script."""
    saving.forget_last_post(_load(token).attempt)
    return HttpResponse(status=204)


@student_view
def show_report(request: HttpRequest, token: str, ticket: str) -> HttpResponse:
    journey = _load(token)
    if saving.spend_ticket(journey.attempt, ticket):
        return _show_report(request, token, journey, is_reopened=True)
    return see_other(reverse("resume", args=[token]))


def _show_report(request: HttpRequest, token: str, journey: Journey, **circumstances: bool) -> HttpResponse:
    context = {"token": token, "resume_code": _resume_code(token, journey), **circumstances}
    return _show(request, "result", journey, report_context(journey) | context)


def _resume_code(token: str, journey: Journey) -> str:
    return in_groups(to_resume_code(token, journey.attempt.round.code_key))


def _load(token: str) -> Journey:
    if attempt := saving.find_attempt(token):
        journey = Journey(attempt)
        journey.language.activate()
        return journey
    raise Http404


def _change_language(token: str, journey: Journey, language: str) -> Journey:
    """A finished attempt keeps its own, by which it may have been released."""
    Attempt.objects.filter(pk=journey.attempt.pk, finished_at=None).update(language=language)
    return _load(token)


def _receive(request: HttpRequest, token: str, journey: Journey, form: PageForm) -> HttpResponse:
    attempt = journey.attempt
    if saving.is_repeat(attempt, form.fingerprint):
        return _acknowledge(request, token, journey)
    if saving.awaits_result(attempt) and form.is_current(attempt.revision - 1):
        return _acknowledge(request, token, journey, was_saved_before=True)
    if attempt.finished_at:
        return _show(request, "finished", journey, {"refused": True}, status=409)
    if not journey.has(form.place):
        is_final = 0 <= form.place.part < len(journey.parts) and journey.is_test(form.place.part)
        return _show_page(request, token, journey, journey.place, refusal="final" if is_final else "moved", status=409)
    form.read(journey)
    if not attempt.round.takes_answers:
        return _show_page(request, token, journey, form.place, form, refusal="closed", status=403)
    if not form.is_current(attempt.revision):
        return _show_page(request, token, journey, form.place, form, refusal="stale", status=409)
    if form.errors or form.unconfirmed_blanks:
        return _show_page(request, token, journey, form.place, form, status=422)
    if form.language:
        return _show_page(request, token, journey, form.place, form)
    try:
        is_saved = saving.save_page(journey, form.submission(journey), token=token, fingerprint=form.fingerprint)
    except FinishedElsewhere:
        return _show(request, "finished", journey, {"refused": True}, status=409)
    if is_saved:
        return _acknowledge(request, token, journey)
    # Another request came first, so this one is now either its repeat or stale.
    return _receive(request, token, _load(token), form)


def _acknowledge(request: HttpRequest, token: str, journey: Journey, *, was_saved_before: bool = False) -> HttpResponse:
    if journey.attempt.finished_at:
        response = _show_report(request, token, journey, was_saved_before=was_saved_before)
        response["HX-Replace-Url"] = reverse("resume", args=[token])
        return response
    address = page_address(token, journey.place)
    if not wants_fragment(request):
        return see_other(address)
    response = _show_page(request, token, journey, journey.place)
    response["HX-Replace-Url" if address == request.path else "HX-Push-Url"] = address
    return response


def _show_page(
    request: HttpRequest,
    token: str,
    journey: Journey,
    place: Place,
    refused: PageForm | None = None,
    *,
    refusal: str = "",
    status: int = 200,
) -> HttpResponse:
    context = page_context(journey, place, refused) | {"address": page_address(token, place), "refusal": refusal}
    context["resume_code"] = _resume_code(token, journey)
    return _show(request, "page", journey, context, status=status)


def _show(
    request: HttpRequest,
    name: str,
    journey: Journey,
    context: dict[str, Any] | None = None,
    status: int = 200,
) -> HttpResponse:
    shared = journey.language.context | {"round": journey.attempt.round}
    return render_student(request, name, shared | (context or {}), status)


@login_not_required
@require_safe
def show_image(request: HttpRequest, digest: str) -> HttpResponse:
    if (image := Image.objects.filter(digest=digest).first()) is None:
        raise Http404
    return HttpResponse(
        image.content, content_type="image/webp", headers={"Cache-Control": "private, max-age=31536000, immutable"}
    )
