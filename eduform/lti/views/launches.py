"""The addresses that an LMS is given."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from questionnaires.answering.arriving import launch_path, report_to_launched
from questionnaires.answering.rendering import see_other
from questionnaires.errors import InputError
from questionnaires.schema.languages import match_language

from .. import enrolling, launching, registering
from ..claims import CourseRole, read_words
from ..launching import Launch, LaunchRefused
from ..models import CourseLink
from ..outgoing import check_address
from ..picking import read_pick_request
from ..tool_keys import public_key_set
from .framing import InstructorVisit, describe_browser, framed_view, render_framed, tool_addresses
from .instructors import serve_instructor

PICK_AGAIN = "The course’s teacher must edit the activity and pick a round for it."


@login_not_required
@csrf_exempt
@require_safe
def list_keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(public_key_set(), headers={"Cache-Control": "max-age=300"})


@framed_view
def log_in(request: HttpRequest) -> HttpResponse:
    given = (request.POST or request.GET).dict()
    launch_url = tool_addresses(request).launch
    return see_other(launching.begin_login(given, launch_url=launch_url, browser=describe_browser(request)))


@framed_view
def receive_launch(request: HttpRequest) -> HttpResponseBase:
    launch = launching.verify_launch(request.POST.dict(), launch_url=tool_addresses(request).launch)
    if launch.role == CourseRole.OTHER:
        raise LaunchRefused("Your role in this course is neither a student’s nor a teacher’s.")
    if launch.is_picking:
        if launch.role != CourseRole.INSTRUCTOR:
            raise LaunchRefused("Only a teacher of the course can pick a round.")
        return _welcome_instructor(request, launch, None)
    link = _find_link(launch)
    link.course = enrolling.note_course(launch)
    enrolling.note_activity(link, launch.activity, launch.line_item_url)
    if launch.role == CourseRole.INSTRUCTOR:
        return _welcome_instructor(request, launch, link)
    return _admit_student(request, launch, link)


def _find_link(launch: Launch) -> CourseLink:
    if not launch.link_key:
        raise LaunchRefused(f"No round has been picked for this activity. {PICK_AGAIN}")
    links = CourseLink.objects.filter(course__platform=launch.platform, round__is_being_deleted=False)
    if (link := links.select_related("course", "round", "group").filter(key=launch.link_key).first()) is None:
        raise LaunchRefused(f"This activity’s round or group is gone, or was disconnected. {PICK_AGAIN}")
    if (link.course.deployment, link.course.context) != (launch.deployment, launch.context):
        raise LaunchRefused(f"This activity was made for another course, and has been copied. {PICK_AGAIN}")
    return link


def _admit_student(request: HttpRequest, launch: Launch, link: CourseLink) -> HttpResponse:
    round_ = link.round
    if link.seats_students:
        _check_known(launch)
        if seat := enrolling.enrol_launched(link, launch.user):
            return report_to_launched(request, seat) or see_other(launch_path(seat, launch.language))
    language = round_.definition.translations and match_language([launch.language], round_.definition.languages)
    query = f"?language={language}" if language else ""
    if round_.is_closed:
        return see_other(round_.student_path + query)
    round_.groups.add(link.group)
    return see_other(round_.group_path(link.group) + query)


def _check_known(launch: Launch) -> None:
    if not launch.user.subject:
        raise LaunchRefused("The launch does not say who you are. Sign in to the LMS first.")


def _welcome_instructor(request: HttpRequest, launch: Launch, link: CourseLink | None) -> HttpResponseBase:
    _check_known(launch)
    user, pick = launch.user, None if link else read_pick_request(launch)
    visit = InstructorVisit(
        course_id=(link.course if link else enrolling.note_course(launch)).pk,
        subject=user.subject,
        name=read_words(f"{user.name or f'User {user.subject}'} {f'({user.email})' if user.email else ''}"),
        browser=launch.browser,
        link_id=link.pk if link else None,
        pick=pick,
    )
    return serve_instructor(request, visit, {})


@framed_view
def register_platform(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the address changes nothing, since whatever shows a preview of a link opens it."""
    given = request.POST or request.GET
    address, token = given.get("openid_configuration", ""), given.get("registration_token", "")
    try:
        if not address:
            raise InputError("This address is not for a browser. Paste it into the LMS’s dynamic registration.")
        check_address(address, "The LMS’s configuration address")
        if request.method == "GET":
            registering.check_link(secret)
            return render_framed("lti/register.html", {"address": address, "token": token})
        platform = registering.register(secret, tool_addresses(request), configuration_url=address, token=token)
    except InputError as error:
        return render_framed("lti/register.html", {"error": str(error)}, status=400)
    return render_framed("lti/register.html", {"platform": platform})
