"""The pages of a round's results."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from profiles.catalogue import Catalogue
from questionnaires.anonymity import reason_to_withhold, smallest_group
from questionnaires.models import Round
from questionnaires.running.counts import count_attempts
from questionnaires.running.links import student_link
from questionnaires.running.views import get_named_attempt, get_round, render_round

from ..reports import comparison
from ..reports.monitoring import monitor
from ..reports.overview import measure_readiness
from ..reports.questions import examine_questions, summarise_questions
from ..reports.quizzes import summarise_quizzes
from ..reports.respondents import Respondents, load_respondents
from ..reports.savings import tabulate_savings
from ..reports.spread import spread_profiles
from ..reports.students import describe_student, student_profiles
from ..reports.subscales import find_subscales, measure_reliability, score

STUDENTS_PER_PAGE = 200
SHOWN_WRITINGS = 500  # for each question; the download has them all


def results_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page of a round's answers, which an anonymous round may still be withholding."""

    @require_safe
    @never_cache
    @wraps(view)
    def wrapped(request: HttpRequest, pk: int, **arguments: Any) -> HttpResponse:
        round_ = get_round(request, pk)
        if reason := reason_to_withhold(round_):
            return render_round(request, round_, "reports/withheld.html", withheld=reason)
        return view(request, round_, **arguments)

    return wrapped


@require_safe
@never_cache
def show_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk)
    withheld = reason_to_withhold(round_)
    context = {"link": student_link(request, round_), "counts": count_attempts(round_), "withheld": withheld}
    results = {} if withheld else _results(round_, load_respondents(round_))
    return render_round(request, round_, "reports/round.html", **context, **_models(round_), **results)


def _models(round_: Round) -> dict[str, Any]:
    """What keeps the round's students from a short form or a result."""
    catalogue, latest = Catalogue(round_.questionnaire_id), round_.questionnaire.definition
    in_use = {part: catalogue.in_use(part, round_.version_id) for part in round_.definition.parts}
    modelled_now = {part.code for part in latest.parts if catalogue.telling(part)}
    has_models = any(in_use.values()) or bool(modelled_now)
    return {
        "unnamed": [(part.title, stored) for part, stored in in_use.items() if stored and stored.needs_names],
        "left_behind": [part for part, stored in in_use.items() if stored is None and part.code in modelled_now],
        "readiness": None if has_models else measure_readiness(round_.questionnaire),
    }


@results_view
def print_report(request: HttpRequest, round_: Round) -> HttpResponse:
    respondents = load_respondents(round_)
    savings = tabulate_savings(respondents, named=round_.named)
    context = {"counts": count_attempts(round_), "savings": savings, "in_print": True}
    return render_round(request, round_, "reports/report.html", **context, **_results(round_, respondents))


def _results(round_: Round, respondents: Respondents) -> dict[str, Any]:
    subscales = find_subscales(round_.definition)
    means = [each.mean() for each in score(respondents, subscales)]
    return {
        "shown": len(respondents),
        "shown_writings": SHOWN_WRITINGS,
        "quizzes": summarise_quizzes(respondents),
        "spreads": spread_profiles(respondents, fewest=smallest_group(round_)),
        "subscales": list(
            zip(
                subscales,
                means,
                measure_reliability(respondents, subscales, round_.questionnaire.samples.light().last()),
                strict=True,
            )
        ),
        "summaries": summarise_questions(respondents),
    }


@results_view
def check_round(request: HttpRequest, round_: Round) -> HttpResponse:
    """It replays attempts, so the round's page loads it after itself."""
    template = "reports/check.html" + ("#checks" if "HX-Request" in request.headers else "")
    return render_round(request, round_, template, checks=monitor(load_respondents(round_)))


@results_view
def show_wording(request: HttpRequest, round_: Round) -> HttpResponse:
    return render_round(request, round_, "reports/wording.html", rows=examine_questions(load_respondents(round_)))


@results_view
def show_savings(request: HttpRequest, round_: Round) -> HttpResponse:
    savings = tabulate_savings(load_respondents(round_), named=round_.named)
    return render_round(request, round_, "reports/savings.html", savings=savings)


@results_view
def compare_groups(request: HttpRequest, round_: Round) -> HttpResponse:
    backgrounds = {q.code: q for q in round_.definition.questions if q.background and q.options}
    others = round_.questionnaire.rounds.filter(simulated=round_.simulated).exclude(pk=round_.pk)
    rounds = {str(other.pk): other for other in others}
    chosen, sides, held_back = request.GET.get("by", ""), list[comparison.Side](), False
    if chosen in backgrounds:
        sides, held_back = comparison.split_respondents(
            load_respondents(round_), backgrounds[chosen], named=round_.named
        )
    elif chosen in rounds and not (held_back := bool(reason_to_withhold(rounds[chosen]))):
        sides = [comparison.whole(load_respondents(each), each.name) for each in (round_, rounds[chosen])]
    fewest = max(smallest_group(each) for each in (round_, rounds.get(chosen, round_)))
    context = {"backgrounds": backgrounds, "rounds": rounds, "chosen": chosen, "held_back": held_back}
    return render_round(
        request,
        round_,
        "reports/compare.html",
        sides=sides,
        measures=comparison.compare(sides, fewest=fewest),
        **context,
    )


@results_view
def list_students(request: HttpRequest, round_: Round) -> HttpResponse:
    if not round_.named:
        raise Http404
    attempts = round_.attempts.begun()
    page = Paginator(attempts.order_by("name", "started_at"), STUDENTS_PER_PAGE).get_page(request.GET.get("page"))
    return render_round(request, round_, "reports/students.html", page=page, students=student_profiles(round_, page))


@results_view
def show_student(request: HttpRequest, round_: Round, attempt_id: str) -> HttpResponse:
    attempt = get_named_attempt(round_, attempt_id)
    return render_round(
        request, round_, "reports/student.html", attempt=attempt, parts=describe_student(round_, attempt)
    )
