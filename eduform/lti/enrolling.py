"""From the users of an LMS to participants, seats and places in its gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac

from questionnaires.models import Participant, Seat

from .claims import LmsUser
from .launching import Launch, LaunchRefused
from .models import Course, CourseLink, Enrolment, GradeDelivery, Learner, LineItem
from .seating import give_seat, roster_lock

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


def enrol_launched(link: CourseLink, user: LmsUser) -> Seat:
    with roster_lock(link.round.questionnaire_id):
        known = RosterMatcher(link, [user]).find_known(user)
        if link.is_paused() and not (known and known.seats.filter(round=link.round).exists()):
            raise LaunchRefused(PAUSED)
        [seat] = _enrol(link, [user]).seats
        link.enrolments.filter(seat=seat, has_launched=False).update(has_launched=True)
    return seat


def enrol_listed(link: CourseLink, users: Sequence[LmsUser]) -> Enrolled:
    with roster_lock(link.round.questionnaire_id):
        return _enrol(link, users)


def _enrol(link: CourseLink, users: Sequence[LmsUser]) -> Enrolled:
    link.round.groups.add(link.group)
    matcher, enrolments = RosterMatcher(link, users), []
    for user in users:
        learner = matcher.find_learner(user)
        seat = give_seat(link.round, learner.participant, link.group)
        enrolments.append(Enrolment(link=link, seat=seat, learner=learner))
    Enrolment.objects.bulk_create(enrolments, ignore_conflicts=True)
    seats = [enrolment.seat for enrolment in enrolments]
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


class RosterMatcher:
    """Finds users on the questionnaire's roster: by their id in the LMS, their student id or their e-mail address."""

    def __init__(self, link: CourseLink, users: Sequence[LmsUser]) -> None:
        self.platform_id, self.questionnaire_id = link.course.platform_id, link.round.questionnaire_id
        learners = Learner.objects.filter(platform_id=self.platform_id, questionnaire_id=self.questionnaire_id)
        known = learners.filter(subject__in=[user.subject for user in users]).select_related("participant")
        self.learners = {learner.subject: learner for learner in known}
        roster = Participant.objects.filter(questionnaire_id=self.questionnaire_id)
        has_id = Q(lower_id__in=[user.student_id.lower() for user in users if user.student_id])
        has_exact_id = Q(student_id__in=[user.student_id for user in users if user.student_id])
        has_email = Q(lower_email__in=[user.email.lower() for user in users if user.email])
        lowered = roster.alias(lower_id=Lower("student_id"), lower_email=Lower("email"))
        self.alike: list[Participant] = list(lowered.filter(has_id | has_exact_id | has_email))
        self.ties = set(Learner.objects.filter(participant__in=self.alike).values_list("participant", "platform"))
        self.added = 0

    def find_known(self, user: LmsUser) -> Participant | None:
        learner = self.learners.get(user.subject)
        return learner.participant if learner else self._match(user)

    def find_learner(self, user: LmsUser) -> Learner:
        if user.subject not in self.learners:
            participant = self._match(user) or self._add_participant()
            self.learners[user.subject] = Learner.objects.create(
                platform_id=self.platform_id,
                questionnaire_id=self.questionnaire_id,
                subject=user.subject,
                participant=participant,
            )
            self.ties.add((participant.pk, self.platform_id))
        self._fill_blanks(self.learners[user.subject].participant, user)
        return self.learners[user.subject]

    def _sharing(self, field: str, value: str) -> list[Participant]:
        return [each for each in self.alike if value and getattr(each, field).lower() == value.lower()]

    def _match(self, user: LmsUser) -> Participant | None:
        """A wrong match would hand over another person's attempt, so any doubt makes a new participant."""
        by_email = self._sharing("email", user.email)
        found = self._sharing("student_id", user.student_id) or [
            each for each in by_email if not (each.student_id and user.student_id)
        ]
        if len(found) != 1:
            return None
        platforms = {platform for participant, platform in self.ties if participant == found[0].pk}
        # Two schools may give out the same number.
        is_anothers = self.platform_id in platforms or (platforms and found[0] not in by_email)
        return None if is_anothers else found[0]

    def _add_participant(self) -> Participant:
        participant = Participant(questionnaire_id=self.questionnaire_id)
        participant.name = _stand_in_name(participant)
        participant.save()
        self.added += 1
        return participant

    def _fill_blanks(self, participant: Participant, user: LmsUser) -> None:
        """What a teacher has entered stays, and no id or address is given to a second person."""
        changes = {
            field: value
            for field, value in (("student_id", user.student_id), ("email", user.email))
            if value and not getattr(participant, field) and not self._sharing(field, value)
        }
        if user.name and participant.name == _stand_in_name(participant):
            changes["name"] = user.name
        if changes:
            for field, value in changes.items():
                setattr(participant, field, value)
            participant.save(update_fields=list(changes))
            self.alike = [each for each in self.alike if each != participant] + [participant]


def _stand_in_name(participant: Participant) -> str:
    """Not their pseudonym itself, which downloads give in place of a name."""
    return "Student " + salted_hmac("stand-in", participant.pseudonym, algorithm="sha256").hexdigest()[:6].upper()
