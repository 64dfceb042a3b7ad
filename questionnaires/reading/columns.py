"""The one reader of response files, for the upload page and every command."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..schema.cells import NO_ANSWER
from ..schema.checking import LONGEST_WORDING
from ..schema.definition import MARKS, MOST_QUESTIONS, RESERVED_CODES, Question, fold, make_codes
from ..schema.kinds import CHOICE, MOST_OPTIONS, SCALE
from ..schema.responses import ORIGINS, Matrix, Responses, holds_anything
from ..translating import gettext as _
from . import rows
from .lexicon import OFF_SCALE
from .mapping import match_columns, match_values
from .options import find_scales
from .roles import ColumnRole, guess_roles
from .scales import Seen
from .tables import Column, Table
from .values import DASHES, read_value, tidy

# Past this many different cells a column is free text or an id, whatever the spellings.
MOST_SPELLINGS = 10 * MOST_OPTIONS
ASKED = (ColumnRole.QUESTION, ColumnRole.CHOICE, ColumnRole.BACKGROUND)


@dataclass(frozen=True)
class Corrections:
    """What the user knows better than the reader. Columns are named by their number from 1."""

    roles: Mapping[int, ColumnRole] = field(default_factory=dict)
    codes: Mapping[int, str] = field(default_factory=dict)  # the existing question that a column answers
    reversed: Collection[int] = ()  # already reverse-coded in the file
    missing: Collection[str] = ()  # more values that mean no answer
    orders: Sequence[Sequence[str]] = ()  # scales, each its labels from the lowest
    drop: Collection[str] = ()  # kinds of row: "preview", "flat"


@dataclass(eq=False)
class ColumnReading:
    column: Column
    keys: list[str]  # of the column's values; "" for no answer
    seen: Seen
    role: ColumnRole = ColumnRole.QUESTION
    reason: str = ""  # why it is ignored
    problem: str = ""  # why it cannot be read as it is
    question: Question | None = None
    positions: dict[str, int] = field(default_factory=dict)  # by key

    @property
    def value_positions(self) -> list[int]:
        return [self.positions.get(key, NO_ANSWER) for key in self.keys]

    @property
    def answered(self) -> int:
        return sum(self.seen.counts[key] for key in self.positions)

    @property
    def read_as_missing(self) -> list[str]:
        values = zip(self.column.values, self.value_positions, strict=False)
        return sorted({value.strip() for value, position in values if position == NO_ANSWER} - {""})

    @property
    def readings(self) -> list[tuple[str, str]]:
        """Each option, with what the file calls it if that differs."""
        spelt = {position: self.seen.spellings.get(key, key) for key, position in self.positions.items()}
        labels = [option.label for option in self.question.options] if self.question else []
        return [(label, "" if fold(spelt.get(n, label)) == fold(label) else spelt[n]) for n, label in enumerate(labels)]


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    columns: list[ColumnReading]
    corrections: Corrections
    remarks: list[str]

    @property
    def used(self) -> list[ColumnReading]:
        return [column for column in self.columns if column.question]

    @property
    def headers(self) -> list[str]:
        """Of the columns that are used."""
        return [each.column.header or each.column.name for each in self.used]

    @property
    def questions(self) -> tuple[Question, ...]:
        return tuple(column.question for column in self.columns if column.question)

    @cached_property
    def _all_cells(self) -> Matrix:
        for column in self.columns:
            if column.problem:
                raise InputError(column.problem)
        if not self.used:
            reasons = " ".join(f"“{each.column.name}”: {each.reason}." for each in self.columns[:5])
            raise InputError(_("No column can be used as a question. %(why)s") % {"why": reasons})
        cells = np.stack([np.array(c.value_positions, dtype=np.int8)[c.column.cells] for c in self.used], axis=1)
        for index, used in enumerate(self.used if rows.is_own_export(self.table) else ()):
            if (states := rows.read_states(self.table, used.column)) is not None:
                cells[:, index] = np.where(cells[:, index] < 0, states, cells[:, index])
        if not holds_anything(cells).any():
            raise InputError(_("The file holds no answers."))
        return cells

    @cached_property
    def odd_rows(self) -> dict[str, NDArray[np.bool_]]:
        scales = [
            index for index, question in enumerate(self.questions) if question.modelled and len(question.options) > 2
        ]
        flat = rows.flat_rows(self._all_cells[:, scales]) if scales else np.zeros(len(self.table.lines), dtype=bool)
        return {"preview": rows.preview_rows(self.table), "flat": flat}

    @cached_property
    def kept(self) -> NDArray[np.bool_]:
        kept = ~np.any([self.odd_rows[kind] & (kind in self.corrections.drop) for kind in self.odd_rows], axis=0)
        if not holds_anything(self._all_cells[kept]).any():
            raise InputError(_("Every row with answers has been left out."))
        return kept

    @property
    def cells(self) -> Matrix:
        """The kept rows, with a column for every question found, both in the file's order."""
        return self._all_cells[self.kept]

    @property
    def origins(self) -> NDArray[np.uint8]:
        return rows.read_origins(self.table)[self.kept]

    @property
    def key_column(self) -> Column | None:
        return next((each.column for each in self.columns if each.role == ColumnRole.KEY), None)

    def responses(self) -> Responses:
        return Responses(self.questions, np.maximum(self.cells, NO_ANSWER), self.origins == ORIGINS.index("adaptive"))


