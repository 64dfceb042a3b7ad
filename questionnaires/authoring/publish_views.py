"""The page on which a draft is checked and published, and that of the versions so far."""

import hashlib
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ..access import get_questionnaire
from ..errors import InputError
from ..models import Questionnaire
from ..schema.checking import reason_not_to_publish
from .changes import Changes, find_changes
from .differences import Differences, compare_definitions
from .languages.rows import find_gaps
from .publish_forms import PublishForm
from .publishing import Publication, plan_publication, publish
from .remarking import work_out_marks
from .views import render_questionnaire


@never_cache
def publish_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    changes = find_changes(questionnaire)
    form = PublishForm(request.POST or None, changes=changes)
    form.full_clean()
    publication = plan_publication(questionnaire, changes, form.decisions)
    hindrance = _find_hindrance(request, questionnaire, form, publication) if form.is_bound else ""
    if form.is_bound and not hindrance:
        try:
            publish(questionnaire, questionnaire.draft_revision, form.decisions)
        except InputError as error:
            messages.error(request, str(error))
            return redirect("publish_questionnaire", pk)
        messages.success(request, _announce(publication))
        return redirect(questionnaire)
    context = {"questionnaire": questionnaire, "changes": changes, "form": form, "hindrance": hindrance}
    context |= _describe_draft(questionnaire, changes, form) | _describe_marks(questionnaire, publication)
    return render(request, "authoring/publish.html", context)


def _find_hindrance(
    request: HttpRequest, questionnaire: Questionnaire, form: PublishForm, publication: Publication
) -> str:
    """Only what the page showed is published. Otherwise it is shown again, with the answers that were given."""
    if request.POST.get("revision") != str(questionnaire.draft_revision):
        return _("The questionnaire has just been changed. Check the changes again.")
    if form.errors:
        return _("Answer each of the questions below.")
    if _digest_marking(publication) not in ("", request.POST.get("marking")):
        return _("Check whose marks will change, now that you have answered, and confirm.")
    return ""


def _digest_marking(publication: Publication) -> str:
    """Of the keys and not of the marks, or students who finish meanwhile would keep the teacher from confirming."""
    corrected = {
        (correction.round.pk, question.code, question.keys + question.translated_keys, question.points)
        for correction in publication.corrections
        for question in correction.questions
    }
    return hashlib.sha256(repr(sorted(corrected)).encode()).hexdigest()[:16] if corrected else ""


def _announce(publication: Publication) -> str:
    if any(correction.questions for correction in publication.corrections):
        return _("Published. Earlier rounds have been marked again, and new ones use this version.")
    return _("Published. Rounds that you open from now on use this version.")


def _describe_draft(questionnaire: Questionnaire, changes: Changes, form: PublishForm) -> dict[str, Any]:
    """Each edited question stands once, under the weightiest of its changes."""
    draft = questionnaire.draft
    filled = draft.without_empty_parts()
    differences = compare_definitions(questionnaire.definition, filled)
    rest = {each.new.code: each for each in differences.edited}
    sections = {}
    for name, group in (("rekeyed", changes.rekeyed), ("reworded", changes.reworded), ("broken", changes.broken)):
        codes = [change.new.code for change in group if change.new.code in rest]
        sections[name] = [(rest.pop(code), form.field_for(code)) for code in codes]
    return {
        **sections,
        **_sort_edits(differences, set(rest)),
        "draft": filled,
        "empty_parts": [part for part in draft.parts if part not in filled.parts],
        "gaps": [each for each in find_gaps(questionnaire, filled) if each.count],
        "reason": reason_not_to_publish(draft),
    }


def _sort_edits(differences: Differences, codes: set[str]) -> dict[str, Any]:
    edited = [each for each in differences.edited if each.new.code in codes]
    return {
        "differences": differences,
        "marking_edits": [each for each in edited if each.is_marked_otherwise],
        "other_edits": [each for each in edited if not each.is_marked_otherwise],
    }


def _describe_marks(questionnaire: Questionnaire, publication: Publication) -> dict[str, Any]:
    return {
        "publication": publication,
        "remarkings": [work_out_marks(each) for each in publication.corrections if each.questions],
        "marking": _digest_marking(publication),
        "marks_samples": publication.changes_marking and questionnaire.samples.exists(),
    }


@require_safe
def list_versions(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    versions = list(questionnaire.versions.defer("content").order_by("-number"))
    numbers = [str(version.number) for version in versions]
    if not versions:
        return redirect(questionnaire)
    if (wanted := request.GET.get("number", numbers[0])) not in numbers:
        raise Http404
    shown, *earlier = versions[numbers.index(wanted) :]
    context: dict[str, Any] = {"versions": versions, "shown": shown}
    context["rounds"] = questionnaire.rounds_in_scope.filter(version=shown)
    if earlier:
        differences = compare_definitions(earlier[0].definition, shown.definition)
        context |= _sort_edits(differences, set(shown.definition.by_code))
    return render_questionnaire(request, questionnaire, "authoring/versions.html", **context)
