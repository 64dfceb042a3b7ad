"""A questionnaire's groups, and those of a round."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from ..access import get_belonging, get_questionnaire, get_round
from ..authoring.views import render_questionnaire
from ..confirming import ask_to_confirm, is_confirmed
from ..errors import InputError
from ..models import Group, Membership
from ..participants import groups
from ..participants.roster import discard_downloads, visible_people
from .group_counts import count_groups
from .links import student_link
from .paging import PAGE_LENGTH
from .roster_forms import GroupNameForm, GroupsForm
from .views import render_round


def list_groups(request: HttpRequest, pk: int) -> HttpResponse:
    questionnaire = get_questionnaire(request, pk, edit=request.method == "POST", scoped=True)
    form = GroupsForm(request.POST or None)
    if form.is_valid():
        try:
            before = questionnaire.groups.count()
            groups.find_or_add_groups(questionnaire, form.cleaned_data["names"])
            messages.success(request, _("New groups: %(count)d.") % {"count": questionnaire.groups.count() - before})
            return redirect("list_groups", pk)
        except InputError as error:
            form.add_error("names", str(error))
    page = Paginator(groups.visible_groups(questionnaire), PAGE_LENGTH).get_page(request.GET.get("page"))
    people = visible_people(questionnaire).exclude(membership=Membership.FORMER)
    sizes = dict(people.values_list("group").annotate(Count("pk")).order_by())
    rounds = dict(questionnaire.rounds_in_scope.values_list("groups").annotate(Count("pk")).order_by())
    rows = [(group, sizes.get(group.pk, 0), rounds.get(group.pk, 0)) for group in page]
    return render_questionnaire(request, questionnaire, "roster/groups.html", form=form, page=page, rows=rows)


def rename_group(request: HttpRequest, pk: int) -> HttpResponse:
    group = get_belonging(request, Group.objects.all(), pk, edit=True)
    form = GroupNameForm(request.POST or None, initial={"name": group.name})
    if form.is_valid():
        try:
            groups.rename_group(group, form.cleaned_data["name"])
            discard_downloads(group.questionnaire)
            return redirect("list_groups", group.questionnaire_id)
        except InputError as error:
            form.add_error("name", str(error))
    return render(request, "roster/group.html", {"questionnaire": group.questionnaire, "group": group, "form": form})


def delete_group(request: HttpRequest, pk: int) -> HttpResponse:
    group = get_belonging(request, Group.objects.all(), pk, edit=True)
    back = reverse("list_groups", args=[group.questionnaire_id])
    try:
        groups.check_unused(group)
        if not is_confirmed(request):
            return ask_to_confirm(
                request,
                question=_("Delete the group “%(name)s”?") % {"name": group.name},
                consequence=_(
                    "Nobody is in it. Any link of its own, and any activity for it in an LMS, stops working."
                ),
                action=_("Delete it"),
                back=back,
            )
        groups.delete_group(group)
        messages.success(request, _("“%(name)s” was deleted.") % {"name": group.name})
    except InputError as error:
        messages.error(request, str(error))
    return redirect(back)


@require_safe
def list_round_groups(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk)
    counted = count_groups(round_)
    page = Paginator(counted, PAGE_LENGTH).get_page(request.GET.get("page"))
    has_links = not (round_.has_class_list or round_.is_closed)
    context = {
        "page": page,
        "rows": [(each, student_link(request, round_, each.group) if has_links else None) for each in page],
        "has_links": has_links,
        "link": student_link(request, round_),
        "has_small": not round_.named and any(each.is_small for each in counted),
    }
    return render_round(request, round_, "running/groups.html", **context)


@require_safe
def draw_group_code(request: HttpRequest, pk: int, group: int) -> HttpResponse:
    """A file of its own, since drawing fifty would hold up the page."""
    round_ = get_round(request, pk)
    link = student_link(request, round_, get_object_or_404(round_.groups_in_scope, pk=group))
    return HttpResponse(link.qr_file, content_type="image/svg+xml", headers={"Cache-Control": "private, max-age=3600"})
