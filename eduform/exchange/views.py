from pathlib import PurePath

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from questionnaires.access import get_questionnaire, user_id
from questionnaires.authoring.drafts import editing
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.errors import InputError
from questionnaires.importing.question_uploads import store_questions
from questionnaires.reading.surveys import Survey, read_survey, without_responses
from questionnaires.schema.definition import Definition

from ..exports.views import attachment
from .files import MOST_BYTES, read_file, write_file


class FileForm(forms.Form):
    file = forms.FileField(label=_("Questionnaire file"), max_length=255)

    def clean_file(self) -> bytes:
        if self.cleaned_data["file"].size > MOST_BYTES:
            raise forms.ValidationError(
                _("The file is larger than the limit of %(most)d MB.") % {"most": MOST_BYTES >> 20}
            )
        return self.cleaned_data["file"].read()


@require_safe
def download_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    with_models = "models" in request.GET
    questionnaire = get_questionnaire(request, pk, scoped=not with_models)
    content = write_file(questionnaire, with_models=with_models)
    return HttpResponse(
        content, content_type="application/json", headers=attachment(questionnaire.title, ".eduform.json")
    )


def upload_questionnaire(request: HttpRequest) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        try:
            content = without_responses(form.cleaned_data["file"])
            if survey := read_survey(content):
                return _preview_survey(request, survey, content)
            return redirect(read_file(content, owner_id=user_id(request)))
        except InputError as error:
            form.add_error("file", str(error))
    return render(request, "profiles/upload.html", {"form": form})


def _preview_survey(request: HttpRequest, survey: Survey, content: bytes) -> HttpResponse:
    """The teacher sees what cannot be taken, and chooses the language, before the questions are added."""
    name, owner_id = str(request.FILES["file"]), user_id(request)
    title = survey.title_or(PurePath(name).stem.replace("_", " "))
    questionnaire = create_questionnaire(Definition(title), owner_id=owner_id)
    upload = store_questions(content, owner_id=owner_id, questionnaire=questionnaire, name=name)
    return redirect("preview_questions", upload.pk)


@require_POST
def duplicate_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    original = get_questionnaire(request, pk, scoped=True)
    copy = read_file(write_file(original, with_models=not original.scope.is_limited), owner_id=user_id(request))
    with editing(copy) as draft:
        draft.definition = original.draft
    return redirect("edit_details", copy.pk)
