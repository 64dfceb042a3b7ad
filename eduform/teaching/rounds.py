"""The pages of results."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from profiles.catalogue import Catalogue
from questionnaires.access import may_run
from questionnaires.anonymity import asks_backgrounds, count_due
from questionnaires.models import Round, Sample
from questionnaires.running.counts import count_attempts
from questionnaires.running.filtering import get_filtered_round, is_narrowed, link_in_view, rows_in_view
from questionnaires.running.views import render_round
from questionnaires.schema.definition import Part, Question
from questionnaires.schema.kinds import TEXT
from questionnaires.tabulating import catch_up, load_tabulated

from ..reports.absences import explain_withholding, list_absences
from ..reports.findings import list_findings
from ..reports.items import ItemAnalyst
from ..reports.monitoring import monitor
from ..reports.overview import measure_readiness
from ..reports.respondents import Respondents, load_respondents
from ..reports.results import gather_results
from ..reports.routing import answers_to
from ..reports.savings import tabulate_savings
from ..reports.wording import FEWEST_TO_MARK, examine_questions
from ..reports.writings import Alike, Signed, Writings, find_writings, list_alike
from .paging import page_parts
from .sources import fewest_shown, render_source, results_view

MOST_UNFOLDED = 20  # questions
WRITINGS_PER_PAGE, WRITINGS_IN_PRINT = 50, 100


@require_safe
@never_cache
def show_round(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_filtered_round(request, pk)
    withheld = explain_withholding(round_)
    context: dict[str, Any] = {
        "link": link_in_view(request, round_),
        "counts": count_attempts(round_),
        "withheld": withheld,
        "absences": list_absences(round_),
    }
    may_release = may_run(request, round_.questionnaire) and not (round_.named or is_narrowed(round_))
    context["due"] = sum(count_due(round_).values()) if may_release and asks_backgrounds(round_) else 0
    results = {} if withheld else _paged_results(request, round_)
    return render_round(request, round_, "reports/round.html", **context, **_models(round_), **results)


@results_view
def show_sample(request: HttpRequest, sample: Sample) -> HttpResponse:
    return render_source(request, sample, "reports/sample_results.html", **_paged_results(request, sample))


def _models(round_: Round) -> dict[str, Any]:
    """What keeps the round's students from a short form or a result."""
    catalogue, latest = Catalogue(round_.questionnaire_id), round_.questionnaire.definition
    in_use = {part: catalogue.in_use(part, round_.version_id) for part in round_.definition.parts}
    modelled_now = {part.code for part in latest.parts if catalogue.telling(part)}
    has_models = any(in_use.values()) or bool(modelled_now)
    may_get_profiles = not (has_models or round_.scope.is_limited) and any(part.modelled for part in latest.parts)
    return {
        "unnamed": [(part.title, stored) for part, stored in in_use.items() if stored and stored.needs_names],
        "left_behind": [part for part, stored in in_use.items() if stored is None and part.code in modelled_now],
        "readiness": measure_readiness(round_.questionnaire) if may_get_profiles else None,
    }


@results_view
def print_report(request: HttpRequest, round_: Round) -> HttpResponse:
    respondents = load_respondents(round_)
    writings = Writings(round_, in_an_excerpt=WRITINGS_IN_PRINT)
    return render_round(
        request,
        round_,
        "reports/report.html",
        **_results(round_, respondents, round_.definition.parts, writings),
        counts=count_attempts(round_),
        savings=tabulate_savings(respondents, named=round_.named),
        in_print=True,
        is_unfolded=True,
    )


def _paged_results(request: HttpRequest, source: Round | Sample) -> dict[str, Any]:
    respondents = load_respondents(source)
    pages, words = page_parts(request, respondents.definition), request.GET.get("q", "").strip()
    context = _results(source, respondents, pages.parts, find_writings(source, respondents.given))
    questions = sum(len(part.questions) for part in pages.parts)
    if words:
        context["results"] = [replace(each, questions=each.matching(words)) for each in context["results"]]
    is_long = questions > MOST_UNFOLDED
    return context | {"pages": pages, "words": words, "is_long": is_long, "is_unfolded": bool(words) or not is_long}


