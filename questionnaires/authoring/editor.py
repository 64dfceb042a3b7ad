"""The editor's views: one page, on which one thing at a time is open for editing."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from ..access import get_questionnaire
from ..errors import InputError
from ..models import Questionnaire
from . import drafts
from .drafts import Conflict, Draft, Item, editing, fingerprint
from .forms import DetailsForm, PartForm, QuestionForm, StatementsForm
from .images import store_image

# Each takes the draft and the codes in its button's value, and may return the code of what gets the focus.
MOVES: dict[str, Callable[..., str | None]] = {
    "up": lambda draft, code: drafts.shift_question(draft, code, -1),
    "down": lambda draft, code: drafts.shift_question(draft, code, 1),
    "part-up": lambda draft, code: drafts.shift_part(draft, code, -1),
    "part-down": lambda draft, code: drafts.shift_part(draft, code, 1),
    "duplicate": drafts.duplicate_question,
}


def edit_questionnaire(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    if request.method != "POST":
        return _show(request, questionnaire, {"focus": request.GET.get("focus", "")})
    name, code, part, before, *_rest = [*request.POST.get("move", "").split(" "), "", "", ""]
    try:
        with editing(questionnaire) as draft:
            if name == "drop":
                drafts.move_question(draft, code, part, before)
            elif name in MOVES and (copy := MOVES[name](draft, code)):
                name, code = "edit", copy
        _pass_on(request, draft)
    except InputError as error:
        messages.error(request, str(error))
    return _back(questionnaire, f"{'edit' if name == 'drop' else name} {code}")


def edit_details(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = DetailsForm(request.POST or None, initial=vars(questionnaire.draft))

    def save(draft: Draft, seen: str) -> str:
        drafts.edit_details(draft, seen, **form.cleaned_data)
        return "details"

    return _edit(request, questionnaire, "details", questionnaire.draft, form, save)


def add_part(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = PartForm(request.POST or None)
    return _edit(
        request,
        questionnaire,
        "new-part",
        None,
        form,
        lambda draft, _: f"add {drafts.add_part(draft, **form.cleaned_data)}",
    )


def edit_part(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    part = questionnaire.draft.find_part(code)
    form = PartForm(request.POST or None, initial=vars(part) if part else None)

    def save(draft: Draft, seen: str) -> str:
        if "delete" in request.POST:
            drafts.delete_part(draft, code, request.POST["delete"])
        else:
            drafts.edit_part(draft, code, seen, **form.cleaned_data)
        return f"part {code}"

    return _edit(request, questionnaire, f"part {code}", part, form, save, gone=part is None)


def add_questions(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    part = questionnaire.draft.find_part(code)
    last = part.questions[-1] if part and part.questions else None
    form = StatementsForm(request.POST or None, definition=questionnaire.draft, like=last)
    if part and part.is_quiz and last is None:
        form.initial["answer"] = "quiz"

    def save(draft: Draft, seen: str) -> str:
        drafts.add_questions(draft, code, form.questions)
        return f"add {code}"

    return _edit(request, questionnaire, f"add {code}", None, form, save, gone=part is None)


def edit_question(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    question = questionnaire.draft.by_code.get(code)
    form = QuestionForm(request.POST or None, request.FILES or None, definition=questionnaire.draft, like=question)

    def save(draft: Draft, seen: str) -> str:
        if "delete" in request.POST:
            drafts.delete_question(draft, code, seen)
            return "details"
        picture = form.cleaned_data["picture"]
        edited = form.question(store_image(questionnaire, picture) if picture else "")
        drafts.edit_question(draft, code, seen, edited)
        return f"edit {edited.code}"

    return _edit(request, questionnaire, f"edit {code}", question, form, save, gone=question is None)


def _edit(
    request: HttpRequest,
    questionnaire: Questionnaire,
    opened: str,
    item: Item | None,
    form: forms.Form,
    save: Callable[[Draft, str], str],
    *,
    gone: bool = False,
) -> HttpResponse:
    """What was typed stays on the page whenever it cannot be saved, even if its question is gone."""
    if gone and not form.is_bound:
        return _back(questionnaire, "")
    seen = request.POST.get("seen") or (item and fingerprint(item))
    context: dict[str, Any] = {"opened": "gone" if gone else opened, "form": form, "seen": seen}
    if form.is_valid() or "delete" in request.POST:
        try:
            with editing(questionnaire) as draft:
                focus = save(draft, seen or "")
            _pass_on(request, draft)
            return _back(questionnaire, focus)
        except InputError as error:
            form.add_error(None, str(error))
            if isinstance(error, Conflict) and error.current:
                context |= {"theirs": error.current, "seen": fingerprint(error.current)}
    if not form.errors:
        next(iter(form.fields.values())).widget.attrs["autofocus"] = True
    return _show(request, questionnaire, context | {"deletion": item and fingerprint(item, deep=True), "item": item})


def _pass_on(request: HttpRequest, draft: Draft) -> None:
    for note in draft.notes:
        messages.warning(request, note)


def _show(request: HttpRequest, questionnaire: Questionnaire, context: dict[str, Any]) -> HttpResponse:
    return render(
        request, "authoring/editor.html", {"questionnaire": questionnaire, "draft": questionnaire.draft, **context}
    )


def _back(questionnaire: Questionnaire, focus: str) -> HttpResponse:
    return redirect(f"{reverse('edit_questionnaire', args=[questionnaire.pk])}?{urlencode({'focus': focus})}")
