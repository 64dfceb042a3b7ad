from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ..anonymity import lock_round
from ..errors import InputError
from ..models import Attempt, Invited, Questionnaire, Round, Seat
from ..participants.groups import lock_roster
from ..participants.matching import RosterPlan
from ..participants.roster import add_class_list, plan_names
from ..participants.seats import catch_up, forget_unseated, invited_seats, seat_invited, untouched
from ..schema.anonymising import SMALLEST_GROUP


def open_round(
    questionnaire: Questionnaire,
    *,
    names: Sequence[str] | RosterPlan = (),
    groups: Collection[int] = (),
    **settings: Any,
) -> Round:
    """`groups` are those that get a link each or, if it invites groups, those whose people get a seat."""
    plan = _as_plan(questionnaire, names)
    with transaction.atomic():
        # Publishing takes the same lock, so no round is opened on a version whose keys have just been corrected.
        locked = lock_roster(questionnaire.pk)
        if locked.latest_version is None:
            raise InputError(_("Publish the questionnaire first."))
        zone = timezone.get_current_timezone_name()
        round_ = questionnaire.rounds.create(version=locked.latest_version, time_zone=zone, **settings)
        _choose_groups(round_, groups)
        seat_invited(round_)
        if plan and round_.uses_codes:
            add_class_list(round_, plan)
    return round_


def change_round(
    round_: Round,
    *,
    names: Sequence[str] | RosterPlan = (),
    groups: Collection[int] | None = None,
    **settings: Any,
) -> None:
    plan = _as_plan(round_.questionnaire, names)
    with transaction.atomic():
        lock_roster(round_.questionnaire_id)
        before = lock_round(round_)
        breaks_promise = any(settings.get(name, value) != value for name, value in before.promise.items())
        if breaks_promise and round_.attempts.exists():
            message = _("A student has started, so anonymity, access, consent and practice can no longer change.")
            raise InputError(message)
        if "closes_at" in settings:
            settings["put_aside_close"] = None
        Round.objects.filter(pk=round_.pk).update(time_zone=timezone.get_current_timezone_name(), **settings)
        after = Round.objects.get(pk=round_.pk)
        is_for_others = groups is not None or (after.access, after.invited) != (before.access, before.invited)
        if is_for_others:
            _invite_anew(before, after, groups or (), plan)
        if before.is_closed and not after.is_closed:
            catch_up(after)
        if plan and after.uses_codes:
            add_class_list(after, plan)
        forget_unseated(round_.questionnaire)


def _as_plan(questionnaire: Questionnaire, names: Sequence[str] | RosterPlan) -> RosterPlan | None:
    if isinstance(names, RosterPlan):
        return names
    return plan_names(questionnaire, names) if names else None


def _choose_groups(round_: Round, groups: Collection[int]) -> None:
    chosen = list(round_.questionnaire.groups.filter(pk__in=groups).values_list("pk", flat=True))
    round_.invited_groups.set(chosen if round_.invited == Invited.GROUPS else ())
    used = [rows.exclude(group=None).values_list("group", flat=True) for rows in (round_.seats, round_.attempts)]
    round_.groups.set({*chosen, *used[0].order_by().distinct(), *used[1].distinct()})


def _invite_anew(before: Round, after: Round, groups: Collection[int], plan: RosterPlan | None) -> None:
    """Whoever is still invited keeps their code, and whoever has started keeps their seat."""
    if after.invited != Invited.EVERYONE:
        spare = untouched(invited_seats(before))
        if after.invited == Invited.GROUPS:
            spare = spare.exclude(group__in=groups)
        spare.exclude(participant__in=[match.known.pk for match in plan.matches] if plan else ()).delete()
    _choose_groups(after, groups)
    seat_invited(after)


@transaction.atomic
def set_open(round_: Round, *, is_open: bool) -> None:
    """Opening brings back the closing time that closing by hand replaced, unless it has passed. It moves nobody
    to another group."""
    if is_open == round_.is_open or round_.sealed:
        return
    now, same = timezone.now(), Round.objects.filter(pk=round_.pk)
    if not is_open:
        same.update(opens_at=None, closes_at=now, put_aside_close=round_.closes_at)
        return
    lock_roster(round_.questionnaire_id)
    planned = round_.closes_at if round_.is_waiting else round_.put_aside_close
    same.update(opens_at=None, closes_at=planned if planned and planned > now else None, put_aside_close=None)
    catch_up(round_)


@transaction.atomic
def take_latest_version(round_: Round) -> None:
    """Its links, codes and waiting mail stay."""
    # Publishing takes the roster's lock too.
    lock_roster(round_.questionnaire_id)
    if lock_round(round_).attempts.exists():
        raise InputError(_("A student has started, so the round keeps its version."))
    latest = Questionnaire.objects.get(pk=round_.questionnaire_id).latest_version
    Round.objects.filter(pk=round_.pk).update(version=latest, keys_version=None)


def has_only_trials(round_: Round) -> bool:
    """Whether its attempts are so few that they may be the teacher's own. None of so few is in a release."""
    return 0 < round_.attempts.all()[:SMALLEST_GROUP].count() < SMALLEST_GROUP


def clear_trials(round_: Round) -> None:
    """As if nobody had started, so that every setting can be changed again."""
    round_.discard_downloads()
    with transaction.atomic():
        if not has_only_trials(lock_round(round_)):
            raise InputError(_("This is for a round with one to four attempts, and so nothing was deleted."))
        round_.attempts.all().delete()
        round_.seats.filter(used=True).vacate()


@transaction.atomic
def seal_round(round_: Round) -> None:
    Round.objects.filter(pk=round_.pk).update(sealed=True)
    if not round_.named:
        round_.seats.exclude(way_back="").update(way_back="")


def check_deletable(attempt: Attempt) -> None:
    if Attempt.objects.filter(pk=attempt.pk, released_at__isnull=False).exists():
        raise InputError(
            _(
                "These answers are in the anonymous results already. Taking them out would show which they were, "
                "and leave the others in a smaller group. Only the whole round can be deleted."
            )
        )


def delete_attempt(attempt: Attempt) -> None:
    """A named student's code works again afterwards."""
    check_deletable(attempt)
    attempt.round.discard_downloads()
    with transaction.atomic():
        lock_round(attempt.round)
        check_deletable(attempt)
        if attempt.participant_id:
            Seat.objects.filter(round_id=attempt.round_id, participant_id=attempt.participant_id).vacate()
        attempt.delete()
