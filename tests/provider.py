"""A local OpenID Connect provider, oidc-provider-mock, with faults that can be switched on."""

import re
import threading
from contextlib import contextmanager
from html import unescape
from operator import attrgetter
from unittest.mock import patch

import flask
import oidc_provider_mock
import requests
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from joserfc import jwt
from joserfc.jwk import RSAKey
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

DISCOVERY, TOKEN, KEYS, USERINFO = "/.well-known/openid-configuration", "/oauth2/token", "/jwks", "/userinfo"
ADA = {
    "given_name": "Ada",
    "family_name": "Lovelace",
    "preferred_username": "ada",
    "email": "ada@staff.example.edu",
    "email_verified": True,
}


class LocalProvider:
    def __init__(self, any_client):
        app = oidc_provider_mock.app(require_client_registration=not any_client, require_nonce=True)
        app.before_request(self._before)
        app.after_request(self._after)
        self.server = make_server("127.0.0.1", 0, app, threaded=True)
        self.issuer = f"http://localhost:{self.server.server_port}"
        self.mend()

    def mend(self):
        """`replies` stand in for a path's own, and `edits` change its JSON."""
        self.replies, self.edits, self.token_requests, self.tokens = {}, {}, [], []

    def register(self, redirect_uri, method="client_secret_basic"):
        terms = {"redirect_uris": [redirect_uri], "token_endpoint_auth_method": method}
        client = requests.post(f"{self.issuer}/oauth2/clients", json=terms, timeout=10).json()
        return {"client_id": client["client_id"], "client_secret": client["client_secret"]}

    def set_person(self, subject, claims):
        requests.put(f"{self.issuer}/users/{subject}", json=claims, timeout=10).raise_for_status()

    def answer(self, response, subject="ada-1", claims=ADA, **form):
        """Follow the site's response to the provider and sign in there. Returns where that sends the browser."""
        url = response.get("Location") or unescape(re.search(r'class="button" href="([^"]+)"', response.text)[1])
        assert url.startswith(self.issuer + "/")
        self.set_person(subject, claims)
        return requests.post(url, {"sub": subject} | form, allow_redirects=False, timeout=10).headers["Location"]

    def sign_in(self, client, subject="ada-1", claims=ADA, start="/oidc/sign-in/"):
        return client.get(self.answer(client.get(start), subject, claims), follow=True)

    def connect(self, client, subject="ada-1", claims=ADA):
        return client.get(self.answer(client.post("/oidc/connect/"), subject, claims), follow=True)

    def alter_id_token(self, changes, key=None, algorithm="RS256"):
        """A claim that is set to None is left out."""

        def alter(reply):
            own = RSAKey.import_key(self.storage.jwk.as_dict(is_private=True))
            token = jwt.decode(reply["id_token"], own)
            claims = {name: value for name, value in (token.claims | changes).items() if value is not None}
            header = token.header | {"alg": algorithm}
            return reply | {"id_token": jwt.encode(header, claims, key or own, algorithms=[algorithm])}

        self.edits[TOKEN] = alter

    def rotate_key(self):
        self.storage.jwk = type(self.storage.jwk).generate_key(is_private=True)

    def _before(self):
        self.storage = flask.g.oidc_provider_mock_storage
        if flask.request.path == TOKEN:
            self.token_requests.append(flask.request.form.to_dict())
        reply = self.replies.get(flask.request.path)
        return reply() if callable(reply) else reply

    def _after(self, response):
        if edit := self.edits.get(flask.request.path):
            response = flask.jsonify(edit(response.json))
        if flask.request.path == TOKEN and TOKEN not in self.replies:
            self.tokens += [value for name, value in response.json.items() if name.endswith("_token")]
        if response.mimetype == "text/html" and not response.is_streamed:
            # Its pages would fetch a stylesheet from the internet.
            response.set_data(re.sub(rb"<link[^>]*>", b"", response.get_data()))
        return response


@contextmanager
def _fitted_to_authlib():
    """oidc-provider-mock 0.3.4 uses names that Authlib 1.10's server has dropped. The site uses neither class."""
    moved = {name: property(attrgetter(f"payload.{name}")) for name in ("redirect_uri", "data")}
    renamed = {
        "get_client_claims": lambda grant, client: {"iss": grant.get_jwt_config(grant)["iss"]},
        "resolve_client_private_key": lambda grant, client: grant.get_jwt_config(grant)["key"],
    }
    with patch.multiple(FlaskOAuth2Request, create=True, **moved), patch.multiple(OpenIDCode, **renamed):
        yield


@contextmanager
def running_provider(any_client=False):
    provider = LocalProvider(any_client)
    thread = threading.Thread(target=provider.server.serve_forever, args=[0.05])
    thread.start()
    try:
        with _fitted_to_authlib():
            yield provider
    finally:
        provider.server.shutdown()
        thread.join()
