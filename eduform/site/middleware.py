from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponseBase
from django.urls import Resolver404, ResolverMatch, resolve

Handler = Callable[[HttpRequest], HttpResponseBase]

STUDENT_PATHS = ("/a/", "/r/", "/lti/")


def refuse_oversized(get_response: Handler) -> Handler:
    """The server has thrown such a body away."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > settings.MOST_REQUEST_BYTES:
            raise RequestDataTooBig("The request is larger than any file that may be uploaded.")
        return get_response(request)

    return handle


def answer_students(get_response: Handler) -> Handler:
    """Students have no account and no cookie, so their pages skip all the middleware that is listed after this."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        match = find_student_view(request.path_info)
        if not match:
            return get_response(request)
        request.resolver_match = match
        return match.func(request, *match.args, **match.kwargs)

    return handle


def find_student_view(path: str) -> ResolverMatch | None:
    """A view that has not waived both the sign-in and the CSRF check gets them, whatever its address."""
    if not path.startswith(STUDENT_PATHS):
        return None
    try:
        match = resolve(path)
    except Resolver404:
        return None
    is_public = not getattr(match.func, "login_required", True)
    return match if is_public and getattr(match.func, "csrf_exempt", False) else None
