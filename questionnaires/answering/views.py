"""The student's pages. They use no cookie and no account: an attempt's address is its credential."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from ..models import Round
from . import saving
from .forms import PageForm
from .journey import Journey
from .pages import page_context, result_context
from .records import Place

View = Callable[..., HttpResponseBase]
NONCE_LENGTH = 32


def student_view(view: View) -> View:
    @login_not_required
    @csrf_exempt
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None})
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except Http404:
            response = _render(request, "unknown", {}, status=404)
        response["Cache-Control"] = "no-store"
        response["Referrer-Policy"] = "no-referrer"
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapped


@student_view
def welcome(request: HttpRequest, slug: str) -> HttpResponse:
    round_ = get_object_or_404(Round, slug=slug.lower())
    context = {"definition": round_.definition}
    if not round_.is_open:
        return _render(request, "closed", context, status=403)
    nonce = request.POST.get("nonce", "")
    if len(nonce) == NONCE_LENGTH:
        return HttpResponseRedirect(_address(saving.start_attempt(round_, nonce), Place(0, 0)), status=303)
    return _render(request, "welcome", context | {"nonce": secrets.token_hex(NONCE_LENGTH // 2)})


@student_view
def answer(request: HttpRequest, token: str, part: int = 0, page: int = 0) -> HttpResponse:
    journey = _load(token)
    place = Place(part - 1, page - 1)
    if request.method == "POST":
        return _receive(request, token, journey, PageForm(request.POST, place))
    if journey.attempt.finished_at:
        return _show(request, "finished", journey)
    if not journey.attempt.round.takes_answers:
        return _show(request, "closed", journey, {"under_way": True}, status=403)
    if not journey.has(place):
        return HttpResponseRedirect(_address(token, journey.place), status=303)
    return _show_page(request, token, journey, place)


@student_view
@require_POST
def close_result(request: HttpRequest, token: str) -> HttpResponse:
    saving.forget_last_post(_load(token).attempt)
    return HttpResponseRedirect(reverse("resume", args=[token]), status=303)


def _load(token: str) -> Journey:
    if attempt := saving.find_attempt(token):
        return Journey(attempt)
    raise Http404


def _receive(request: HttpRequest, token: str, journey: Journey, form: PageForm) -> HttpResponse:
    attempt = journey.attempt
    if saving.is_repeat(attempt, form.fingerprint):
        return _acknowledge(request, token, journey)
    if attempt.finished_at:
        return _show(request, "finished", journey, {"refused": True}, status=409)
    if not journey.has(form.place):
        return _show_page(request, token, journey, journey.place, refusal="moved", status=409)
    form.read(journey.questions(form.place))
    if not attempt.round.takes_answers:
        return _show_page(request, token, journey, form.place, form, refusal="closed", status=403)
    if not form.is_current(attempt.revision):
        return _show_page(request, token, journey, form.place, form, refusal="stale", status=409)
    if form.errors:
        return _show_page(request, token, journey, form.place, form, status=422)
    if saving.save_page(journey, form.submission(journey), fingerprint=form.fingerprint):
        return _acknowledge(request, token, journey)
    # Another request came first, so this one is now either its repeat or stale.
    return _receive(request, token, _load(token), form)


def _acknowledge(request: HttpRequest, token: str, journey: Journey) -> HttpResponse:
    if journey.attempt.finished_at:
        response = _show(request, "result", journey, result_context(journey) | {"token": token})
        response["HX-Replace-Url"] = reverse("resume", args=[token])
        return response
    address = _address(token, journey.place)
    if not _wants_fragment(request):
        return HttpResponseRedirect(address, status=303)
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
    context = page_context(journey, place, refused) | {"address": _address(token, place), "refusal": refusal}
    return _show(request, "page", journey, context, status=status)


def _show(
    request: HttpRequest,
    name: str,
    journey: Journey,
    context: dict[str, Any] | None = None,
    status: int = 200,
) -> HttpResponse:
    return _render(request, name, {"definition": journey.attempt.round.definition, **(context or {})}, status)


def _render(request: HttpRequest, name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """The request stays out of the context, so that no template can touch a session."""
    template = f"answering/{name}.html{'#main' if _wants_fragment(request) else ''}"
    # The header lets the page's script tell this reply from that of a proxy or a captive portal.
    return HttpResponse(render_to_string(template, context), status=status, headers={"X-Eduform": "page"})


def _wants_fragment(request: HttpRequest) -> bool:
    return request.method == "POST" and "HX-Request" in request.headers


def _address(token: str, place: Place) -> str:
    return reverse("answer", args=[token, place.part + 1, place.page + 1])
