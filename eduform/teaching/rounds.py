"""The pages of a round's results."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.anonymity import reason_to_withhold, smallest_group
from questionnaires.models import Round
from questionnaires.running.counts import count_attempts
from questionnaires.running.links import student_link
from questionnaires.running.views import get_named_attempt, get_round, render_round
from questionnaires.running.writings import gather_writings

from ..reports import comparison
from ..reports.group import load_group
from ..reports.monitoring import monitor_round
from ..reports.overview import measure_readiness, part_states
from ..reports.questions import examine_questions, summarise_questions
from ..reports.quizzes import summarise_quizzes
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
    states, withheld = part_states(round_.questionnaire), reason_to_withhold(round_)
    context = {
        "link": student_link(request, round_),
        "counts": count_attempts(round_),
        "withheld": withheld,
        "unnamed": [s.in_use for s in states if s.in_use and s.in_use.model.profiles > 1 and not s.in_use.is_confirmed],
        "readiness": None
        if any(state.in_use or state.quiz for state in states)
        else measure_readiness(round_.questionnaire),
    }
    return render_round(request, round_, "reports/round.html", **context, **({} if withheld else _results(round_)))


@results_view
def print_report(request: HttpRequest, round_: Round) -> HttpResponse:
    context = {"counts": count_attempts(round_), "savings": tabulate_savings(round_), "in_print": True}
    return render_round(request, round_, "reports/report.html", **context, **_results(round_))


def _results(round_: Round) -> dict[str, Any]:
    group, subscales = load_group(round_), find_subscales(round_.definition)
    means = [each.mean() for each in score(group, subscales)]
    return {
        "shown": len(group.cells),
        "shown_writings": SHOWN_WRITINGS,
        "quizzes": summarise_quizzes(group),
        "spreads": spread_profiles(group, fewest=smallest_group(round_)),
        "subscales": list(
            zip(
                subscales,
                means,
                measure_reliability(group, subscales, round_.questionnaire.samples.light().last()),
                strict=True,
            )
        ),
        "summaries": summarise_questions(group, gather_writings(round_)),
    }


@results_view
def check_round(request: HttpRequest, round_: Round) -> HttpResponse:
    """It replays attempts, so the round's page loads it after itself."""
    template = "reports/check.html" + ("#checks" if "HX-Request" in request.headers else "")
    return render_round(request, round_, template, checks=monitor_round(round_))


@results_view
def show_wording(request: HttpRequest, round_: Round) -> HttpResponse:
    return render_round(request, round_, "reports/wording.html", rows=examine_questions(round_))


@results_view
def show_savings(request: HttpRequest, round_: Round) -> HttpResponse:
    return render_round(request, round_, "reports/savings.html", savings=tabulate_savings(round_))


@results_view
def compare_groups(request: HttpRequest, round_: Round) -> HttpResponse:
    backgrounds = {q.code: q for q in round_.definition.questions if q.background and q.options}
    others = round_.questionnaire.rounds.filter(simulated=round_.simulated).exclude(pk=round_.pk)
    rounds = {str(other.pk): other for other in others}
    chosen, sides, held_back = request.GET.get("by", ""), list[comparison.Side](), False
    if chosen in backgrounds:
        sides, held_back = comparison.split_group(load_group(round_), backgrounds[chosen], named=round_.named)
    elif chosen in rounds and not (held_back := bool(reason_to_withhold(rounds[chosen]))):
        sides = [comparison.whole(load_group(each), each.name) for each in (round_, rounds[chosen])]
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
    attempts = round_.attempts.begun().only("round", "name", "finished_at", "guide_reference", "profiles")
    page = Paginator(attempts.order_by("name", "started_at"), STUDENTS_PER_PAGE).get_page(request.GET.get("page"))
    return render_round(request, round_, "reports/students.html", page=page, students=student_profiles(round_, page))


@results_view
def show_student(request: HttpRequest, round_: Round, attempt_id: str) -> HttpResponse:
    attempt = get_named_attempt(round_, attempt_id)
    return render_round(
        request, round_, "reports/student.html", attempt=attempt, parts=describe_student(round_, attempt)
    )
