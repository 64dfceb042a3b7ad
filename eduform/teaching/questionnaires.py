"""A questionnaire's own page."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from profiles.views.forms import FitForm
from questionnaires.access import get_questionnaire, may_edit

from ..reports.overview import measure_readiness, part_states


@require_safe
def show_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk)
    finished = Count("attempts", filter=Q(attempts__finished_at__isnull=False))
    states = part_states(questionnaire)
    context = {
        "questionnaire": questionnaire,
        "parts": states,
        "has_models": any(state.in_use for state in states),
        "readiness": measure_readiness(questionnaire),
        "samples": questionnaire.samples.light(),
        "rounds": questionnaire.rounds.annotate(finished=finished).order_by("-pk"),
        "fit": questionnaire.fits.under_way().first(),
        "failures": questionnaire.fits.unmended().order_by("pk"),
        "fit_form": FitForm(None, questionnaire=questionnaire),
        "may_edit": may_edit(request, questionnaire),
    }
    return render(request, "reports/questionnaire.html", context)
