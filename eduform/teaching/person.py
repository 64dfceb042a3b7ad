"""One participant: their rounds side by side, and exporting or erasing their data."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.access import get_questionnaire, may_admit, may_edit
from questionnaires.confirming import is_confirmed
from questionnaires.models import Attempt, Participant, Seat
from questionnaires.participants.erasure import erase_person, find_sample_rows
from questionnaires.participants.roster import visible_people
from questionnaires.schema.definition import merge_definitions

from ..exports.personal import describe_person
from ..exports.views import attachment
from ..reports.person import follow_person
from .change import page_parts_for

ROUNDS_PER_PAGE = 3


@dataclass(frozen=True)
class SeenPerson:
    """A participant, with what of theirs someone may see, from the oldest round."""

    participant: Participant
    seats: list[Seat]  # only for those who may see class lists
    attempts: list[Attempt]


def _get_person(request: HttpRequest, pk: int) -> SeenPerson:
    """Someone of whom they may see nothing is hidden."""
    participant = get_object_or_404(Participant.objects.select_related("group"), pk=pk)
    participant.questionnaire = questionnaire = get_questionnaire(request, participant.questionnaire_id, scoped=True)
    scope, admits = questionnaire.scope, may_admit(request, questionnaire)
    rounds = {each.pk: each for each in questionnaire.rounds_in_scope}
    seats = participant.seats.filter(scope.of_groups(), round__in=rounds if admits else [])
    attempts = participant.attempts.filter(scope.of_groups(), round__in=rounds)
    seen = SeenPerson(
        participant,
        list(seats.select_related("group").order_by("round_id")),
        list(attempts.select_related("group").order_by("round_id", "started_at")),
    )
    rows: list[Seat | Attempt] = [*seen.seats, *seen.attempts]
    for row in rows:
        row.round = rounds[row.round_id]  # with the scope
    if not (rows or visible_people(questionnaire).filter(pk=pk).exists()):
        raise Http404
    return seen


@require_safe
@never_cache
def show_participant(request: HttpRequest, pk: int) -> HttpResponse:
    seen = _get_person(request, pk)
    questionnaire, finished = seen.participant.questionnaire, [each for each in seen.attempts if each.finished_at]
    # Each page repeats one round of the page before, so that every change is on some page.
    spans = [finished[max(0, end - ROUNDS_PER_PAGE) : end] for end in range(len(finished), 1, 1 - ROUNDS_PER_PAGE)]
    page = Paginator(spans or [finished], 1).get_page(request.GET.get("page"))
    shown = page[0]
    definitions = [each.round.definition for each in reversed(shown)] or [questionnaire.definition]
    pages = page_parts_for(questionnaire.participants.count(), request, merge_definitions(definitions))
    begun = {each.round_id for each in seen.attempts if each.revision}
    context = {
        "questionnaire": questionnaire,
        "participant": seen.participant,
        "attempts": shown,
        "page": page,
        "pages": pages,
        "parts": follow_person(shown, pages.parts),
        "unfinished": [each for each in seen.attempts if not each.finished_at and each.revision],
        "seats": [each for each in seen.seats if each.round_id not in begun],
        "may_edit": may_edit(request, questionnaire),
    }
    return render(request, "change/person.html", context)


@require_safe
@never_cache
def export_participant(request: HttpRequest, pk: int) -> HttpResponse:
    seen = _get_person(request, pk)
    participant = seen.participant
    is_whole = may_edit(request, participant.questionnaire)
    chapters = describe_person(participant, seen.seats, seen.attempts, is_whole=is_whole)
    text = render_to_string(
        "change/data.html", {"participant": participant, "chapters": chapters, "is_whole": is_whole}
    )
    return HttpResponse(text, headers=attachment(participant.name, "-data.html"))


@never_cache
def erase_participant(request: HttpRequest, pk: int) -> HttpResponse:
    seen = _get_person(request, pk)
    participant, questionnaire = seen.participant, seen.participant.questionnaire
    if not may_edit(request, questionnaire):
        raise PermissionDenied
    samples = find_sample_rows(participant)
    if is_confirmed(request):
        ticked = request.POST.getlist("samples")
        erase_person(participant, sample_ids=[each.pk for each in samples if str(each.pk) in ticked])
        # Without their name, which the session would keep.
        messages.success(request, _("That person’s data were erased."))
        return redirect(questionnaire)
    context = {"questionnaire": questionnaire, "participant": participant, "seen": seen, "samples": samples}
    return render(request, "change/erase.html", context)
