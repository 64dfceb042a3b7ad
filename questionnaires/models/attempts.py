from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils import timezone

from ..schema.attempts import AttemptState, read_state, write_state
from .origins import Origin
from .participants import Participant
from .rounds import Round

if TYPE_CHECKING:
    _Field = models.Field[AttemptState, AttemptState]
else:
    _Field = models.Field


class StateField(_Field):
    """JSON in a text column, so that it is decoded straight into its types."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, *_context: Any) -> AttemptState:
        return read_state(value)

    def get_prep_value(self, value: Any) -> str:
        return write_state(value)

    def to_python(self, value: Any) -> AttemptState:
        return read_state(value) if isinstance(value, str) else value

    def value_to_string(self, obj: models.Model) -> str:
        return write_state(self.value_from_object(obj))


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def begun(self) -> "AttemptQuerySet":
        """Those that saved at least one page."""
        return self.filter(revision__gt=0)

    def finished(self) -> "AttemptQuerySet":
        return self.filter(finished_at__isnull=False)

    def states(self) -> list[AttemptState]:
        """In the order of their ids, which is a shuffle."""
        return list(self.order_by("pk").values_list("state", flat=True))


class Attempt(models.Model):
    """One respondent's way through a round: a single row, so that a page is saved by one statement."""

    # A digest of the attempt's address, which is itself never stored. Sorting by it shuffles.
    id = models.CharField(primary_key=True, max_length=32)
    round = models.ForeignKey(Round, models.CASCADE, related_name="attempts")
    # Both are for named rounds only: the participant if it has a class list, and the name as it was at the start.
    participant = models.ForeignKey(Participant, models.CASCADE, null=True, blank=True, related_name="attempts")
    name = models.CharField(max_length=200, blank=True)
    origin = models.CharField(max_length=10, choices=Origin)  # adaptive if any part is; the state says which

    state = StateField(default=AttemptState)
    revision = models.PositiveIntegerField(default=0)
    last_post = models.CharField(max_length=32, blank=True)  # a digest, by which a retry is known

    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        # With it, a round's attempts are counted and listed without reading their states.
        indexes = [models.Index(fields=["round", "finished_at", "id"], name="attempts_by_finish")]

    def __str__(self) -> str:
        return self.label

    @property
    def seed(self) -> int:
        """Of its random draws, so that a page is the same when it is worked out again."""
        return int(self.id[:8] or "0", 16)

    @property
    def label(self) -> str:
        """Its name in exports. The letter keeps a spreadsheet from reading it as a number."""
        return f"a{self.id[:12]}"
