"""A browser's way to the provider and back.

Each trip has a signed cookie of its own, so tabs do not disturb each other and a stranger's visit stores nothing.
"""

import secrets
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse

COOKIE_PREFIX, COOKIE_PATH = "oidc-", "/oidc/"
LIFETIME = timedelta(minutes=30)
# Together their cookies must fit the 8 kB that a proxy allows a header.
MOST_TRIPS, LONGEST_DESTINATION = 4, 800

_make_secret = partial(secrets.token_urlsafe, 32)


@dataclass(frozen=True, repr=False)
class SignInTrip:
    redirect_uri: str
    destination: str = ""
    time_zone: str = ""
    invitation_token: str = ""
    connecting_user_id: int | None = None
    state: str = field(default_factory=_make_secret)
    nonce: str = field(default_factory=_make_secret)
    verifier: str = field(default_factory=_make_secret)


def remember_trip(request: HttpRequest, response: HttpResponse, trip: SignInTrip) -> None:
    for earlier in _trips_under_way(request)[: 1 - MOST_TRIPS]:
        forget_trip(response, earlier)
    name = COOKIE_PREFIX + trip.state
    response.set_cookie(
        name,
        signing.dumps(asdict(trip), salt=name),
        max_age=LIFETIME,
        path=COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def find_trip(request: HttpRequest) -> SignInTrip | None:
    """The one that this browser began with the state that has come back."""
    trips = _trips_under_way(request)
    # A provider may leave the state out of a refusal, which signs nobody in.
    if request.GET.get("error") and "state" not in request.GET:
        return trips[-1] if trips else None
    return next((trip for trip in trips if trip.state == request.GET.get("state")), None)


def forget_trip(response: HttpResponse, trip: SignInTrip) -> None:
    response.delete_cookie(COOKIE_PREFIX + trip.state, COOKIE_PATH)


def _trips_under_way(request: HttpRequest) -> list[SignInTrip]:
    """Oldest first, as browsers send their cookies."""
    found = (_read_cookie(request, name) for name in request.COOKIES if name.startswith(COOKIE_PREFIX))
    return [trip for trip in found if trip]


def _read_cookie(request: HttpRequest, name: str) -> SignInTrip | None:
    try:
        return SignInTrip(**signing.loads(request.COOKIES[name], salt=name, max_age=LIFETIME))
    except signing.BadSignature:
        return None
