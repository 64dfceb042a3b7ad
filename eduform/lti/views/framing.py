"""What the pages inside an LMS's frame share. They have no cookie, and so no session."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import wraps
from typing import Any

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from questionnaires.errors import InputError
from questionnaires.throttling import client_address

from ..launching import LaunchRefused
from ..picking import PickRequest
from ..registering import ToolAddresses

VISIT_LIFETIME = timedelta(hours=1)

View = Callable[..., HttpResponseBase]


def framed_view(view: View) -> View:
    """Any site may frame it: a hosted LMS shows its pages from other hosts than it registers."""

    @login_not_required
    @csrf_exempt
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None})
    @require_http_methods(["GET", "POST"])
    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            with translation.override(settings.LANGUAGE_CODE):
                response = view(request, **arguments)
        except InputError as error:
            with translation.override(translation.get_language_from_request(request)):
                response = render_framed("answering/refused_launch.html", {"cause": str(error)}, status=400)
        response["Cache-Control"] = "no-store"
        response["Referrer-Policy"] = "strict-origin"
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapped


def render_framed(template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """The request stays out of the context, so that no template can touch a session."""
    return HttpResponse(render_to_string(template, context), status=status)


def tool_addresses(request: HttpRequest) -> ToolAddresses:
    return ToolAddresses(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def describe_browser(request: HttpRequest) -> str:
    """Enough to notice that a page was begun elsewhere, and too little to refuse it for that."""
    traits = repr((client_address(request), request.headers.get("User-Agent")))
    return salted_hmac("browser", traits, algorithm="sha256").hexdigest()[:32]


@dataclass(frozen=True)
class InstructorVisit:
    """What a launch said of an instructor. It travels signed, in the forms of their pages."""

    course_id: int
    subject: str
    name: str
    browser: str
    link_id: int | None = None
    pick: PickRequest | None = None

    def seal(self, purpose: str) -> str:
        return signing.dumps(asdict(self), salt=f"lti {purpose}")

    @classmethod
    def unseal(cls, ticket: str, purpose: str) -> "InstructorVisit":
        try:
            fields = signing.loads(ticket, salt=f"lti {purpose}", max_age=VISIT_LIFETIME)
        except signing.BadSignature:
            raise LaunchRefused("This page has expired.") from None
        return cls(**fields | {"pick": fields["pick"] and PickRequest(**fields["pick"])})
