"""Where the people of a list begin, and what each column says of them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..files.sheets import LEADING_ROWS
from .headings import SECOND_SURNAMES, SOMEONE_ELSES, Detail, find_heading, heading_key, is_among
from .rows import RosterRow

ROWS_TO_JUDGE_BY = 500
MOST_TITLE_ROWS = 4
NAME_PARTS = {Detail.NAME, Detail.FIRST, Detail.LAST}
CLASS_NAME = re.compile(r"\d{1,2} ?[^\W\d]{1,2}|[^\W\d]|[^\W\d].* \w?\d+\w?")

FindLanguage = Callable[[str], str]  # its code, or "" for none that is known


@dataclass(frozen=True)
class RosterLayout:
    start: int  # the number of the first person's row
    header: list[str]  # empty if there is none
    details: list[Detail | None]  # for each column


def propose_layout(rows: Sequence[RosterRow], find_language: FindLanguage) -> RosterLayout:
    place = _find_header(rows)
    header = [] if place is None else rows[place][1]
    body = rows[_count_titles(rows) if place is None else place + 1 :]
    columns = [[cells[index] for _number, cells in body if cells[index]] for index in range(len(rows[0][1]))]
    details = _by_headings(header, columns)
    _add_by_content(details, header, [column[:ROWS_TO_JUDGE_BY] for column in columns], find_language)
    return RosterLayout(body[0][0] if body else rows[-1][0] + 1, header, details)


def rejoin_names(rows: list[RosterRow], find_language: FindLanguage) -> list[RosterRow]:
    """For a text with ", " in it. A bare list of "Lovelace, Ada" is one column, though it has commas."""
    if len(rows[0][1]) != 2:
        return rows
    layout = propose_layout(rows, find_language)
    seconds = [cells[1] for number, cells in rows if number >= layout.start and cells[1]]
    are_words = set(layout.details) <= {*NAME_PARTS, Detail.GROUP, None} and not re.search(r"[\d@]", "".join(seconds))
    are_first_names = layout.details[1] == Detail.LAST or 2 * len(seconds) < len(rows) or _hardly_repeat(seconds)
    if are_words and are_first_names and not any(layout.header[1:]):
        return [(number, [", ".join(filter(None, cells))]) for number, cells in rows]
    return rows


def _find_header(rows: Sequence[RosterRow]) -> int | None:
    leading = [cells for _number, cells in rows[:LEADING_ROWS]]
    scores = [_count_headings(cells, leading) for cells in leading]
    if max(scores) > 1:
        return scores.index(max(scores))
    titles = _count_titles(rows)
    if _tops_addresses(leading[titles:]):
        return titles
    return max((place for place, score in enumerate(scores[: titles + 2]) if score), default=None)


def _count_headings(cells: list[str], leading: list[list[str]]) -> int:
    if any("@" in cell for cell in cells):
        return 0
    found = {index: heading[0] for index, cell in enumerate(cells) if (heading := find_heading(cell))}
    if len(found) != 1:
        return len(set(found.values()))
    # One such word may be a value, as "Student" is in a column of roles.
    ((index, detail),) = found.items()
    is_repeated = 2 * sum(other[index] == cells[index] for other in leading) > max(len(leading), 2)
    is_alone = sum(map(bool, cells)) == 1
    tops_more = is_alone and all(sum(map(bool, other)) > 1 for other in leading if other is not cells)
    is_title = tops_more and len(cells) > 2
    return int(detail not in (Detail.GROUP, Detail.LANGUAGE) and not (is_repeated or is_title))


def _tops_addresses(leading: list[list[str]]) -> bool:
    """A header in any language has a word where the others have an address, and no number."""
    first, *others = leading
    if len(others) < 2 or any(re.search(r"[@\d]", cell) for cell in first):
        return False
    return any(
        cell and "." not in cell and all("@" in other[index] for other in others) for index, cell in enumerate(first)
    ) and all(first[index] for index, cell in enumerate(others[0]) if cell)


def _count_titles(rows: Sequence[RosterRow]) -> int:
    """The rows above a list that has no header."""
    judged = rows[:ROWS_TO_JUDGE_BY]
    for count in range(min(MOST_TITLE_ROWS, len(judged) - 2), 0, -1):
        top, rest = judged[:count], judged[count:]
        if any(sum(map(bool, cells)) > 1 or "@" in "".join(cells) for _number, cells in top):
            continue
        is_narrower = len(rest) > 2 and all(sum(map(bool, cells)) > 1 for _number, cells in rest)
        gaps = [later[0] - earlier[0] > 1 for earlier, later in pairwise(judged[count - 1 :])]
        stands_apart = count == 1 and gaps[0] and not any(gaps[1:]) and len(rest) > 2
        is_unlike = all(map(_is_no_name, top)) and not any(map(_is_no_name, rest))
        if is_narrower or stands_apart or is_unlike:
            return count
    return 0


def _is_no_name(row: RosterRow) -> bool:
    return re.search(r"[\d:]", "".join(row[1])) is not None


def _by_headings(header: list[str], columns: list[list[str]]) -> list[Detail | None]:
    details: list[Detail | None] = [None] * len(columns)
    found = [(heading, index) for index, text in enumerate(header) if (heading := find_heading(text))]
    for (detail, _rank), index in sorted(found):
        if columns[index] and detail not in details:
            details[index] = detail
    # "Nom" beside "Prénom" is the last name, and "Nombre" beside "Apellidos" the first.
    parts = {Detail.FIRST, Detail.LAST}
    if Detail.NAME in details and len(lacking := parts - set(details)) == 1:
        whole, part = details.index(Detail.NAME), details.index((parts - lacking).pop())
        halves = set(columns[part])
        if _mostly(columns[whole], lambda name: " " in name and not halves.isdisjoint(name.split())):
            details[part] = None
        else:
            details[whole] = lacking.pop()
    elif Detail.NAME in details:
        details = [None if detail in parts else detail for detail in details]
    for index, text in enumerate(header):
        if Detail.LAST in details and is_among(text, SECOND_SURNAMES):
            details[index] = Detail.LAST
    return details


def _add_by_content(
    details: list[Detail | None], header: list[str], columns: list[list[str]], find_language: FindLanguage
) -> None:
    """Where a header names the people, its other columns may be anything, so only addresses are looked for."""
    is_named = bool(NAME_PARTS & set(details))
    wordy = []
    for index, values in enumerate(columns):
        if details[index] or not values or (header and SOMEONE_ELSES.search(heading_key(header[index]))):
            continue
        detail = _guess(values, find_language)
        if is_named and detail != Detail.EMAIL:
            continue
        if detail == Detail.NAME:
            wordy.append(index)
        elif detail not in details:
            details[index] = detail
    if wordy:
        _share_out_words(details, wordy, columns)
    elif not header and sum(map(bool, columns)) == 1 and Detail.EMAIL not in details:
        # Some teachers list seat numbers or nicknames.
        details[:] = [Detail.NAME if values else None for values in columns]


def _guess(values: list[str], find_language: FindLanguage) -> Detail | None:
    if 2 * sum("@" in value for value in values) >= len(values):
        return Detail.EMAIL
    # "Mr" and "Ms" are no languages, though "mr" and "ms" are.
    if _mostly(values, lambda value: bool(find_language(value)) and not (len(value) == 2 and value.istitle())):
        return Detail.LANGUAGE
    if [re.sub(r"\.0$|[.)]$", "", value) for value in values] == [str(n + 1) for n in range(len(values))]:
        return None
    repeats = not _hardly_repeat(values)
    if _mostly(values, lambda value: bool(CLASS_NAME.fullmatch(value))):
        return Detail.GROUP if repeats or _mostly(values, lambda value: len(value) < 5) else Detail.NAME
    if _mostly(values, lambda value: bool(re.search(r"\d", value))):
        is_date = _mostly(values, lambda value: bool(re.match(r"\d{1,4}([-./])\d\d?\1\d", value)))
        return None if is_date else Detail.GROUP if repeats else Detail.ID
    return Detail.NAME


def _share_out_words(details: list[Detail | None], wordy: list[int], columns: list[list[str]]) -> None:
    """Among the columns of words, the most varied are the name or its halves, and one that repeats is the group."""
    variety = {index: len(set(columns[index])) for index in wordy}
    best, *others = sorted(wordy, key=lambda index: -variety[index])
    details[best] = Detail.NAME
    is_whole = _mostly(columns[best], lambda value: " " in value)
    for index in others:
        values = columns[index]
        # Even in a large school many a name is there only once, and a group seldom is.
        is_varied = 4 * list(Counter(values).values()).count(1) > variety[index]
        is_half = (is_varied and not is_whole) or (len(values) > 4 and _hardly_repeat(values))
        if is_half and abs(index - best) == 1 and details[best] == Detail.NAME:
            details[min(index, best)], details[max(index, best)] = Detail.FIRST, Detail.LAST
        elif Detail.GROUP not in details:
            details[index] = Detail.GROUP


def _hardly_repeat(values: list[str]) -> bool:
    return len(set(values)) > 0.7 * len(values)


def _mostly(values: list[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, values)) > len(values)
