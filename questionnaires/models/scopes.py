from dataclasses import dataclass

from django.db.models import Q


@dataclass(frozen=True)
class Scope:
    """Whose answers someone may see: by the ids of groups and of rounds, with None for no limit."""

    groups: frozenset[int] | None = None
    rounds: frozenset[int] | None = None

    @property
    def is_limited(self) -> bool:
        return self.groups is not None or self.rounds is not None

    def of_groups(self, field: str = "group") -> Q:
        return Q() if self.groups is None else Q(**{f"{field}__in": self.groups})

    def of_rounds(self, field: str = "pk") -> Q:
        return Q() if self.rounds is None else Q(**{f"{field}__in": self.rounds})
