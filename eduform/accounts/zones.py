"""Teachers see times in their own zone."""

from collections.abc import Callable
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _


@cache
def zone_names() -> frozenset[str]:
    # Some systems keep two files among the zones that name no place.
    return frozenset(available_timezones() - {"Factory", "localtime"} | {"UTC"})


def zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(zone_names())]


def validate_zone(name: str) -> None:
    if name not in zone_names():
        raise ValidationError(_("“%(name)s” is not a time zone such as Europe/Helsinki."), params={"name": name})


class TimeZoneMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            # The zone belongs to the thread, which will serve someone else next.
            timezone.deactivate()

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> None:
        # Looking at the user loads the session, which students' pages must not do.
        if not getattr(view, "login_required", True) or not request.user.is_authenticated:
            return
        # A database moved to another machine may name a zone that is unknown there.
        if request.user.time_zone != "UTC" and request.user.time_zone in zone_names():
            timezone.activate(request.user.time_zone)
