"""Committing pages, so that a retry counts once and nothing is overwritten."""

import hashlib
import secrets
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from ..models import Attempt, Round
from ..schema.attempts import write_state
from ..tabulating import derive
from .journey import Journey, Submission
from .seating import finish_seat

# A repeat of the finishing POST gets the result until a browser has shown it, or for this long. No GET ever does.
RESULT_RETRY = timedelta(minutes=30)
TICKET = "t:"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def find_attempt(token: str) -> Attempt | None:
    """With its round. Building this query through the ORM would be a sixth of a page's cost."""
    for attempt in Attempt.objects.raw("SELECT * FROM questionnaires_attempt WHERE id = %s", [digest(token)]):
        for round_ in Round.objects.raw("SELECT * FROM questionnaires_round WHERE id = %s", [attempt.round_id]):
            attempt.round = round_
            return attempt
    return None


def save_page(journey: Journey, submission: Submission, *, token: str, fingerprint: str) -> bool:
    """Apply the page and commit it. False, with nothing saved, if another request came first."""
    attempt = journey.attempt
    journey.submit(submission)
    attempt.revision += 1
    attempt.last_post = fingerprint
    if attempt.finished_at is None:
        return _update(attempt)
    derived = derive(attempt.round, [attempt])
    with transaction.atomic():
        if saved := _update(attempt):
            derived.store()
            finish_seat(attempt, token)
    return saved


def _update(attempt: Attempt) -> bool:
    """If the stored revision is still the one before. Like `find_attempt`, it spares the building of a query."""
    finished_at = connection.ops.adapt_datetimefield_value(attempt.finished_at)
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE questionnaires_attempt SET state = %s, last_post = %s, finished_at = %s, revision = revision + 1"
            " WHERE id = %s AND revision = %s",
            [write_state(attempt.state), attempt.last_post, finished_at, attempt.pk, attempt.revision - 1],
        )
        return cursor.rowcount == 1


def is_repeat(attempt: Attempt, fingerprint: str) -> bool:
    return fingerprint == attempt.last_post and (attempt.finished_at is None or awaits_result(attempt))


def awaits_result(attempt: Attempt) -> bool:
    """Whether the reply to its last page seems to have been lost."""
    is_recent = attempt.finished_at is not None and timezone.now() < attempt.finished_at + RESULT_RETRY
    return is_recent and bool(attempt.last_post) and not attempt.last_post.startswith(TICKET)


def forget_last_post(attempt: Attempt) -> None:
    Attempt.objects.finished().filter(pk=attempt.pk).update(last_post="")


def issue_ticket(attempt: Attempt) -> str:
    """For seeing a finished attempt's report once. An address with a spent one shows nothing."""
    ticket = secrets.token_hex(15)
    Attempt.objects.finished().filter(pk=attempt.pk).update(last_post=TICKET + ticket)
    return ticket


def spend_ticket(attempt: Attempt, ticket: str) -> bool:
    return Attempt.objects.finished().filter(pk=attempt.pk, last_post=TICKET + ticket).update(last_post="") == 1
