"""The page of who is in each profile, and how each does."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from profiles.engine.inference.three_step.intervals import LEVEL
from questionnaires.models import Round, Sample
from questionnaires.schema.definition import Part

from ..reports.groups import divide_respondents, list_groupings
from ..reports.member_variables import Division, divide_by_group, divide_by_language, list_outcomes
from ..reports.members import average_outcome, list_memberships, share_profiles
from ..reports.respondents import Respondents, load_respondents
from .comparing import BY_GROUP, BY_LANGUAGE, list_ways
from .sources import fewest_shown, render_source, results_view


@results_view
def show_members(request: HttpRequest, source: Round | Sample) -> HttpResponse:
    respondents = load_respondents(source)
    parts = [part for part in source.definition.parts if part.modelled and respondents.of(part).profiled]
    part = next((each for each in parts if each.code == request.GET.get("part")), next(iter(parts), None))
    context = _relate(source, respondents, part, request.GET.get("by", "")) if part else {}
    return render_source(request, source, "reports/members.html", parts=parts, part=part, **context)


def _relate(source: Round | Sample, respondents: Respondents, part: Part, wanted: str) -> dict[str, Any]:
    divisions, outcomes = _list_divisions(source), list_outcomes(source.definition, part)
    titles = divisions | {key: outcome.title for key, outcome in outcomes.items()}
    if not titles:
        return {}
    chosen, fewest = wanted if wanted in titles else next(iter(titles)), fewest_shown(source)
    every = list_memberships(respondents.of(part))
    memberships = [each for each in every if len(each.rows) >= fewest]
    rate, is_predicted = LEVEL / max(len(memberships), 1), False
    if chosen in outcomes:
        measured = outcomes[chosen].measure(respondents)
        related = [average_outcome(each, measured, fewest=fewest, rate=rate) for each in memberships]
        is_predicted = measured.is_predicted
    else:
        division = _divide(source, respondents, chosen)
        related = [share_profiles(each, division, fewest=fewest, rate=rate) for each in memberships]
    return {
        "divisions": divisions,
        "outcomes": outcomes,
        "chosen": chosen,
        "title": titles[chosen],
        "is_gone": bool(wanted) and wanted != chosen,
        "is_share": chosen in divisions,
        "is_predicted": is_predicted,
        "has_several_models": len(every) > 1,
        "related": related,
    }


def _list_divisions(source: Round | Sample) -> dict[str, str]:
    offered, ways = list_ways(source), {BY_GROUP: _("Group"), BY_LANGUAGE: _("Language")}
    backgrounds = {code: grouping.title for code, grouping in list_groupings(source.definition).items()}
    return backgrounds | {key: title for key, title in ways.items() if key in offered}


def _divide(source: Round | Sample, respondents: Respondents, chosen: str) -> Division:
    if isinstance(source, Round) and chosen in (BY_GROUP, BY_LANGUAGE):
        return (divide_by_group if chosen == BY_GROUP else divide_by_language)(source, respondents)
    return Division(*divide_respondents(respondents, list_groupings(source.definition)[chosen]))
