"""Questions from a spreadsheet: a row for each, added to a draft or replacing the one with its code."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from ..authoring.drafts import Draft, add_part
from ..errors import InputError
from ..reading.columns import listed
from ..reading.files import read_plain_table
from ..reading.keys import find_key, has_only_marks
from ..reading.values import split_scale
from ..schema.checking import check_question
from ..schema.definition import MOST_QUESTIONS, Kind, Option, Question, fold, number_options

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
KINDS: dict[str, Kind] = {"scale": "scale", "choice": "choice", "text": "text"}
YES, NO = {"1", "x", "r", "y", "yes", "true", "reversed", "-1"}, {"", "0", "n", "no", "false"}
# A questionnaire's questions are read while the teacher waits.
MOST_BYTES = 5 * 2**20

Row = dict[str, str]


def import_questions(draft: Draft, content: bytes) -> list[str]:
    """What was done, in words."""
    rows, notes = _read_rows(content)
    added, seen = 0, set()
    for line, row in rows:
        try:
            if (code := fold(row.get("code", ""))) in seen:
                raise InputError(_("The code “%(code)s” is used twice.") % {"code": row["code"]})
            seen |= {code} - {""}
            added += _apply(draft, row)
        except InputError as error:
            raise InputError(_("Line %(line)d: %(cause)s") % {"line": line, "cause": error}) from error
    return [
        _("Questions added: %(added)d. Updated: %(updated)d.") % {"added": added, "updated": len(rows) - added},
        *notes,
    ]


def _read_rows(content: bytes) -> tuple[list[tuple[int, Row]], list[str]]:
    if len(content) > MOST_BYTES:
        raise InputError(_("The file is larger than the limit of %(most)d MB.") % {"most": MOST_BYTES >> 20})
    table = read_plain_table(content, responses=False)
    names = {
        c: next((name for name, p in HEADERS.items() if re.fullmatch(p, fold(c.header))), "") for c in table.columns
    }
    spread = [column for column in table.columns if OPTION_COLUMN.fullmatch(fold(column.header))]
    if not {"text", "code"} & set(names.values()):
        raise InputError(_("The header needs a column called “wording” or “code”."))
    rows = []
    for index, line in enumerate(table.lines.tolist()):
        cells = {column: column.values[column.cells[index]].strip() for column in table.columns}
        row = {name: cells[column] for column, name in reversed(names.items()) if name and cells[column]}
        if labels := [cells[column] for column in spread if cells[column]]:
            row["options"] = "\n".join(labels)
        rows += [(line, row)] if row else []
    if len(rows) > MOST_QUESTIONS:
        raise InputError(_("The limit is %(most)d questions.") % {"most": MOST_QUESTIONS})
    unknown = [column.header for column, name in names.items() if column.header and not name and column not in spread]
    return rows, table.notes + ([_("Columns not used: %(names)s.") % {"names": listed(unknown)}] if unknown else [])


def _apply(draft: Draft, row: Row) -> bool:
    """Whether the question is new. For one that exists, an empty cell changes nothing."""
    old = next((each for each in draft.definition.questions if fold(each.code) == fold(row.get("code", ""))), None)
    code = old.code if old else row.get("code") or draft.new_codes("q", 1)[0]
    question = _question(row, old or Question(code, ""), is_new=old is None)
    check_question(question)
    parts = {fold(part.title): part for part in draft.definition.parts}
    wanted = parts.get(fold(row.get("part", "")))
    if old and ("part" not in row or (wanted and code in wanted.by_code)):
        draft.swap_question(code, question)
        return False
    draft.swap_question(code)
    if "part" not in row and draft.definition.parts:
        wanted = draft.definition.parts[-1]
    title = row.get("part", draft.definition.title)
    draft.append(wanted.code if wanted else add_part(draft, title=title, introduction=""), [question])
    return old is None


def _question(row: Row, old: Question, *, is_new: bool) -> Question:
    earlier = () if "key" in row and has_only_marks(old) else old.options
    options = _options(row["options"], earlier) if "options" in row else old.options
    if (flag := fold(row.get("reversed", ""))) not in YES | NO or fold(row.get("kind", "scale")) not in KINDS:
        raise InputError(_("“reversed” must be yes or no, and “kind” one of scale, choice and text."))
    if is_new and not options and fold(row.get("kind", "")) != "text":
        raise InputError(_("Give the options, such as “No | Yes”, or set the kind to “text”."))
    key = find_key(row["key"], options) if "key" in row else _kept_key(old, options)
    kind = KINDS[fold(row["kind"])] if "kind" in row else "choice" if key else old.kind
    return replace(
        old,
        text=row.get("text", old.text),
        options=() if kind == "text" else options,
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
