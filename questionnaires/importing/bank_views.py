from functools import partial
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from ..access import get_questionnaire, get_upload, user_id
from ..errors import InputError
from ..models import Questionnaire, Upload
from ..reading.banks.bank import Bank
from ..reading.files.text import ENCODINGS, SEPARATORS
from ..reading.surveys import Survey, read_survey
from ..schema.definition import Question
from ..schema.kinds.ticks import split_ticks
from ..schema.languages import MOST_LANGUAGES
from .question_forms import COLUMN_USES, KEY_FORM_NAMES, QuestionsForm, SheetChoices, describe_header, describe_reading
from .question_surveys import plan_survey
from .question_uploads import holds_questions, load_image, load_questions, store_questions
from .questions import NEW_PART, QuestionPlan, carry_out, plan_bank, plan_sheet

Context = dict[str, Any]
LONGEST_QUERY = 3000  # the server refuses an address of 4,094


def upload_questions(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = QuestionsForm(request.POST, request.FILES) if request.method == "POST" else QuestionsForm()
    if form.is_valid():
        name, source = form.cleaned_data["file"]
        upload = store_questions(source, owner_id=user_id(request), questionnaire=questionnaire, name=name)
        return redirect("preview_questions", upload.pk)
    return render(request, "importing/questions.html", {"form": form, "questionnaire": questionnaire})


def _get_questions_upload(request: HttpRequest, pk: int) -> tuple[Upload, Questionnaire]:
    upload = get_upload(request, pk)
    if not holds_questions(upload) or upload.questionnaire is None:
        raise Http404
    return upload, upload.questionnaire


@never_cache
def preview_questions(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        upload, questionnaire = _get_questions_upload(request, pk)
    except Http404:
        # Back leads here once the questions have been added.
        return render(request, "importing/questions_gone.html", status=404)
    if "discard" in request.POST:
        upload.discard()
        return redirect("upload_questions", questionnaire.pk)
    if "update" in request.POST and len(query := _as_query(request.POST)) <= LONGEST_QUERY:
        # So that Back and reloading work.
        return redirect(f"{request.path}?{query}")
    choices = request.POST or request.GET
    name = PurePath(upload.name).stem.replace("_", " ").strip()
    title = name if name and questionnaire.draft.parts else questionnaire.title
    plan = QuestionPlan.begin(questionnaire, title=title, home=choices.get("home", ""))
    context: Context = {"upload": upload, "questionnaire": questionnaire, "plan": plan, "new_part": NEW_PART}
    source = load_questions(upload)
    try:
        if isinstance(source, Bank):
            plan_bank(plan, source.only(_choose_categories(source, choices, context)))
        elif survey := read_survey(source):
            _plan_survey(plan, survey, source, choices, context)
        else:
            _plan_sheet(plan, source, choices, context)
        plan.check()
        if "confirm" in request.POST:
            _check_ready(plan, request.POST, context)
            messages.success(request, " ".join(carry_out(plan, partial(load_image, upload))))
            upload.discard()
            return redirect("edit_questionnaire", questionnaire.pk)
    except InputError as error:
        context["problem"] = str(error)
    context["parts"] = [(part, [(each, _right_codes(each)) for each in part.questions]) for part in plan.parts]
    return render(request, "importing/questions_preview.html", context)


def _as_query(posted: QueryDict) -> str:
    choices = posted.copy()
    for name in ("csrfmiddlewaretoken", "update", "reading"):
        choices.pop(name, None)
    return choices.urlencode()


def _plan_survey(plan: QuestionPlan, survey: Survey, content: bytes, posted: QueryDict, context: Context) -> None:
    if (language := posted.get("language", "")) in survey.languages[1:]:
        survey = read_survey(content, language) or survey
    context |= {"survey": survey, "reading": survey.language}
    names = [name for name in survey.languages[:MOST_LANGUAGES] if name != survey.language]
    others = filter(None, (read_survey(content, name) for name in names))
    plan_survey(plan, survey, _choose_categories(survey.bank, posted, context), others)


def _choose_categories(bank: Bank, posted: QueryDict, context: Context) -> set[str]:
    """They are posted by their places."""
    places = {str(place): name for place, name in enumerate(bank.categories)}
    ticked = posted.getlist("category") if "has_categories" in posted else places
    chosen = {places[place] for place in ticked if place in places}
    context["bank"] = bank
    context["categories"] = [(name, count, name in chosen) for name, count in bank.categories.items()]
    return chosen


def _plan_sheet(plan: QuestionPlan, content: bytes, posted: QueryDict, context: Context) -> None:
    is_workbook = content.startswith((b"PK", b"\xd0\xcf"))
    context |= {"posted": posted, "is_text": not is_workbook, "encodings": ENCODINGS, "separators": SEPARATORS}
    context["is_sheet"] = True
    sheet = SheetChoices(posted).read(content)
    context |= {
        "sheet": sheet,
        "columns": list(zip(sheet.names, sheet.examples, sheet.roles, strict=True)),
        "uses": COLUMN_USES,
        "header": describe_header(sheet),
        "reading": describe_reading(sheet),
    }
    if not {"text", "code"} & set(sheet.roles):
        raise InputError(_("Say which column holds the wording, and what the others hold."))
    plan_sheet(plan, sheet)
    if plan.unclear or sheet.key_form:
        readings = plan.unclear.readings if plan.unclear else {}
        forms = readings or [form for form in KEY_FORM_NAMES if form != "code" or form == sheet.key_form]
        context["key_forms"] = [(form, KEY_FORM_NAMES[form], readings.get(form)) for form in forms]


def _check_ready(plan: QuestionPlan, posted: QueryDict, context: Context) -> None:
    if plan.unclear:
        raise InputError(_("Say how the right answers are written."))
    if "reading" in posted and posted["reading"] != context.get("reading"):
        raise InputError(_("The file is now read as you chose. Check its questions below, and then add them."))
    if not plan.parts:
        raise InputError(_("There is nothing to add."))


def _right_codes(question: Question) -> set[str]:
    return {code for key in question.keys for code in split_ticks(key)}


def show_upload_image(request: HttpRequest, pk: int, digest: str) -> HttpResponse:
    upload, _questionnaire = _get_questions_upload(request, pk)
    if not (image := load_image(upload, digest)):
        raise Http404
    return HttpResponse(image, content_type="image/webp", headers={"Cache-Control": "private, max-age=7200"})
