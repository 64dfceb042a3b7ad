from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from profiles.catalogue import Catalogue
from profiles.families.mixture import MixtureModel
from profiles.families.quiz import QuizModel
from questionnaires.access import get_belonging, get_questionnaire, user_id
from questionnaires.authoring.views import render_questionnaire
from questionnaires.errors import InputError
from questionnaires.models import Download, Group, Questionnaire, Round, Sample
from questionnaires.models.downloads import DownloadQuerySet
from questionnaires.models.scopes import GroupFilter
from questionnaires.running.filtering import get_filtered_round
from questionnaires.running.views import render_round

from ..reports.absences import explain_withholding
from .building import read_download, start_download
from .formats import CONTENT_TYPES, check_writable, is_slow_to_write, write_table
from .joined import JOINED
from .paper.writing import REPORT, ReportChoices
from .sources import Export
from .tables import OF_MODELS, TABLES

Subject = Questionnaire | Round | Sample

# Each table's title and explanation.
OFFERED = {
    "wide": (_("Answers and profiles"), _("A row for each respondent, with only what was really answered.")),
    "long": (_("The same in long form"), _("A row for each respondent and question.")),
    "probabilities": (
        _("Option probabilities"),
        _("1.0 where a question was answered, a marked prediction where not."),
    ),
    "events": (_("Event log"), _("Time on each page, changed answers, looks at the profile and offers to stop.")),
    "comments": (
        _("Free text and comments"),
        _("Apart from the answers, so that they do not give their writers away."),
    ),
    "parameters": (_("The profiles’ parameters"), _("Each profile’s size, and its probability for every option.")),
    "styles": (_("Styles of answering"), _("The same probabilities for each way of using the scales.")),
    "marks": (_("Marks"), _("Each student’s points in every quiz, in all and for each question.")),
    "quiz": (_("Quiz questions"), _("Each one’s key, skills, difficulty, discrimination and prerequisites.")),
    "codebook": (_("Codebook"), _("What each column of “Answers and profiles” holds.")),
}
TITLES = {name: title for name, (title, _explanation) in OFFERED.items()} | JOINED


def attachment(title: str, suffix: str) -> dict[str, str]:
    """The header that makes a response a download."""
    name = (slugify(title, allow_unicode=True)[:60] or "eduform") + suffix
    return {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or ""}


def _get_subject(request: HttpRequest, kind: str, pk: int) -> Subject:
    if kind == "questionnaires":
        return get_questionnaire(request, pk, scoped=True)
    return get_filtered_round(request, pk) if kind == "rounds" else get_belonging(request, Sample.objects.light(), pk)


def _questionnaire_of(subject: Subject) -> Questionnaire:
    return subject if isinstance(subject, Questionnaire) else subject.questionnaire


def _filter_of(subject: Subject) -> GroupFilter:
    return subject.group_filter if isinstance(subject, Round) else GroupFilter()


def _own_downloads(request: HttpRequest, kind: str, subject: Subject) -> DownloadQuerySet:
    """Not those that were built under another scope than they have now."""
    own = Download.objects.kept().filter(owner_id=user_id(request), scope=_questionnaire_of(subject).scope.digest)
    return own.filter(kind=kind, subject_id=subject.pk).order_by("pk")


def _group_of(download: Download, subject: Subject) -> Group | None:
    groups = _filter_of(subject)
    chosen = next((group for group in groups.offered if group.pk == download.chosen_group), None)
    return replace(groups, chosen=chosen).only


def _title(download: Download) -> str:
    if download.table == REPORT:
        return _("Report for a paper, of model %(id)d") % {"id": ReportChoices.read(download.choices).model}
    return str(TITLES[download.table])


def _name_file(subject: Subject, group: Group | None, ending: str) -> dict[str, str]:
    """The group comes after the subject's name has been cut short."""
    of_group = f"-{slugify(group.name, allow_unicode=True)[:40] or group.pk}" if group else ""
    return attachment(str(subject), f"{of_group}-{ending}")


def _back(kind: str, subject: Subject) -> HttpResponse:
    return redirect(reverse("list_downloads", args=[kind, subject.pk]) + _filter_of(subject).query)


