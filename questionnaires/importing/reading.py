"""The one reader of response files, for the upload page and every command."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _

from ..definition import MOST_OPTIONS, MOST_QUESTIONS, Question, fold, make_codes
from ..errors import InputError
from ..responses import NO_ANSWER, Responses
from .mapping import match_columns, match_values
from .options import find_scales
from .roles import reason_to_ignore
from .scales import Seen
from .tables import Column, Table
from .values import DASHES, read_value

# Past this many different cells a column is free text or an id, whatever the spellings.
MOST_SPELLINGS = 10 * MOST_OPTIONS


@dataclass(frozen=True)
class Corrections:
    """What the user knows better than the reader. Columns are named by their number from 1."""

    ignore: Collection[int] = ()
    keep: Collection[int] = ()
    missing: Collection[str] = ()  # more values that mean no answer


@dataclass(eq=False)
class ColumnReading:
    column: Column
    keys: list[str]  # of the column's values; "" for no answer
    seen: Seen
    ignored: str = ""  # the reason
    left_out: bool = False  # by the user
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
        values = zip(self.column.values, self.value_positions, strict=True)
        return sorted({value.strip() for value, position in values if position == NO_ANSWER} - {""})


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    columns: list[ColumnReading]
    notes: list[str]

    @property
    def used(self) -> list[ColumnReading]:
        return [column for column in self.columns if column.question]

    def responses(self) -> Responses:
        """A row for every row of the table, a column for every question found, both in the file's order."""
        for column in self.columns:
            if column.problem:
                raise InputError(column.problem)
        if not self.used:
            raise InputError(_("No column can be used as a question. %(why)s") % {"why": " ".join(self.notes)})
        answers = [np.array(used.value_positions, dtype=np.int8)[used.column.cells] for used in self.used]
        responses = Responses(tuple(c.question for c in self.columns if c.question), np.stack(answers, axis=1))
        if not responses.answered.any():
            raise InputError(_("The file holds no answers."))
        return responses


def read_responses(
    table: Table, corrections: Corrections | None = None, *, onto: Sequence[Question] | None = None
) -> Reading:
    """Build questions from the table's columns, or map the columns onto questions that exist."""
    corrections = corrections or Corrections()
    missing = {read_value(value) for value in corrections.missing}
    columns = [_look_at(column, missing) for column in table.columns]
    for reading in columns:
        if reading.column.number in corrections.ignore:
            reading.ignored, reading.left_out = _("you left it out"), True
    notes = list(table.notes)
    if onto is None:
        _build_questions(table, columns, corrections)
    else:
        notes += _map_questions(table, columns, onto)
    return Reading(table, columns, notes + _describe(columns))


def _look_at(column: Column, missing: set[str]) -> ColumnReading:
    values = column.values[:MOST_SPELLINGS]
    # Beside plus signs, dashes are the lower half of a scale.
    signs = DASHES if any(value.strip() in ("+", "++") for value in values) else {}
    keys = ["" if (key := signs.get(value.strip()) or read_value(value)) in missing else key for value in values]
    seen = Seen(Counter(), {})
    for key, value, count in zip(keys, column.values, column.counts, strict=False):
        if key:
            seen.counts[key] += count
            seen.spellings.setdefault(key, " ".join(value.replace("\0", "").split()))
    return ColumnReading(column, keys, seen)


def _build_questions(table: Table, columns: list[ColumnReading], corrections: Corrections) -> None:
    for reading in columns:
        usable = 0 < len(reading.seen.counts) <= MOST_OPTIONS and len(reading.column.values) <= MOST_SPELLINGS
        if not reading.ignored and not (usable and reading.column.number in corrections.keep):
            reading.ignored = reason_to_ignore(reading.column, reading.seen)
    used = [reading for reading in columns if not reading.ignored]
    if len(used) > MOST_QUESTIONS:
        message = _("The file has %(count)d questions; the limit is %(most)d.")
        raise InputError(message % {"count": len(used), "most": MOST_QUESTIONS})
    codes = make_codes(reading.column.header for reading in used)
    for reading, code, scale in zip(used, codes, find_scales([r.seen for r in used]), strict=True):
        reading.question = Question(
            code, reading.column.name, tuple(scale.options.values()), "scale" if scale.ordered else "choice"
        )
        reading.positions = {key: position for position, key in enumerate(scale.options)}
        if scale.stray:
            reading.problem = _unreadable(table, reading, scale.stray, _("that is not on the column’s scale"))


def _map_questions(table: Table, columns: list[ColumnReading], questions: Sequence[Question]) -> list[str]:
    free = [reading for reading in columns if not reading.ignored]
    matches = match_columns([reading.column for reading in free], questions)
    for reading, question in zip(free, matches, strict=True):
        reading.question = question
        reading.ignored = "" if question else _("no question has this code or wording")
    used = [(reading, reading.question) for reading in free if reading.question]
    notes = []
    for (reading, question), match in zip(used, match_values([(r.seen, q) for r, q in used]), strict=True):
        reading.positions = match.positions
        notes += [match.note] if match.note and match.note not in notes else []
        if match.unknown:
            options = ", ".join(option.label for option in question.options)
            cause = _("the options are %(options)s") % {"options": options}
            reading.problem = _unreadable(table, reading, match.unknown[0], cause)
    if used and (absent := [question.code for question in questions if question not in matches]):
        notes.append(_("Questions without a column in the file: %(codes)s.") % {"codes": _listed(absent)})
    return notes


def _unreadable(table: Table, reading: ColumnReading, key: str, cause: str) -> str:
    value = reading.column.values[reading.keys.index(key)]
    return _(
        "Line %(line)d, column “%(column)s”, holds “%(value)s”, but %(cause)s. "
        "Correct the cell, name the value as missing, or leave the column out."
    ) % {
        "line": table.first_line(reading.column, value),
        "column": reading.column.name,
        "value": " ".join(value.split())[:80],
        "cause": cause,
    }


def _describe(columns: list[ColumnReading]) -> list[str]:
    """Everything that was left out or reinterpreted."""
    ignored: dict[str, list[str]] = {}
    for reading in columns:
        if reading.ignored and (reading.column.header or reading.seen.counts):
            ignored.setdefault(reading.ignored, []).append(reading.column.name)
    notes = [
        _("Left out, because %(reason)s: %(columns)s.") % {"reason": reason, "columns": _listed(names)}
        for reason, names in ignored.items()
    ]
    used = [reading for reading in columns if reading.question and not reading.problem]
    if values := sorted({value for reading in used for value in reading.read_as_missing}):
        notes.append(_("Read as no answer: %(values)s.") % {"values": _listed(values)})
    if names := [r.column.name for r in used if r.positions.keys() - r.seen.counts.keys()]:
        notes.append(_("Given the steps of their scale that nobody chose: %(columns)s.") % {"columns": _listed(names)})
    if names := [reading.column.name for reading in used if reading.question and not reading.question.ordered]:
        notes.append(_("Options in no known order, so not read as a scale: %(columns)s.") % {"columns": _listed(names)})
    return notes


def _listed(names: list[str], most: int = 20) -> str:
    more = _(" and %(count)d more") % {"count": len(names) - most} if len(names) > most else ""
    return ", ".join(f"“{name}”" for name in names[:most]) + more


def find_column(table: Table, name: str) -> int:
    """The number of the column with this header, or with this number."""
    for column in table.columns:
        if fold(column.header) == fold(name):
            return column.number
    if name.isdecimal() and 1 <= int(name) <= len(table.columns):
        return int(name)
    raise InputError(_("The file has no column “%(name)s”.") % {"name": name})
