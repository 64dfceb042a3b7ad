"""Naming profiles, defining them from theory, and setting when students may stop."""

from collections.abc import Sequence
from itertools import zip_longest

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from questionnaires.access import get_belonging, get_questionnaire
from questionnaires.authoring.languages.views import warn_of_live_gaps
from questionnaires.errors import InputError
from questionnaires.models import Questionnaire
from questionnaires.schema.definition import Part

from .. import jobs
from ..catalogue import Catalogue, adopt_model, name_profiles, put_in_use
from ..engine.mixture.finding.kinds import MIXTURES
from ..engine.mixture.finding.search import DEFAULT_PROFILES
from ..families.methods import methods_paragraph
from ..families.mixture import MixtureModel
from ..families.protocol import Words
from ..families.sentences import describe_kind, describe_number
from ..families.theory import read_typical, theory_model
from ..families.weighting import describe_weighted_fit
from ..models import FitAction, StoredModel
from .dryrun import dry_run_context
from .forms import NamingForm, StoppingForm, TheoryForm
from .levels import measure_levels, suggest_names
from .matching import Match, match_names
from .pages import render_model, start_tuning
from .plot import plot_profiles
from .portraits import commonest_answers, portray


def show_profiles(request: HttpRequest, stored: StoredModel, model: MixtureModel) -> HttpResponse:
    matches, levels = match_names(stored, model), measure_levels(model)
    suggested = [""] * model.profiles if stored.is_named else suggest_names(levels, model.profiles)
    # Students read the names, so English ones are filled in only for an English questionnaire.
    is_english = stored.questionnaire.definition.language == "en"
    words = stored.words if stored.is_named else _first_words(matches, suggested if is_english else [])
    posted = request.POST if request.method == "POST" else None
    form = NamingForm(posted, words=words, count=model.profiles, stamp=stored.texts)
    if form.is_valid():
        name_profiles(stored, form.words)
        if "use" in request.POST:
            put_in_use(stored)
        messages.success(request, _("The profiles were saved."))
        warn_of_live_gaps(request, stored.questionnaire)
        return redirect(stored.questionnaire)
    return render_model(
        request,
        stored,
        "profiles/model.html",
        fitted=model.fitted,
        form=form,
        portraits=list(zip(portray(model, stored.words), form.pairs, matches, suggested, strict=True)),
        plot=plot_profiles(levels),
        commonest=commonest_answers(model),
        has_scales=any(question.ordered and len(question.options) > 2 for question in model.questions),
        weighting=describe_weighted_fit(model.fitted.weighting),
        kind=describe_kind(model.fitted),
        number=describe_number(model.fitted),
        methods=methods_paragraph(model.fitted),
    )


def _first_words(matches: Sequence[Match | None], suggested: Sequence[str]) -> list[Words]:
    """The teacher's earlier words where they may still fit, else a suggested name."""
    pairs = zip_longest(matches, suggested)
    return [match.words if match else Words(name or "", "") for match, name in pairs]


def show_dry_run(request: HttpRequest, stored: StoredModel, model: MixtureModel) -> HttpResponse:
    form = StoppingForm(request.POST if request.method == "POST" else None, model=model)
    if form.is_valid() and (started := start_tuning(stored, form, form.stopping)):
        return started
    return render_model(request, stored, "profiles/dry_run.html", form=form, **dry_run_context(stored, model))


@require_POST
def choose_candidate(request: HttpRequest, pk: int) -> HttpResponse:
    stored = get_belonging(request, StoredModel.objects.light(), pk, edit=True)
    if not isinstance(model := stored.model, MixtureModel) or stored.fit.action != FitAction.FIND:
        return redirect(stored)
    fitted, mixture = model.fitted, request.POST.get("mixture")
    usable = {str(row.profiles): row.profiles for row in fitted.candidates if row.is_usable}
    changes: dict[str, object]
    if profiles := usable.get(request.POST.get("profiles", "")):
        same_kind = "auto" if fitted.held_out else fitted.mixture.kind
        changes = {"choose": profiles, "mixture": same_kind, "overrules": fitted.is_kind_by_hand}
    elif mixture in MIXTURES:
        changes = {"mixture": mixture, "overrules": mixture != "auto"}
    else:
        return redirect(stored)
    try:
        return redirect(jobs.start_choosing(stored, **changes))
    except InputError as error:
        messages.error(request, str(error))
        return redirect(stored)


def define_theory(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    part = questionnaire.definition.find_part(code)
    if part is None or not part.modelled:
        raise Http404
    current = Catalogue(pk).last_chosen(part)
    typical = _typical_of(current)
    wanted = request.POST.get("resize") or request.POST.get("count", "")
    form = TheoryForm(
        request.POST if wanted and "resize" not in request.POST else None,
        part=part,
        count=int(wanted) if wanted in map(str, DEFAULT_PROFILES[1:]) else len(typical) or 2,
        current=current,
        typical=typical,
    )
    if form.is_valid():
        _save_theory(questionnaire, part, form)
        messages.success(request, _("The profiles were saved."))
        warn_of_live_gaps(request, questionnaire)
        return redirect(questionnaire)
    form.initial = {**form.initial, **request.POST.dict()}
    context = {
        "questionnaire": questionnaire,
        "part": part,
        "form": form,
        "replaces_found": current is not None and not typical,
        "is_calibrated": bool(typical) and current is not None and current.model.rule.stops_early,
        "most": DEFAULT_PROFILES[-1],
    }
    return render(request, "profiles/theory.html", context)


def _typical_of(stored: StoredModel | None) -> list[dict[str, str]]:
    """Each profile's typical answers; none unless they were defined from theory."""
    if stored and isinstance(model := stored.model, MixtureModel) and model.fitted.from_theory:
        return read_typical(model)
    return []


def _save_theory(questionnaire: Questionnaire, part: Part, form: TheoryForm) -> None:
    """Only other typical answers make another model."""
    in_use = Catalogue(questionnaire.pk).in_use(part)
    if in_use and _typical_of(in_use) == form.typical:
        name_profiles(in_use, form.words)
    else:
        model = theory_model(part, form.typical)
        adopt_model(questionnaire, part.code, model, action=FitAction.THEORY, words=form.words)
