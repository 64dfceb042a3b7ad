"""The draft as a student would get it. The attempt travels in the page, so nothing is stored."""

import secrets
from typing import Any

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.utils import translation

from ..access import get_questionnaire
from ..models import Attempt, Questionnaire, Review, Round
from ..schema.attempts import AttemptState, read_state, write_state
from .forms import PageForm
from .journey import Journey
from .pages import page_context
from .rendering import render_student
from .report import report_context
from .welcome import welcome_context


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    definition = questionnaire.draft.without_empty_parts()
    if not definition.parts:
        return redirect(questionnaire)
    round_ = Round(questionnaire=questionnaire, practice="practice" in request.GET, review=Review.AFTER)
    carried = _unpack(request.POST.get("carried", ""), questionnaire)
    state = carried or AttemptState(seed=secrets.randbits(32))
    language = request.POST.get("language") or request.GET.get("language", "")
    journey = Journey(Attempt(round=round_, state=state, language=language), definition)
    context: dict[str, Any] = journey.language.context | {
        "preview_of": questionnaire,
        "csrf_token": get_token(request),
        "has_quiz": any(part.is_quiz for part in definition.parts),
        "previews_practice": round_.practice,
    }
    with translation.override(journey.language.interface):
        if not carried and "start" not in request.POST:
            return render_student(request, "welcome", context | welcome_context(round_, definition))
        if not carried:
            journey.begin()
        refused = _turn_page(request, journey) if carried else None
        if journey.attempt.finished_at:
            return render_student(request, "result", context | report_context(journey))
        context |= {"address": _address(request, journey), "carried": _pack(journey.state, questionnaire)}
        return render_student(request, "page", context | page_context(journey, journey.place, refused))


def _address(request: HttpRequest, journey: Journey) -> str:
    query = request.GET.copy()
    if journey.language.stored:
        query["language"] = journey.language.stored
    return f"{request.path}?{query.urlencode()}".removesuffix("?")


def _turn_page(request: HttpRequest, journey: Journey) -> PageForm | None:
    """The form, if it is refused."""
    form = PageForm(request.POST, journey.place)
    form.read(journey)
    if form.errors or form.unconfirmed_blanks or form.language:
        return form
    journey.submit(form.submission(journey))
    return None


def _salt(questionnaire: Questionnaire) -> str:
    """After an edit the carried pages may name questions that are gone, so the preview starts again."""
    return f"preview of state:{questionnaire.pk}:{questionnaire.draft_revision}"


def _pack(state: AttemptState, questionnaire: Questionnaire) -> str:
    return signing.dumps(write_state(state), salt=_salt(questionnaire), compress=True)


def _unpack(text: str, questionnaire: Questionnaire) -> AttemptState | None:
    try:
        return read_state(signing.loads(text, salt=_salt(questionnaire)))
    except signing.BadSignature:
        return None