def read_responses(
    table: Table, corrections: Corrections | None = None, *, onto: Sequence[Question] | None = None
) -> Reading:
    """Build questions from the table's columns, or map the columns onto questions that exist."""
    corrections = corrections or Corrections()
    columns = [_look_at(column, {read_value(value) for value in corrections.missing}) for column in table.columns]
    _assign_roles(table, columns, corrections)
    remarks = []
    if onto is None:
        _build_questions(table, columns, corrections)
    else:
        remarks = _map_questions(table, columns, corrections, onto)
    for reading in columns:
        if reading.question and reading.column.number in corrections.reversed:
            top = len(reading.question.options) - 1
            reading.positions = {key: top - position for key, position in reading.positions.items()}
            reading.question = replace(reading.question, reversed=True) if onto is None else reading.question
    return Reading(table, columns, corrections, remarks)


def _look_at(column: Column, missing: set[str]) -> ColumnReading:
    values = column.values[:MOST_SPELLINGS]
    # Beside plus signs, dashes are the lower half of a scale.
    signs = DASHES if any(value.strip() in ("+", "++") for value in values) else {}
    off_scale = [value for value, label in column.labels.items() if read_value(label) in {"", *missing, *OFF_SCALE}]
    missing = missing | {read_value(value) for value in (*column.missing, *off_scale)}
    keys = ["" if (key := signs.get(value.strip()) or read_value(value)) in missing else key for value in values]
    labels = {key: label for value, label in column.labels.items() if (key := read_value(value)) and key not in missing}
    seen = Seen(Counter(), labels, column.nominal)
    for key, value, count in zip(keys, values, column.counts, strict=False):
        if key and count:
            seen.counts[key] += count
            seen.spellings.setdefault(key, tidy(value))
    return ColumnReading(column, keys, seen)


def _assign_roles(table: Table, columns: list[ColumnReading], corrections: Corrections) -> None:
    guesses, own = guess_roles([(each.column, each.seen) for each in columns]), rows.is_own_export(table)
    keys = [each for each in columns if own and each.column.header in ("key", "attempt") and each.seen.counts]
    for reading, (role, reason) in zip(columns, guesses, strict=True):
        header = reading.column.header
        if own and (header in RESERVED_CODES or "__" in header):
            is_key = reading in keys[-1:] and ColumnRole.KEY not in corrections.roles.values()
            role, reason = ColumnRole.KEY if is_key else ColumnRole.IGNORE, _("it is one of the export’s own columns")
        elif header == "origin" and rows.read_origins(table).any():
            role, reason = ColumnRole.IGNORE, _("it is one of the export’s own columns")
        reading.role = corrections.roles.get(reading.column.number, role)
        reading.reason = reason if reading.role == role else _("you left it out")
    if sum(reading.role == ColumnRole.KEY for reading in columns) > 1:
        raise InputError(_("Only one column can be kept as the key."))


