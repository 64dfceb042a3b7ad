"""The way to the provider and back, and all that can go wrong on it."""

import base64
import hashlib
import logging
import socket
import threading
import time
from datetime import timedelta
from urllib.parse import parse_qsl, quote, urlsplit

import flask
import pytest
from django.test import Client
from joserfc.jwk import OctKey, RSAKey

from eduform.accounts.models import User
from eduform.accounts.oidc import protocol, trips
from eduform.site.logs import RedactingFormatter
from tests.eduform.accounts.test_provider_joining import who
from tests.provider import DISCOVERY, KEYS, TOKEN, USERINFO

pytestmark = pytest.mark.usefixtures("staff_may_join")
START, FAILED, STALE = "/oidc/sign-in/", "Campus ID did not answer as it should", "That sign-in was already used"


def query(url):
    return dict(parse_qsl(urlsplit(url).query))


def site_log(caplog):
    """The provider logs in this process too."""
    providers = ("werkzeug", "oidc_provider_mock")
    return "\n".join(logging.Formatter().format(each) for each in caplog.records if not each.name.startswith(providers))


@pytest.fixture
def fails(provider, client, teacher, caplog):
    """Comes back from the provider, and expects a calm page on which a password works, and the cause in the log."""

    def check(callback, cause):
        page = client.get(callback, follow=True)
        assert (page.status_code, FAILED in page.text, User.objects.count(), who(client)) == (200, True, 1, None)
        assert cause in site_log(caplog)
        secrets = [query(callback).get("code"), *provider.tokens]
        assert not [secret for secret in secrets if secret and str(secret) in site_log(caplog) + page.text]
        client.post(page.redirect_chain[-1][0], {"username": "Émile", "password": "correct horse"})
        assert who(client) == "Émile"

    return check


def test_the_code_flow_has_pkce_a_state_and_a_nonce(provider, configure, client, caplog):
    configure(extra_scopes=("phone", "email"))
    first, start = query(client.get(START)["Location"]), client.get(START)
    asked = query(start["Location"])
    assert (asked["response_type"], asked["scope"]) == ("code", "openid profile email phone")
    assert all(len(asked[name]) >= 43 and asked[name] != first[name] for name in ("state", "nonce", "code_challenge"))
    cookie = start.cookies["oidc-" + asked["state"]]
    assert (cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, "Lax", "/oidc/")
    client.get(provider.answer(start))
    # The mock does not check the verifier itself.
    digest = hashlib.sha256(provider.token_requests[0]["code_verifier"].encode()).digest()
    assert base64.urlsafe_b64encode(digest).decode().rstrip("=") == asked["code_challenge"]
    assert (asked["code_challenge_method"], who(client), site_log(caplog)) == ("S256", "ada", "")


def test_a_provider_that_takes_the_secret_only_in_the_body(provider, configure, client):
    configure(**provider.register("http://localhost/oidc/callback/", "client_secret_post"))
    provider.edits[DISCOVERY] = lambda reply: reply | {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    provider.sign_in(client)
    assert who(client) == "ada"


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/account/?a=1&b=ä", "/account/?a=1&b=%C3%A4"),
        ("https://example.invalid/", "/"),
        ("//example.invalid/", "/"),
        ("/\\example.invalid/", "/"),
        ("javascript:alert(1)", "/"),
        ("sign_out", "/"),
        ("/" + "x" * 5000, "/"),
    ],
    ids=lambda value: value[:30],
)
def test_next_is_kept_if_it_is_ours(provider, client, wanted, reached):
    start = f"{START}?next={quote(wanted, safe='')}"
    assert client.get(provider.answer(client.get(start)))["Location"] == reached
    assert client.get(start)["Location"] == reached


def test_after_a_refusal_next_is_kept_and_another_account_can_be_tried(provider, client):
    page = client.get(provider.answer(client.get(f"{START}?next=/account/"), action="deny"), follow=True)
    assert "cancelled or refused" in page.text
    assert f'href="{START}?next=%2Faccount%2F&amp;another=1"' in page.text
    assert query(client.get(f"{START}?another=1")["Location"])["prompt"] == "login"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"iss": "https://other.example.edu"}, "'iss'"),
        ({"aud": "another client"}, "'aud'"),
        ({"azp": "another client"}, "'azp'"),
        ({"exp": 1_000_000_000}, "expired"),
        ({"exp": None}, "'exp'"),
        ({"exp": "never"}, "'exp'"),
        ({"iat": 9_000_000_000}, "refused"),
        ({"nonce": "another"}, "'nonce'"),
        ({"nonce": None, "nonce_supported": False}, "'nonce'"),
        ({"sub": ""}, "sub"),
        ({"sub": "a\0"}, "subject"),
        ({"sub": "a" * 256}, "subject"),
    ],
)
def test_a_wrong_id_token_is_refused(provider, client, fails, changes, cause):
    provider.alter_id_token(changes)
    fails(provider.answer(client.get(START)), cause)


@pytest.mark.filterwarnings("ignore::joserfc.errors.SecurityWarning")
@pytest.mark.parametrize("algorithm", ["RS256", "HS256", "none"])
def test_a_token_that_the_providers_key_did_not_sign_is_refused(provider, client, fails, algorithm):
    provider.edits[DISCOVERY] = lambda reply: reply | {"id_token_signing_alg_values_supported": ["RS256", algorithm]}
    provider.alter_id_token({}, (RSAKey if algorithm == "RS256" else OctKey).generate_key(), algorithm)
    fails(provider.answer(client.get(START)), "its ID token was refused")


def test_a_new_key_works_at_once(provider):
    for client in (Client(), Client()):
        callback = provider.answer(client.get(START))
        provider.rotate_key()
        client.get(callback)
        assert who(client) == "ada"


