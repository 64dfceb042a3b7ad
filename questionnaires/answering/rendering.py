"""What all of a student's responses share."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from ..schema.attempts import Place

logger = logging.getLogger(__name__)

MOST_PASTED, LONGEST_FIELD = 32 * 2**20, 300_000  # bytes

View = Callable[..., HttpResponseBase]


def student_view(view: View) -> View:
    """No cookie and no account, since the address is the credential. The view may activate a language."""

    @login_not_required
    @csrf_exempt
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None})
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        with translation.override(settings.LANGUAGE_CODE):
            try:
                response = view(request, **arguments)
            except Http404:
                translation.activate(translation.get_language_from_request(request))
                response = render_student(request, "unknown", {}, status=404)
            except (DatabaseError, InterfaceError) as error:
                logger.error("A student's page failed in the database: %s", error)
                translation.activate(translation.get_language_from_request(request))
                # Without the header, a page with script keeps its form; without script, this one carries it.
                response = render_student(request, "retry", {"posted": request.POST}, status=503)
                del response["X-Eduform"]
        response["Cache-Control"] = "no-store"
        response["Referrer-Policy"] = "no-referrer"
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapped


def read_posted(request: HttpRequest) -> QueryDict:
    """A paste too long for Django is cut to what is still far too long, so that the page can say so and keep the
    other answers."""
    if int(request.META.get("CONTENT_LENGTH") or 0) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return request.POST
    return QueryDict(b"&".join(field[:LONGEST_FIELD] for field in request.read(MOST_PASTED).split(b"&")))


def render_student(request: HttpRequest, name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """The request stays out of the context, so that no template can touch a session."""
    template = f"answering/{name}.html{'#main' if wants_fragment(request) else ''}"
    # The header lets the page's script tell this reply from that of a proxy or a captive portal.
    return HttpResponse(render_to_string(template, context), status=status, headers={"X-Eduform": "page"})


def see_other(address: str) -> HttpResponse:
    return HttpResponseRedirect(address, status=303)


def page_address(token: str, place: Place) -> str:
    return reverse("answer", args=[token, place.part + 1, place.page + 1])


def wants_fragment(request: HttpRequest) -> bool:
    return request.method == "POST" and "HX-Request" in request.headers
