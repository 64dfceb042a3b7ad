"""From the users of an LMS to participants, seats and places in its gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from questionnaires.models import Participant, Seat
from questionnaires.participants.following import rename_attempts

from .claims import LmsUser
from .launching import Launch, LaunchRefused
from .matching import LearnerMatcher
from .models import Course, CourseLink, Enrolment, GradeDelivery, LineItem
from .seating import give_seats, roster_lock

PAUSED = "This activity is paused. An editor of the questionnaire can take it over on the round’s LMS tab."


@dataclass(frozen=True)
class Enrolled:
    seats: list[Seat]
    new_participants: int


def note_course(launch: Launch) -> Course:
    course, _is_new = Course.objects.get_or_create(
        platform=launch.platform,
        deployment=launch.deployment,
        context=launch.context,
        defaults={"title": launch.course_title or f"Course {launch.context}"[:200]},
    )
    details = (launch.course_title or course.title, launch.roster_url or course.roster_url)
    if details != (course.title, course.roster_url):
        course.title, course.roster_url = details
        course.save(update_fields=["title", "roster_url"])
    return course


def note_activity(link: CourseLink, activity: str, line_item_url: str) -> None:
    """Only a launch tells the gradebook's column. An activity that was given another round takes its column along."""
    if not link.is_opened:
        CourseLink.objects.filter(pk=link.pk).update(is_opened=True)
    is_same = Q(activity=activity) | Q(url=line_item_url)
    earlier = LineItem.objects.filter(is_same, link__course_id=link.course_id)
    # A launch that names no column does not say that there is none.
    replaced = earlier.exclude(link=link, url=line_item_url) if line_item_url else earlier.exclude(link=link)
    is_new = bool(line_item_url) and not link.line_items.filter(url=line_item_url).exists()
    if not (is_new or replaced.exists()):
        return
    with roster_lock(link.round.questionnaire_id):
        replaced.delete()
        if is_new:
            line_item, _is_made = link.line_items.get_or_create(url=line_item_url, defaults={"activity": activity})
            _add_deliveries([line_item], list(link.enrolments.order_by("seat")))


def enrol_launched(link: CourseLink, user: LmsUser) -> Seat | None:
    """None for someone who has no seat in a closed round."""
    with roster_lock(link.round.questionnaire_id):
        matcher = LearnerMatcher(link, [user])
        known = matcher.find_known(user)
        if not (known and known.seats.filter(round=link.round).exists()):
            if link.round.is_closed:
                return None
            _admit_newcomer(link, known)
        # Someone who was merged may have two accounts in the LMS. The gradebook follows the one that they use.
        link.enrolments.filter(seat__participant=known).exclude(learner__subject=user.subject).delete()
        [seat] = _enrol(link, [user], matcher).seats
        link.enrolments.filter(seat=seat, has_launched=False).update(has_launched=True)
    return seat


def _admit_newcomer(link: CourseLink, known: Participant | None) -> None:
    """In a round of the LMS, a launch is the only way back for someone who was taken off the class list."""
    if link.is_paused():
        raise LaunchRefused(PAUSED)
    if known and known.excused_from.contains(link.round):
        if link.round.uses_codes:
            raise LaunchRefused("You have been removed from this round’s class list.")
        known.excused_from.remove(link.round)


def enrol_listed(link: CourseLink, users: Sequence[LmsUser]) -> Enrolled:
    """Like the roster, it does not bring back whoever was taken off the class list."""
    with roster_lock(link.round.questionnaire_id):
        matcher, excused = LearnerMatcher(link, users), set(link.round.excused.only("pk"))
        return _enrol(link, [user for user in users if matcher.find_known(user) not in excused], matcher)


def _enrol(link: CourseLink, users: Sequence[LmsUser], matcher: LearnerMatcher) -> Enrolled:
    link.round.groups.add(link.group)
    learners = [matcher.find_learner(user) for user in users]
    seats = give_seats(link.round, [learner.participant for learner in learners], link.group)
    if matcher.renamed:
        rename_attempts(list(matcher.renamed))
    enrolments = [Enrolment(link=link, seat=seat, learner=each) for seat, each in zip(seats, learners, strict=True)]
    Enrolment.objects.bulk_create(enrolments, ignore_conflicts=True)
    stored = link.enrolments.filter(seat__in=seats)
    stored.filter(is_active=False).update(is_active=True)
    _add_deliveries(list(link.line_items.all()), list(stored))
    return Enrolled(seats, matcher.added)


def _add_deliveries(line_items: list[LineItem], enrolments: list[Enrolment]) -> None:
    deliveries = [
        GradeDelivery(line_item=line_item, enrolment=enrolment, seat_id=enrolment.seat_id)
        for line_item in line_items
        for enrolment in enrolments
    ]
    GradeDelivery.objects.bulk_create(deliveries, ignore_conflicts=True)
