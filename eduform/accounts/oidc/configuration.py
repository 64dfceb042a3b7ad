"""What the operator has set. The settings import this, so it needs no database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class JoiningRule:
    """Who needs no invitation. Every part that is given must hold, and an empty rule admits nobody."""

    domains: frozenset[str] = frozenset()
    claim: str = ""
    values: frozenset[str] = frozenset()

    def admits(self, verified_email: str, claims: Mapping[str, Any]) -> bool:
        if self.domains and verified_email.rpartition("@")[2].lower() not in self.domains:
            return False
        if self.claim and self.values.isdisjoint(_values_of(claims, self.claim)):
            return False
        return bool(self.domains or self.claim)


@dataclass(frozen=True)
class IdentityProvider:
    name: str
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    extra_scopes: tuple[str, ...] = ()
    rule: JoiningRule = JoiningRule()


def _values_of(claims: Mapping[str, Any], name: str) -> list[str]:
    """Dots lead into nested claims, unless they are part of the claim's own name, as in a URL."""
    found: Any = claims
    for step in [name] if name in claims else name.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    values = found if isinstance(found, list) else [found]
    return [each if isinstance(each, str) else str(each).lower() for each in values if isinstance(each, str | int)]
