from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from .. import deleting
from ..access import get_questionnaire, may_edit, user_id
from ..confirming import ask_to_confirm, is_confirmed
from ..models import Attempt, Questionnaire
from ..schema.definition import Definition, Part, PartKind
from . import publishing
from .forms import DetailsForm
from .presets import course_feedback


def render_questionnaire(
    request: HttpRequest, questionnaire: Questionnaire, template: str, **context: object
) -> HttpResponse:
    """One of the pages that share a questionnaire's heading and tabs."""
    shared = {"questionnaire": questionnaire, "may_edit": may_edit(request, questionnaire)}
    return render(request, template, shared | context)


def write_questionnaire(request: HttpRequest, kind: PartKind = PartKind.SURVEY) -> HttpResponse:
    form = DetailsForm(request.POST or None)
    if form.is_valid():
        definition = Definition(parts=(Part("part1", form.cleaned_data["title"], kind=kind),), **form.cleaned_data)
        questionnaire = publishing.create_questionnaire(definition, owner_id=user_id(request))
        return redirect("add_questions", questionnaire.pk, "part1")
    return render(request, "authoring/new.html", {"form": form, "is_quiz": kind == PartKind.QUIZ})


@require_POST
def use_course_feedback(request: HttpRequest) -> HttpResponse:
    return redirect(publishing.create_questionnaire(course_feedback(), owner_id=user_id(request)))


def delete_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, own=True)
    if is_confirmed(request):
        deleting.delete_questionnaire(questionnaire)
        messages.success(request, _("“%(title)s” was deleted.") % {"title": questionnaire.title})
        return redirect("home")
    attempts = Attempt.objects.begun().filter(round__questionnaire=questionnaire).count()
    return ask_to_confirm(
        request,
        question=_("Delete “%(title)s” for good?") % {"title": questionnaire.title},
        consequence=_("Its versions, imported responses, profiles and rounds go with it. Attempts in them: %(count)d.")
        % {"count": attempts},
        action=_("Delete for good"),
        back=questionnaire.get_absolute_url(),
    )
