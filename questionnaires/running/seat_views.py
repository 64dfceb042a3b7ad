"""A round's class list."""

from itertools import groupby

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ..access import get_round, may_admit, may_edit
from ..codes import in_groups
from ..confirming import ask_to_confirm, is_confirmed
from ..errors import InputError
from ..models import Membership, Round, Seat
from ..participants import seats
from ..participants.roster import add_class_list
from .audience_form import ClassListForm
from .links import student_link
from .paging import load_page
from .roster_forms import PeopleSearchForm
from .views import render_round


@never_cache
def list_seats(request: HttpRequest, pk: int) -> HttpResponse:
    """For editors only, because whoever has a code can answer with it."""
    round_ = get_round(request, pk, needs=may_admit)
    if (seat := request.POST.get("reissue", "")).isdecimal():
        return _reissue(request, round_, get_object_or_404(round_.seats_in_scope.on_roster(), pk=seat))
    may_add = may_edit(request, round_.questionnaire) and round_.uses_codes and not round_.sealed
    if request.POST and not may_add:
        raise PermissionDenied
    form = ClassListForm(request.POST or None, questionnaire=round_.questionnaire, round_=round_)
    if form.is_valid() and _add(request, round_, form):
        return redirect("list_seats", pk)
    search = PeopleSearchForm(request.GET, groups=round_.groups_in_scope)
    shown = round_.seats_in_scope.select_related("participant", "group")
    pages = {
        name: load_page(shown, search.find(shown.filter(finished=finished), "participant__"), request.GET.get(number))
        for name, number, finished in (("waiting", "page", False), ("done", "done", True))
    }
    return render_round(request, round_, "running/seats.html", form=form, may_add=may_add, search=search, **pages)


def _add(request: HttpRequest, round_: Round, form: ClassListForm) -> bool:
    assert form.plan
    try:
        added = add_class_list(round_, form.plan)
    except InputError as error:
        form.add_error(None, str(error))
        return False
    counts = {"added": added, "known": len(form.plan.entries) - added}
    message = _("Added: %(added)d. On the list already: %(known)d.") % counts
    messages.success(request, f"{message} {form.notes}")
    return True


def _reissue(request: HttpRequest, round_: Round, seat: Seat) -> HttpResponse:
    try:
        seats.reissue_code(round_, seat)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(request.get_full_path())


def remove_seat(request: HttpRequest, pk: int, seat: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_edit)
    found, back = get_object_or_404(round_.seats, pk=seat), reverse("list_seats", args=[pk])
    person = found.participant
    try:
        seats.check_removable(found)
        if not is_confirmed(request):
            stays = person.membership == Membership.LASTING or person.seats.count() > 1
            fate = _("The roster and other rounds do not change.") if stays else _("Their name is deleted too.")
            return ask_to_confirm(
                request,
                question=_("Remove %(name)s from “%(round)s”?") % {"name": person.name, "round": round_.name},
                consequence=_("Their code and personal link stop working.") + " " + fate,
                action=_("Remove"),
                back=back,
            )
        seats.remove_seat(found)
        messages.success(request, _("%(name)s was removed from the class list.") % {"name": person.name})
    except InputError as error:
        messages.error(request, str(error))
    return redirect(back)


@require_safe
@never_cache
def print_codes(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_admit)
    search = PeopleSearchForm(request.GET, groups=round_.groups_in_scope)
    listed = round_.seats_in_scope.on_roster() if round_.uses_codes else round_.seats.none()
    unused = search.in_group(listed.filter(used=False))
    rows = unused.values_list("group__name", "participant__name", "participant__student_id", "code")
    in_order = sorted(rows, key=lambda row: (row[0] or "", row[1].casefold()))
    sheets = [
        (group, [(name, student_id, in_groups(code)) for _group, name, student_id, code in slips])
        for group, slips in groupby(in_order, lambda row: row[0])
    ]
    context = {"round": round_, "link": student_link(request, round_), "search": search, "sheets": sheets}
    return render(request, "running/codes.html", context)
