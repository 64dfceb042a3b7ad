"""Starting and following a fit, and naming what it found."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from questionnaires.access import get_belonging, get_questionnaire, may_edit
from questionnaires.errors import InputError

from . import fitting, naming
from .forms import FitForm, NamingForm, StoppingForm
from .models import Fit, FitStatus, StoredModel
from .reports.dryrun import dry_run_context
from .reports.portraits import portray


@require_POST
def start_fit(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = FitForm(request.POST, questionnaire=questionnaire)
    if not form.is_valid():
        messages.error(request, _("Choose the part and the number of profiles from the lists."))
        return redirect(questionnaire)
    part, with_attempts = form.cleaned_data.get("part", ""), form.cleaned_data.get("with_attempts", False)
    return redirect(fitting.start_fit(questionnaire, form.options, part=part, with_attempts=with_attempts))


@require_safe
def show_fit(request: HttpRequest, pk: int) -> HttpResponse:
    fit = get_belonging(request, Fit.objects.all(), pk)
    if "HX-Request" in request.headers:
        if not fit.is_under_way:
            return HttpResponseClientRefresh()
        return render(request, "profiles/fit.html#progress", {"fit": fit})
    if fit.status == FitStatus.DONE and fit.base_id:
        messages.success(request, _("The settings were saved, and the dry run repeated with them."))
        return redirect("show_dry_run", fit.stored_models.light().get().pk)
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
    fitting.cancel_fit(fit)
    return redirect(fit)


def show_model(request: HttpRequest, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    stored = get_belonging(request, StoredModel.objects.light(), pk, edit=posted)
    form = NamingForm(request.POST if posted else None, stored=stored)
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
        "portraits": [(portrait, form.pair(index)) for index, portrait in enumerate(portray(stored))],
        "may_edit": may_edit(request, stored.questionnaire),
    }
    return render(request, "profiles/model.html", context)


def show_dry_run(request: HttpRequest, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    stored = get_belonging(request, StoredModel.objects.light(), pk, edit=posted)
    form = StoppingForm(request.POST if posted else None, model=stored.model)
    if form.is_valid():
        try:
            return redirect(fitting.start_tuning(stored, form.stopping))
        except InputError as error:
            form.add_error(None, str(error))
    context = {"form": form, "questionnaire": stored.questionnaire, "may_edit": may_edit(request, stored.questionnaire)}
    return render(request, "profiles/dry_run.html", context | dry_run_context(stored))
