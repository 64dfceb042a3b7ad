"""Starting and following a fit, and naming what it found."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from questionnaires.access import get_belonging, get_questionnaire, may_edit
from questionnaires.errors import InputError

from .. import jobs, naming
from ..engine.mixture.search import DEFAULT_PROFILES
from ..families.sentences import methods_paragraph
from ..families.theory import theory_model
from ..models import Fit, FitStatus, StoredModel
from .dryrun import dry_run_context
from .forms import FitForm, NamingForm, StoppingForm, TheoryForm
from .portraits import portray, typical_answers


@require_POST
def start_fit(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = FitForm(request.POST, questionnaire=questionnaire)
    if not form.is_valid():
        messages.error(request, _("Choose the part and the number of profiles from the lists."))
        return redirect(questionnaire)
    part, with_attempts = form.cleaned_data.get("part", ""), form.cleaned_data.get("with_attempts", False)
    try:
        return redirect(jobs.start_fit(questionnaire, form.options, part=part, with_attempts=with_attempts))
    except InputError as error:
        messages.error(request, str(error))
        return redirect(questionnaire)


@require_POST
def choose_candidate(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_belonging(request, StoredModel.objects.light(), pk, edit=True)
    offered = {str(row.profiles) for row in stored.model.candidates if not row.flaw and stored.fit.options}
    if request.POST.get("profiles") not in offered:
        return redirect(stored)
    return redirect(jobs.start_choosing(stored, int(request.POST["profiles"])))


@require_safe
def show_fit(request: HttpRequest, pk: int) -> HttpResponse:
    fit = get_belonging(request, Fit.objects.all(), pk)
    if "HX-Request" in request.headers:
        if not fit.is_under_way:
            return HttpResponseClientRefresh()
        return render(request, "profiles/fit.html#progress", {"fit": fit})
    if fit.status == FitStatus.DONE and (
        quiz := fit.questionnaire.stored_quizzes.defer("content").filter(part=fit.part).order_by("pk").last()
    ):
        return redirect(quiz)
    if fit.status == FitStatus.DONE and fit.base_id:
        messages.success(request, _("The settings were saved, and the dry run repeated with them."))
        return redirect("show_dry_run", fit.stored_models.light().get().pk)
    if fit.status == FitStatus.DONE and fit.options.get("choose") and fit.part:
        return redirect(fit.stored_models.light().get())
    if fit.status == FitStatus.DONE:
        messages.success(request, _("The search for profiles is done."))
        return redirect(fit.questionnaire)
    context = {
        "fit": fit,
        "questionnaire": fit.questionnaire,
        "may_edit": may_edit(request, fit.questionnaire),
    }
    return render(request, "profiles/fit.html", context)


@require_POST
def cancel_fit(request: HttpRequest, pk: int) -> HttpResponse:
    fit = get_belonging(request, Fit.objects.all(), pk, edit=True)
    jobs.cancel_fit(fit)
    return redirect(fit)


def show_model(request: HttpRequest, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    stored = get_belonging(request, StoredModel.objects.light(), pk, edit=posted)
    matches = naming.match_names(stored)
    texts = stored.texts if stored.is_confirmed else [match.text if match else {} for match in matches]
    form = NamingForm(request.POST if posted else None, texts=texts, count=stored.model.profiles, stamp=stored.texts)
    if form.is_valid():
        naming.name_profiles(stored, form.texts)
        if "use" in request.POST:
            naming.put_in_use(stored)
        messages.success(request, _("The profiles were saved."))
        return redirect(stored.questionnaire)
    context = {
        "stored": stored,
        "model": stored.model,
        "questionnaire": stored.questionnaire,
        "part": stored.fitted_part,
        "form": form,
        "portraits": list(zip(portray(stored), form.pairs, matches, strict=True)),
        "typical": typical_answers(stored),
        "methods": methods_paragraph(stored.model),
        "may_edit": may_edit(request, stored.questionnaire),
    }
    return render(request, "profiles/model.html", context)


def define_theory(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    part = next((part for part in questionnaire.definition.parts if part.code == code and part.modelled), None)
    if part is None:
        raise Http404
    current = questionnaire.stored_models.light().filter(part=code, in_use=True).first()
    wanted = request.POST.get("resize") or request.POST.get("count", "")
    known = current.model.profiles if current and current.model.from_theory else 2
    count = int(wanted) if wanted in map(str, DEFAULT_PROFILES[1:]) else known
    form = TheoryForm(
        request.POST if wanted and "resize" not in request.POST else None, part=part, count=count, current=current
    )
    if form.is_valid():
        jobs.adopt_model(questionnaire, code, theory_model(part, form.typical), texts=form.texts)
        messages.success(request, _("The profiles were saved."))
        return redirect(questionnaire)
    form.initial = {**form.initial, **request.POST.dict()}
    context = {
        "questionnaire": questionnaire,
        "part": part,
        "form": form,
        "current": current,
        "most": DEFAULT_PROFILES[-1],
    }
    return render(request, "profiles/theory.html", context)


def show_dry_run(request: HttpRequest, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    stored = get_belonging(request, StoredModel.objects.light(), pk, edit=posted)
    form = StoppingForm(request.POST if posted else None, model=stored.worded)
    if form.is_valid():
        try:
            return redirect(jobs.start_tuning(stored, form.stopping))
        except InputError as error:
            form.add_error(None, str(error))
    context = {"form": form, "questionnaire": stored.questionnaire, "may_edit": may_edit(request, stored.questionnaire)}
    return render(request, "profiles/dry_run.html", context | dry_run_context(stored))
