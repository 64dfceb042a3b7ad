"""The people of a list, each once, and the rows that cannot be used."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ...schema.definition import fold
from ...translating import gettext as _
from .headings import NOBODY, SEVERAL_GROUPS, Detail, is_among
from .layout import FindLanguage, RosterLayout
from .rows import MOST_PEOPLE, RosterRow, too_many_people

LONGEST_TEXT, MOST_ROWS_NAMED = 200, 8
STORED = ("name", "student_id", "email", "group", "language")
BLANKS = {"-", "–", "—", "?", "n/a", "#n/a", "null"}
# As programs write a missing id or address. "Nan" and "Na" are names too.
PLACEHOLDER = re.compile(r"na|nan|none|#[a-z/0]+[!?]", re.IGNORECASE)
THOUSANDS = re.compile(r"\d{1,3}([ ,.]\d{3})+")
NAME_AND_ADDRESS = re.compile(r"(?:(.*?)[ <(]+)??(?:mailto:)?([^\s<>()@]+@[^\s<>();,]+)[>)]?[;,]?")
ROUNDED = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)


@dataclass
class RosterEntry:
    row: int
    name: str = ""
    student_id: str = ""
    email: str = ""
    group: str = ""
    language: str = ""


@dataclass
class RosterReading:
    entries: list[RosterEntry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # of rows that are not among the entries
    notes: list[str] = field(default_factory=list)


def id_key(student_id: str) -> str:
    """A spreadsheet drops the zeros before a number, and may set its thousands apart."""
    key = fold(student_id)
    if THOUSANDS.fullmatch(key):
        key = re.sub(r"\D", "", key)
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def name_key(name: str) -> str:
    """The same for "Lovelace, Ada" and "Ada Lovelace"."""
    last, _comma, first = name.partition(",")
    return fold(f"{first} {last}")


def group_key(name: str) -> str:
    return fold(name).replace(" ", "")


def name_rows(numbers: Iterable[int]) -> str:
    rows = sorted(set(numbers))
    listed = ", ".join(map(str, rows[:MOST_ROWS_NAMED]))
    if len(rows) > MOST_ROWS_NAMED:
        return _("Rows %(rows)s and %(count)d more") % {"rows": listed, "count": len(rows) - MOST_ROWS_NAMED}
    return (_("Rows %(rows)s") if len(rows) > 1 else _("Row %(rows)s")) % {"rows": listed}


def read_entries(
    rows: Sequence[RosterRow],
    layout: RosterLayout,
    *,
    find_language: FindLanguage,
    is_address: Callable[[str], bool],
    group: str = "",
) -> RosterReading:
    """`group` is for those whose row names none."""
    reading, nobody, unknown = RosterReading(), [], defaultdict(list)
    for number, cells in rows:
        entry = _read_row(number, cells, layout.details)
        is_summary = len(cells) > 1 and "@" not in entry.email and is_among(entry.name, NOBODY)
        if number < layout.start or cells == layout.header:
            nobody += [] if cells == layout.header else [number]
        elif is_summary or not (entry.name or entry.student_id or entry.email):
            nobody.append(number)
        elif fault := _find_fault(entry, is_address):
            reading.problems.append(f"{name_rows([number])}: {fault}")
        else:
            code = find_language(entry.language) if entry.language else ""
            if entry.language and not code:
                unknown[entry.language].append(number)
            entry.language, entry.group = code, entry.group or group
            reading.entries.append(entry)
    if len(reading.entries) > MOST_PEOPLE:
        raise too_many_people()
    if nobody:
        reading.notes.append(_("%(rows)s: left out, as a title or the like.") % {"rows": name_rows(nobody)})
    for language, numbers in unknown.items():
        message = _("%(rows)s: “%(language)s” is no language that is known here, so none is stored.")
        reading.notes.append(message % {"rows": name_rows(numbers), "language": language})
    _refuse_several_groups(reading, layout)
    _join_repeats(reading, lambda entry: id_key(entry.student_id))
    _join_repeats(reading, lambda entry: entry.email.lower())
    return reading


def _read_row(number: int, cells: list[str], details: list[Detail | None]) -> RosterEntry:
    said = dict.fromkeys(Detail, "")
    for detail, cell in zip(details, cells, strict=True):
        is_placeholder = detail in (Detail.ID, Detail.EMAIL) and PLACEHOLDER.fullmatch(cell)
        if detail and not (is_placeholder or cell.lower() in BLANKS):
            said[detail] = f"{said[detail]} {cell}".strip()
    name = said[Detail.NAME] or f"{said[Detail.FIRST]} {said[Detail.LAST]}".strip()
    email = said[Detail.EMAIL]
    if "@" in name and (match := NAME_AND_ADDRESS.fullmatch(name)):
        name, email = (match[1] or "").strip('"'), email or match[2]
    if "@" in email and (match := NAME_AND_ADDRESS.fullmatch(email)) and (not name or "<" in email or not match[1]):
        name, email = name or (match[1] or "").strip('"'), match[2]
    student_id, group = (_without_decimals(said[detail]) for detail in (Detail.ID, Detail.GROUP))
    return RosterEntry(number, name, student_id, email, group, said[Detail.LANGUAGE])


def _without_decimals(text: str) -> str:
    """Or the apostrophe or formula that keeps a spreadsheet from reading it as a number."""
    match = re.fullmatch(r"""(\d+)[.,]00?|'(\d+)|="(\d+)\"""", text)
    return "".join(match.groups("")) if match else text


