from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from questionnaires.access import get_questionnaire, user_id
from questionnaires.authoring.drafts import editing
from questionnaires.errors import InputError

from ..exports.views import attachment
from .files import MOST_BYTES, read_file, write_file


class FileForm(forms.Form):
    file = forms.FileField(label=_("Questionnaire file"), widget=forms.FileInput({"accept": ".json"}))

    def clean_file(self) -> bytes:
        if self.cleaned_data["file"].size > MOST_BYTES:
            raise forms.ValidationError(
                _("The file is larger than the limit of %(most)d MB.") % {"most": MOST_BYTES >> 20}
            )
        return self.cleaned_data["file"].read()


@require_safe
def download_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk)
    content = write_file(questionnaire, with_models="models" in request.GET)
    return HttpResponse(
        content, content_type="application/json", headers=attachment(questionnaire.title, ".eduform.json")
    )


def upload_questionnaire(request: HttpRequest) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        try:
            return redirect(read_file(form.cleaned_data["file"], owner_id=user_id(request)))
        except InputError as error:
            form.add_error("file", str(error))
    return render(request, "profiles/upload.html", {"form": form})


@require_POST
def duplicate_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    original = get_questionnaire(request, pk)
    copy = read_file(write_file(original, with_models=True), owner_id=user_id(request))
    with editing(copy) as draft:
        draft.definition = original.draft
    return redirect("edit_details", copy.pk)
