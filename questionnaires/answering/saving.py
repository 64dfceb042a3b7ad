"""Starting attempts and committing their pages, so that a retry counts once and nothing is overwritten."""

import hashlib
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ..guide import guides
from ..models import Attempt, Origin, Round
from .journey import Journey, Submission

# How long a repeat of the finishing POST, a double click, still gets the result. No GET ever does.
RESULT_RETRY = timedelta(seconds=5)
CHANGING = ("answers", "comments", "routes", "told", "log", "part_index", "page_index", "finished_at")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def start_attempt(round_: Round, nonce: str) -> str:
    """The token of the attempt's address. The same nonce always gives the same attempt."""
    token = salted_hmac("attempt", f"{round_.pk}:{nonce}", algorithm="sha256").hexdigest()[:32]
    reference = guides().pin(round_.questionnaire_id, round_.definition)
    attempt = Attempt(id=digest(token), round=round_, guide_reference=reference)
    journey = Journey(attempt)
    # The token is random, and the same for a repeated start.
    assigned_full_form = int(token, 16) % 100 < round_.full_form_percent
    adaptive = not assigned_full_form and any(journey.guide(part).adapts for part in journey.parts)
    attempt.origin = Origin.ADAPTIVE if adaptive else Origin.FULL_FORM
    journey.begin()
    try:
        with transaction.atomic():
            attempt.save(force_insert=True)
    except IntegrityError:
        pass  # Started already.
    return token


def find_attempt(token: str) -> Attempt | None:
    return Attempt.objects.select_related("round").filter(pk=digest(token)).first()


def save_page(journey: Journey, submission: Submission, *, fingerprint: str) -> bool:
    """Apply the page and commit it. False, with nothing saved, if another request came first."""
    attempt = journey.attempt
    unchanged = Attempt.objects.filter(pk=attempt.pk, revision=attempt.revision)
    journey.submit(submission)
    attempt.revision += 1
    attempt.last_post = fingerprint
    fields = {name: getattr(attempt, name) for name in (*CHANGING, "revision", "last_post")}
    return unchanged.update(**fields) == 1


def is_repeat(attempt: Attempt, fingerprint: str) -> bool:
    expired = attempt.finished_at is not None and timezone.now() > attempt.finished_at + RESULT_RETRY
    return fingerprint == attempt.last_post and not expired


def forget_last_post(attempt: Attempt) -> None:
    Attempt.objects.finished().filter(pk=attempt.pk).update(last_post="")
