"""Calling a platform's services, by one worker at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from questionnaires.codes import make_key

from .claims import read_id
from .models import Platform
from .outgoing import PlatformFailure, PlatformOutage, PlatformReply, ask
from .tool_keys import sign

# Far longer than the two requests that may follow a renewal. After this, the worker is taken to have died.
TURN = timedelta(minutes=2)


class TurnLost(Exception):
    """Another worker has taken over, or the platform was removed or switched off."""


class PlatformTurn:
    def __init__(self, platform: Platform) -> None:
        self.platform = platform
        self._tokens: dict[str, str] = {}

    def renew(self) -> None:
        ours = Platform.objects.filter(pk=self.platform.pk, turn=self.platform.turn, is_active=True)
        if not ours.update(turn_ends_at=timezone.now() + TURN):
            raise TurnLost

    def call(self, method: str, address: str, *, scope: str, **options: Any) -> PlatformReply:
        """The address must come from a launch that this platform signed."""
        self.renew()
        return ask(method, address, token=self.token_for(scope), **options)

    def token_for(self, scope: str) -> str:
        """A turn is shorter than a token's life, so none is stored."""
        if scope not in self._tokens:
            try:
                self._tokens[scope] = self._fetch_token(scope)
            except PlatformFailure as failure:
                raise PlatformOutage(f"No access token was given. {failure}") from None
        return self._tokens[scope]

    def _fetch_token(self, scope: str) -> str:
        platform = self.platform
        audience = platform.token_audience or platform.token_url
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": sign({"iss": platform.client_id, "sub": platform.client_id, "aud": audience}),
            "scope": scope,
        }
        if not (token := read_id(ask("POST", platform.token_url, data=form).read().get("access_token"), 20_000)):
            raise PlatformFailure("The LMS’s answer has none.")
        return token


@contextmanager
def taking_turn(platform_id: int) -> Iterator[PlatformTurn | None]:
    """None while it is another worker's."""
    key, now, same = make_key(), timezone.now(), Platform.objects.filter(pk=platform_id)
    same.filter(Q(turn_ends_at=None) | Q(turn_ends_at__lt=now)).update(turn=key, turn_ends_at=now + TURN)
    try:
        platform = same.filter(turn=key).first()
        yield PlatformTurn(platform) if platform else None
    finally:
        same.filter(turn=key).update(turn="", turn_ends_at=None)
