"""Scales and choices that are written as labels."""

import re
from collections import Counter

from ..definition import Option
from .lexicon import OFF_SCALE, find_step, find_steps
from .scales import Scale, Seen
from .values import as_number

# "A3", "4 - Agree", "Agree (4)", "3-5 hours" or "> 10": the number gives the order.
NUMBERED = re.compile(
    r"[a-z]{1,3}(\d+)|([+-]?\d+)(?:\s*[-–=:.)(+%]|\s).*|\D+\((\d+)\)"
    r"|(?:[<>≤≥]=?|under|over|less than|more than) ?(\d+).*"
)
LOWER, HIGHER = ("<", "under", "less"), (">", "over", "more")


def worded_scales(columns: dict[int, Seen]) -> dict[int, Scale]:
    """Columns share options when they have the same labels, or mostly the same on one scale."""
    missing = {i: _off_scale(seen) for i, seen in columns.items()}
    valid = {i: _without(seen, missing[i]) for i, seen in columns.items()}
    groups: list[dict[str, str]] = []
    group_of = {}
    for i, seen in sorted(valid.items(), key=lambda column: -len(column[1].spellings)):
        group = next((group for group in groups if _belongs(seen, group)), None)
        if group is None:
            groups.append(group := {})
        group.update(seen.spellings | group)
        group_of[i] = group
    return {i: _scale(valid[i], group, missing[i]) for i, group in group_of.items()}


def _off_scale(seen: Seen) -> frozenset[str]:
    """ "Don't know" beside a scale is no step of it. Beside yes and no, it is an answer."""
    found = frozenset(seen.counts.keys() & OFF_SCALE)
    rest = [key for key in seen.counts if key not in found]
    return found if len(rest) > 2 and _order(rest) else frozenset()


def _without(seen: Seen, keys: frozenset[str]) -> Seen:
    counts = Counter({key: count for key, count in seen.counts.items() if key not in keys})
    return Seen(counts, {key: label for key, label in seen.spellings.items() if key not in keys})


def _belongs(seen: Seen, group: dict[str, str]) -> bool:
    own, shared = seen.spellings.keys(), seen.spellings.keys() & group.keys()
    if own == group.keys():
        return True
    # Yes and no, answered by many, are not a longer scale whose middle went unused.
    if len(own) == 2 < len(group) and min(seen.counts.values(), default=0) > 10 and find_steps([*own, "maybe"]):
        return False
    letters = all(map(_is_letter, own | group.keys()))
    return len(shared) * 2 >= len(own) and (letters or _order(list(own | group.keys())) is not None)


def _scale(seen: Seen, spellings: dict[str, str], missing: frozenset[str]) -> Scale:
    order = _order(list(spellings))
    keys = order or _arrange(list(spellings))
    options = {key: Option(str(position), spellings[key]) for position, key in enumerate(keys, 1)}
    return Scale(options, ordered=order is not None, missing=missing, stray=None if order else _stray(seen))


def _order(keys: list[str]) -> list[str] | None:
    """The labels from lowest to highest, where that is known."""
    if steps := find_steps(keys):
        return sorted(keys, key=steps.__getitem__)
    numbers = {key: number for key in keys if (number := _number_in(key)) is not None}
    numbers |= _place_ends([key for key in keys if key not in numbers], set(numbers.values()))
    return sorted(keys, key=numbers.__getitem__) if len(set(numbers.values())) == len(keys) else None


def _number_in(key: str) -> float | None:
    if (number := as_number(key)) is not None or not (match := NUMBERED.fullmatch(key)):
        return number
    return float(next(filter(None, match.groups()))) + (key.startswith(HIGHER) - key.startswith(LOWER)) / 2


def _place_ends(words: list[str], numbers: set[float]) -> dict[str, float]:
    """On a scale that is labelled only at its ends and middle, the numbers that the words stand for."""
    steps = find_steps(words) if numbers and len(words) <= 3 else None
    if not steps:
        return {}
    low, high = min(numbers), max(numbers)
    sides = {word: -1 if step < 0.35 else 1 if step > 0.65 else 0 for word, step in steps.items()}
    # Beside numbers that begin at 1, a word is a stray, unless the two ends are both words.
    if (low < 2 and not {-1, 1} <= set(sides.values())) or (low < 1):
        return {}
    places = {-1: low - 1, 0: (low + high) / 2, 1: high + 1}
    return {word: places[side] for word, side in sides.items()}


def _arrange(keys: list[str]) -> list[str]:
    """The order in which to show labels that form no scale: as they came, but letters and known steps in turn."""
    if all(map(_is_letter, keys)):
        return sorted(keys)
    steps = {key: find_step(key) for key in keys}
    return sorted(keys, key=lambda key: 2 if (step := steps[key]) is None else step)


def _is_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha()


def _stray(seen: Seen) -> str | None:
    words = [key for key in seen.counts if as_number(key) is None]
    if words and sum(seen.counts[word] for word in words) * 2 < seen.counts.total():
        return words[0]
    unknown = [key for key in seen.counts if find_step(key) is None]
    known = [key for key in seen.counts if key not in unknown]
    return (
        unknown[0]
        if unknown
        and len(known) > 2
        and find_steps(known)
        and sum(seen.counts[key] for key in unknown) <= max(1, seen.counts.total() / 10)
        else None
    )
