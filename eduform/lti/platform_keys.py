"""The keys with which platforms sign. They are kept in the database, so that all processes share the limit."""

import time
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from joserfc.errors import JoseError
from joserfc.jwk import RSAKey

from .claims import Claims, read_id, read_list, read_section
from .models import Platform
from .outgoing import PlatformFailure, ask

FRESH_FOR = timedelta(minutes=15)
# While the set cannot be fetched, a class can still get in for this long.
USABLE_FOR = timedelta(hours=24)
BETWEEN_FETCHES = timedelta(seconds=30)
SECONDS_TO_FETCH, SECONDS_BETWEEN_LOOKS = 5.0, 0.1
FEWEST_BITS, MOST_KEYS = 2048, 50
CACHE = ("keys", "keys_asked_at", "keys_fetched_at", "keys_error")


def find_key(platform: Platform, kid: str) -> RSAKey:
    if not _holds(platform, kid, FRESH_FOR):
        if _may_fetch(platform):
            _fetch(platform)
        elif not _holds(platform, kid, USABLE_FOR):
            _wait_for_fetch(platform)
        platform.refresh_from_db(fields=CACHE)
    if _holds(platform, kid, USABLE_FOR):
        return RSAKey.import_key(platform.keys[kid])
    if platform.keys_error:
        raise PlatformFailure(f"The LMS’s public keys could not be fetched. {platform.keys_error}")
    raise PlatformFailure("The launch is signed with a key that is not among the LMS’s public RSA keys.")


def forget_keys(platform: Platform) -> None:
    Platform.objects.filter(pk=platform.pk).update(keys={}, keys_asked_at=None, keys_fetched_at=None, keys_error="")


def _holds(platform: Platform, kid: str, lifetime: timedelta) -> bool:
    fetched_at = platform.keys_fetched_at
    return kid in platform.keys and fetched_at is not None and timezone.now() < fetched_at + lifetime


def _may_fetch(platform: Platform) -> bool:
    now = timezone.now()
    is_time = Q(keys_asked_at=None) | Q(keys_asked_at__lte=now - BETWEEN_FETCHES)
    return Platform.objects.filter(is_time, pk=platform.pk).update(keys_asked_at=now, keys_error="") == 1


def _fetch(platform: Platform) -> None:
    """The set is replaced whole, so a key that was withdrawn is dropped."""
    same = Platform.objects.filter(pk=platform.pk, keys_url=platform.keys_url)
    try:
        listed = ask("GET", platform.keys_url, seconds=SECONDS_TO_FETCH).read().get("keys")
        if not isinstance(listed, list):
            raise PlatformFailure("The address does not give a key set.")
    except PlatformFailure as failure:
        same.update(keys_error=str(failure))
        return
    keys = {read_id(key.get("kid")): _read_key(key) for key in map(read_section, listed[:MOST_KEYS])}
    same.update(keys={kid: key for kid, key in keys.items() if kid and key}, keys_fetched_at=timezone.now())


def _read_key(key: Claims) -> Claims | None:
    verifies = key.get("use", "sig") == "sig" and "verify" in read_list(key.get("key_ops", ["verify"]))
    if key.get("kty") != "RSA" or key.get("alg", "RS256") != "RS256" or not verifies:
        return None
    public: Claims = {"kty": "RSA", "n": read_id(key.get("n"), 3000), "e": read_id(key.get("e"))}
    try:
        return public if RSAKey.import_key(public).public_key.key_size >= FEWEST_BITS else None
    except (JoseError, ValueError):
        return None


def _wait_for_fetch(platform: Platform) -> None:
    """A class launches together, and the first of them is fetching the keys for all."""
    while True:
        platform.refresh_from_db(fields=CACHE)
        asked_at, fetched_at = platform.keys_asked_at, platform.keys_fetched_at
        if asked_at is None or platform.keys_error or (fetched_at and fetched_at >= asked_at):
            return
        if timezone.now() > asked_at + timedelta(seconds=SECONDS_TO_FETCH + 1):
            return
        time.sleep(SECONDS_BETWEEN_LOOKS)
