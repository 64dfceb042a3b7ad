"""Courses, their students and their gradebooks. No row says when a person launched."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from questionnaires.codes import make_key
from questionnaires.models import Group, Participant, Questionnaire, Role, Round, Seat, Share

from ..claims import LONGEST_ADDRESS, LONGEST_ID
from .platforms import Platform


class Course(models.Model):
    """An LTI context, whose id is unique only within its deployment."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    deployment = models.CharField(max_length=LONGEST_ID)
    context = models.CharField(max_length=LONGEST_ID)
    title = models.CharField(max_length=200)
    roster_url = models.CharField(max_length=LONGEST_ADDRESS, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "deployment", "context"], name="one_course_each")]

    def __str__(self) -> str:
        return self.title


class Passback(models.TextChoices):
    MARKS = "marks", "Marks, while the round shows students their scores"
    HIDDEN_MARKS = "hidden marks", "Marks, even if the round hides them"
    COMPLETION = "completion", "Completion"
    NOTHING = "nothing", "Nothing"


class CourseLinkQuerySet(models.QuerySet["CourseLink"]):
    def kept(self) -> "CourseLinkQuerySet":
        """Those whose keeper could still make them. The others are paused."""
        shares = Share.objects.filter(
            Q(limits_groups=False) | Q(groups=OuterRef("group")),
            Q(limits_rounds=False) | Q(rounds=OuterRef("round")),
            questionnaire=OuterRef("round__questionnaire"),
            user=OuterRef("keeper"),
            role=Role.EDITOR,
        )
        return self.filter(Q(keeper=F("round__questionnaire__owner")) | Exists(shares), keeper__is_active=True)


class CourseLink(models.Model):
    """A round and a group that a teacher gave to one course. Its key opens nothing from any other."""

    key = models.CharField(max_length=32, unique=True, default=make_key)
    course = models.ForeignKey(Course, models.CASCADE, related_name="links")
    round = models.ForeignKey(Round, models.CASCADE, related_name="course_links")
    group = models.ForeignKey(Group, models.CASCADE, related_name="course_links")
    is_own_group = models.BooleanField(default=False)  # the group was made for this course
    passback = models.CharField(max_length=20, choices=Passback)
    is_opened = models.BooleanField(default=False)
    # The teacher by whose rights the course gets marks and adds students.
    keeper = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    roster_is_wanted = models.BooleanField(default=False)
    roster_ended_at = models.DateTimeField(null=True, blank=True)
    roster_outcome = models.TextField(blank=True)
    roster_has_failed = models.BooleanField(default=False)

    objects = CourseLinkQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "round", "group", "passback"], name="one_link_each")]

    def __str__(self) -> str:
        return f"{self.round} in {self.course}"

    def is_paused(self) -> bool:
        return not CourseLink.objects.kept().filter(pk=self.pk).exists()

    @property
    def seats_students(self) -> bool:
        return has_seats(self.round)

    @property
    def can_fetch_roster(self) -> bool:
        return bool(self.course.roster_url) and self.seats_students and not self.round.sealed

    @property
    def sends(self) -> Passback:
        """The round's settings may have changed since the link was made."""
        if not self.seats_students:
            return Passback.NOTHING
        wants_marks = self.passback in (Passback.MARKS, Passback.HIDDEN_MARKS)
        return Passback.COMPLETION if wants_marks and not has_personal_marks(self.round) else Passback(self.passback)


def has_seats(round_: Round) -> bool:
    """An anonymous round with an open link shows answers as they come, so nobody may know who has finished."""
    return round_.named or round_.has_class_list


def has_personal_marks(round_: Round) -> bool:
    return round_.named and round_.definition.has_marks


class LineItem(models.Model):
    """The gradebook's column of one activity. A link that is duplicated within its course has several."""

    link = models.ForeignKey(CourseLink, models.CASCADE, related_name="line_items")
    activity = models.CharField(max_length=LONGEST_ID)  # the resource link's id
    url = models.CharField(max_length=LONGEST_ADDRESS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "activity"], name="one_line_item_each")]

    def __str__(self) -> str:
        return self.url


class Learner(models.Model):
    """Who a participant is in an LMS."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="learners")
    subject = models.CharField(max_length=LONGEST_ID)
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="+")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="learners")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "questionnaire", "subject"], name="one_participant_for_a_user")
        ]

    def __str__(self) -> str:
        return self.subject

    def personal_data(self) -> dict[str, Any]:
        return {"platform": self.platform.name, "issuer": self.platform.issuer, "user_id": self.subject}


class Enrolment(models.Model):
    """A seat's place in a course."""

    link = models.ForeignKey(CourseLink, models.CASCADE, related_name="enrolments")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="enrolments")
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="enrolments")
    is_active = models.BooleanField(default=True)
    # An instructor can put anyone on a course's roster. That alone must not bring them another group's marks.
    has_launched = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "seat"], name="one_enrolment_each")]

    def __str__(self) -> str:
        return f"{self.seat} in {self.link.course}"

    def move_to(self, seat: Seat) -> None:
        """When two participants are merged. Whatever the other seat has to report then falls due."""
        if not seat.enrolments.filter(link=self.link_id).exists():
            Enrolment.objects.filter(pk=self.pk).update(seat=seat)
            self.deliveries.update(seat=seat, changes=0)

    def personal_data(self) -> dict[str, Any]:
        return {
            "course": self.link.course.title,
            "round": self.link.round.name,
            "is_active": self.is_active,
            "has_launched": self.has_launched,
        }


class GradeDeliveryQuerySet(models.QuerySet["GradeDelivery"]):
    def wanted(self) -> "GradeDeliveryQuerySet":
        """Those that the course may have, and has a place for."""
        is_theirs = Q(enrolment__has_launched=True) | Q(seat__group=F("line_item__link__group"))
        ours = self.filter(is_theirs, enrolment__is_active=True, seat__round__is_being_deleted=False)
        return ours.filter(line_item__link__in=CourseLink.objects.kept().exclude(passback=Passback.NOTHING))


class GradeDelivery(models.Model):
    """What one column of a gradebook has of one seat, and what it is still to get."""

    line_item = models.ForeignKey(LineItem, models.CASCADE, related_name="deliveries")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="deliveries")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="grade_deliveries")
    changes = models.PositiveIntegerField(default=0)  # the seat's, when it last fell due
    is_due = models.BooleanField(default=False, db_index=True)
    sent = models.JSONField(null=True, blank=True)  # the last score that the LMS took, without user and times
    is_unsure = models.BooleanField(default=False)  # a later one was sent, and may have been taken
    is_held = models.BooleanField(default=False)  # the mark waits for the round to show it
    stamp = models.DateTimeField(null=True, blank=True)  # the last timestamp; never in an anonymous round

    tries = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    objects = GradeDeliveryQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["line_item", "seat"], name="one_delivery_each")]

    def __str__(self) -> str:
        return f"{self.seat} to {self.line_item}"

    def personal_data(self) -> dict[str, Any]:
        link, sent = self.line_item.link, self.sent or {}
        return {
            "course": link.course.title,
            "round": link.round.name,
            "progress": sent.get("activityProgress"),
            "points": f"{sent['scoreGiven']} / {sent['scoreMaximum']}" if "scoreGiven" in sent else None,
            "comment": sent.get("comment"),
            "sent_at": self.stamp,
            "error": self.error,
        }