def _find_fault(entry: RosterEntry, is_address: Callable[[str], bool]) -> str:
    if any(len(getattr(entry, name)) > LONGEST_TEXT for name in STORED):
        return _("a cell is longer than %(most)d characters.") % {"most": LONGEST_TEXT}
    if entry.email and not is_address(entry.email):
        return _("“%(text)s” is not an e-mail address.") % {"text": entry.email}
    if ROUNDED.fullmatch(entry.student_id):
        message = _("a spreadsheet has rounded the id to %(id)s. Format its column as text, and enter the ids again.")
        return message % {"id": entry.student_id}
    return ""


def _refuse_several_groups(reading: RosterReading, layout: RosterLayout) -> None:
    headings = zip(layout.header, layout.details, strict=False)
    lists_all = any(detail == Detail.GROUP and is_among(text, SEVERAL_GROUPS) for text, detail in headings)
    by_group = defaultdict(list)
    for entry in reading.entries:
        by_group[entry.group].append(entry.row)
    refused = set()
    for group, numbers in by_group.items():
        parts = re.split(", | and |; ", group)
        if len(parts) > 1 and ((lists_all and ", " in group) or all(part in by_group for part in parts)):
            message = _("%(rows)s: “%(group)s” is several groups, and a person can be in only one.")
            reading.problems.append(message % {"rows": name_rows(numbers), "group": group})
            refused.add(group)
    reading.entries = [entry for entry in reading.entries if entry.group not in refused]


def _join_repeats(reading: RosterReading, key: Callable[[RosterEntry], str]) -> None:
    """Rows with one key are one person, unless each has an id of its own, as siblings with one address do."""
    by_key, dropped, repeats = defaultdict(list), set(), []
    for entry in reading.entries:
        by_key[key(entry)].append(entry)
    by_key.pop("", None)
    for same in by_key.values():
        if len(same) == 1 or len({id_key(entry.student_id) for entry in same} - {""}) == len(same):
            continue
        if conflict := _find_conflict(same):
            reading.problems.append(f"{name_rows(entry.row for entry in same)}: {conflict}")
            dropped |= set(map(id, same))
            continue
        for name in STORED:
            setattr(same[0], name, next(filter(None, (getattr(entry, name) for entry in same)), ""))
        dropped |= set(map(id, same[1:]))
        repeats += [entry.row for entry in same[1:]]
    reading.entries = [entry for entry in reading.entries if id(entry) not in dropped]
    if repeats:
        reading.notes.append(_("%(rows)s: the same person as in an earlier row.") % {"rows": name_rows(repeats)})


def _find_conflict(same: list[RosterEntry]) -> str:
    comparisons: list[tuple[str, Callable[[str], str], str]] = [
        ("name", name_key, _("%(who)s has two names, “%(one)s” and “%(other)s”.")),
        ("student_id", id_key, _("%(who)s has two ids, %(one)s and %(other)s.")),
        ("email", str.lower, _("%(who)s has two addresses, %(one)s and %(other)s.")),
        ("group", group_key, _("%(who)s is in two groups, “%(one)s” and “%(other)s”. A person can be in only one.")),
        ("language", str, _("%(who)s has two languages, %(one)s and %(other)s.")),
    ]
    has_one_id = all(entry.student_id for entry in same)
    who = _("the id %(id)s") % {"id": same[0].student_id} if has_one_id else same[0].email
    for name, key, message in comparisons:
        values = list({key(value): value for entry in same if (value := getattr(entry, name))}.values())
        if len(values) > 1:
            return message % {"who": who, "one": values[0], "other": values[1]}
    return ""
