from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING

from django.db.models import Q

if TYPE_CHECKING:
    from .questionnaires import Group


@dataclass(frozen=True)
class Scope:
    """Whose answers someone may see: by the ids of groups and of rounds, with None for no limit."""

    groups: frozenset[int] | None = None
    rounds: frozenset[int] | None = None

    @property
    def is_limited(self) -> bool:
        return self.groups is not None or self.rounds is not None

    @property
    def digest(self) -> str:
        """It tells whether something that was made under a scope is still within it. Empty for no limit."""
        limits = [None if ids is None else sorted(ids) for ids in (self.groups, self.rounds)]
        return sha256(repr(limits).encode()).hexdigest()[:32] if self.is_limited else ""

    def of_groups(self, field: str = "group") -> Q:
        return Q() if self.groups is None else Q(**{f"{field}__in": self.groups})

    def of_rounds(self, field: str = "pk") -> Q:
        return Q() if self.rounds is None else Q(**{f"{field}__in": self.rounds})


@dataclass(frozen=True)
class GroupFilter:
    """Which group a teacher has chosen to look at. It is no right: it only ever narrows what their scope allows."""

    offered: Sequence["Group"] = ()
    chosen: "Group | None" = None
    offers_all: bool = True  # else their scope has only some of the round's groups

    @property
    def shown(self) -> Sequence["Group"]:
        """None where the page is about everyone."""
        if self.chosen:
            return [self.chosen]
        return () if self.offers_all else self.offered

    @property
    def only(self) -> "Group | None":
        return self.shown[0] if len(self.shown) == 1 else None

    @property
    def names(self) -> str:
        return ", ".join(group.name for group in self.shown)

    @property
    def query(self) -> str:
        """For a link that keeps the choice."""
        return f"?group={self.chosen.pk}" if self.chosen else ""

    @property
    def and_query(self) -> str:
        """For a link that has a query already."""
        return self.query.replace("?", "&")

    def of_group(self, field: str = "group") -> Q:
        return Q(**{field: self.chosen.pk}) if self.chosen else Q()
