"""The Compare page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from questionnaires.models import Round, Sample
from questionnaires.running.filtering import choose_group, is_narrowed, rows_in_view
from questionnaires.schema.definition import Part

from ..reports.comparison import Comparison, compare
from ..reports.group_table import tabulate_groups
from ..reports.groups import Grouping, Side, list_groupings, split_by_group, split_by_language, split_respondents
from ..reports.respondents import load_respondents
from ..reports.whole import set_beside_whole
from .paging import page_parts
from .sources import fewest_shown, render_source, results_view, withholding

# No question's code has a colon.
BY_GROUP, BY_LANGUAGE, BESIDE_WHOLE = "each:group", "each:language", "beside:whole"
MOST_FINDINGS = 6


@dataclass(frozen=True)
class ChosenSides:
    sides: list[Side] = field(default_factory=list)
    fewest: int = 1
    notice: str = ""
    only_leading: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    comparisons: list[Comparison]

    @property
    def leads(self) -> bool:
        return self.comparisons[0].heading.leads

    @property
    def clear(self) -> int:
        return len(_clear(self.comparisons))


@results_view
def compare_groups(request: HttpRequest, source: Round | Sample) -> HttpResponse:
    ways, backgrounds = list_ways(source), list_groupings(source.definition)
    rounds, samples = _list_rounds(source), _list_samples(source)
    chosen, pages = request.GET.get("by", next(iter(ways), "")), page_parts(request, source.definition)
    offers = {"ways": ways, "backgrounds": backgrounds, "rounds": rounds, "samples": samples, "chosen": chosen}
    choice = ChosenSides()
    if chosen in ways and isinstance(source, Round):
        if chosen == BY_GROUP:
            return render_source(request, source, "reports/group_table.html", **offers, **_by_group(request, source))
        choice = _by_language(source) if chosen == BY_LANGUAGE else _beside_whole(source, pages.parts)
    elif chosen in backgrounds:
        choice = _by_background(source, backgrounds[chosen])
    elif other := rounds.get(chosen) or samples.get(chosen):
        choice = _beside(source, other)
    else:
        offers["chosen"] = ""
    return render_source(
        request, source, "reports/compare.html", pages=pages, **offers, **_set_out(choice, pages.parts)
    )


def list_ways(source: Round | Sample) -> dict[str, str]:
    if isinstance(source, Sample):
        return {}
    ways, groups = {}, source.group_filter
    if len(groups.offered) > 1 and not groups.chosen:
        ways[BY_GROUP] = _("By group")
    if is_narrowed(source):
        ways[BESIDE_WHOLE] = _("Beside the whole round")
    if rows_in_view(source).values_list(F("shown_language")).distinct().count() > 1:
        ways[BY_LANGUAGE] = _("By language")
    return ways


def _list_rounds(source: Round | Sample) -> dict[str, Round]:
    rounds = source.questionnaire.rounds_in_scope.filter(simulated=isinstance(source, Round) and source.simulated)
    if isinstance(source, Round):
        rounds = rounds.filter(source.group_filter.of_group("groups"))
    return {str(each.pk): each for each in rounds if each != source}


def _list_samples(source: Round | Sample) -> dict[str, Sample]:
    samples = () if source.questionnaire.scope.is_limited else source.questionnaire.samples.light()
    return {f"sample:{each.pk}": each for each in samples if each != source}


def _set_out(choice: ChosenSides, parts: Sequence[Part]) -> dict[str, Any]:
    compared = compare(choice.sides, parts, fewest=choice.fewest, only_leading=choice.only_leading)
    comparisons = compared.shown
    order = list(dict.fromkeys(each.heading.section for each in comparisons))
    in_order = sorted(comparisons, key=lambda each: order.index(each.heading.section))
    clear = _clear(comparisons)
    return {
        "choice": choice,
        "is_weighted": any(side.respondents.is_weighted for side in choice.sides),
        "unmatched": compared.unmatched if choice.sides[1:] else [],
        "held_back": compared.held_back,
        "sections": [Section(title, list(own)) for title, own in groupby(in_order, lambda each: each.heading.section)],
        "clear": clear[:MOST_FINDINGS],
        "more": len(clear[MOST_FINDINGS:]),
    }


def _by_group(request: HttpRequest, round_: Round) -> dict[str, Any]:
    """One part at a time, and one of its figures as a plot."""
    parts = [part for part in round_.definition.parts if part.subscales or part.keyed or part.modelled]
    if not parts:
        return {}
    part = next((each for each in parts if each.code == request.GET.get("part")), parts[0])
    table = tabulate_groups(split_by_group(round_, load_respondents(round_)), part, fewest=fewest_shown(round_))
    columns, clear = {str(number): column for number, column in enumerate(table.columns, 1)}, table.clear
    return {
        "parts": parts,
        "part": part,
        "table": table,
        "plotted": columns.get(request.GET.get("figure", "")) or columns.get("1"),
        "clear": clear[:MOST_FINDINGS],
        "more": len(clear[MOST_FINDINGS:]),
    }


def _by_language(round_: Round) -> ChosenSides:
    sides = split_by_language(round_, load_respondents(round_))
    if len(sides) < 2:
        return ChosenSides(notice=_("All who have finished answered in the same language."))
    return ChosenSides(sides, fewest_shown(round_))


def _beside_whole(round_: Round, parts: Sequence[Part]) -> ChosenSides:
    sides, is_limited = set_beside_whole(round_, parts), round_.scope.groups is not None
    if not sides:
        too_few = _("This appears once five students of other groups have answers that count.")
        return ChosenSides(notice=too_few if is_limited else _("Nobody outside this group has finished yet."))
    if not sides[0].count:
        return ChosenSides(notice=_("Nobody has finished in “%(name)s” yet.") % {"name": sides[0].name})
    if not is_limited:
        return ChosenSides(sides, fewest_shown(round_))
    notice = _(
        "So that nobody in the other groups can be picked out, only subscales, marks and profiles are compared, "
        "and those students are counted five at a time, of those who have all of a part’s figures."
    )
    return ChosenSides(sides, fewest_shown(round_), notice, only_leading=True)


def _by_background(source: Round | Sample, grouping: Grouping) -> ChosenSides:
    sides, held_back = split_respondents(load_respondents(source), grouping, named=fewest_shown(source) == 1)
    notice = _(
        "Groups of fewer than five are held back to keep them anonymous, "
        "and so is any group from which they could be worked out."
    )
    return ChosenSides(sides, fewest_shown(source), notice if held_back else "")


def _beside(source: Round | Sample, other: Round | Sample) -> ChosenSides:
    if isinstance(source, Round) and isinstance(other, Round) and source.group_filter.chosen:
        choose_group(other, str(source.group_filter.chosen.pk))
    if reason := withholding(other):
        return ChosenSides(
            notice=_("“%(name)s” shows only counts for now. %(why)s") % {"name": other.name, "why": reason}
        )
    sides = [Side(each.name, load_respondents(each)) for each in (source, other)]
    if empty := [side.name for side in sides if not len(side.respondents)]:
        return ChosenSides(notice=_("Nobody has finished “%(name)s” yet.") % {"name": empty[0]})
    return ChosenSides(sides, max(fewest_shown(source), fewest_shown(other)))


def _clear(comparisons: list[Comparison]) -> list[Comparison]:
    """Those that lead come first, then the surest."""
    ranks = {
        index: (not each.heading.leads, -each.difference.strength)
        for index, each in enumerate(comparisons)
        if each.difference and each.difference.is_clear
    }
    return [comparisons[index] for index in sorted(ranks, key=ranks.__getitem__)]
