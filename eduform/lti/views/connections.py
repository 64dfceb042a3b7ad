"""A teacher's own pages, outside any frame, for connecting their LMS user and for undoing that."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from questionnaires.codes import in_groups
from questionnaires.errors import InputError

from ...accounts.access import get_user
from ...accounts.postings import make_secret_once
from ..connecting import CODE_MINUTES, issue_code
from ..models import Course
from .framing import InstructorVisit, describe_browser


@never_cache
def connect_instructor(request: HttpRequest, ticket: str) -> HttpResponse:
    try:
        visit = InstructorVisit.unseal(ticket, "connect")
        course = Course.objects.select_related("platform").get(pk=visit.course_id)
    except (InputError, Course.DoesNotExist):
        return render(request, "lti/code.html", status=400)
    context = {"visit": visit, "course": course, "is_from_elsewhere": visit.browser != describe_browser(request)}
    if request.method == "POST":
        secret, _is_new = make_secret_once(request)
        code = issue_code(get_user(request), platform_id=course.platform_id, subject=visit.subject, secret=secret)
        context |= {"code": in_groups(code), "minutes": CODE_MINUTES}
    return render(request, "lti/code.html", context)


def list_connections(request: HttpRequest) -> HttpResponse:
    instructors = get_user(request).instructors.select_related("platform").order_by("pk")
    if request.method == "POST":
        for instructor in instructors:
            if str(instructor.pk) == request.POST.get("disconnect"):
                instructor.delete()
                messages.success(request, f"{instructor.name} is disconnected.")
        return redirect("list_connections")
    return render(request, "lti/connections.html", {"instructors": instructors})
