"""Talking to the provider, through Authlib.

Nothing is cached. Teachers sign in seldom, and so a new key works at once and a withdrawn one never does.
"""

import logging
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError
from authlib.integrations.django_client import DjangoIntegration, DjangoOAuth2App

from .claims import VouchedPerson
from .configuration import IdentityProvider
from .trips import SignInTrip

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

SECONDS_FOR_REPLY, SECONDS_IN_ALL, SECONDS_FOR_TURN = 5.0, 10.0, 1.0
SECONDS_OF_CLOCK_SKEW = 120
LONGEST_SUBJECT = 255
# A web process has four threads, and students need some of them while the provider hangs.
TURNS = threading.BoundedSemaphore(2)


class ProviderFailure(Exception):
    """The message is for the log, and holds no code or token."""


def make_authorization_url(provider: IdentityProvider, trip: SignInTrip, *, ask_who: bool) -> str:
    """With `ask_who`, the provider does not take whoever last used this browser."""

    def make() -> str:
        return _discover(provider).create_authorization_url(
            trip.redirect_uri,
            state=trip.state,
            nonce=trip.nonce,
            code_verifier=trip.verifier,
            **({"prompt": "login"} if ask_who else {}),
        )["url"]

    return _wait_for(make)


def redeem_code(provider: IdentityProvider, trip: SignInTrip, code: str) -> VouchedPerson:
    return _wait_for(lambda: _redeem(provider, trip, code))


def name_error(error: object) -> str:
    """OAuth's word for an error. The description beside it may quote the code, so it is never logged."""
    return error if isinstance(error, str) and re.fullmatch(r"[a-z_]{1,40}", error) else "an unknown error"


def _discover(provider: IdentityProvider) -> DjangoOAuth2App:
    client = DjangoOAuth2App(
        DjangoIntegration("provider"),
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=provider.issuer.rstrip("/") + "/.well-known/openid-configuration",
        client_kwargs={
            "scope": " ".join(dict.fromkeys(("openid", "profile", "email", *provider.extra_scopes))),
            "code_challenge_method": "S256",
            "default_timeout": SECONDS_FOR_REPLY,
        },
    )
    metadata = client.load_server_metadata()
    optional = ["userinfo_endpoint"] if metadata.get("userinfo_endpoint") else []
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", *optional):
        url = urlsplit(str(metadata.get(name)))
        if url.scheme not in ("https", urlsplit(provider.issuer).scheme) or not url.hostname:
            raise ProviderFailure(f"its configuration has no https address for {name}")
        if not str(metadata[name]).isprintable():
            raise ProviderFailure(f"its configuration has a broken address for {name}")
    methods = metadata.get("token_endpoint_auth_methods_supported") or []
    if "client_secret_post" in methods and "client_secret_basic" not in methods:
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


def _redeem(provider: IdentityProvider, trip: SignInTrip, code: str) -> VouchedPerson:
    client = _discover(provider)
    token = client.fetch_access_token(trip.redirect_uri, code=code, code_verifier=trip.verifier)
    claims = client.parse_id_token(token, nonce=trip.nonce, leeway=SECONDS_OF_CLOCK_SKEW)
    if claims is None:
        raise ProviderFailure("it sent no ID token")
    subject = claims["sub"]
    if not (isinstance(subject, str) and subject.isprintable() and 0 < len(subject) <= LONGEST_SUBJECT):
        raise ProviderFailure("its ID token has no usable subject")
    userinfo = _fetch_userinfo(client, {**token, "userinfo": claims})
    return VouchedPerson(provider.issuer, subject, dict(claims), userinfo or {}, lacks_userinfo=userinfo is None)


def _fetch_userinfo(client: DjangoOAuth2App, token: dict[str, Any]) -> dict[str, Any] | None:
    """Some providers give names and groups only here. The ID token is enough for most, so a failure is None."""
    if not client.server_metadata.get("userinfo_endpoint"):
        return {}
    try:
        return dict(client.userinfo(token=token))
    except Exception as error:
        logger.warning("The sign-in provider gave no user info: %s.", _describe(error))
        return None


def _wait_for(work: Callable[[], Result]) -> Result:
    """In a thread, because a socket's timeout never ends a reply that trickles."""
    if not TURNS.acquire(timeout=SECONDS_FOR_TURN):
        raise ProviderFailure("other sign-ins are still waiting for it")
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(work).result(SECONDS_IN_ALL)
    except Exception as error:
        # A reply of the wrong shape raises nearly anything inside the library.
        raise ProviderFailure(_describe(error)) from None
    finally:
        pool.shutdown(wait=False)
        TURNS.release()


def _describe(error: Exception) -> str:
    match error:
        case ProviderFailure():
            return str(error)
        case TimeoutError() | requests.Timeout():
            return "it did not answer in time"
        case requests.exceptions.SSLError():
            return "its TLS certificate or connection was not accepted"
        case requests.ConnectionError():
            return "it could not be reached"
        case requests.HTTPError() if error.response is not None:
            return f"it answered {error.response.status_code} at {urlsplit(error.response.url).path}"
        case MismatchingIssuerError():
            return f"EDUFORM_OIDC_ISSUER is not its own name. {str(error.description).partition(' If ')[0][:500]}"
        case InvalidIDTokenError():
            claim = re.search(r"'(iss|sub|aud|azp|exp|nbf|iat|nonce|at_hash)'", str(error.description))
            return f"its ID token was refused: {name_error(error.error)}" + (f" {claim[0]}" if claim else "")
        case AuthlibBaseError():
            return f"it answered {name_error(error.error)}"
    return f"its reply made no sense ({type(error).__name__})"