@require_safe
def list_downloads(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    subject = _get_subject(request, kind, pk)
    offered = dict(OFFERED)
    if isinstance(subject, Sample):
        del offered["events"]
        if all(question.stays_in_row and not question.has_other for question in subject.definition.questions):
            del offered["comments"]
    questionnaire = _questionnaire_of(subject)
    models = [stored.model for stored in Catalogue(questionnaire.pk).newest_first]
    if not any(isinstance(model, QuizModel) for model in models):
        del offered["quiz"]
    if not subject.definition.has_marks:
        del offered["marks"]
    if not any(isinstance(model, MixtureModel) and model.fitted.mixture.styles for model in models):
        del offered["styles"]
    if questionnaire.scope.is_limited:
        offered = {name: words for name, words in offered.items() if name not in OF_MODELS}
    context: dict[str, Any] = {"subject": subject, "kind": kind, "tables": offered, "formats": CONTENT_TYPES}
    context["has_names"] = subject.named if isinstance(subject, Round) else isinstance(subject, Questionnaire)
    asked_for = _own_downloads(request, kind, subject)
    context["downloads"] = [(each, _title(each), _group_of(each, subject)) for each in asked_for]
    if isinstance(subject, Round):
        template = "reports/withheld.html" if (reason := explain_withholding(subject)) else "exports/round.html"
        return render_round(request, subject, template, withheld=reason, **context)
    if isinstance(subject, Questionnaire):
        return render_questionnaire(request, subject, "exports/questionnaire.html", **context)
    context["questionnaire"] = questionnaire
    return render(request, "exports/downloads.html", context)


@require_safe
@never_cache
def download_table(request: HttpRequest, kind: str, pk: int, table: str, suffix: str) -> HttpResponseBase:
    subject = _get_subject(request, kind, pk)
    if table not in TABLES or suffix not in CONTENT_TYPES:
        raise Http404
    scope, groups = _questionnaire_of(subject).scope, _filter_of(subject)
    if table in OF_MODELS and scope.is_limited:
        raise PermissionDenied
    labels, pseudonyms = "labels" in request.GET, "pseudonyms" in request.GET
    try:
        export = Export(subject, pseudonyms=pseudonyms)
        found = TABLES[table](export, labels=labels)
        if is_slow_to_write(found, suffix):
            check_writable(found, suffix)
            wanted = {"kind": kind, "subject_id": pk, "table": table, "suffix": suffix, "labels": labels}
            wanted |= {"pseudonyms": pseudonyms, "scope": scope.digest}
            wanted["chosen_group"] = groups.chosen.pk if groups.chosen else 0
            download = start_download(owner_id=user_id(request), questionnaire=export.questionnaire, **wanted)
            return redirect(download.get_absolute_url() + groups.query)
        content = write_table(found, suffix)
    except InputError as error:
        messages.error(request, str(error))
        return _back(kind, subject)
    headers = _name_file(subject, groups.only, f"{table}.{suffix}")
    return StreamingHttpResponse(content, content_type=CONTENT_TYPES[suffix], headers=headers)


@never_cache
def show_download(request: HttpRequest, kind: str, pk: int, number: int) -> HttpResponse:
    subject = _get_subject(request, kind, pk)
    same = _own_downloads(request, kind, subject).filter(pk=number)
    if "cancel" in request.POST:
        same.discard()
        return _back(kind, subject)
    download = same.first()
    if "HX-Request" in request.headers:
        if download and download.is_under_way:
            return render(request, "exports/building.html#progress", {"download": download})
        return HttpResponseClientRefresh()
    if download is None:
        return _say_gone(request, kind, subject)
    context: dict[str, Any] = {"download": download, "subject": subject, "title": _title(download)}
    context["model_id"] = ReportChoices.read(download.choices).model if download.table == REPORT else None
    context |= {"group": _group_of(download, subject), "query": _filter_of(subject).query}
    return render(request, "exports/building.html", context | {"questionnaire": download.questionnaire})


@require_safe
@never_cache
def fetch_download(request: HttpRequest, kind: str, pk: int, number: int) -> HttpResponseBase:
    subject = _get_subject(request, kind, pk)
    download = _own_downloads(request, kind, subject).filter(pk=number).first()
    if download is None:
        return _say_gone(request, kind, subject)
    if not download.is_done:
        return redirect(download)
    headers = _name_file(subject, _group_of(download, subject), str(download)) | {"Content-Length": str(download.size)}
    content_type = "text/html; charset=utf-8" if download.table == REPORT else CONTENT_TYPES[download.suffix]
    return StreamingHttpResponse(read_download(download), content_type=content_type, headers=headers)


def _say_gone(request: HttpRequest, kind: str, subject: Subject) -> HttpResponse:
    message = _("That file is gone: it is kept for an hour, or until its responses or keys change. Ask again.")
    messages.warning(request, message)
    return _back(kind, subject)
