"""A stored model's addresses. Each family has pages of its own behind them."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from questionnaires.access import get_belonging

from ..catalogue import put_in_use
from ..families.mixture import MixtureModel
from ..families.quiz import QuizModel
from ..models import StoredModel
from . import mixtures, quizzes

Page = Callable[[HttpRequest, StoredModel, Any], HttpResponse]
MODEL_PAGES: dict[type, Page] = {MixtureModel: mixtures.show_profiles, QuizModel: quizzes.show_quiz}
SETTINGS_PAGES: dict[type, Page] = {MixtureModel: mixtures.show_dry_run, QuizModel: quizzes.show_quiz}


def show_model(request: HttpRequest, pk: int) -> HttpResponse:
    stored = _get_stored(request, pk, scoped=True)
    if stored.questionnaire.scope.is_limited:
        return _show_meanings(request, stored)
    return MODEL_PAGES[type(stored.model)](request, stored, stored.model.worded(stored.latest_part))


def _show_meanings(request: HttpRequest, stored: StoredModel) -> HttpResponse:
    """Only the words that students are told, since a model's figures are of everyone's students."""
    if stored.chosen_at is None or stored.model.profiles < 2:
        raise PermissionDenied
    explanations = (each.explanation for each in stored.words)
    context = {
        "stored": stored,
        "questionnaire": stored.questionnaire,
        "profiles": list(zip_longest(stored.names, explanations, fillvalue="")),
    }
    return render(request, "profiles/meanings.html", context)


def show_dry_run(request: HttpRequest, pk: int) -> HttpResponse:
    stored = _get_stored(request, pk)
    return SETTINGS_PAGES[type(stored.model)](request, stored, stored.model.worded(stored.latest_part))


@require_POST
def use_model(request: HttpRequest, pk: int) -> HttpResponse:
    stored = _get_stored(request, pk)
    if stored.needs_names:
        messages.error(request, _("Name the profiles first, or students would be told none."))
        return redirect(stored)
    put_in_use(stored)
    messages.success(request, _("Students who start from now on get this model."))
    return redirect(stored.questionnaire)


def _get_stored(request: HttpRequest, pk: int, *, scoped: bool = False) -> StoredModel:
    return get_belonging(request, StoredModel.objects.light(), pk, edit=request.method == "POST", scoped=scoped)
