"""The one reader of response files, for the upload page and every command."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...schema.cells import SKIPPED
from ...schema.definition import Question
from ...schema.kinds import KINDS
from ...schema.responses import ORIGINS, Responses, holds_anything, usable_weights
from ...schema.texts import TextColumn, other_code
from ...translating import gettext as _
from ..layouts import rows
from ..tables import Column, Table
from ..values import read_value
from .building import build_questions
from .corrections import ASKED, ColumnRole, Corrections
from .filling import fill_questions
from .own import correct_own
from .proposing import Proposal, propose
from .readings import ColumnReading, look_at
from .weights import read_weights


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    columns: list[ColumnReading]
    corrections: Corrections
    remarks: list[str]
    row_weights: NDArray[np.float64] | None  # for every row of the table, if a column holds them

    @property
    def asked(self) -> list[ColumnReading]:
        """A column for each question."""
        return [column for column in self.columns if column.question]

    @property
    def used(self) -> list[ColumnReading]:
        """Those that are answered with one option, and so make the matrix."""
        return [column for column in self.columns if column.question and column.question.picks_one]

    @property
    def doubtful(self) -> list[ColumnReading]:
        return [column for column in self.columns if column.doubts]

    @property
    def headers(self) -> list[str]:
        """Of the columns that are used."""
        return [each.column.header or each.column.name for each in self.used]

    @property
    def questions(self) -> tuple[Question, ...]:
        return tuple(column.question for column in self.used if column.question)

    @cached_property
    def _all(self) -> Responses:
        if not self.asked:
            raise self._nothing_to_use()
        cells = np.empty((len(self.table.lines), len(self.used)), dtype=np.int8, order="F")
        for index, used in enumerate(self.used):
            cells[:, index] = self._with_states(used, np.array(used.value_positions, dtype=np.int8)[used.column.cells])
        found = Responses(self.questions, np.ascontiguousarray(cells), texts=self._texts())
        if not _have_answers(found).any():
            raise InputError(_("The file holds no answers."))
        return found

    def _texts(self) -> dict[str, TextColumn]:
        texts = {}
        for each in self.columns:
            if each.question and each.texts:
                texts[each.question.code] = replace(each.texts, cells=self._with_states(each, each.texts.cells))
            if each.question and each.others:
                texts[other_code(each.question.code)] = each.others
        return texts

    def _with_states(self, reading: ColumnReading, cells: np.ndarray) -> np.ndarray:
        if skipped := reading.column.skipped:
            return np.where((cells < 0) & reading.column.where(skipped.__contains__), SKIPPED, cells)
        states = rows.read_states(self.table, reading.column) if self._is_own else None
        return cells if states is None else np.where(cells < 0, states, cells)

    @cached_property
    def _is_own(self) -> bool:
        return rows.is_own_export(self.table)

    def _nothing_to_use(self) -> InputError:
        why = " ".join(
            f"“{each.column.name}”: {each.reason or _('it is not answered with one option')}."
            for each in sorted(self.columns, key=lambda each: bool(each.column.aside))[:5]
        )
        return InputError(_("No column can be used as a question. %(why)s") % {"why": why})

    @cached_property
    def odd_rows(self) -> dict[str, NDArray[np.bool_]]:
        scales = [
            index for index, question in enumerate(self.questions) if question.modelled and len(question.options) > 2
        ]
        cells = self._all.answers
        flat = rows.flat_rows(cells[:, scales]) if scales else np.zeros(len(self.table.lines), dtype=bool)
        return {"preview": rows.preview_rows(self.table), "flat": flat}

    @cached_property
    def kept(self) -> NDArray[np.bool_]:
        kept = ~np.any([self.odd_rows[kind] & (kind in self.corrections.drop) for kind in self.odd_rows], axis=0)
        if not _have_answers(self._all)[kept].any():
            raise InputError(_("Every row with answers has been left out."))
        return kept

    @cached_property
    def given(self) -> Responses:
        """The kept rows' answers of every kind, in the file's order, with the reason for each empty cell."""
        return self._all.taking(self.kept)

    @property
    def answered(self) -> NDArray[np.bool_]:
        """Of the kept rows."""
        return _have_answers(self.given)

    @property
    def origins(self) -> NDArray[np.uint8]:
        return rows.read_origins(self.table)[self.kept]

    @property
    def weights(self) -> NDArray[np.float64] | None:
        """Of the kept rows. NaN where a row has none."""
        return None if self.row_weights is None else self.row_weights[self.kept]

    @property
    def key_column(self) -> Column | None:
        return next((each.column for each in self.columns if each.role == ColumnRole.KEY), None)

    @property
    def weight_column(self) -> ColumnReading | None:
        return next((each for each in self.columns if each.role == ColumnRole.WEIGHT), None)

    def responses(self) -> Responses:
        """For a model, which needs chosen options or answers to mark. A skipped quiz question is wrong."""
        given, adaptive = self.given, self.origins == ORIGINS.index("adaptive")
        if not any(each.question and (each.question.picks_one or each.question.key) for each in self.columns):
            raise InputError(_("The file’s questions are all ticks, numbers or texts, which are not modelled."))
        return replace(given, adaptive=adaptive, weights=usable_weights(self.weights))


def read_responses(
    table: Table, corrections: Corrections | None = None, *, onto: Sequence[Question] | None = None
) -> Reading:
    """Build questions from the table's columns, or map the columns onto questions that exist."""
    corrections = corrections or Corrections()
    missing = {read_value(value) for value in corrections.missing}
    told = correct_own(table, corrections)
    columns = [look_at(column, told.of(column.number), missing) for column in table.columns]
    for reading, proposal in zip(columns, propose(table, columns), strict=True):
        _settle(reading, proposal, is_new=onto is None)
    _settle_key(table, columns)
    weights = _settle_weight(table, columns)
    remarks = []
    if onto is None:
        build_questions(table, columns, corrections)
    else:
        remarks = fill_questions(table, columns, corrections, onto)
    for reading in columns:
        if reading.question and reading.question.picks_one and reading.correction.is_reversed:
            top = len(reading.question.options) - 1
            reading.positions = {key: top - position for key, position in reading.positions.items()}
            reading.question = replace(reading.question, reversed=True) if onto is None else reading.question
    return Reading(table, columns, corrections, remarks, weights)


