"""The Languages tab, and each language's pages."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from ...access import get_questionnaire
from ...errors import InputError
from ...models import Questionnaire
from ...schema.definition import Definition
from ...schema.languages import ENGLISH_LANGUAGE_NAMES, OWN_LANGUAGE_NAMES
from ...translating import is_right_to_left
from ..views import render_questionnaire
from . import sheets, storing
from .forms import ShownRow, TranslationSheetForm, read_rows
from .rows import DraftOriginals, Gaps, find_gaps
from .weighing import Weighed

ROWS_PER_PAGE, MOST_REPORTED = 50, 300
WRITERS = {
    "xlsx": (sheets.write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": (sheets.write_csv, "text/csv; charset=utf-8"),
}


@never_cache
def list_languages(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    if request.method == "POST":
        return _change_languages(request, questionnaire)
    draft = questionnaire.draft
    others = [code for code in ENGLISH_LANGUAGE_NAMES if code not in draft.languages]
    return render_questionnaire(
        request,
        questionnaire,
        "languages/list.html",
        own=ENGLISH_LANGUAGE_NAMES[draft.language],
        languages=find_gaps(questionnaire, draft),
        published=questionnaire.definition.languages,
        is_unpublished=bool(draft.questions) and draft.translations != questionnaire.definition.translations,
        others=sorted((ENGLISH_LANGUAGE_NAMES[code], OWN_LANGUAGE_NAMES[code], code) for code in others),
    )


def _change_languages(request: HttpRequest, questionnaire: Questionnaire) -> HttpResponse:
    try:
        if (language := request.POST.get("remove")) is None:
            storing.add_language(questionnaire, language := request.POST.get("add", ""))
            return redirect("edit_translation", questionnaire.pk, language)
        if questionnaire.draft.find_translation(language):
            storing.remove_language(questionnaire, language)
            message = _("%(name)s was removed from the draft. Undo, in the editor, brings it back.")
            messages.success(request, message % {"name": ENGLISH_LANGUAGE_NAMES[language]})
    except InputError as error:
        messages.error(request, str(error))
    return redirect("list_languages", questionnaire.pk)


@never_cache
def edit_translation(request: HttpRequest, pk: int, language: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    if request.method == "POST" and language in ENGLISH_LANGUAGE_NAMES:
        return _save_rows(request, questionnaire, language)
    draft, show = questionnaire.draft, request.GET.get("show", "")
    if draft.find_translation(language) is None:
        return redirect("list_languages", pk)
    originals = DraftOriginals(questionnaire, draft)
    rows = originals.rows(language)
    gaps = Gaps.among(language, rows)
    if show == "apart":
        rows = originals.rows(language, apart=True)
    elif show == "gaps":
        rows = [row for row in rows if row.is_gap]
    page = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"rows": [ShownRow(row, row.text) for row in page], "page": page, "show": show, "gaps": gaps}
    return render(request, "languages/edit.html", _describe(questionnaire, draft, language) | context)


def _save_rows(request: HttpRequest, questionnaire: Questionnaire, language: str) -> HttpResponse:
    offers, show = read_rows(request.POST), request.GET.get("show", "")
    try:
        weighing = storing.take_offers(questionnaire, language, offers, apart=show == "apart", whole=True)
    except InputError as error:
        weighed, problem = [Weighed(offer, None, offer.text) for offer in offers], str(error)
    else:
        weighed, problem = weighing.weighed, ""
    lost = [each for each in weighed if each.is_lost]
    if problem or lost or any(each.is_held for each in weighed):
        context = _describe(questionnaire, questionnaire.draft, language) | {"show": show, "problem": problem}
        context |= {"is_refused": True, "rows": [ShownRow.again(each) for each in weighed if each.row], "lost": lost}
        return render(request, "languages/edit.html", context)
    messages.success(request, _("Translations saved: %(count)d.") % {"count": sum(each.is_taken for each in weighed)})
    return redirect(_next_address(request, weighed))


def _next_address(request: HttpRequest, weighed: list[Weighed]) -> str:
    """Gaps that are filled leave their list, so its next ones move up onto the same page."""
    query, number = request.GET.copy(), request.GET.get("page", "1")
    has_moved_up = query.get("show") == "gaps" and any(each.is_taken for each in weighed)
    if "next" in request.POST and number.isdecimal() and len(number) < 9 and not has_moved_up:
        query["page"] = str(int(number) + 1)
    return f"{request.path}?{query.urlencode()}".removesuffix("?")


@never_cache
def exchange_sheet(request: HttpRequest, pk: int, language: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    draft = questionnaire.draft
    if draft.find_translation(language) is None:
        return redirect("list_languages", pk)
    if (suffix := request.GET.get("as", "")) in WRITERS:
        return _download(questionnaire, draft, language, suffix)
    form = TranslationSheetForm(request.POST, request.FILES) if request.method == "POST" else TranslationSheetForm()
    context = _describe(questionnaire, draft, language)
    if form.is_valid():
        try:
            offers = sheets.read_offers(form.cleaned_data["file"], language)
            weighed = storing.take_offers(questionnaire, language, offers).weighed
            return render(request, "languages/report.html", context | _report(weighed))
        except InputError as error:
            form.add_error("file", str(error))
    return render(request, "languages/sheet.html", context | {"form": form})


def _download(questionnaire: Questionnaire, draft: Definition, language: str, suffix: str) -> HttpResponse:
    write, content_type = WRITERS[suffix]
    rows = [row for row in DraftOriginals(questionnaire, draft).rows(language) if not row.first.is_fixed]
    name = f"{slugify(draft.title, allow_unicode=True)[:60] or 'eduform'}-{language}.{suffix}"
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(write(rows, draft.language, language), content_type=content_type, headers=headers)


def _report(weighed: list[Weighed]) -> dict[str, Any]:
    groups = {
        "taken": [each for each in weighed if each.is_taken],
        "held": [each for each in weighed if each.is_held],
        "unmatched": [each for each in weighed if each.row is None],
    }
    counts = {name: len(group) for name, group in groups.items()}
    counts["unchanged"] = len(weighed) - sum(counts.values())
    listed = {name: group[:MOST_REPORTED] for name, group in groups.items()}
    return {**listed, "counts": counts, "rows": list(map(ShownRow.again, listed["held"]))}


def _describe(questionnaire: Questionnaire, draft: Definition, language: str) -> dict[str, Any]:
    return {
        "questionnaire": questionnaire,
        "code": language,
        "name": ENGLISH_LANGUAGE_NAMES[language],
        "direction": "rtl" if is_right_to_left(language) else "ltr",
        "own_code": draft.language,
        "own": ENGLISH_LANGUAGE_NAMES[draft.language],
        "is_removed": draft.find_translation(language) is None,
    }


def warn_of_live_gaps(request: HttpRequest, questionnaire: Questionnaire) -> None:
    """After a change that open rounds follow at once, and so without the check before publishing."""
    if names := [gaps.name for gaps in find_gaps(questionnaire, questionnaire.draft) if gaps.live]:
        message = _("Some of these words are still to be translated or checked, under Languages: %(names)s.")
        messages.warning(request, message % {"names": ", ".join(names)})
