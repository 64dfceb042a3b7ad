"""A questionnaire's roster, and each person on it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from ..access import get_belonging, get_questionnaire
from ..authoring.views import render_questionnaire
from ..confirming import ask_to_confirm, is_confirmed
from ..errors import InputError
from ..models import Membership, Participant, Questionnaire, Seat
from ..models.batches import giving_way
from ..participants import merging, roster
from ..participants.groups import visible_groups
from .paging import PAGE_LENGTH, load_page
from .roster_forms import REMOVED, ParticipantForm, PeopleSearchForm


@require_safe
def show_roster(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    people = roster.visible_people(questionnaire)
    current, removed = people.exclude(membership=Membership.FORMER), people.filter(membership=Membership.FORMER)
    has_removed = removed.exists()
    search = PeopleSearchForm(request.GET, groups=visible_groups(questionnaire), has_removed=has_removed)
    found = search.find(removed if search.chosen_group == REMOVED else current)
    context = {
        "search": search,
        "page": load_page(people.select_related("group"), found, request.GET.get("page")),
        "total": current.count(),
        "has_removed": has_removed,
        "shows_removed": search.chosen_group == REMOVED,
    }
    return render_questionnaire(request, questionnaire, "roster/roster.html", **context)


def add_participant(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    form = ParticipantForm(request.POST or None, questionnaire=questionnaire)
    if form.is_valid():
        try:
            person = roster.save_person(questionnaire, None, **form.cleaned_data)
            messages.success(request, _("%(name)s was added.") % {"name": person.name})
            return redirect("show_roster", pk)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"questionnaire": questionnaire, "form": form, "back": _way_back(request, questionnaire)}
    return render(request, "roster/person.html", context)


def correct_participant(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_belonging(request, Participant.objects.all(), pk, edit=True)
    questionnaire, back = person.questionnaire, _way_back(request, person.questionnaire)
    form = ParticipantForm(request.POST or None, questionnaire=questionnaire, person=person)
    if form.is_valid():
        changes = form.changes | ({"membership": Membership.LASTING} if "restore" in request.POST else {})
        try:
            saved = roster.save_person(questionnaire, pk, **changes)
            messages.success(request, _("%(name)s was saved.") % {"name": saved.name})
            return redirect(back)
        except InputError as error:
            form.add_error(None, str(error))
    context = {"questionnaire": questionnaire, "form": form, "person": person, "back": back}
    return render(request, "roster/person.html", context)


def _way_back(request: HttpRequest, questionnaire: Questionnaire) -> str:
    """To the page of the list that they came from."""
    back = request.GET.get("back", "")
    is_ours = back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)
    return back if is_ours else reverse("show_roster", args=[questionnaire.pk])


def remove_participant(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_belonging(request, Participant.objects.all(), pk, edit=True)
    if is_confirmed(request):
        roster.remove_people(person.questionnaire, [pk])
        messages.success(request, _("%(name)s was removed from the roster.") % {"name": person.name})
        return redirect("show_roster", person.questionnaire_id)
    context = {"questionnaire": person.questionnaire, "person": person, "kept_in": roster.rounds_that_keep(person)}
    return render(request, "roster/remove.html", context)


def _with_rounds(questionnaire: Questionnaire) -> QuerySet[Participant]:
    seats = Seat.objects.select_related("round").only("participant", "round__name")
    return questionnaire.participants.select_related("group").prefetch_related(Prefetch("seats", seats))


def merge_participant(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_belonging(request, Participant.objects.all(), pk, edit=True)
    questionnaire = person.questionnaire
    others = questionnaire.participants.exclude(pk=pk)
    if (chosen := request.POST.get("other", "")).isdecimal():
        return _merge_pair(request, person, get_object_or_404(others, pk=chosen))
    search = PeopleSearchForm({"q": request.GET.get("q", person.name)}, groups=questionnaire.groups.none())
    page = load_page(_with_rounds(questionnaire), search.find(others), request.GET.get("page"))
    context = {"questionnaire": questionnaire, "person": person, "search": search, "page": page}
    return render(request, "roster/merge.html", context)


def _merge_pair(request: HttpRequest, person: Participant, other: Participant) -> HttpResponse:
    names = {"name": person.name, "other": other.name}
    if not is_confirmed(request):
        return ask_to_confirm(
            request,
            question=_("Are %(name)s and %(other)s one person?") % names,
            consequence=_(
                "%(name)s stays, and gets the other’s rounds and named answers, and the details that they lack."
            )
            % names,
            action=_("Merge them"),
            back=request.get_full_path(),
        )
    try:
        merging.merge_people(person.questionnaire, [person.pk, other.pk])
    except InputError as error:
        messages.error(request, str(error))
        return redirect("merge_participant", person.pk)
    messages.success(request, _("They are now one person, %(name)s.") % names)
    return redirect("show_roster", person.questionnaire_id)


def merge_namesakes(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=True)
    namesakes = merging.find_namesakes(questionnaire)
    if request.method == "POST":
        ticked = set(request.POST.getlist("merge"))
        _merge_each(request, questionnaire, [ids for ids in namesakes if _as_value(ids) in ticked])
        return redirect("merge_namesakes", pk)
    page = Paginator(namesakes, PAGE_LENGTH).get_page(request.GET.get("page"))
    people = _with_rounds(questionnaire).in_bulk([each for ids in page for each in ids])
    sets = [(_as_value(ids), [people[each] for each in ids if each in people]) for ids in page]
    return render(request, "roster/namesakes.html", {"questionnaire": questionnaire, "page": page, "sets": sets})


def _as_value(ids: list[int]) -> str:
    """All of them, so that nobody is merged whom the page did not show."""
    return "-".join(map(str, ids))


def _merge_each(request: HttpRequest, questionnaire: Questionnaire, sets: list[list[int]]) -> None:
    merged = 0
    for ids in giving_way(sets):
        try:
            merging.merge_people(questionnaire, ids)
            merged += 1
        except InputError as error:
            messages.error(request, str(error))
    if merged:
        messages.success(request, _("Names that are now one person each: %(count)d.") % {"count": merged})
    elif not sets:
        messages.error(request, _("Tick those who are one person."))