def _build_questions(table: Table, columns: list[ColumnReading], corrections: Corrections) -> None:
    used = [reading for reading in columns if reading.role in ASKED and _is_usable(reading)]
    if len(used) > MOST_QUESTIONS:
        message = _("The file has %(count)d questions; the limit is %(most)d.")
        raise InputError(message % {"count": len(used), "most": MOST_QUESTIONS})
    codes = make_codes(reading.column.code for reading in used)
    for reading, code, scale in zip(used, codes, find_scales([r.seen for r in used], corrections.orders), strict=True):
        kind = SCALE if scale.ordered and reading.role != ColumnRole.CHOICE else CHOICE
        options, background = tuple(scale.options.values()), reading.role == ColumnRole.BACKGROUND
        reading.question = Question(code, reading.column.name[:LONGEST_WORDING], options, kind, background=background)
        reading.positions = {key: position for position, key in enumerate(scale.options)}
        if scale.stray and reading.role == ColumnRole.QUESTION:
            reading.problem = _unreadable(table, reading, scale.stray, _("that is not on the column’s scale"))


def _is_usable(reading: ColumnReading) -> bool:
    if not (0 < len(reading.seen.spellings) <= MOST_OPTIONS and len(reading.column.values) <= MOST_SPELLINGS):
        message = _("Column “%(column)s” cannot be a question: it needs 1 to %(most)d different values.")
        reading.problem = message % {"column": reading.column.name, "most": MOST_OPTIONS}
    return not reading.problem


def _map_questions(
    table: Table, columns: list[ColumnReading], corrections: Corrections, questions: Sequence[Question]
) -> list[str]:
    """A question that exists claims its column whatever that looks like, unless the user says otherwise."""
    free = [
        r
        for r in columns
        if corrections.roles.get(r.column.number, ColumnRole.QUESTION) in ASKED and not r.column.aside
    ]
    matches = match_columns([reading.column for reading in free], questions, corrections.codes)
    for reading, question in zip(free, matches, strict=True):
        reading.question = question
        if question:
            reading.role = ColumnRole.QUESTION
        elif reading.role in ASKED:
            reading.role, reading.reason = ColumnRole.IGNORE, _("no question has this code or wording")
    used, remarks = [(reading, reading.question) for reading in free if reading.question], list[str]()
    if _holds_marks([(reading.seen, question) for reading, question in used if question.key]):
        remarks.append(_("The quiz’s columns are read as marks: 1 for right and 0 for wrong."))
        used = [(reading, replace(q, options=MARKS, key="") if q.key else q) for reading, q in used]
    values = match_values([(reading.seen, question) for reading, question in used], corrections.orders)
    for (reading, question), match in zip(used, values, strict=True):
        reading.question, reading.positions = question, match.positions
        remarks += [match.note] if match.note and match.note not in remarks else []
        if match.unknown:
            cause = _("the options are %(options)s") % {"options": ", ".join(o.label for o in question.options)}
            reading.problem = _unreadable(table, reading, match.unknown[0], cause)
        elif len(reading.column.values) > MOST_SPELLINGS:
            _is_usable(reading)
    if used and (absent := [question.code for question in questions if question not in matches]):
        remarks.append(_("Questions without a column in the file: %(codes)s.") % {"codes": listed(absent)})
    return remarks


def _holds_marks(columns: list[tuple[Seen, Question]]) -> bool:
    """Only marks, one of which is no option of its question."""
    marks = {"0", "1", "wrong", "right"}
    names = [
        {fold(name) for option in question.options for name in (option.code, option.label)}
        for _seen, question in columns
    ]
    values = [seen.counts.keys() for seen, _question in columns]
    return all(each <= marks for each in values) and any(each - own for each, own in zip(values, names, strict=True))


def _unreadable(table: Table, reading: ColumnReading, key: str, cause: str) -> str:
    value = reading.column.values[reading.keys.index(key)]
    return _(
        "Line %(line)d, column “%(column)s”, holds “%(value)s”, but %(cause)s. "
        "Correct the cell, name the value as missing, or leave the column out."
    ) % {
        "line": table.first_line(reading.column, value),
        "column": reading.column.name,
        "value": tidy(value)[:80],
        "cause": cause,
    }


def listed(names: Sequence[str], most: int = 20) -> str:
    more = _(" and %(count)d more") % {"count": len(names) - most} if len(names) > most else ""
    return ", ".join(f"“{name}”" for name in names[:most]) + more
