"""Keeping gradebooks up to date: Assignment and Grade Services 2.0."""

import json
import logging
from datetime import datetime, timedelta
from itertools import groupby
from urllib.parse import urlsplit

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from questionnaires.models import Seat, Showing

from .claims import SCORE_SCOPE, Claims
from .models import CourseLink, GradeDelivery, Platform
from .outgoing import PlatformFailure, PlatformOutage
from .scores import CLEARED, HELD, GradebookEntry, work_out_entries
from .services import PlatformTurn

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/vnd.ims.lis.v1.score+json"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
FIRST_PAUSE, LONGEST_PAUSE, LONGEST_OUTAGE_PAUSE = timedelta(minutes=1), timedelta(hours=12), timedelta(minutes=15)
MOST_TRIES = 16  # about three days
AT_ONCE = 50
AFRESH = {"is_due": True, "tries": 0, "retry_at": None}


def notice_changes() -> None:
    """An anonymous round's completions fall due together, on the hour, so that they tell no finishing time."""
    wanted = GradeDelivery.objects.wanted()
    is_changed = Q(seat__changes__gt=F("changes"))
    may_be_shown = Q(is_held=True, is_due=False, error="") & ~Q(seat__round__show_profile=Showing.NEVER)
    _make_due(wanted.filter(is_changed | may_be_shown, seat__round__named=True))
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    for platform in Platform.objects.exclude(batch_hour__gte=hour).only("pk"):
        _make_due(wanted.filter(is_changed, seat__round__named=False, line_item__link__course__platform=platform))
        Platform.objects.filter(pk=platform.pk).update(batch_hour=hour)


def _make_due(deliveries: QuerySet[GradeDelivery]) -> None:
    # Even an update of no rows takes SQLite's write lock.
    if deliveries.exists():
        deliveries.update(changes=Subquery(Seat.objects.filter(pk=OuterRef("seat")).values("changes")), **AFRESH)


def ready_to_send() -> QuerySet[GradeDelivery]:
    now = timezone.now()
    due = GradeDelivery.objects.wanted().filter(Q(retry_at=None) | Q(retry_at__lte=now), is_due=True)
    awake = Platform.objects.filter(Q(paused_until=None) | Q(paused_until__lte=now), is_active=True)
    return due.filter(line_item__link__course__platform__in=awake)


def retry_now(deliveries: QuerySet[GradeDelivery]) -> int:
    platforms = deliveries.values("line_item__link__course__platform")
    Platform.objects.filter(pk__in=platforms).update(paused_until=None)
    return deliveries.exclude(error="").update(**AFRESH)


def send_grades(turn: PlatformTurn) -> None:
    """One batch. Those that have failed most come last, so that they keep nobody waiting."""
    ready = ready_to_send().filter(line_item__link__course__platform=turn.platform)
    related = ready.select_related("seat", "line_item", "enrolment__learner")
    batch = sorted(related.order_by("tries", "pk")[:AT_ONCE], key=lambda each: (each.tries, each.line_item.link_id))
    try:
        for link_id, of_link in groupby(batch, lambda each: each.line_item.link_id):
            _send_for_link(turn, link_id, list(of_link))
    except PlatformOutage as outage:
        pause = _pause(turn.platform.outages, LONGEST_OUTAGE_PAUSE)
        _update_platform(
            turn, outages=turn.platform.outages + 1, outage=str(outage), paused_until=timezone.now() + pause
        )
    else:
        if batch and turn.platform.outages:
            _update_platform(turn, outages=0, outage="", paused_until=None)


def _update_platform(turn: PlatformTurn, **fields: object) -> None:
    Platform.objects.filter(pk=turn.platform.pk).update(**fields)


def _send_for_link(turn: PlatformTurn, link_id: int, deliveries: list[GradeDelivery]) -> None:
    """The round is read after the deliveries, so that its keys are at least as new as their changes."""
    if (link := CourseLink.objects.select_related("round").filter(pk=link_id).first()) is None:
        return
    try:
        entries = work_out_entries(link, [delivery.seat for delivery in deliveries])
    except Exception:
        logger.exception("The marks of round %s could not be worked out for its gradebook.", link.round_id)
        for delivery in deliveries:
            _note_failure(delivery, "EDUFORM could not work out the mark. The server’s log has the cause.")
        return
    for delivery in deliveries:
        try:
            _send(turn, delivery, entries[delivery.seat_id], is_named=link.round.named)
        except PlatformFailure as failure:
            _note_failure(delivery, str(failure))
            if isinstance(failure, PlatformOutage):
                raise


def _send(turn: PlatformTurn, delivery: GradeDelivery, entry: GradebookEntry, *, is_named: bool) -> None:
    same = GradeDelivery.objects.filter(pk=delivery.pk)
    if delivery.is_unsure or entry.score != (delivery.sent or CLEARED):
        turn.renew()
        turn.token_for(SCORE_SCOPE)
        stamp = timezone.now()
        if delivery.stamp:
            # Moodle compares whole seconds, and refuses an equal one.
            stamp = max(stamp, delivery.stamp + timedelta(seconds=1))
        # A person who has just been erased, or a seat that has changed again, is not sent.
        if not _unchanged(delivery).update(is_unsure=True, stamp=stamp if is_named else None):
            return
        address, body = _scores_url(delivery.line_item.url), json.dumps(_write_score(delivery, entry, stamp))
        turn.call("POST", address, scope=SCORE_SCOPE, data=body, headers={"Content-Type": MEDIA_TYPE})
        same.update(sent=entry.score, is_unsure=False)
    _unchanged(delivery).update(is_due=False, is_held=entry.score == HELD, tries=0, retry_at=None, error="")


def _unchanged(delivery: GradeDelivery) -> QuerySet[GradeDelivery]:
    """One that has fallen due again meanwhile stays due."""
    return GradeDelivery.objects.filter(pk=delivery.pk, changes=delivery.changes)


def _write_score(delivery: GradeDelivery, entry: GradebookEntry, stamp: datetime) -> Claims:
    score = entry.score | {"userId": delivery.enrolment.learner.subject, "timestamp": _write_time(stamp)}
    if entry.finished_at:
        # Or a retry after the deadline would make the student late.
        score["submission"] = {"submittedAt": _write_time(entry.finished_at)}
    if delivery.sent not in (None, CLEARED):
        # Or Canvas would count a re-marking as another of the student's attempts.
        score[CANVAS_SUBMISSION] = {"new_submission": False}
    return score


def _write_time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def _scores_url(line_item_url: str) -> str:
    """Moodle's has a query."""
    parts = urlsplit(line_item_url)
    return parts._replace(path=parts.path.rstrip("/") + "/scores").geturl()


def _note_failure(delivery: GradeDelivery, error: str) -> None:
    """A refusal is tried again too: an assignment that was unpublished, or a scope that was missing, gets mended."""
    goes_on = delivery.tries + 1 < MOST_TRIES
    retry_at = timezone.now() + _pause(delivery.tries, LONGEST_PAUSE) if goes_on else None
    _unchanged(delivery).update(error=error, tries=delivery.tries + 1, is_due=goes_on, retry_at=retry_at)


def _pause(failures: int, longest: timedelta) -> timedelta:
    return min(FIRST_PAUSE * 2 ** min(failures, MOST_TRIES), longest)
