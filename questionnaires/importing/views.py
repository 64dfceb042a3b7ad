from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from ..access import get_belonging, get_questionnaire, get_upload, user_id
from ..confirming import ask_to_confirm, is_confirmed
from ..errors import InputError
from ..models import Sample, Upload
from ..reading.columns.corrections import ColumnRole
from . import uploads
from .choices import save_choices
from .forms import SettingsForm, SourceForm, UploadForm
from .likeness import with_same_doubts
from .listing import Position, list_columns
from .previews import Preview
from .question_uploads import holds_questions
from .samples import import_sample


def upload_file(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    questionnaire = None if pk is None else get_questionnaire(request, pk, edit=True)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, survey = form.cleaned_data["file"], form.cleaned_data["survey"]
        upload = uploads.store_upload(
            file.read(),
            survey=survey.read() if survey else b"",
            owner_id=user_id(request),
            questionnaire=questionnaire,
            name=file.name,
            survey_name=survey.name if survey else "",
        )
        return redirect("preview_upload", upload.pk)
    own = Upload.objects.pending().filter(owner_id=user_id(request), questionnaire=questionnaire).defer("choices")
    waiting = [upload for upload in own.order_by("-created_at") if not holds_questions(upload)]
    return render(request, "importing/upload.html", {"form": form, "questionnaire": questionnaire, "waiting": waiting})


@never_cache
def preview_upload(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        upload = get_upload(request, pk)
    except Http404:
        return show_gone(request)
    if holds_questions(upload):
        return redirect("preview_questions", pk)
    if "discard" in request.POST:
        return _discard(request, upload)
    if "HX-Request" in request.headers:
        return (
            render(request, "importing/reading.html#progress", {"upload": upload})
            if upload.is_under_way
            else HttpResponseClientRefresh()
        )
    was_read = upload.encoding or upload.separator or upload.sheet or upload.language or upload.revision
    if upload.error and not was_read:
        upload.discard()
        messages.error(request, f"{upload.name}: {upload.error}")
        return redirect("upload_file", *filter(None, [upload.questionnaire_id]))
    source = SourceForm(request.POST if "reread" in request.POST else None, upload=upload)
    if upload.is_done:
        return _preview(request, Preview(upload), source)
    if source.is_valid():
        return _read_again(upload, source)
    context = {"upload": upload, "questionnaire": upload.questionnaire, "source": source}
    return render(request, "importing/reading.html", context)


def show_gone(request: HttpRequest) -> HttpResponse:
    """Back leads here once the file has been imported."""
    return render(request, "importing/gone.html", status=404)


def _discard(request: HttpRequest, upload: Upload) -> HttpResponse:
    if upload.revision and not is_confirmed(request):
        return render(request, "importing/discard.html", {"upload": upload, "questionnaire": upload.questionnaire})
    upload.discard()
    return redirect(upload.questionnaire or "home")


def _read_again(upload: Upload, source: SourceForm) -> HttpResponse:
    uploads.start_reading(upload, **source.cleaned_data)
    return redirect("preview_upload", upload.pk)


def _preview(request: HttpRequest, preview: Preview, source: SourceForm) -> HttpResponse:
    """The page is one form, so whichever button is pressed, what was typed is saved first."""
    form = SettingsForm(request.POST or None, preview=preview)
    if form.is_bound:
        is_as_shown = request.POST.get("shown", preview.digest) == preview.digest
        is_sound = form.is_valid()
        preview = _save_settings(preview, form.changes)
        if is_sound and source.is_valid():
            return _read_again(preview.upload, source)
        if is_sound and "confirm" in request.POST:
            return _confirm(request, preview, is_as_shown=is_as_shown)
        if is_sound and not source.is_bound:
            return _act(request, preview)
    for kind in ("preview", "flat"):
        if kind not in preview.corrections.drop and (preview.problem or not preview.reading.odd_rows[kind].any()):
            del form.fields[f"drop_{kind}"]
    context = {"upload": preview.upload, "questionnaire": preview.upload.questionnaire, "form": form, "source": source}
    return render(request, "importing/preview.html", context | list_columns(preview, Position.of(request)))


def _save_settings(preview: Preview, changes: dict[str, Any]) -> Preview:
    if not changes:
        return preview
    numbers = changes.pop("leave_out", ())
    left_out = (each for each in preview.reading.columns if each.column.number in numbers) if numbers else ()
    ignoring = {each: replace(each.correction, role=ColumnRole.IGNORE) for each in left_out}
    save_choices(preview.upload, preview.choosing(ignoring), **changes)
    return preview.again()


def _act(request: HttpRequest, preview: Preview) -> HttpResponse:
    upload, position, sent = preview.upload, Position.of(request), request.POST
    anchor = ""
    if column := preview.columns.get(sent.get("open") or sent.get("open_alike", "")):
        address = reverse("correct_column", args=[upload.pk, column.number])
        return redirect(address + position.query(scope="doubt" if "open_alike" in sent else ""))
    if reading := preview.find(sent.get("accept", "")):
        save_choices(upload, preview.choosing({}, with_same_doubts(preview, reading)))
        anchor = "#doubts"
    elif "inherits" in sent:
        save_choices(upload, inherits=sent["inherits"] == "yes")
    elif "doubts" in sent:
        anchor = "#doubts"
    elif "page" in sent or "search" in sent or position.find != request.GET.get("find", ""):
        anchor = "#columns"
    return redirect(request.path + position.query() + anchor)


def _confirm(request: HttpRequest, preview: Preview, *, is_as_shown: bool) -> HttpResponse:
    if not is_as_shown:
        message = _("Nothing was imported, since that page was out of date. This is how the file is read now.")
        messages.warning(request, message)
        return redirect(request.path)
    try:
        sample = import_sample(preview)
    except InputError as error:
        if not preview.problem:  # The page says that one itself.
            messages.error(request, str(error))
        return redirect(request.path)
    said = [_("Responses imported: %(rows)d.") % {"rows": sample.rows}]
    if count := len(preview.doubtful):
        message = ngettext(
            "%(count)d doubtful column was read as proposed.",
            "%(count)d doubtful columns were read as proposed.",
            count,
        )
        said.append(message % {"count": count})
    messages.success(request, " ".join(said))
    return redirect(sample.questionnaire)


@require_POST
def switch_weights(request: HttpRequest, pk: int) -> HttpResponse:
    sample = get_belonging(request, Sample.objects.light(), pk, edit=True)
    is_on = request.POST.get("weights") != "off"
    Sample.objects.filter(pk=pk).update(uses_weights=is_on)
    said = _("The weights are now used.") if is_on else _("The weights are no longer used.")
    messages.success(request, f"{said} {_('Profiles that were found before stay until you find profiles again.')}")
    return redirect(sample)


def delete_sample(request: HttpRequest, pk: int) -> HttpResponse:
    sample = get_belonging(request, Sample.objects.light(), pk, edit=True)
    if is_confirmed(request):
        sample.delete()
        return redirect(sample.questionnaire)
    return ask_to_confirm(
        request,
        question=_("Delete “%(name)s” for good?") % {"name": sample.name},
        consequence=_("Its rows go with it. Profiles that were found in them stay until you find profiles again."),
        action=_("Delete for good"),
        back=sample.questionnaire.get_absolute_url(),
    )
