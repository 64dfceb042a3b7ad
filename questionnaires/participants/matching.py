"""Who of a list is on the roster already, and what importing it would do. Nothing is saved here."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from ..models import Membership, Questionnaire, Round
from ..reading.rosters.entries import STORED, RosterEntry, RosterReading, group_key, id_key, name_key, name_rows
from ..reading.rosters.rows import MOST_PEOPLE, too_many_people
from .groups import check_group_count

Keyed = TypeVar("Keyed")


class KnownPerson(NamedTuple):
    pk: int
    name: str
    student_id: str
    email: str
    group: str
    language: str
    membership: str


@dataclass(frozen=True)
class RosterMatch:
    entry: RosterEntry
    known: KnownPerson
    is_by_name: bool = False

    @cached_property
    def changes(self) -> dict[str, str]:
        """What the list leaves empty stays as it is."""
        said = ((name, getattr(self.entry, name)) for name in STORED)
        return {name: value for name, value in said if value and not _says_same(name, getattr(self.known, name), value)}

    @property
    def comes_back(self) -> bool:
        return self.known.membership == Membership.FORMER


def _says_same(name: str, stored: str, said: str) -> bool:
    if stored == said:
        return True
    if name == "student_id":
        return id_key(stored) == id_key(said) and not (said.startswith("0") and len(said) > len(stored))
    if name == "group":
        return group_key(stored) == group_key(said)
    return name == "email" and stored.lower() == said.lower()


@dataclass
class RosterPlan:
    last_id: int = 0  # of those who were there, by which it is seen that someone has been added since
    added: list[RosterEntry] = field(default_factory=list)
    matches: list[RosterMatch] = field(default_factory=list)
    namesakes: list[RosterMatch] = field(default_factory=list)  # by name alone, whether taken as the same or not
    unclear_names: list[str] = field(default_factory=list)  # that several could be meant by
    missing: list[KnownPerson] = field(default_factory=list)
    new_groups: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def changed(self) -> list[RosterMatch]:
        return [match for match in self.matches if match.changes or match.comes_back]

    @property
    def entries(self) -> list[RosterEntry]:
        return [*self.added, *(match.entry for match in self.matches)]

    @property
    def missing_in_groups(self) -> list[KnownPerson]:
        """Of the groups that the list has."""
        groups = set(map(group_key, {entry.group for entry in self.entries})) - {""}
        return [person for person in self.missing if group_key(person.group) in groups]

    @property
    def digest(self) -> str:
        matches = [(match.known.pk, match.changes) for match in self.matches]
        whole = (self.added, matches, [person.pk for person in self.missing], self.problems)
        return hashlib.sha256(repr(whole).encode()).hexdigest()


def plan_import(
    questionnaire: Questionnaire,
    reading: RosterReading,
    *,
    by_name: bool,
    others: Collection[int] = (),
    round_: Round | None = None,
) -> RosterPlan:
    """`others` are people on the roster whom no row means, though it has their name. For a class list, a name
    means first of all whoever is in its round."""
    fields = ("pk", "name", "student_id", "email", "group_name", "language", "membership")
    named_groups = questionnaire.participants.annotate(group_name=Coalesce("group__name", Value("")))
    rows = named_groups.order_by("pk").values_list(*fields)
    people = list(map(KnownPerson._make, rows))
    plan = RosterPlan(people[-1].pk if people else 0, problems=list(reading.problems), notes=list(reading.notes))

    matcher = RosterMatcher(plan, people)
    left = matcher.match_addresses(matcher.match_ids(reading.entries))
    seated = set(round_.seats.values_list("participant", flat=True)) if round_ else set()
    left = matcher.match_names(left, seated, others) if by_name else left
    matcher.add(left)

    plan.missing = [person for person in matcher.free.values() if person.membership != Membership.FORMER]
    known_groups = set(map(group_key, questionnaire.groups.values_list("name", flat=True)))
    named = {group_key(name): name for name in reversed(dict.fromkeys(entry.group for entry in plan.entries)) if name}
    plan.new_groups = sorted(name for key, name in named.items() if key not in known_groups)
    return plan


def check_limits(questionnaire: Questionnaire, plan: RosterPlan, *, removed: int = 0) -> None:
    if plan.added and len(plan.entries) + len(plan.missing) - removed > MOST_PEOPLE:
        raise too_many_people()
    if plan.new_groups:
        check_group_count(questionnaire.groups.count() + len(plan.new_groups))


def _index(things: Iterable[Keyed], key: Callable[[Keyed], str]) -> dict[str, list[Keyed]]:
    indexed = defaultdict(list)
    for thing in things:
        indexed[key(thing)].append(thing)
    indexed.pop("", None)
    return dict(indexed)


class RosterMatcher:
    """Each step returns the entries that it has not settled. Nobody is matched twice."""

    def __init__(self, plan: RosterPlan, people: list[KnownPerson]) -> None:
        self.plan, self.people = plan, people
        self.free = {person.pk: person for person in people}
        self.by_address = _index(people, lambda person: person.email.lower())

    def _take(self, match: RosterMatch) -> None:
        del self.free[match.known.pk]
        self.plan.matches.append(match)

    def _refuse(self, entries: list[RosterEntry], message: str) -> None:
        self.plan.problems.append(f"{name_rows(entry.row for entry in entries)}: {message}")

    def match_ids(self, entries: list[RosterEntry]) -> list[RosterEntry]:
        by_id, left = _index(self.people, lambda person: id_key(person.student_id)), []
        for entry in entries:
            if not (found := by_id.get(id_key(entry.student_id))):
                left.append(entry)
            elif len(found) > 1:
                message = _("several people on the roster have the id %(id)s. Merge or correct them first.")
                self._refuse([entry], message % {"id": entry.student_id})
            else:
                self._take(RosterMatch(entry, found[0]))
        return left

    def match_addresses(self, entries: list[RosterEntry]) -> list[RosterEntry]:
        left, sharing = [], _index(entries, lambda entry: entry.email.lower())
        for entry in entries:
            owners = self.by_address.get(entry.email.lower(), [])
            free = [person for person in owners if person.pk in self.free]
            alike = [person for person in free if name_key(person.name) == name_key(entry.name)]
            is_shared = len(owners) > 1 or len(sharing.get(entry.email.lower(), ())) > 1
            if len(alike) == 1:
                self._take(RosterMatch(entry, alike[0]))
            elif not owners or (entry.student_id and (is_shared or not free)):
                left.append(entry)
            elif free and not is_shared and not (entry.student_id and free[0].student_id):
                self._take(RosterMatch(entry, free[0]))
            else:
                message = _("on the roster, %(email)s is the address of %(name)s, who seems to be someone else.")
                self._refuse([entry], message % {"email": entry.email, "name": owners[0].name})
        return left

    def match_names(self, entries: list[RosterEntry], seated: set[int], others: Collection[int]) -> list[RosterEntry]:
        by_name, settled = _index(self.free.values(), lambda person: name_key(person.name)), set()
        for key, alike in _index(entries, lambda entry: name_key(entry.name)).items():
            for rows, candidates in self._pair_up(alike, by_name.get(key, []), seated):
                matches = [RosterMatch(*pair, is_by_name=True) for pair in zip(rows, candidates, strict=False)]
                is_plain = len(rows) >= len(candidates) and not any(match.changes for match in matches)
                if is_plain or len(rows) == len(candidates) == 1:
                    self.plan.namesakes += matches
                    for match in (match for match in matches if match.known.pk not in others):
                        self._take(match)
                        settled.add(id(match.entry))
                else:
                    message = _(
                        "it is not clear which “%(name)s” is meant. On the roster, merge those who are one person, "
                        "or give each their id."
                    )
                    self._refuse(rows, message % {"name": rows[0].name})
                    self.plan.unclear_names.append(rows[0].name)
                    settled |= set(map(id, rows))
        return [entry for entry in entries if id(entry) not in settled]

    def _pair_up(
        self, entries: list[RosterEntry], people: list[KnownPerson], seated: set[int]
    ) -> Iterable[tuple[list[RosterEntry], list[KnownPerson]]]:
        """Rows of one name with those whom they may mean: in each group first, and then across groups."""
        if not people:
            return
        # Who has an id or an address other than the row's is someone else.
        has_id, has_address = all(each.student_id for each in entries), all(each.email for each in entries)
        people = [each for each in people if not ((has_id and each.student_id) or (has_address and each.email))]
        people = [person for person in people if person.pk in seated] or people
        by_group, rest = _index(people, lambda person: group_key(person.group)), []
        for key, rows in _index(entries, lambda entry: group_key(entry.group) or " ").items():
            if key in by_group:
                yield rows, by_group.pop(key)
            else:
                rest += rows
        remaining = [person for person in people if not person.group or group_key(person.group) in by_group]
        if rest and remaining:
            yield rest, remaining

    def add(self, entries: list[RosterEntry]) -> None:
        names = {name_key(person.name) for person in self.free.values()} if entries else set()
        for entry in entries:
            if entry.name or entry.email:
                self.plan.added.append(entry)
            else:
                self._refuse(
                    [entry], _("nobody has the id %(id)s, and the row has no name.") % {"id": entry.student_id}
                )
        if rows := [entry.row for entry in self.plan.added if name_key(entry.name) in names]:
            message = _("%(rows)s: added beside someone of the same name. If they are one person, merge them later.")
            self.plan.notes.append(message % {"rows": name_rows(rows)})
