"""The page on which a teacher arrives."""

from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from questionnaires.access import list_rounds, user_id
from questionnaires.models import Questionnaire, Version
from questionnaires.running.counts import count_running


@require_safe
def show_home(request: HttpRequest) -> HttpResponse:
    visible = Questionnaire.objects.visible_to(user_id(request))
    is_published = Exists(Version.objects.filter(questionnaire=OuterRef("pk")))
    listed = visible.defer("draft_content").select_related("owner").order_by("-pk")
    in_scope = Count("rounds", filter=Q(rounds__in=list_rounds(request).values("pk")))
    context = {
        "questionnaires": listed.annotate(round_count=in_scope, is_published=is_published),
        "running": count_running(request),
    }
    return render(request, "authoring/list.html", context)
