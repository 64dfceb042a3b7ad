"""Changing who is on a questionnaire's roster."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..errors import InputError
from ..models import Group, Membership, Participant, Questionnaire, Round, Seat
from ..models.batches import giving_way
from ..reading.rosters.entries import RosterEntry, RosterReading, id_key
from ..reading.rosters.rows import MOST_PEOPLE, too_many_people
from ..schema.languages import ENGLISH_LANGUAGE_NAMES, match_language
from .following import SavedPerson, follow_roster, following_rounds
from .groups import find_or_add_groups, lock_roster
from .matching import RosterMatch, RosterPlan, plan_import
from .seats import add_seats, forget_unseated, untouched

PEOPLE_AT_ONCE = 400


def visible_people(questionnaire: Questionnaire) -> QuerySet[Participant]:
    """Within its scope: those now in its groups and, if it has only some rounds, on their class lists."""
    scope = questionnaire.scope
    people = questionnaire.participants.filter(scope.of_groups())
    if scope.rounds is None:
        return people
    seats = Seat.objects.filter(scope.of_groups(), round__in=questionnaire.rounds_in_scope)
    return people.filter(pk__in=seats.values("participant"))


def count_unserved_languages(questionnaire: Questionnaire) -> list[tuple[str, int]]:
    """The roster's languages that the latest version lacks, by name, each with how many have it."""
    offered = questionnaire.definition.languages
    people = questionnaire.participants.on_roster().exclude(language="")
    counted = people.values_list("language").annotate(count=Count("pk")).order_by("-count", "language")
    return [(ENGLISH_LANGUAGE_NAMES.get(code, code), n) for code, n in counted if not match_language([code], offered)]


def import_people(questionnaire: Questionnaire, plan: RosterPlan, membership: str = Membership.LASTING) -> list[int]:
    """The ids of all who are in the list. It goes in steps; if it is cut short, the same list adds the rest."""
    groups = find_or_add_groups(questionnaire, (entry.group for entry in plan.entries if entry.group))
    ids, last_id = [match.known.pk for match in plan.matches], plan.last_id
    promoted = [match for match in plan.matches if match.known.membership not in (membership, Membership.LASTING)]
    changed = list({match.known.pk: match for match in (*plan.changed, *promoted)}.values())
    for start in giving_way(range(0, len(changed), PEOPLE_AT_ONCE)):
        _change_people(questionnaire, changed[start : start + PEOPLE_AT_ONCE], groups, membership)
    for start in giving_way(range(0, len(plan.added), PEOPLE_AT_ONCE)):
        entries = plan.added[start : start + PEOPLE_AT_ONCE]
        people = [_make_person(questionnaire, entry, groups, membership) for entry in entries]
        _add_people(questionnaire, people, last_id)
        ids += [person.pk for person in people]
        last_id = max(ids)
    if plan.changed:
        discard_downloads(questionnaire)
    return ids


def _make_person(
    questionnaire: Questionnaire, entry: RosterEntry, groups: dict[str, Group], membership: str
) -> Participant:
    return Participant(
        questionnaire=questionnaire,
        name=entry.name or entry.email,
        student_id=entry.student_id,
        email=entry.email,
        group=groups.get(entry.group),
        language=entry.language,
        membership=membership,
    )


@transaction.atomic
def _add_people(questionnaire: Questionnaire, people: list[Participant], last_id: int) -> None:
    lock_roster(questionnaire.pk)
    if questionnaire.participants.filter(pk__gt=last_id).exists():
        raise InputError(_("Someone else was adding to the roster at the same moment. Check it, and try again."))
    Participant.objects.bulk_create(people)
    follow_roster(questionnaire, [SavedPerson(person, {}) for person in people])


@transaction.atomic
def _change_people(
    questionnaire: Questionnaire, matches: list[RosterMatch], groups: dict[str, Group], membership: str
) -> None:
    lock_roster(questionnaire.pk)
    people, saved = questionnaire.participants.in_bulk([match.known.pk for match in matches]), []
    for match in matches:
        if person := people.get(match.known.pk):
            values: dict[str, Any] = dict(match.changes)
            if "group" in values:
                values["group_id"] = groups[values.pop("group")].pk
            if person.membership != Membership.LASTING:
                values["membership"] = membership
            saved.append(_assign(person, values))
    for name in {name for each in saved for name in each.before}:
        Participant.objects.bulk_update([each.participant for each in saved if name in each.before], [name])
    follow_roster(questionnaire, saved)


