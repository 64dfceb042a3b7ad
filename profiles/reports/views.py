from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from questionnaires.access import get_belonging, get_questionnaire, may_edit
from questionnaires.models import Round
from questionnaires.running.rounds import student_link

from ..forms import FitForm
from .monitoring import monitor_round
from .spread import spread_profiles


@require_safe
def show_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk)
    definition = questionnaire.latest_version.definition
    stored_models = list(questionnaire.stored_models.light().order_by("pk"))
    in_use = {stored.part: stored for stored in stored_models if stored.in_use}
    newest = {stored.part: stored for stored in stored_models}
    finished = Count("attempts", filter=Q(attempts__finished_at__isnull=False))
    context = {
        "questionnaire": questionnaire,
        "parts": [
            {"part": part, "in_use": in_use.get(part.code), "newest": newest.get(part.code)}
            for part in definition.parts
        ],
        "has_models": bool(stored_models),
        "samples": questionnaire.samples.only("questionnaire", "name", "origin", "rows"),
        "rounds": questionnaire.rounds.annotate(finished=finished).order_by("-pk"),
        "fit": questionnaire.fits.under_way().first(),
        "fit_form": FitForm(None, questionnaire=questionnaire),
        "may_edit": may_edit(request, questionnaire),
    }
    return render(request, "reports/questionnaire.html", context)


@require_safe
def show_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_belonging(request, Round.objects.all(), pk)
    counts = round_.attempts.begun().aggregate(begun=Count("pk"), finished=Count("finished_at"))
    context = {
        "round": round_,
        "questionnaire": round_.questionnaire,
        "link": student_link(request, round_),
        "finished": counts["finished"],
        "unfinished": counts["begun"] - counts["finished"],
        "spreads": spread_profiles(round_),
        "may_edit": may_edit(request, round_.questionnaire),
    }
    return render(request, "reports/round.html", context)


@require_safe
def check_round(request: HttpRequest, pk: int) -> HttpResponse:
    """It replays attempts, so the round's page loads it after itself."""
    round_ = get_belonging(request, Round.objects.all(), pk)
    context = {"round": round_, "questionnaire": round_.questionnaire, "checks": monitor_round(round_)}
    return render(request, "reports/check.html" + ("#checks" if "HX-Request" in request.headers else ""), context)
