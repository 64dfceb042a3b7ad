from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ..access import user_id
from ..models import Questionnaire


@require_safe
def list_questionnaires(request: HttpRequest) -> HttpResponse:
    questionnaires = Questionnaire.objects.visible_to(user_id(request)).annotate(round_count=Count("rounds"))
    return render(request, "authoring/list.html", {"questionnaires": questionnaires.order_by("-pk")})
