from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from ..access import get_questionnaire, get_upload, user_id
from ..errors import InputError
from ..models import Upload
from .forms import PreviewForm, UploadForm
from .samples import import_sample, read_upload
from .tables import read_table


def upload_file(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    questionnaire = None if pk is None else get_questionnaire(request, pk, edit=True)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        upload = Upload.objects.create(
            owner_id=user_id(request),
            questionnaire=questionnaire,
            name=form.cleaned_data["file"].name,
            content=form.content,
        )
        return redirect("preview_upload", upload.pk)
    return render(request, "importing/upload.html", {"form": form, "questionnaire": questionnaire})


def preview_upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_upload(request, pk)
    if "discard" in request.POST:
        upload.delete()
        return redirect(upload.questionnaire or "home")
    table = read_table(bytes(upload.content))
    form = PreviewForm(request.POST if request.method == "POST" else None, upload=upload, table=table)
    context = {"upload": upload, "form": form, "questionnaire": upload.questionnaire}
    try:
        reading = read_upload(upload, table, form.corrections)
        parts = form.parts
        context |= {
            "reading": reading,
            "columns": [(column, parts[column.column.number]) for column in reading.columns],
        }
        context["rows"] = int(reading.responses().answered.sum())
        if "confirm" in request.POST and form.is_valid():
            sample = import_sample(upload, reading, title=form.cleaned_data.get("title", ""), parts=parts)
            messages.success(request, _("Responses imported: %(rows)d.") % {"rows": sample.rows})
            return redirect(sample.questionnaire)
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "importing/preview.html", context)
