from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from profiles.families.mixture import MixtureModel
from profiles.models import FitAction, StoredModel
from questionnaires.access import get_belonging, user_id
from questionnaires.models import Download

from ...analysis.drawing import draw_panels
from ...analysis.number import draw_elbow
from ..building import start_download
from .forms import ReportForm
from .writing import REPORT, ReportChoices


def _get_mixture(request: HttpRequest, pk: int) -> tuple[StoredModel, MixtureModel]:
    stored = get_belonging(request, StoredModel.objects.light(), pk)
    if not isinstance(stored.model, MixtureModel):
        raise Http404
    return stored, stored.model


def ask_for_report(request: HttpRequest, pk: int) -> HttpResponse:
    """Readers may too: it changes nothing, and tells no more than the downloads do."""
    stored, model = _get_mixture(request, pk)
    questionnaire = stored.questionnaire
    own = {"owner_id": user_id(request), "questionnaire": questionnaire, "scope": questionnaire.scope.digest}
    own |= {"kind": "questionnaires", "subject_id": questionnaire.pk, "table": REPORT, "suffix": "html"}
    if request.method == "POST":
        form = ReportForm(request.POST, stored=stored, model=model)
        if form.is_valid():
            return redirect(start_download(**own, labels=False, choices=form.choices.write()))
    else:
        form = ReportForm(None, stored=stored, model=model)
        earlier = (ReportChoices.read(each.choices) for each in Download.objects.kept().filter(**own).order_by("-pk"))
        form.initial = next((vars(choices) for choices in earlier if choices.model == stored.pk), {})
    context = {"stored": stored, "questionnaire": questionnaire, "part": stored.latest_part, "form": form}
    context |= {"fitted": model.fitted, "has_own_rows": stored.fit.action == FitAction.FIND}
    return render(request, "exports/report.html", context)


@require_safe
def show_elbow(request: HttpRequest, pk: int) -> HttpResponse:
    candidates = _get_mixture(request, pk)[1].fitted.candidates
    if len(candidates) < 2:
        raise Http404
    return HttpResponse(draw_panels(draw_elbow(candidates))[0], content_type="image/svg+xml")
