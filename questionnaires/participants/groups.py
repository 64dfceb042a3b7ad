"""A questionnaire's groups. Names that differ only in case or spaces are one group."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError
from django.utils.translation import gettext as _

from ..errors import InputError
from ..models import Group, Questionnaire
from ..reading.rosters.entries import LONGEST_TEXT, group_key

MOST_GROUPS = 2000


def lock_roster(questionnaire_id: int) -> Questionnaire:
    """Changes to its people, groups and seats take turns by this. It comes before a round's lock."""
    return Questionnaire.objects.select_for_update(no_key=True).only("pk").get(pk=questionnaire_id)


def find_or_add_group(questionnaire: Questionnaire, name: str) -> Group:
    if not group_key(name):
        raise InputError(_("A group needs a name."))
    return find_or_add_groups(questionnaire, [name])[name]


@transaction.atomic
def find_or_add_groups(questionnaire: Questionnaire, names: Iterable[str]) -> dict[str, Group]:
    """By the names as they were given."""
    lock_roster(questionnaire.pk)
    known = {group_key(group.name): group for group in questionnaire.groups.order_by("-pk")}
    found, new = {}, []
    for name in dict.fromkeys(names):
        tidy = " ".join(name.split())[:LONGEST_TEXT]
        if (key := group_key(tidy)) not in known:
            known[key] = Group(questionnaire=questionnaire, name=tidy)
            new.append(known[key])
        found[name] = known[key]
    if new:
        check_group_count(len(known))
        Group.objects.bulk_create(new)
    return found


def check_group_count(count: int) -> None:
    if count > MOST_GROUPS:
        raise InputError(_("A questionnaire can have at most %(most)s groups.") % {"most": f"{MOST_GROUPS:,}"})


@transaction.atomic
def rename_group(group: Group, name: str) -> None:
    lock_roster(group.questionnaire_id)
    for other in group.questionnaire.groups.exclude(pk=group.pk):
        if group_key(other.name) == group_key(name):
            raise InputError(_("There is a group “%(name)s” already.") % {"name": other.name})
    Group.objects.filter(pk=group.pk).update(name=" ".join(name.split()))


def check_unused(group: Group) -> None:
    if group.participants.on_roster().exists():
        raise InputError(_("“%(name)s” has people on the roster. Move or remove them first.") % {"name": group.name})
    if group.seats.exists() or group.attempts.exists():
        raise InputError(_("“%(name)s” has students in a round, and stays as long as that.") % {"name": group.name})


@transaction.atomic
def delete_group(group: Group) -> None:
    lock_roster(group.questionnaire_id)
    check_unused(group)
    try:
        group.delete()
    except (ProtectedError, RestrictedError) as error:
        raise InputError(_("“%(name)s” is in use.") % {"name": group.name}) from error


def visible_groups(questionnaire: Questionnaire) -> QuerySet[Group]:
    """A colleague who has only some rounds sees the groups that those serve."""
    groups = questionnaire.groups_in_scope
    if questionnaire.scope.rounds is None:
        return groups
    return groups.filter(pk__in=questionnaire.rounds_in_scope.values("groups"))
