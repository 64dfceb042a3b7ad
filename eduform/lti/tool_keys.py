"""The keys with which the site signs."""

import secrets
import time
from datetime import timedelta
from functools import lru_cache

from django.utils import timezone
from joserfc import jwt
from joserfc.jwk import RSAKey

from .claims import Claims
from .models import ToolKey

# A new key is published for a while before it signs, since platforms keep a copy of the set.
NOTICE = timedelta(hours=1)
OVERLAP = timedelta(days=7)
SECONDS_VALID = 300


def add_key() -> ToolKey:
    key = RSAKey.generate_key(2048)
    return ToolKey.objects.create(kid=key.thumbprint(), private=key.as_pem(private=True).decode())


def list_keys() -> list[ToolKey]:
    """Oldest first. If two requests each make the first key, both are published and both are good."""
    return list(ToolKey.objects.all()) or [add_key()]


def choose_signer(keys: list[ToolKey]) -> ToolKey:
    known = [key for key in keys if key.created_at <= timezone.now() - NOTICE]
    return known[-1] if known else keys[0]


def retire_old_keys() -> None:
    if settled := ToolKey.objects.filter(created_at__lt=timezone.now() - OVERLAP).last():
        ToolKey.objects.filter(pk__lt=settled.pk).delete()


def public_key_set() -> Claims:
    described = {"alg": "RS256", "use": "sig"}
    return {"keys": [{**_load(key.private).as_dict(private=False), **described, "kid": key.kid} for key in list_keys()]}


def sign(claims: Claims) -> str:
    key, now = choose_signer(list_keys()), int(time.time())
    # A platform whose clock is a little behind would refuse a token from its future.
    times = {"iat": now - 5, "exp": now + SECONDS_VALID, "jti": secrets.token_hex(16)}
    return jwt.encode({"alg": "RS256", "kid": key.kid}, claims | times, _load(key.private))


@lru_cache(maxsize=8)
def _load(private: str) -> RSAKey:
    """Loading checks the key, which takes far longer than signing."""
    return RSAKey.import_key(private)
