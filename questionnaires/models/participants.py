from django.db import models

from ..codes import in_groups, make_code
from .questionnaires import Questionnaire
from .rounds import Round


class Participant(models.Model):
    """A person on a questionnaire's roster. Nothing is ever joined to them by their name."""

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="participants")
    name = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.name


class Seat(models.Model):
    """A participant's place on a round's class list, with its one-use code. It records no time and no attempt."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="seats")
    code = models.CharField(max_length=20, default=make_code)
    used = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["round", "code"], name="one_seat_for_a_code")]

    def __str__(self) -> str:
        return str(self.participant)

    @property
    def printed_code(self) -> str:
        return in_groups(self.code)
