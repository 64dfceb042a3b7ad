"""The joined table: a row for each participant, with their named rounds side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from profiles.engine.core.arrays import Progress, ignore_progress, stage
from questionnaires.errors import InputError
from questionnaires.models import Attempt, Questionnaire, Round
from questionnaires.schema.names import name_order

from ..reports.change_pairs import rounds_to_follow
from .answers import wide_table
from .sources import BATCH, Export
from .writing import Cell, Cells, ExportColumn, ExportTable

WITH_NAMES, WITH_PSEUDONYMS = "joined", "joined-pseudonyms"
JOINED = {
    WITH_NAMES: gettext_lazy("Rounds side by side"),
    WITH_PSEUDONYMS: gettext_lazy("Rounds side by side, with pseudonyms"),
}
PERSON = {
    "pseudonym": "The participant: random, and the same in every round and download",
    "name": "Their name on the roster",
    "student_id": "The school's own id for them",
    "group": "Their group in the latest of these rounds that they answered",
}
NAMING = ("name", "student_id")
# The wide table's columns that name someone, or are only for samples; and those that this table has from elsewhere.
NOT_REPEATED = frozenset({"name", "row", "key", "student_id", "participant", "group"})


class JoinedRound:
    """A round's wide table. Its columns begin with `r1__`, `r2__` and so on."""

    def __init__(self, round_: Round, number: int, progress: Progress, *, labels: bool) -> None:
        self.round, self.prefix = round_, f"r{number}__"
        found = round_.attempts_in_scope.begun().exclude(participant=None).order_by("started_at")
        # By participant: the attempt's label, and its group.
        self.attempts = {
            participant: (Attempt(id=pk).label, group)
            for participant, pk, group in found.values_list("participant", "pk", "group__name")
        }
        self.wide = wide_table(Export(round_, progress), labels=labels)
        codes = round_.definition.by_code
        # Where a question has the code of one of them, that column begins with `row__`.
        self.kept = [
            each
            for each in self.wide.columns
            if each.name in codes or each.name.removeprefix("row__") not in NOT_REPEATED
        ]

    @property
    def columns(self) -> list[ExportColumn]:
        own = [ExportColumn("attempt__group", "Their group in this round"), *self.kept]
        return [
            replace(each, name=self.prefix + each.name, description=f"{self.round.name}: {each.description}")
            for each in own
        ]

    def cells(self, participants: Sequence[int]) -> Cells:
        whole: dict[str, list[Cell]] = {column.name: [] for column in self.wide.columns}
        for block in self.wide.blocks():
            for column, cells in zip(self.wide.columns, block, strict=True):
                whole[column.name] += cells
        places = {label: row for row, label in enumerate(whole["attempt"])}
        attempts = [self.attempts.get(each, ("", None)) for each in participants]
        rows = [places.get(label, -1) for label, _group in attempts]
        found: Cells = {f"{self.prefix}attempt__group": [group for _label, group in attempts]}
        for column in self.kept:
            padded = [*whole[column.name], None]
            found[self.prefix + column.name] = [padded[row] for row in rows]
        return found


def joined_table(
    questionnaire: Questionnaire, *, labels: bool, pseudonyms: bool, progress: Progress = ignore_progress
) -> ExportTable:
    """Within the questionnaire's scope. Simulated rounds come only where there are no real ones."""
    found = list(rounds_to_follow(questionnaire))
    chosen = [each for each in found if not each.simulated] or found
    if not chosen:
        raise InputError(_("There is no named round with a class list to join."))
    rounds = [
        JoinedRound(each, index + 1, stage(progress, index / len(chosen), (index + 1) / len(chosen)), labels=labels)
        for index, each in enumerate(chosen)
    ]
    groups = {participant: group for each in rounds for participant, (_label, group) in each.attempts.items()}
    roster = questionnaire.participants.values_list("pk", "pseudonym", "name", "student_id", named=True)
    people = [each for each in roster if each.pk in groups]
    # The order of the names would give pseudonyms away.
    people.sort(key=lambda each: (each.pseudonym, 0) if pseudonyms else (name_order(each.name), each.pk))
    columns = [ExportColumn(name, text) for name, text in PERSON.items() if not (pseudonyms and name in NAMING)]

    def batches() -> Iterator[Cells]:
        cells: Cells = {name: [getattr(each, name) for each in people] for name in ("pseudonym", *NAMING)}
        cells["group"] = [groups[each.pk] for each in people]
        for round_ in rounds:
            cells |= round_.cells([each.pk for each in people])
        for start in range(0, len(people), BATCH):
            yield {name: own[start : start + BATCH] for name, own in cells.items()}

    return ExportTable([*columns, *(column for each in rounds for column in each.columns)], batches(), len(people))
