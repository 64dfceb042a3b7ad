"""An instructor's pages inside the LMS's frame."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from csp.decorators import csp_update
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import reverse

from questionnaires.access import get_round, may_admit
from questionnaires.errors import InputError
from questionnaires.models import Round, Showing

from ...accounts.models import User
from .. import connecting, picking
from ..claims import read_words
from ..forms import PickForm
from ..launching import LaunchRefused
from ..models import Course, CourseLink, Instructor
from ..models.courses import has_seats
from ..picking import PickRequest
from ..rosters import ask_for_roster
from .framing import InstructorVisit, framed_view, render_framed, tool_addresses

MOST_ROUNDS_LISTED = 30

Posted = Mapping[str, Any]


@dataclass(frozen=True)
class InstructorFrame:
    request: HttpRequest
    visit: InstructorVisit
    ticket: str
    course: Course
    account: User | None

    def render(self, name: str, status: int = 200, **context: object) -> HttpResponseBase:
        shared = {"ticket": self.ticket, "course": self.course, "account": self.account, "visit": self.visit}
        return render_framed(f"lti/{name}.html", shared | context, status)

    def find_round(self, pk: object) -> Round | None:
        """With the account's scope, if the account may admit students to it."""
        if self.account is None or not (str(pk).isdecimal() and len(str(pk)) < 19):
            return None
        self.request.user = self.account
        try:
            return get_round(self.request, int(str(pk)), needs=may_admit)
        except (Http404, PermissionDenied):
            return None


@framed_view
def go_on(request: HttpRequest) -> HttpResponseBase:
    posted = request.POST.dict()
    return serve_instructor(request, InstructorVisit.unseal(request.POST.get("ticket", ""), "frame"), posted)


def serve_instructor(request: HttpRequest, visit: InstructorVisit, posted: Posted) -> HttpResponseBase:
    """The ticket is never renewed, so a visit ends an hour after its launch."""
    courses = Course.objects.select_related("platform").filter(platform__is_active=True)
    course = courses.filter(pk=visit.course_id).first()
    if course is None or course.deployment not in course.platform.deployment_ids:
        raise LaunchRefused("This LMS has been switched off here.")
    who: dict[str, Any] = {"platform_id": course.platform_id, "subject": visit.subject}
    if "disconnect" in posted:
        Instructor.objects.filter(**who).delete()
    ticket = posted.get("ticket") or visit.seal("frame")
    frame = InstructorFrame(request, visit, ticket, course, connecting.find_account(**who))
    if visit.pick and "cancel" in posted:
        return _return_to_lms(frame, visit.pick, None)
    if frame.account is None and "code" in posted:
        try:
            connecting.redeem_code(posted["code"], name=visit.name, **who)
        except InputError as error:
            return _offer_connecting(frame, error=str(error), typed=posted["code"])
        frame = replace(frame, account=connecting.find_account(**who))
    if frame.account is None and (visit.pick or "connect" in posted):
        return _offer_connecting(frame)
    return _pick(frame, visit.pick, posted) if visit.pick else _show_activity(frame, posted)


def _offer_connecting(frame: InstructorFrame, **context: object) -> HttpResponseBase:
    """The address has a ticket of its own, with which nothing can be done in the frame."""
    introduction = replace(frame.visit, link_id=None, pick=None).seal("connect")
    return frame.render("connect", 200, address=reverse("connect_instructor", args=[introduction]), **context)


def _pick(frame: InstructorFrame, asked: PickRequest, posted: Posted) -> HttpResponseBase:
    if "round" not in posted or "back" in posted:
        return _list_rounds(frame, read_words(posted.get("search")))
    round_ = frame.find_round(posted["round"])
    if frame.account is None or round_ is None or round_.sealed:
        return _list_rounds(frame, "", error="You can no longer give that round to a course.")
    form = PickForm(posted if "add" in posted else None, course=frame.course, round_=round_)
    if form.is_valid():
        link = picking.link_course(
            frame.course, round_, group=form.chosen_group, passback=form.cleaned_data["passback"], keeper=frame.account
        )
        return _return_to_lms(frame, asked, link)
    hides_scores = round_.show_profile == Showing.NEVER
    return frame.render("pick_terms", form=form, round=round_, has_seats=has_seats(round_), hides_scores=hides_scores)


def _list_rounds(frame: InstructorFrame, search: str, error: str = "") -> HttpResponseBase:
    rounds = picking.list_rounds(frame.account) if frame.account else Round.objects.none()
    for word in search.split():
        rounds = rounds.filter(name__icontains=word) | rounds.filter(questionnaire__title__icontains=word)
    found = list(rounds[: MOST_ROUNDS_LISTED + 1])
    has_more = len(found) > MOST_ROUNDS_LISTED
    return frame.render("pick_round", rounds=found[:MOST_ROUNDS_LISTED], has_more=has_more, search=search, error=error)


def _return_to_lms(frame: InstructorFrame, asked: PickRequest, link: CourseLink | None) -> HttpResponseBase:
    """A browser holds the redirects that follow a form to `form-action` too, and the LMS may make any."""
    answer = picking.write_answer(frame.course, asked, link, launch_url=tool_addresses(frame.request).launch)
    sources = ["https:"] if asked.return_url.startswith("https:") else ["https:", "http:"]
    page = frame.render("return", address=asked.return_url, answer=answer, link=link)
    return csp_update({"form-action": sources})(lambda _request: page)(frame.request)


def _show_activity(frame: InstructorFrame, posted: Posted) -> HttpResponseBase:
    links = frame.course.links.select_related("round", "group").filter(round__is_being_deleted=False)
    if (link := links.filter(pk=frame.visit.link_id or 0).first()) is None:
        raise LaunchRefused("This activity’s round or group is gone, or was disconnected.")
    round_, error = frame.find_round(link.round_id), ""
    may_fetch = round_ is not None and picking.list_groups(round_).filter(pk=link.group_id).exists()
    if may_fetch and "roster" in posted:
        try:
            ask_for_roster(link)
            link.roster_is_wanted = True
        except InputError as refusal:
            error = str(refusal)
    return frame.render("activity", link=link, is_paused=link.is_paused(), may_fetch=may_fetch, error=error)
