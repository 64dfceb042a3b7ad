"""From the values of a file's question columns to each question's options.

A column alone does not show its scale, since nobody may have chosen its ends; the other columns do.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..definition import MOST_OPTIONS, Option
from .scales import find_steps
from .values import as_number, write_number

# What statistics packages and survey tools write for "no answer".
MISSING_CODES = frozenset({-1, 9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999})
MISSING_CODES |= {-code for code in (7, 8, 66, *MISSING_CODES) if code > 0}
# "A3", "4 - Agree" or "Agree (4)": the number gives the order.
NUMBERED = re.compile(r"[a-z]{1,3}(\d+)|([+-]?\d+)(?:\s*[-–=:.)(]\s*|\s+)[^\d\s].*|\D+\((\d+)\)")


@dataclass(frozen=True)
class Seen:
    """One column's answers, by key."""

    counts: Counter[str]
    spellings: dict[str, str]


@dataclass(frozen=True)
class Scale:
    options: dict[str, Option]  # by key, in order
    ordered: bool = True
    missing: frozenset[str] = field(default_factory=frozenset)  # keys that were read as no answer


def find_scales(columns: Sequence[Seen]) -> list[Scale]:
    numeric = {i: _numbers(seen) for i, seen in enumerate(columns) if _numbers(seen)}
    worded = {i: seen for i, seen in enumerate(columns) if i not in numeric}
    scales = _numeric_scales(numeric) | _worded_scales(worded)
    return [scales[i] for i in range(len(columns))]


def _numbers(seen: Seen) -> dict[float, int]:
    numbers = {number: count for key, count in seen.counts.items() if (number := as_number(key)) is not None}
    return numbers if len(numbers) == len(seen.counts) else {}


def _numeric_scales(columns: dict[int, dict[float, int]]) -> dict[int, Scale]:
    used = {number for counts in columns.values() for number in counts}
    missing = {i: _missing_codes(set(counts), used) for i, counts in columns.items()}
    valid = {i: {n: count for n, count in counts.items() if n not in missing[i]} for i, counts in columns.items()}
    spans = Counter((min(counts), max(counts)) for counts in valid.values() if _is_run(set(counts)))
    scales = {}
    for i, counts in valid.items():
        codes = map(write_number, _complete(counts, spans, used - missing[i]))
        scales[i] = Scale({code: Option(code, code) for code in codes}, True, frozenset(map(write_number, missing[i])))
    return scales


def _missing_codes(numbers: set[float], used: set[float]) -> set[float]:
    """The usual codes for no answer, where they stand apart from the scale."""
    ordered = sorted(numbers)
    evenly_spaced = len(ordered) > 2 and len({b - a for a, b in pairwise(ordered)}) == 1
    suspects = numbers & MISSING_CODES
    core = numbers - suspects
    if not core or (evenly_spaced and ordered[0] != -1):
        return set()
    low, high = min(core), max(core)
    apart = {n for n in suspects if n > high and (8 not in used if n == 9 else n > high + 3)}
    below = {n for n in suspects if n < low and -n > high + 2}
    # Alone below zero, -1 is no answer, unless the scale is balanced around zero.
    if -1 in suspects and low >= 0 and high > 1 and -2 not in used:
        below.add(-1)
    return apart | below


def _is_run(numbers: set[float]) -> bool:
    """Whole numbers that are mostly consecutive, as a scale's codes are."""
    width = max(numbers) - min(numbers) + 1
    return all(n == int(n) for n in numbers) and width <= min(MOST_OPTIONS, max(2 * len(numbers), 5))


def _complete(counts: dict[float, int], spans: Counter[tuple[float, float]], used: set[float]) -> list[float]:
    """A column's codes, with those of its scale that nobody chose."""
    if not _is_run(set(counts)):
        return sorted(counts)
    low, high = min(counts), max(counts)
    # A top end is taken as unused only if the answers thin out towards it: else the scale is shorter.
    thins_out = counts[high] <= max(10, sum(counts.values()) / 20) or len(counts) == 1
    for (start, end), columns in spans.most_common():
        wider = start <= low and high <= end and (start, end) != (low, high)
        if wider and columns >= spans[low, high] and (end == high or thins_out or start < low):
            low, high = start, end
            break
    return [float(number) for number in range(int(low), int(high) + 1) if number in counts or number in used]


def _worded_scales(columns: dict[int, Seen]) -> dict[int, Scale]:
    """Columns share options when one's labels are all among another's, or they fit one known scale."""
    groups: list[dict[str, str]] = []
    group_of = {}
    for i, seen in sorted(columns.items(), key=lambda column: -len(column[1].spellings)):
        group = next((group for group in groups if _belongs(seen, group)), None)
        if group is None:
            groups.append(group := {})
        group.update(seen.spellings | group)
        group_of[i] = group
    return {i: _labelled_scale(group) for i, group in group_of.items()}


def _belongs(seen: Seen, group: dict[str, str]) -> bool:
    own, shared = seen.spellings.keys(), seen.spellings.keys() & group.keys()
    if own == group.keys():
        return True
    # Yes and no, answered by many, are not a longer scale whose middle went unused.
    if len(own) == 2 < len(group) and min(seen.counts.values()) > 10:
        return False
    return len(shared) * 2 >= len(own) and _order(list(own | group.keys())) is not None


def _labelled_scale(spellings: dict[str, str]) -> Scale:
    order = _order(list(spellings))
    keys = order or list(spellings)
    options = {key: Option(str(position), spellings[key]) for position, key in enumerate(keys, 1)}
    return Scale(options, ordered=order is not None)


def _order(keys: list[str]) -> list[str] | None:
    """The labels from lowest to highest, where that is known."""
    if steps := find_steps(keys):
        return sorted(keys, key=steps.__getitem__)
    numbers = {key: _number_in(key) for key in keys}
    known = {key: number for key, number in numbers.items() if number is not None}
    if len(set(known.values())) == len(keys):
        return sorted(keys, key=known.__getitem__)
    return None


def _number_in(key: str) -> float | None:
    if match := NUMBERED.fullmatch(key):
        return float(next(filter(None, match.groups())))
    return as_number(key)
