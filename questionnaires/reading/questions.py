"""A spreadsheet of questions: a row for each."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..schema.checking import check_question
from ..schema.definition import MOST_QUESTIONS, Option, Question, fold, number_options
from ..schema.kinds import CHOICE, KINDS
from ..translating import gettext as _
from .columns import listed
from .files import read_plain_table
from .keys import find_key
from .limits import check_unpacked_size, unpacked_size
from .values import split_scale

HEADERS = {
    "code": "code|item|id|variable|name",
    "text": "wording|text|question|statement",
    "options": "options|choices|labels|answers",
    "kind": "kind|type",
    "part": "part|section",
    "subscale": "subscale|scale",
    "reversed": "reversed|reversal|reverse|reverse-keyed",
    "key": "key|correct|right answer",
    "skills": "skills?",
}
OPTION_COLUMN = re.compile(r"(?:option|label|choice) ?\d+")
YES, NO = {"1", "x", "r", "y", "yes", "true", "reversed", "-1"}, {"", "0", "n", "no", "false"}
# A questionnaire's questions are read while the teacher waits.
MOST_BYTES = 5 * 2**20

QuestionRow = dict[str, str]


def read_question_rows(content: bytes) -> tuple[list[tuple[int, QuestionRow]], list[str]]:
    """Each with its line, and notes on what was passed over."""
    if len(content) > MOST_BYTES:
        raise InputError(_("The file is larger than the limit of %(most)d MB.") % {"most": MOST_BYTES >> 20})
    check_unpacked_size(unpacked_size(content), MOST_BYTES)
    table = read_plain_table(content, responses=False)
    names = {
        c: next((name for name, p in HEADERS.items() if re.fullmatch(p, fold(c.header))), "") for c in table.columns
    }
    spread = [column for column in table.columns if OPTION_COLUMN.fullmatch(fold(column.header))]
    if not {"text", "code"} & set(names.values()):
        raise InputError(_("The header needs a column called “wording” or “code”."))
    used = [column for column in table.columns if names[column] or column in spread]
    filled = np.flatnonzero(np.any([column.where(str.strip) for column in used], axis=0))
    if len(filled) > MOST_QUESTIONS:
        raise InputError(_("The limit is %(most)d questions.") % {"most": MOST_QUESTIONS})
    rows = []
    for index in filled:
        cells = {column: column.values[column.cells[index]].strip() for column in used}
        row = {names[column]: cells[column] for column in reversed(used) if names[column] and cells[column]}
        if labels := [cells[column] for column in spread if cells[column]]:
            row["options"] = "\n".join(labels)
        rows.append((int(table.lines[index]), row))
    unknown = [column.header for column, name in names.items() if column.header and not name and column not in spread]
    return rows, table.notes + ([_("Columns not used: %(names)s.") % {"names": listed(unknown)}] if unknown else [])


def build_question(row: QuestionRow, old: Question) -> Question:
    """An empty cell changes nothing of the old question, which for a new one has only its code."""
    earlier = () if "key" in row and old.awaits_options else old.options
    options = _options(row["options"], earlier) if "options" in row else old.options
    flag, kind = fold(row.get("reversed", "")), KINDS.get(fold(row.get("kind", old.kind.name)))
    if flag not in YES | NO or kind is None:
        raise InputError(_("“reversed” must be yes or no, and “kind” one of %(kinds)s.") % {"kinds": ", ".join(KINDS)})
    if kind.has_options and not options:
        raise InputError(_("Give the options, such as “No | Yes”, or set the kind to “text”."))
    key = find_key(row["key"], options) if "key" in row else _kept_key(old, options)
    if key and "kind" not in row:
        kind = CHOICE
    return replace(
        old,
        text=row.get("text", old.text),
        options=options if kind.has_options else (),
        kind=kind,
        subscale=row.get("subscale", old.subscale),
        reversed=flag in YES if flag else old.reversed,
        key=key,
        skills=tuple(split_scale(row["skills"].replace(";", "|"))) if "skills" in row else old.skills,
    )


def _kept_key(old: Question, options: tuple[Option, ...]) -> str:
    """The key follows its option to a new place."""
    label = old.key and old.options[old.positions[old.key]].label
    return next((option.code for option in options if old.key and option.label == label), old.key)


def _options(text: str, earlier: tuple[Option, ...]) -> tuple[Option, ...]:
    """ "Low | High", or with codes: "0=Low | 1 | 2=High"."""
    labels = text.splitlines() if "\n" in text else split_scale(text if "|" in text else text.replace(";", "|"))
    coded = [re.fullmatch(r"(-?\d+)\s*(?:=\s*(.+))?", label) for label in labels]
    if all(coded):
        return tuple(Option(match[1], match[2] or match[1]) for match in coded if match)
    if len(labels) == len(earlier):
        return tuple(Option(option.code, label) for option, label in zip(earlier, labels, strict=True))
    return number_options(labels)


def apply_question_rows(questions: Sequence[Question], content: bytes) -> tuple[list[Question], list[str]]:
    """These questions, as the spreadsheet's rows with their code or wording describe them; and notes."""
    rows, notes = read_question_rows(content)
    found = dict(enumerate(questions))
    places = {fold(question.text): index for index, question in found.items()}
    places |= {fold(question.code): index for index, question in found.items()}
    unmatched = []
    for line, row in rows:
        index = places.get(fold(row.get("code", "")), places.get(fold(row.get("text", ""))))
        if index is None:
            unmatched.append(row.get("code") or row.get("text", ""))
            continue
        try:
            found[index] = build_question(row, found[index])
            check_question(found[index])
        except InputError as error:
            raise InputError(_("Line %(line)d: %(cause)s") % {"line": line, "cause": error}) from error
    if len(unmatched) == len(rows):
        raise InputError(_("None of its codes or wordings names a question in the file of responses."))
    if unmatched:
        notes.append(_("Questions without a column in the file: %(codes)s.") % {"codes": listed(unmatched)})
    return list(found.values()), notes
