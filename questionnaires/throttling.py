"""Slowing down guesses. A whole school can share one address, so an address alone is never shut out."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Strike

WINDOW = timedelta(minutes=10)


@dataclass(frozen=True)
class Allowance:
    """So many wrong guesses of one kind within the window."""

    kind: tuple[object, ...]
    most: int

    @property
    def key(self) -> str:
        return salted_hmac("strike", repr(self.kind), algorithm="sha256").hexdigest()[:32]

    @property
    def is_spent(self) -> bool:
        return Strike.objects.filter(key=self.key, at__gt=timezone.now() - WINDOW)[: self.most].count() == self.most

    def strike(self) -> None:
        if not self.is_spent:
            Strike.objects.create(key=self.key)


def client_address(request: HttpRequest) -> str:
    """Only the last forwarded address is the proxy's own word; the client can write the others."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


def forget_old_strikes() -> None:
    Strike.objects.filter(at__lte=timezone.now() - WINDOW).delete()
