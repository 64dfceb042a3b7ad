"""Making one participant of two who are the same person."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..errors import InputError
from ..models import Letter, LetterState, Membership, Participant, Questionnaire, Seat
from ..reading.rosters.entries import id_key, name_key
from .following import SavedPerson, follow_roster, rename_attempts
from .groups import lock_roster
from .roster import discard_downloads
from .seats import untouched

FILLED_IN = ("student_id", "email", "group_id", "language")


def merge_people(questionnaire: Questionnaire, ids: Sequence[int]) -> None:
    """The first stays, with their pseudonym and details. What they lack comes from the others."""
    try:
        with transaction.atomic():
            lock_roster(questionnaire.pk)
            people = questionnaire.participants.in_bulk(ids)
            if len(people) < max(len(ids), 2):
                raise InputError(_("One of them is no longer on the roster."))
            for pk in ids[1:]:
                _merge(people[ids[0]], people[pk])
    except IntegrityError as error:
        raise InputError(_("They cannot be merged, since something else tells them apart as two people.")) from error
    discard_downloads(questionnaire)


def _merge(kept: Participant, other: Participant) -> None:
    for seat in other.seats.filter(round__seats__participant=kept, round__is_being_deleted=False):
        _drop_spare_seat(seat, kept)
    other.seats.filter(round__seats__participant=kept).delete()
    # Seats, attempts, and whatever a layer above ties to a person.
    for relation in Participant._meta.related_objects:
        if not relation.many_to_many:
            name = relation.field.name
            relation.related_model._base_manager.filter(**{name: other}).update(**{name: kept})
    kept.excused_from.add(*other.excused_from.all())
    lacking = {name: getattr(kept, name) for name in FILLED_IN if getattr(other, name) and not getattr(kept, name)}
    for name in lacking:
        setattr(kept, name, getattr(other, name))
    kept.membership = min(kept.membership, other.membership, key=Membership.values.index)
    other.delete()
    kept.save()
    rename_attempts([kept.pk])
    follow_roster(kept.questionnaire, [SavedPerson(kept, lacking)])


def _drop_spare_seat(seat: Seat, kept: Participant) -> None:
    """Of two that are unused, the one whose link has been mailed stays."""
    lock_round(seat.round)
    both = Seat.objects.filter(round=seat.round_id, participant__in=[seat.participant_id, kept.pk])
    mailed = Letter.objects.filter(seat=OuterRef("pk"), state=LetterState.SENT, is_outdated=False)
    ranked = (
        untouched(both).annotate(is_mailed=Exists(mailed), is_own=Q(participant=kept)).order_by("is_mailed", "is_own")
    )
    if spare := ranked.first():
        _hand_over(spare, both.exclude(pk=spare.pk).get())
        spare.delete()
        return
    message = _("Both %(one)s and %(other)s have started in “%(round)s”, so they cannot be one person.")
    raise InputError(message % {"one": kept.name, "other": seat.participant.name, "round": seat.round.name})


def _hand_over(spare: Seat, staying: Seat) -> None:
    """What a layer above ties to a seat is deleted with it, unless its table has a `move_to(seat)`."""
    for relation in Seat._meta.related_objects:
        table = relation.related_model
        if hasattr(table, "move_to"):
            for row in table._base_manager.filter(**{relation.field.name: spare}):
                row.move_to(staying)


def find_namesakes(questionnaire: Questionnaire) -> list[list[int]]:
    """The ids of those who share a name, and whom no id tells apart. Who has the most details comes first."""
    by_name = defaultdict(list)
    for pk, name, *details in questionnaire.participants.order_by("pk").values_list("pk", "name", *FILLED_IN):
        by_name[name_key(name)].append((pk, details))
    return [
        [pk for pk, _details in sorted(alike, key=lambda each: [not value for value in each[1]])]
        for _key, alike in sorted(by_name.items())
        if len(alike) > 1 and len({id_key(details[0]) for _pk, details in alike} - {""}) < 2
    ]