def _assign(person: Participant, values: dict[str, Any]) -> SavedPerson:
    before = {name: getattr(person, name) for name, value in values.items() if getattr(person, name) != value}
    for name in before:
        setattr(person, name, values[name])
    return SavedPerson(person, before)


def save_person(questionnaire: Questionnaire, pk: int | None, **values: Any) -> Participant:
    """Adds them, or changes only these fields."""
    with transaction.atomic():
        lock_roster(questionnaire.pk)
        if pk is None and questionnaire.participants.on_roster().count() >= MOST_PEOPLE:
            raise too_many_people()
        person = Participant(questionnaire=questionnaire) if pk is None else questionnaire.participants.get(pk=pk)
        saved = _assign(person, values)
        _check_distinct(questionnaire, saved)
        person.save()
        follow_roster(questionnaire, [saved])
    if pk is not None:
        discard_downloads(questionnaire)
    return person


def _check_distinct(questionnaire: Questionnaire, saved: SavedPerson) -> None:
    """So that an import can tell everyone apart."""
    person = saved.participant
    others = questionnaire.participants.exclude(pk=person.pk)
    if person.student_id and "student_id" in saved.before:
        key = id_key(person.student_id)
        for name, student_id in others.exclude(student_id="").values_list("name", "student_id"):
            if id_key(student_id) == key:
                message = _("%(name)s has the id %(id)s already. If they are one person, merge them.")
                raise InputError(message % {"name": name, "id": student_id})
    if person.email and "email" in saved.before:
        for other in others.filter(email__iexact=person.email):
            if not (person.student_id and other.student_id):
                message = _("%(name)s has this address already. Merge them, or give each an id if they share it.")
                raise InputError(message % {"name": other.name})


def remove_people(questionnaire: Questionnaire, ids: Sequence[int]) -> None:
    """They get no more seats, and lose those that they have not used in rounds that follow the roster. Their
    answers stay, and with them their names."""
    for start in giving_way(range(0, len(ids), PEOPLE_AT_ONCE)):
        with transaction.atomic():
            lock_roster(questionnaire.pk)
            some = ids[start : start + PEOPLE_AT_ONCE]
            questionnaire.participants.filter(pk__in=some).update(membership=Membership.FORMER)
            for round_ in following_rounds(questionnaire):
                lock_round(round_)
                untouched(round_.seats.filter(participant__in=some)).delete()
            forget_unseated(questionnaire)
    discard_downloads(questionnaire)


def rounds_that_keep(person: Participant) -> QuerySet[Round]:
    """Those in which they would stay if they were removed."""
    freed = untouched(person.seats.filter(round__in=following_rounds(person.questionnaire)))
    return person.questionnaire.rounds.filter(pk__in=person.seats.exclude(pk__in=freed).values("round"))


def plan_names(questionnaire: Questionnaire, names: Sequence[str]) -> RosterPlan:
    """Each is a new person."""
    entries = [RosterEntry(number, name) for number, name in enumerate(names, 1)]
    return plan_import(questionnaire, RosterReading(entries), by_name=False)


def add_class_list(round_: Round, plan: RosterPlan) -> int:
    """Its people join the roster. Returns how many seats there are more."""
    before = round_.seats.count()
    ids = import_people(round_.questionnaire, plan, Membership.LISTED)
    for start in giving_way(range(0, len(ids), PEOPLE_AT_ONCE)):
        with transaction.atomic():
            lock_roster(round_.questionnaire_id)
            some = ids[start : start + PEOPLE_AT_ONCE]
            round_.excused.remove(*some)
            add_seats(round_, Participant.objects.filter(pk__in=some))
    return round_.seats.count() - before


def discard_downloads(questionnaire: Questionnaire) -> None:
    """They have names and groups as those were."""
    questionnaire.downloads.exclude(kind="samples").discard()
