"""A questionnaire's own pages."""

from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from profiles.catalogue import Catalogue
from profiles.views.forms import FitForm
from questionnaires.access import get_questionnaire
from questionnaires.authoring.views import render_questionnaire
from questionnaires.models import Questionnaire, Round

from ..reports.overview import measure_readiness, part_states


@require_safe
def show_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    if questionnaire.scope.is_limited:
        return _show_own_share(request, questionnaire)
    states = part_states(questionnaire)
    context = {
        "parts": states,
        "has_models": any(state.in_use for state in states),
        "readiness": measure_readiness(questionnaire),
        "has_samples": questionnaire.samples.exists(),
        "rounds": _count_rounds(questionnaire),
        "fit": questionnaire.fits.under_way().first(),
        "failures": questionnaire.fits.unmended().order_by("pk"),
        "fit_form": FitForm(None, questionnaire=questionnaire),
    }
    return render_questionnaire(request, questionnaire, "reports/questionnaire.html", **context)


def _show_own_share(request: HttpRequest, questionnaire: Questionnaire) -> HttpResponse:
    """Without the fits and their counts, which are of everyone's students."""
    catalogue = Catalogue(questionnaire.pk)
    in_use = [(part, catalogue.in_use(part)) for part in questionnaire.definition.parts]
    return render_questionnaire(
        request,
        questionnaire,
        "reports/own_share.html",
        rounds=_count_rounds(questionnaire),
        profiled=[(part, stored) for part, stored in in_use if stored and stored.model.profiles > 1],
    )


def _count_rounds(questionnaire: Questionnaire) -> QuerySet[Round]:
    counts = Q(attempts__finished_at__isnull=False) & questionnaire.scope.of_groups("attempts__group")
    rounds = questionnaire.rounds_in_scope.order_by("-pk")
    return rounds.annotate(finished=Count("attempts", filter=counts), version_number=F("version__number"))


@require_safe
def list_samples(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk)
    return render_questionnaire(request, questionnaire, "authoring/samples.html", samples=questionnaire.samples.light())


@require_safe
def offer_copies(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    catalogue, parts = Catalogue(pk), questionnaire.definition.parts
    has_models = not questionnaire.scope.is_limited and any(catalogue.in_use(part) for part in parts)
    return render_questionnaire(request, questionnaire, "authoring/copies.html", has_models=has_models)
