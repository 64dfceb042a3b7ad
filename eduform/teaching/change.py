"""The Change page: the same students in two named rounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.access import get_questionnaire
from questionnaires.authoring.views import render_questionnaire
from questionnaires.models import Attempt, Group, Questionnaire, Round
from questionnaires.participants.groups import visible_groups
from questionnaires.schema.definition import Definition
from questionnaires.schema.names import name_order

from ..reports.change import ChangeRow, PartChange, measure_change, parts_only_in
from ..reports.change_moves import Mover
from ..reports.change_pairs import Pairing, Wave, pair_rounds, rounds_to_follow
from .paging import PartPages, page_parts

MOVERS_PER_PAGE, MOST_FINDINGS = 25, 6
# With more than this, a page has one part, since each round of it has to be worked out.
MANY_STUDENTS = 1000

Chosen = TypeVar("Chosen", Round, Group)


@dataclass(frozen=True)
class ShownPart:
    found: PartChange
    page: Page[Mover]
    names: dict[int, str]

    @property
    def movers(self) -> list[tuple[str, Mover]]:
        return [(self.names[each.participant_id], each) for each in self.page if each.participant_id in self.names]

    @property
    def clear(self) -> list[ChangeRow]:
        """The surest first. Questions speak only for a part that has nothing else."""
        rows = [row for row in self.found.rows or self.found.questions if row.is_clear]
        return sorted(rows, key=lambda row: -row.change.strength if row.change else 0)[:MOST_FINDINGS]

    @property
    def more(self) -> int:
        return sum(row.is_clear for row in (*self.found.rows, *self.found.questions)) - len(self.clear)

    @property
    def is_measured(self) -> bool:
        return any(row.change and not row.is_selected for row in self.found.rows or self.found.questions)


@require_safe
@never_cache
def show_change(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    finished = Attempt.objects.finished().filter(questionnaire.scope.of_groups(), round=OuterRef("pk"))
    rounds: list[Round] = list(rounds_to_follow(questionnaire).annotate(has_results=Exists(finished)))
    others = list(questionnaire.rounds_in_scope.exclude(pk__in=[each.pk for each in rounds]))
    groups = sorted(visible_groups(questionnaire), key=lambda each: name_order(each.name))
    before, after = _choose_rounds(request, rounds, others)
    group = _find(request, "group", groups)
    context: dict[str, object] = {
        "rounds": rounds,
        "anonymous": [each for each in others if not each.named],
        "typed": [each for each in others if each.named],
        "groups": groups,
        "before": before,
        "after": after,
        "group": group,
    }
    if before and after:
        if obstacle := _find_obstacle(before, after, rounds):
            context["obstacle"] = obstacle
        else:
            pairing = pair_rounds(Wave(before), Wave(after), group.pk if group else None)
            context |= _describe(request, questionnaire, pairing)
    return render_questionnaire(request, questionnaire, "change/change.html", **context)


def _find(request: HttpRequest, name: str, among: Sequence[Chosen]) -> Chosen | None:
    if not (wanted := request.GET.get(name)):
        return None
    if found := next((each for each in among if str(each.pk) == wanted), None):
        return found
    raise Http404


def _choose_rounds(request: HttpRequest, rounds: list[Round], others: list[Round]) -> tuple[Round | None, Round | None]:
    """By default, the two latest that anyone has finished. One round alone goes with the one before, or else after."""
    before, after = (_find(request, name, [*rounds, *others]) for name in ("before", "after"))
    if before and after:
        return before, after
    ranked = sorted(rounds, key=lambda each: (getattr(each, "has_results", False), each.pk), reverse=True)
    chosen = before or after or next(iter(ranked), None)
    if chosen is None or chosen not in rounds:
        return chosen, chosen
    partners = [each for each in ranked if each != chosen and each.simulated == chosen.simulated]
    partner = next((each for each in partners if each.pk < chosen.pk), partners[0] if partners else None)
    if partner is None:
        return None, None
    return (partner, chosen) if partner.pk < chosen.pk else (chosen, partner)


def _find_obstacle(before: Round, after: Round, followed: list[Round]) -> str:
    for each in (before, after):
        if not each.named:
            return _("“%s” is anonymous, so nobody can be followed into or out of it. Use its Compare tab.") % each.name
        if each not in followed:
            return _("In “%s”, students typed their names, and nobody is paired by name.") % each.name
    if before == after:
        return _("Choose two different rounds.")
    if before.simulated != after.simulated:
        return _("One of these rounds is simulated, and is not paired with a real one.")
    return ""


def page_parts_for(students: int, request: HttpRequest, definition: Definition) -> PartPages:
    if students <= MANY_STUDENTS:
        return page_parts(request, definition)
    singly = [[part] for part in definition.parts if part.questions] or [[]]
    numbers = {str(number): number for number in range(1, len(singly) + 1)}
    return PartPages(singly, numbers.get(request.GET.get("parts", ""), 1))


def _describe(request: HttpRequest, questionnaire: Questionnaire, pairing: Pairing) -> dict[str, object]:
    definition = pairing.after.round.definition
    pages = page_parts_for(len(pairing.paired), request, definition)
    shown = []
    for found in measure_change(pairing, pages.parts) if pairing.paired else ():
        number = request.GET.get("page") if request.GET.get("part") == found.part.code else 1
        page = Paginator(found.moves.movers if found.moves else [], MOVERS_PER_PAGE).get_page(number)
        listed = questionnaire.participants.filter(pk__in=[each.participant_id for each in page])
        shown.append(ShownPart(found, page, dict(listed.values_list("pk", "name"))))
    return {
        "pairing": pairing,
        "pages": pages,
        "parts": shown,
        "gone": parts_only_in(pairing.before.round.definition, definition),
    }
