"""What the pages of a model share, whatever its family."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from questionnaires.access import may_edit
from questionnaires.errors import InputError

from .. import jobs
from ..models import StoredModel
from .uses import list_uses


def render_model(request: HttpRequest, stored: StoredModel, template: str, **context: Any) -> HttpResponse:
    questionnaire = stored.questionnaire
    shared = {
        "stored": stored,
        "part": stored.latest_part,
        "use": next(use for use in list_uses(questionnaire, stored.part) if use.stored == stored),
        "questionnaire": questionnaire,
        "may_edit": may_edit(request, questionnaire),
    }
    return render(request, template, shared | context)


def start_tuning(stored: StoredModel, form: forms.Form, settings: Any) -> HttpResponse | None:
    """The way to the job, or None with the reason on the form."""
    try:
        return redirect(jobs.start_tuning(stored, settings))
    except InputError as error:
        form.add_error(None, str(error))
        return None
