"""Fetching a course's members: Names and Role Provisioning Services 2.0."""

import logging
import time
from urllib.parse import urljoin

from django.utils import timezone

from questionnaires.errors import InputError
from questionnaires.models.batches import giving_way

from .claims import ROSTER_SCOPE, Claims, CourseRole, LmsUser, read_role, read_section, read_user
from .enrolling import enrol_listed
from .models import CourseLink
from .outgoing import PlatformFailure, origin_of
from .services import PlatformTurn, TurnLost

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MOST_MEMBERS, MOST_BYTES_IN_A_PAGE, MOST_SECONDS = 20_000, 16 * 2**20, 300
AT_ONCE = 25


def ask_for_roster(link: CourseLink) -> None:
    """The worker fetches it."""
    _check_fetchable(link)
    CourseLink.objects.filter(pk=link.pk).update(roster_is_wanted=True)


def _check_fetchable(link: CourseLink) -> None:
    if not link.seats_students:
        raise InputError("An anonymous round with an open link keeps no names.")
    if link.round.sealed:
        raise InputError("The round is closed for good.")
    if not link.course.roster_url:
        raise InputError("The LMS has not offered this course’s roster.")
    if not link.course.platform.is_active:
        raise InputError("This LMS has been switched off here.")
    if link.is_paused():
        raise InputError("This course is paused, until someone takes it over on the round’s LMS tab.")


def fetch_roster(turn: PlatformTurn, link: CourseLink) -> None:
    """Nothing is changed until every page has come, since whoever is missing is taken to have left."""
    try:
        _check_fetchable(link)
        outcome, has_failed = _store(turn, link, _fetch_learners(turn, link.course.roster_url)), False
    except InputError as error:
        outcome, has_failed = str(error), True
    except TurnLost:
        raise
    except Exception:
        # Left wanted, it would be fetched for ever, ahead of the platform's grades.
        logger.exception("The roster of course %s could not be stored.", link.course_id)
        outcome, has_failed = "EDUFORM could not store the roster. The server’s log has the cause.", True
    CourseLink.objects.filter(pk=link.pk).update(
        roster_is_wanted=False, roster_ended_at=timezone.now(), roster_outcome=outcome, roster_has_failed=has_failed
    )


def _fetch_learners(turn: PlatformTurn, first_page: str) -> list[LmsUser]:
    address, visited, deadline = first_page, set(), time.monotonic() + MOST_SECONDS
    members: list[Claims] = []
    while address:
        if origin_of(address) != origin_of(first_page):
            raise PlatformFailure("The roster’s next page is on another server, which is not given the access token.")
        if address in visited or time.monotonic() > deadline:
            raise PlatformFailure("The roster’s pages do not come to an end.")
        visited.add(address)
        headers = {"Accept": MEDIA_TYPE}
        reply = turn.call("GET", address, scope=ROSTER_SCOPE, headers=headers, most_bytes=MOST_BYTES_IN_A_PAGE)
        if not isinstance(page := reply.read().get("members"), list):
            raise PlatformFailure("The LMS’s answer has no list of members.")
        members += map(read_section, page)
        if len(members) > MOST_MEMBERS:
            raise PlatformFailure(f"The course has more than {MOST_MEMBERS:,} members.")
        address = reply.next_page and urljoin(address, reply.next_page)
    users = (
        read_user(member, subject=member.get("user_id"), student_id=member.get("lis_person_sourcedid"))
        for member in members
        if read_role(member.get("roles")) == CourseRole.LEARNER and (member.get("status") or "Active") == "Active"
    )
    # A platform may list them by their last visit, which the order of their rows must not keep.
    return sorted({user.subject: user for user in users if user.subject}.values(), key=lambda user: user.subject)


def _store(turn: PlatformTurn, link: CourseLink, users: list[LmsUser]) -> str:
    absent = dict(link.enrolments.filter(is_active=True).values_list("seat", "pk"))
    new = elsewhere = seated = 0
    for start in giving_way(range(0, len(users), AT_ONCE)):
        turn.renew()
        enrolled = enrol_listed(link, users[start : start + AT_ONCE])
        new += enrolled.new_participants
        seated += len(enrolled.seats)
        for seat in enrolled.seats:
            absent.pop(seat.pk, None)
            elsewhere += seat.group_id != link.group_id
    link.enrolments.filter(pk__in=absent.values()).update(is_active=False)
    sentences = [f"Students in the course: {len(users)}.", f"New on the roster: {new}."]
    if elsewhere:
        sentences.append(f"Staying in the group that they had in this round: {elsewhere}.")
    if seated < len(users):
        sentences.append(f"Left out, since they were removed from the class list: {len(users) - seated}.")
    if absent:
        sentences.append(f"No longer active in the course, but still on the class list: {len(absent)}.")
    return " ".join(sentences)
