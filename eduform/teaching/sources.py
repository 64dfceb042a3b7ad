"""What a page of results is about: a round or an imported sample."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.access import get_belonging, may_edit
from questionnaires.anonymity import smallest_group
from questionnaires.models import Round, Sample
from questionnaires.running.filtering import get_filtered_round
from questionnaires.running.views import render_round

from ..reports.absences import explain_withholding
from ..reports.weights import examine_weights

View = Callable[..., HttpResponse]


def results_view(view: View) -> View:
    """For a page of answers, which keeps to the chosen group. An anonymous round may still be withholding them."""

    @require_safe
    @never_cache
    @wraps(view)
    def wrapped(request: HttpRequest, pk: int, of_sample: bool = False, **arguments: Any) -> HttpResponse:
        source = get_belonging(request, Sample.objects.all(), pk) if of_sample else get_filtered_round(request, pk)
        if reason := withholding(source):
            return render_source(request, source, "reports/withheld.html", withheld=reason)
        return view(request, source, **arguments)

    return wrapped


def render_source(request: HttpRequest, source: Round | Sample, template: str, **context: Any) -> HttpResponse:
    if isinstance(source, Round):
        return render_round(request, source, template, frame="running/base.html", **context)
    shared: dict[str, Any] = {"frame": "reports/sample.html", "sample": source, "questionnaire": source.questionnaire}
    shared["weights"] = examine_weights(source)
    return render(request, template, shared | {"may_edit": may_edit(request, source.questionnaire)} | context)


def withholding(source: Round | Sample) -> str:
    return explain_withholding(source) if isinstance(source, Round) else ""


def fewest_shown(source: Round | Sample) -> int:
    return smallest_group(source) if isinstance(source, Round) else 1