def _settle(reading: ColumnReading, proposal: Proposal, *, is_new: bool) -> None:
    """The user's word stands over the proposal, and answers its doubt. So does a question that exists."""
    correction = reading.correction
    is_made_question = bool(correction.kind or correction.options or correction.code) and proposal.role not in ASKED
    reading.role = correction.role or (ColumnRole.QUESTION if is_made_question else proposal.role)
    reading.kind = KINDS.get(correction.kind, proposal.kind)
    is_as_proposed = not (correction.kind or correction.options)
    reading.has_other = proposal.has_other and is_as_proposed if correction.has_other is None else correction.has_other
    reading.reason = proposal.reason if reading.role == proposal.role else _("you left it out")
    if is_as_proposed and not correction.role:
        reading.doubts = [*reading.column.doubts, *([proposal.doubt] if is_new and proposal.doubt else [])]


def _settle_key(table: Table, columns: list[ColumnReading]) -> None:
    """In EDUFORM's own download it is `key` or `attempt`, unless the user names one."""
    own = [each for each in columns if each.column.header in ("key", "attempt") and each.seen.counts]
    if own and rows.is_own_export(table) and not _only(columns, ColumnRole.KEY) and not own[-1].correction.role:
        own[-1].role = ColumnRole.KEY
    _only(columns, ColumnRole.KEY)


def _settle_weight(table: Table, columns: list[ColumnReading]) -> NDArray[np.float64] | None:
    reading = _only(columns, ColumnRole.WEIGHT)
    return read_weights(table, reading) if reading else None


def _only(columns: list[ColumnReading], role: ColumnRole) -> ColumnReading | None:
    """The column with this role. Of several, the first that the user has named keeps it."""
    found = sorted((each for each in columns if each.role == role), key=lambda each: each.correction.role != role)
    for reading in found[1:]:
        reading.leave_out(_("“%(column)s” has that use, and only one column can") % {"column": found[0].column.name})
    return found[0] if found else None


def _have_answers(responses: Responses) -> NDArray[np.bool_]:
    return np.any([holds_anything(responses.answers), *(each.cells >= 0 for each in responses.texts.values())], axis=0)
