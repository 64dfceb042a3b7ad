from django.db import models
from django.urls import reverse

from ..codes import in_groups, make_code, make_key, make_pseudonym
from .questionnaires import Group, Questionnaire
from .rounds import Round


class Membership(models.TextChoices):
    """Only the first outlasts a person's last seat."""

    LASTING = "lasting"
    LISTED = "listed"  # came only by a round's class list
    FORMER = "former"  # removed from the roster


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def on_roster(self) -> "ParticipantQuerySet":
        return self.exclude(membership=Membership.FORMER)


class Participant(models.Model):
    """A person on a questionnaire's roster. Nothing is ever joined to them by their name."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="participants")
    name = models.CharField(max_length=200)
    student_id = models.CharField(max_length=200, blank=True)  # the school's own
    email = models.EmailField(blank=True)
    group = models.ForeignKey(Group, models.SET_NULL, null=True, blank=True, related_name="participants")
    language = models.CharField(max_length=20, blank=True)
    pseudonym = models.CharField(max_length=20, default=make_pseudonym)  # random and lasting: it joins their rounds
    membership = models.CharField(max_length=10, choices=Membership, default=Membership.LASTING)
    # Rounds from whose class list they were removed, and in which the roster must not seat them again.
    excused_from = models.ManyToManyField(Round, blank=True, related_name="excused")

    objects = ParticipantQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def is_removed(self) -> bool:
        return self.membership == Membership.FORMER


class SeatQuerySet(models.QuerySet["Seat"]):
    def on_roster(self) -> "SeatQuerySet":
        """Whoever was removed may keep a seat, but its code and link are not handed out."""
        return self.exclude(participant__membership=Membership.FORMER)

    def note_change(self, **fields: object) -> int:
        """Of what a gradebook would show. It is called in the transaction that makes the change."""
        return self.update(changes=models.F("changes") + 1, **fields)

    def vacate(self) -> None:
        """After their attempts were deleted."""
        self.note_change(used=False, finished=False, way_back="")


class Seat(models.Model):
    """A participant's place on a round's class list. It records no time and no attempt."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="seats")
    # Theirs in this round. It stays when they move to another group for the next.
    group = models.ForeignKey(Group, models.RESTRICT, null=True, blank=True, related_name="seats")
    code = models.CharField(max_length=20, default=make_code)  # to be typed, once
    key = models.CharField(max_length=32, default=make_key, db_index=True)  # in the personal link
    used = models.BooleanField(default=False)
    finished = models.BooleanField(default=False)
    changes = models.PositiveIntegerField(default=0)  # by which whoever reports to a gradebook knows what is due
    # The secret from which the attempt's address follows, for those who come back by a link or a launch. No page has
    # it. In an anonymous round only a launch makes one, and it is erased when they finish.
    way_back = models.CharField(max_length=32, blank=True)

    objects = SeatQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["round", "code"], name="one_seat_for_a_code"),
            models.UniqueConstraint(fields=["round", "participant"], name="one_seat_each"),
        ]

    def __str__(self) -> str:
        return str(self.participant)

    @property
    def printed_code(self) -> str:
        return in_groups(self.code)

    @property
    def personal_path(self) -> str:
        return reverse("welcome_person", args=[self.round.slug, self.key])