@pytest.mark.parametrize("path", [DISCOVERY, TOKEN, KEYS])
@pytest.mark.parametrize("reply", [("Down", 503), "<html>", "[]", "{}", "null", '{"keys": [1], "id_token": 2}'])
def test_failures_and_nonsense(provider, client, fails, path, reply):
    callback = provider.answer(client.get(START))
    provider.replies[path] = reply
    fails(callback, "failed: ")


def test_an_error_that_quotes_the_code_is_logged_without_it(provider, client, fails):
    callback = provider.answer(client.get(START))
    provider.replies[TOKEN] = ({"error": "invalid_grant", "error_description": query(callback)["code"]}, 400)
    fails(callback, "it answered invalid_grant")


def test_a_wrong_secret_is_named_in_the_log(provider, configure, client, fails):
    configure(client_secret="wrong")
    fails(provider.answer(client.get(START)), "invalid_client")


@pytest.mark.parametrize(
    ("reply", "cause"), [("error=invalid_scope", "invalid_scope"), ("error=a%0Ab", "unknown error"), ("", "no code")]
)
def test_an_error_in_the_callback(client, fails, reply, cause):
    fails(f"/oidc/callback/?state={query(client.get(START)['Location'])['state']}&{reply}", cause)


def test_an_issuer_that_is_spelt_otherwise_is_named_in_the_log(provider, configure, fails):
    configure(issuer=provider.issuer + "/")
    fails(START, f"EDUFORM_OIDC_ISSUER is not its own name. The issuer '{provider.issuer}'")


def test_an_endpoint_that_is_no_web_address(provider, fails):
    provider.edits[DISCOVERY] = lambda reply: reply | {"authorization_endpoint": "javascript:void(0)"}
    fails(START, "no https address for authorization_endpoint")


def test_a_provider_that_is_down(configure, fails):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        configure(issuer=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        fails(START, "could not be reached")


@pytest.mark.parametrize("trickles", [False, True])
def test_a_provider_that_hangs(provider, client, fails, monkeypatch, trickles):
    over = threading.Event()

    def hang():
        while not over.wait(0.05):
            if trickles:
                yield " "

    callback = provider.answer(client.get(START))
    monkeypatch.setattr(protocol, "SECONDS_IN_ALL" if trickles else "SECONDS_FOR_REPLY", 0.5)
    provider.replies[TOKEN] = lambda: flask.Response(hang())
    began = time.monotonic()
    try:
        fails(callback, "did not answer in time")
    finally:
        over.set()
    assert time.monotonic() - began < 5


def test_only_two_threads_wait_for_the_provider(fails, monkeypatch):
    monkeypatch.setattr(protocol, "SECONDS_FOR_TURN", 0.01)
    with protocol.TURNS, protocol.TURNS:
        fails(START, "other sign-ins are still waiting")


def test_the_id_token_is_enough_when_the_user_info_fails(provider, client):
    provider.replies[USERINFO] = ("No", 401)
    provider.sign_in(client)
    assert who(client) == "ada"


def test_a_callback_works_once(provider, client):
    callback, copy = provider.answer(client.get(START)), Client()
    copy.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    client.get(callback)
    assert "You are signed in as ada" in client.get(callback, follow=True).text
    client.post("/sign-out/")
    assert STALE in client.get(callback, follow=True).text
    assert FAILED in copy.get(callback, follow=True).text
    assert (who(client), who(copy)) == (None, None)


def test_a_callback_works_only_in_the_browser_that_set_out_and_in_time(provider, client, monkeypatch):
    callback, other = provider.answer(client.get(START)), Client()
    other.get(START)
    assert STALE in other.get(callback, follow=True).text
    assert STALE in client.get("/oidc/callback/?state=%00;ä&code=x", follow=True).text
    monkeypatch.setattr(trips, "LIFETIME", timedelta(seconds=-1))
    assert STALE in client.get(callback, follow=True).text
    assert (who(client), who(other), provider.token_requests) == (None, None, [])


def test_a_code_without_its_state_is_never_redeemed(provider, client):
    code = query(provider.answer(client.get(START)))["code"]
    assert STALE in client.get("/oidc/callback/", {"code": code}, follow=True).text
    assert STALE in client.get("/oidc/callback/", {"code": code, "error": ""}, follow=True).text
    assert FAILED in client.get("/oidc/callback/", {"code": code, "error": "x"}, follow=True).text
    assert (who(client), provider.token_requests) == (None, [])


def test_two_tabs_each_reach_their_page_and_the_firsts_forms_stay_good(provider, client):
    first, second = (provider.answer(client.get(f"{START}?next={path}")) for path in ("/account/", "/manual/"))
    assert client.get(second)["Location"] == "/manual/"
    csrf_token = client.cookies["csrftoken"].value
    assert client.get(first)["Location"] == "/account/"
    assert (client.cookies["csrftoken"].value, User.objects.count()) == (csrf_token, 1)


def test_abandoned_trips_never_outgrow_a_header(provider, client):
    for _ in range(8):
        start = client.get(f"{START}?next=/{'x' * (trips.LONGEST_DESTINATION - 1)}")
    assert sum(len(name) + len(cookie.value) for name, cookie in client.cookies.items() if cookie.value) < 7000
    client.get(provider.answer(start))
    assert who(client) == "ada"


def test_a_logged_address_loses_its_code_and_its_invitation():
    record = logging.makeLogRecord({"msg": "Error handling /oidc/callback/?code=abc&state=d and /oidc/join/efg/"})
    assert RedactingFormatter().format(record) == "Error handling /oidc/callback/?… and /oidc/join/…/"
