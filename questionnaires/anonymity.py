"""Releases: all that pages, downloads and fits know of an anonymous round.

A release has at least five finished attempts, is made safe once, and never changes. Until the round is closed for
good, the latest five wait, so that the last release is not small either.
"""

from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Max, Q, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone
from django.utils.translation import gettext as _

from .models import Attempt, Round, Tabulation, Writing
from .models.attempts import AttemptQuerySet
from .schema.anonymising import SMALLEST_GROUP, keep_as_shown, make_safe
from .schema.definition import Definition
from .schema.dividing import divide_safely
from .schema.unspeaking import hide_language
from .tabulating import BATCH, derive

# The date of what was shown before there were releases.
BEFORE_RELEASES = datetime(2000, 1, 1, tzinfo=UTC)


def released(round_: Round) -> AttemptQuerySet:
    """The attempts whose answers may be seen, within the round's scope, each with its `shown_group` and
    `shown_language`. Read them by `shown`, or by their tabulations."""
    if round_.named:
        attempts, group, language = round_.attempts.begun(), "group", "language"
    else:
        attempts, group, language = _in_releases(round_), "safe_group", "safe_language"
    # Rows from before there were translations have no language, and were all in the questionnaire's own.
    is_plain = round_.named or len(round_.definition.languages) == 1
    unsaid = Value(round_.definition.language if is_plain else "")
    shown: dict[str, Any] = {"shown_group": F(group), "shown_language": Coalesce(NullIf(language, Value("")), unsaid)}
    return attempts.filter(round_.scope.of_groups(group)).annotate(**shown)


def _in_releases(round_: Round) -> AttemptQuerySet:
    if round_.sealed or not (round_.has_class_list or asks_backgrounds(round_)):
        release(round_)
    latest = _make_safe(round_)
    return round_.attempts.filter(released_at__lte=latest) if latest else round_.attempts.none()


def asks_backgrounds(round_: Round) -> bool:
    """Few of them are common in a small release, so the teacher decides when to have one. Group and language
    are backgrounds too."""
    definition = round_.definition
    is_asked = any(question.background and question.stays_in_row for question in definition.questions)
    return is_asked or len(definition.languages) > 1 or round_.groups.count() > 1


def held(round_: Round) -> AttemptQuerySet:
    return round_.attempts.none() if round_.named else round_.attempts.finished().filter(released_at=None)


def count_due(round_: Round) -> dict[str, int]:
    """By plan, how many could be released now. With a class list the teacher sees who starts when, so none can be
    until the end."""
    if round_.has_class_list and not round_.sealed:
        return {}
    waiting = 0 if round_.sealed else SMALLEST_GROUP
    return {plan: count - waiting for plan, count in _count_held(round_).items() if count - waiting >= SMALLEST_GROUP}


def count_stranded(round_: Round) -> int:
    """How many would stay hidden if the round were closed for good now."""
    return sum(count for count in _count_held(round_).values() if count < SMALLEST_GROUP)


def _count_held(round_: Round) -> dict[str, int]:
    return dict(held(round_).values_list("plan").annotate(count=Count("*")).order_by())


def release(round_: Round) -> None:
    if not count_due(round_):
        return
    with transaction.atomic():
        current, now = lock_round(round_), timezone.now()
        for plan, count in count_due(current).items():
            earliest = held(current).filter(plan=plan).order_by("finished_at").values("pk")[:count]
            Attempt.objects.filter(pk__in=earliest).update(released_at=now)


def lock_round(round_: Round) -> Round:
    """As it is now. Starts, releases, deletions and changes of the promise take turns by this."""
    return Round.objects.select_for_update(no_key=True).get(pk=round_.pk)


def _make_safe(round_: Round) -> datetime | None:
    """Of the latest release. The work is done outside the lock, and comes out the same if it is done twice."""
    latest = round_.attempts.aggregate(latest=Max("released_at"))["latest"]
    if latest is None or latest == round_.safe_until:
        return latest
    pending = round_.attempts.filter(released_at__lte=latest)
    if safe_until := Round.objects.values_list("safe_until", flat=True).get(pk=round_.pk):
        pending = pending.filter(released_at__gt=safe_until)
    for moment, plan in pending.values_list("released_at", "plan").distinct().order_by():
        _store_safe(round_, list(pending.filter(released_at=moment, plan=plan).order_by("pk")))
    Round.objects.filter(Q(safe_until=None) | Q(safe_until__lt=latest), pk=round_.pk).update(safe_until=latest)
    round_.safe_until = latest
    return latest


def _store_safe(round_: Round, attempts: list[Attempt]) -> None:
    _protect(round_.definition, attempts)
    for start in range(0, len(attempts), BATCH):
        batch = attempts[start : start + BATCH]
        derived = derive(round_, [attempt for attempt in batch if attempt.finished_at])
        with transaction.atomic():
            Attempt.objects.bulk_update(batch, ["safe_state", "safe_group", "safe_language"])
            Tabulation.objects.filter(attempt__in=batch).delete()
            Writing.objects.filter(attempt__in=batch).delete()
            derived.store()


def _protect(definition: Definition, attempts: list[Attempt]) -> None:
    """The group divides a release first, then the language. Each piece is then made safe as if it were all."""
    protect = keep_as_shown if attempts[0].released_at == BEFORE_RELEASES else make_safe
    # Teachers see the beginning of an id, and the order that it gives, but never its end.
    shuffled = sorted(attempts, key=lambda each: each.pk[::-1])
    for group_id, of_group in divide_safely(shuffled, lambda each: each.group_id):
        for language, alike in divide_safely(of_group, lambda each: each.language or definition.language):
            alike.sort(key=lambda each: each.pk)
            states = [each.state if language else hide_language(definition, each.state) for each in alike]
            for attempt, state in zip(alike, protect(definition, states), strict=True):
                attempt.safe_state, attempt.safe_group_id, attempt.safe_language = state, group_id, language or ""


def smallest_group(round_: Round) -> int:
    return 1 if round_.named else SMALLEST_GROUP


def reason_to_withhold(round_: Round) -> str:
    """Why the round shows only counts for now, or "" if it has answers that may be seen."""
    return "" if round_.named or released(round_).exists() else explain_holding(round_)


def explain_holding(round_: Round) -> str:
    """Why the answers that are not in a release wait."""
    if round_.sealed:
        return _("Fewer than five are left who were asked in the same way, so their answers stay hidden.")
    if round_.has_class_list:
        return _(
            "You can see who has answered, so watching the answers arrive would tell you whose they are. "
            "They appear once you close the round for good."
        )
    if asks_backgrounds(round_):
        return _(
            "Answers appear when you close the round for good. From ten on you can have them sooner, but in a small "
            "batch most background answers are withheld, for good."
        )
    return _(
        "In an anonymous round, answers appear five or more at a time, and the latest five wait. "
        "The rest appear when you close the round for good."
    )
