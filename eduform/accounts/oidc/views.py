import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from questionnaires.errors import InputError

from ..access import get_user, secret_link_view
from ..zones import zone_names
from . import identities, protocol, trips
from .claims import VouchedPerson
from .configuration import IdentityProvider
from .protocol import ProviderFailure
from .trips import SignInTrip

logger = logging.getLogger(__name__)

# The provider is asked only at a sign-in, so this is how long someone whom it has shut out can stay.
SESSION_LIFETIME = timedelta(hours=12)


@login_not_required
@never_cache
@require_GET
def start_sign_in(request: HttpRequest) -> HttpResponse:
    provider, trip = _get_provider(), _plan_trip(request, destination=_safe_destination(request))
    if request.user.is_authenticated:
        return _go_on(trip)
    return _set_out(request, provider, trip, ask_who="another" in request.GET)


@secret_link_view
@require_GET
def start_joining(request: HttpRequest, token: str) -> HttpResponse:
    provider = _get_provider()
    if not identities.find_invitation(token):
        return redirect("join", token)
    return _set_out(request, provider, _plan_trip(request, invitation_token=token), ask_who=True)


@never_cache
@require_POST
def start_connecting(request: HttpRequest) -> HttpResponse:
    trip = _plan_trip(request, connecting_user_id=get_user(request).pk)
    return _set_out(request, _get_provider(), trip, ask_who=True)


@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    try:
        identities.disconnect_account(get_user(request))
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("Your account is disconnected. Sign in with your password from now on."))
    return redirect("edit_account")


@secret_link_view
@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    """Every reply is a redirect, so the code stays in neither the address bar nor a page that can be reloaded."""
    provider, trip = _get_provider(), trips.find_trip(request)
    if not trip:
        return _explain_lost_trip(request)
    try:
        response = _connect(request, provider, trip) if trip.connecting_user_id else _sign_in(request, provider, trip)
    except InputError as error:
        response = _turn_back(request, trip, str(error), offer_another=True)
    except ProviderFailure as failure:
        response = _report_failure(request, provider, trip, failure)
    trips.forget_trip(response, trip)
    return response


def _get_provider() -> IdentityProvider:
    if not settings.OIDC_PROVIDER:
        raise Http404
    return settings.OIDC_PROVIDER


def _plan_trip(request: HttpRequest, **purpose: Any) -> SignInTrip:
    path, zone = reverse("provider_callback"), request.GET.get("zone", "")
    redirect_uri = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    return SignInTrip(redirect_uri, time_zone=zone if zone in zone_names() else "", **purpose)


def _safe_destination(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, {request.get_host()}, require_https=request.is_secure())
    destination = iri_to_uri(wanted)
    is_whole = destination.startswith(("/", "http://", "https://"))
    return destination if is_ours and is_whole and len(destination) <= trips.LONGEST_DESTINATION else ""


def _set_out(request: HttpRequest, provider: IdentityProvider, trip: SignInTrip, *, ask_who: bool) -> HttpResponse:
    try:
        url = iri_to_uri(protocol.make_authorization_url(provider, trip, ask_who=ask_who))
    except ProviderFailure as failure:
        return _report_failure(request, provider, trip, failure)
    if request.method == "POST":
        # Chromium holds every redirect after a form to the CSP's form-action, and a provider may pass on to any host.
        response = render(request, "accounts/to_provider.html", {"provider": provider.name, "url": url})
        response["Refresh"] = f"0; url={url}"
    else:
        response = HttpResponseRedirect(url)
    trips.remember_trip(request, response, trip)
    return response


def _identify(request: HttpRequest, provider: IdentityProvider, trip: SignInTrip) -> VouchedPerson:
    error, code = request.GET.get("error"), request.GET.get("code")
    if error == "access_denied":
        problem = _("Signing in with %(provider)s was cancelled or refused there. Nothing has changed.")
        raise InputError(problem % {"provider": provider.name})
    if error or not code:
        raise ProviderFailure(f"it sent the browser back with {protocol.name_error(error) if error else 'no code'}")
    return protocol.redeem_code(provider, trip, code)


def _sign_in(request: HttpRequest, provider: IdentityProvider, trip: SignInTrip) -> HttpResponse:
    person = _identify(request, provider, trip)
    user, is_new = identities.admit_person(
        provider, person, invitation_token=trip.invitation_token, time_zone=trip.time_zone
    )
    # Signing in a second time would outdate the forms in the other tab.
    if request.user != user:
        login(request, user)
        request.session.set_expiry(SESSION_LIFETIME)
    if is_new:
        messages.success(request, _("Your account is ready. Your username is %(name)s.") % {"name": user.username})
    elif trip.invitation_token:
        messages.info(request, _("You already have an account, and are signed in as %(name)s.") % {"name": user})
    return _go_on(trip)


def _connect(request: HttpRequest, provider: IdentityProvider, trip: SignInTrip) -> HttpResponse:
    if request.user.pk != trip.connecting_user_id:
        raise InputError(_("Nothing was connected, because the account that asked for it is no longer signed in."))
    identities.connect_account(provider, _identify(request, provider, trip), get_user(request))
    messages.success(request, _("You can now sign in with %(provider)s.") % {"provider": provider.name})
    return redirect("edit_account")


def _go_on(trip: SignInTrip) -> HttpResponse:
    return HttpResponseRedirect(trip.destination or reverse("home"))


def _explain_lost_trip(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        note = _("That sign-in page was out of date, so nothing has changed. You are signed in as %(name)s.")
        messages.info(request, note % {"name": request.user})
        return redirect("home")
    messages.warning(
        request,
        _(
            "That sign-in was already used, took too long, or began in another browser. Start again here, or at "
            "your invitation’s link. Signing in needs cookies."
        ),
    )
    return redirect("sign_in")


def _report_failure(
    request: HttpRequest, provider: IdentityProvider, trip: SignInTrip, failure: ProviderFailure
) -> HttpResponse:
    logger.warning("A sign-in through %s failed: %s.", provider.issuer, str(failure).rstrip("."))
    problem = _(
        "%(provider)s did not answer as it should, so nothing has changed. Try again in a moment; passwords still "
        "work. If it goes on, tell whoever runs this site: its log has the cause."
    )
    return _turn_back(request, trip, problem % {"provider": provider.name})


def _turn_back(request: HttpRequest, trip: SignInTrip, problem: str, *, offer_another: bool = False) -> HttpResponse:
    """To the page on which the trip began."""
    messages.warning(request, problem)
    if trip.connecting_user_id:
        return redirect("edit_account")
    if trip.invitation_token and identities.find_invitation(trip.invitation_token):
        return redirect("join", trip.invitation_token)
    if request.user.is_authenticated:
        return _go_on(trip)
    # The provider would otherwise send the same unwanted account straight back.
    query = {"next": trip.destination, "another": "1" if offer_another else ""}
    return redirect(reverse("sign_in", query={name: value for name, value in query.items() if value}))
