"""A round's LMS tab."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, F, Q, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from questionnaires.access import get_round, may_admit, user_id
from questionnaires.confirming import ask_to_confirm, is_confirmed
from questionnaires.errors import InputError
from questionnaires.models import Round
from questionnaires.running.views import render_round

from ..grades import retry_now
from ..models import CourseLink, GradeDelivery
from ..models.platforms import is_any_active
from ..rosters import ask_for_roster

ROWS_ON_A_PAGE = 50
HAS_FAILED = ~Q(error="")
IS_WAITING = Q(error="") & (Q(is_due=True) | Q(seat__changes__gt=F("changes")))
IS_SENT = Q(error="", is_due=False, sent__isnull=False, seat__changes=F("changes"))


def show_courses(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk, needs=may_admit)
    if request.method == "POST":
        return _act(request, round_)
    links = list(
        _links_in_scope(round_)
        .select_related("course__platform", "group", "keeper")
        .annotate(columns=Count("line_items"))
        .order_by("course__title", "pk")
    )
    deliveries = _deliveries_in_scope(round_)
    tallies = deliveries.values(link=F("line_item__link")).annotate(
        failed=Count("pk", filter=HAS_FAILED), waiting=Count("pk", filter=IS_WAITING), done=Count("pk", filter=IS_SENT)
    )
    by_link = {tally["link"]: tally for tally in tallies}
    rows = (
        deliveries.filter(HAS_FAILED | IS_WAITING | IS_SENT)
        .annotate(rank=Case(When(HAS_FAILED, then=0), When(IS_WAITING, then=1), default=2))
        .select_related("seat__participant", "line_item__link__course")
        .order_by("rank", "seat__participant__name", "seat__code", "pk")
    )
    return render_round(
        request,
        round_,
        "lti/courses.html",
        links=[(link, by_link.get(link.pk)) for link in links],
        kept=set(round_.course_links.kept().values_list("pk", flat=True)),
        failed=sum(tally["failed"] for tally in by_link.values()),
        troubled={link.course.platform for link in links if link.course.platform.outage},
        page=Paginator(rows, ROWS_ON_A_PAGE).get_page(request.GET.get("page")),
        has_platforms=bool(links) or is_any_active(),
    )


def _links_in_scope(round_: Round) -> QuerySet[CourseLink]:
    return round_.course_links.filter(round_.scope.of_groups())


def _deliveries_in_scope(round_: Round) -> QuerySet[GradeDelivery]:
    """A course may have students of other groups, and a group students in other courses."""
    is_visible = round_.scope.of_groups("seat__group") & round_.scope.of_groups("line_item__link__group")
    return GradeDelivery.objects.wanted().filter(is_visible, seat__round=round_)


def _act(request: HttpRequest, round_: Round) -> HttpResponse:
    back = reverse("show_courses", args=[round_.pk])
    if "retry" in request.POST:
        messages.success(request, f"To be sent again now: {retry_now(_deliveries_in_scope(round_))}.")
    elif "roster" in request.POST:
        try:
            ask_for_roster(_get_link(round_, request.POST["roster"]))
        except InputError as error:
            messages.error(request, str(error))
    elif "keep" in request.POST:
        link = _get_link(round_, request.POST["keep"])
        CourseLink.objects.filter(pk=link.pk).update(keeper=user_id(request))
        messages.success(request, f"You have taken over “{link.course.title}”.")
    elif "disconnect" in request.POST:
        link = _get_link(round_, request.POST["disconnect"])
        if not is_confirmed(request):
            return ask_to_confirm(
                request,
                question=f"Disconnect “{link.course.title}”?",
                consequence="Its activity stops working, and nothing more goes to its gradebook. "
                "Its group, students and answers stay.",
                action="Disconnect it",
                back=back,
            )
        link.delete()
    return redirect(back)


def _get_link(round_: Round, posted: str) -> CourseLink:
    for link in _links_in_scope(round_):
        if str(link.pk) == posted:
            return link
    raise Http404
