from typing import TYPE_CHECKING, Any

from django.db import models, transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from ..schema.attempts import AttemptState, read_state, write_state
from .origins import Origin
from .participants import Participant
from .questionnaires import Group
from .rounds import Round

if TYPE_CHECKING:
    _Field = models.Field[AttemptState, AttemptState]
else:
    _Field = models.Field


class StateField(_Field):
    """JSON in a text column, so that it is decoded straight into its types."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_context: Any) -> AttemptState | None:
        return None if value is None else read_state(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else write_state(value)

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

    def shown(self) -> "AttemptQuerySet":
        """With `shown_state`, which in an anonymous round is the safe one. By id, which is a shuffle."""
        shown_state = Coalesce("safe_state", "state", output_field=StateField())
        return self.defer("state", "safe_state").annotate(shown_state=shown_state).order_by("pk")


class Attempt(models.Model):
    """One respondent's way through a round: a single row, so that a page is saved by one statement."""

    # A digest of the attempt's address, which is itself never stored. Sorting by it shuffles.
    id = models.CharField(primary_key=True, max_length=32)
    round = models.ForeignKey(Round, models.CASCADE, related_name="attempts")
    # Both are for named rounds only: the participant if it has a class list, and the name as it was at the start.
    participant = models.ForeignKey(Participant, models.CASCADE, null=True, blank=True, related_name="attempts")
    name = models.CharField(max_length=200, blank=True)
    origin = models.CharField(max_length=10, choices=Origin)  # adaptive if any part is; the state says which
    # These are backgrounds. Of an anonymous round they serve only for counts; its rows have the safe ones.
    group = models.ForeignKey(Group, models.RESTRICT, null=True, blank=True, related_name="attempts")
    language = models.CharField(max_length=20, blank=True)  # empty for the questionnaire's own

    state = StateField(default=AttemptState)
    revision = models.PositiveIntegerField(default=0)
    # What may be asked for once more: a page by its digest, the start that took the attempt over, or its report.
    last_post = models.CharField(max_length=32, blank=True)

    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    # These are for anonymous rounds. Only attempts with one plan are released together: the short forms' models,
    # and the chance of a full form.
    plan = models.CharField(max_length=32, blank=True)
    released_at = models.DateTimeField(null=True, blank=True)
    safe_state = StateField(null=True, blank=True)  # type: ignore[misc]
    safe_group = models.ForeignKey(Group, models.RESTRICT, null=True, blank=True, related_name="+")
    safe_language = models.CharField(max_length=20, blank=True)
    # Until it is finished: its seat, enciphered with its address, so that only the student's own request can tell it.
    receipt = models.BigIntegerField(null=True, blank=True)

    # `anonymity.released` and `shown` give these.
    shown_state: AttemptState
    shown_group: int | None  # its id; None for no group, or one that is withheld
    shown_language: str  # empty where it is withheld

    objects = AttemptQuerySet.as_manager()

    class Meta:
        # With it, a round's attempts are counted and listed without reading their states.
        indexes = [
            models.Index(fields=["round", "finished_at", "id"], name="attempts_by_finish"),
            models.Index(fields=["round", "released_at", "plan", "finished_at", "id"], name="attempts_by_release"),
        ]

    def __str__(self) -> str:
        return self.label

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        self.round.discard_downloads()
        return super().delete(*args, **options)

    @property
    def seed(self) -> int:
        """Of its random draws, so that a page is the same when it is worked out again."""
        return int(self.id[:8] or "0", 16) if self.state.seed is None else self.state.seed

    @property
    def label(self) -> str:
        """Its name in exports. The letter keeps a spreadsheet from reading it as a number."""
        return f"a{self.id[:12]}"