def _results(
    source: Round | Sample, respondents: Respondents, parts: Sequence[Part], writings: Writings
) -> dict[str, Any]:
    parts = parts if len(respondents) else ()
    results = gather_results(
        respondents, parts, writings=writings, analyst=_analyst(source), fewest=fewest_shown(source)
    )
    return {
        "shown": len(respondents),
        "loose": writings.loose.count(),
        "results": results,
        "findings": [(each.part, found) for each in results if (found := list_findings(each))],
        "doubtful": [row for each in results for row in each.scores if row.reliability and row.reliability.doubtful],
        "has_profiles": any(each.spreads for each in results),
    }


def _analyst(source: Round | Sample) -> ItemAnalyst:
    may_borrow = isinstance(source, Round) and not source.scope.is_limited
    return ItemAnalyst(source.questionnaire.samples.largest() if may_borrow else None)


@results_view
def show_subscales(request: HttpRequest, source: Round | Sample) -> HttpResponse:
    respondents, analyst = load_respondents(source), _analyst(source)
    pages = page_parts(request, respondents.definition)
    subscales = [each for part in pages.parts for each in analyst.analyse(respondents.of(part)).items()]
    return render_source(request, source, "reports/subscales.html", subscales=subscales, pages=pages)


@results_view
def list_writings(request: HttpRequest, source: Round | Sample, code: str, comments: bool) -> HttpResponse:
    question = source.definition.by_code.get(code)
    if question is None or not (comments or question.kind.is_written or question.has_other):
        raise Http404
    if isinstance(source, Round):
        catch_up(source)
    if comments or question.kind == TEXT:
        page = _page_of(request, find_writings(source).of(question, comments=comments))
    else:
        page = _page_of(request, list_alike(question, _short_texts(source, question)))
    return render_source(request, source, "reports/writings.html", question=question, comments=comments, page=page)


def _short_texts(source: Round | Sample, question: Question) -> Iterable[Signed]:
    """Those that are marked stay in the rows."""
    if not question.key:
        return find_writings(source).of(question, comments=False)
    tally = answers_to(question, load_respondents(source).given).tally()
    return ((text, "") for text in Counter(tally).elements())


def _page_of(request: HttpRequest, texts: Any) -> Page:
    page = Paginator(texts, WRITINGS_PER_PAGE).get_page(request.GET.get("page"))
    page.object_list = [each if isinstance(each, Alike) else Alike.of_one(*each) for each in page.object_list]
    return page


@results_view
def list_loose_writings(request: HttpRequest, round_: Round) -> HttpResponse:
    catch_up(round_)
    return render_source(request, round_, "reports/writings.html", page=_page_of(request, Writings(round_).loose))


@results_view
def check_round(request: HttpRequest, round_: Round) -> HttpResponse:
    """It replays attempts, so the round's page loads it after itself."""
    template = "reports/check.html" + ("#checks" if "HX-Request" in request.headers else "")
    pages = page_parts(request, round_.definition)
    return render_round(request, round_, template, checks=monitor(load_respondents(round_), pages.parts), pages=pages)


@results_view
def show_wording(request: HttpRequest, round_: Round) -> HttpResponse:
    records = load_tabulated(round_, rows_in_view(round_)).records
    rows = examine_questions(round_.definition, records, Writings(round_))
    unjudged = sum(not row.is_judged for row in rows)
    return render_round(request, round_, "reports/wording.html", rows=rows, unjudged=unjudged, fewest=FEWEST_TO_MARK)


@results_view
def show_savings(request: HttpRequest, round_: Round) -> HttpResponse:
    savings = tabulate_savings(load_respondents(round_), named=round_.named)
    return render_round(request, round_, "reports/savings.html", savings=savings)
