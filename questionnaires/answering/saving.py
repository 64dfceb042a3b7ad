"""Committing pages, so that a retry counts once and nothing is overwritten."""

import hashlib
from datetime import timedelta

from django.utils import timezone

from ..models import Attempt, Round
from .journey import Journey, Submission

# How long a repeat of the finishing POST, a double click, still gets the result. No GET ever does.
RESULT_RETRY = timedelta(seconds=5)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def find_attempt(token: str) -> Attempt | None:
    """With its round. Building this query through the ORM would be a sixth of a page's cost."""
    for attempt in Attempt.objects.raw("SELECT * FROM questionnaires_attempt WHERE id = %s", [digest(token)]):
        for round_ in Round.objects.raw("SELECT * FROM questionnaires_round WHERE id = %s", [attempt.round_id]):
            attempt.round = round_
            return attempt
    return None


def save_page(journey: Journey, submission: Submission, *, fingerprint: str) -> bool:
    """Apply the page and commit it. False, with nothing saved, if another request came first."""
    attempt = journey.attempt
    unchanged = Attempt.objects.filter(pk=attempt.pk, revision=attempt.revision)
    journey.submit(submission)
    attempt.revision += 1
    attempt.last_post = fingerprint
    saved = unchanged.update(
        state=attempt.state, finished_at=attempt.finished_at, revision=attempt.revision, last_post=fingerprint
    )
    return saved == 1


def is_repeat(attempt: Attempt, fingerprint: str) -> bool:
    expired = attempt.finished_at is not None and timezone.now() > attempt.finished_at + RESULT_RETRY
    return fingerprint == attempt.last_post and not expired


def forget_last_post(attempt: Attempt) -> None:
    Attempt.objects.finished().filter(pk=attempt.pk).update(last_post="")
