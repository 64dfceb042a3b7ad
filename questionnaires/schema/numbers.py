"""What a scale's options count as, on the pages and in downloads alike."""

import re
from collections.abc import Sequence
from itertools import pairwise

NUMBER = re.compile(r"[+\-−–]?\d{1,9}(?:[.,]\d{1,2})?(?!\d)")


def numbers_in_labels(labels: Sequence[str]) -> tuple[float, ...] | None:
    """Where students read the scale as numbers: "-2" to "+2", or "0 Never", "1", "2", "Always"."""
    matches = [NUMBER.match(label.strip()) for label in labels]
    numbers = {position: _read(match[0]) for position, match in enumerate(matches) if match}
    if all(NUMBER.fullmatch(label.strip()) for label in labels):
        steps = [after - before for before, after in pairwise(numbers.values())]
        return tuple(numbers.values()) if all(step > 0 for step in steps) or all(step < 0 for step in steps) else None
    offsets = {number - position for position, number in numbers.items()}
    if len(numbers) < 2 or len(offsets) > 1:
        return None
    return tuple(position + min(offsets) for position in range(len(labels)))


def numbers_in_codes(codes: Sequence[str]) -> tuple[float, ...] | None:
    """Where they count up in ones."""
    if all(map(is_plain_number, codes)) and all(int(after) == int(before) + 1 for before, after in pairwise(codes)):
        return tuple(map(float, codes))
    return None


def is_plain_number(code: str) -> bool:
    """Whether a spreadsheet would write it back the same."""
    return len(code) < 10 and code.removeprefix("-").isdecimal() and str(int(code)) == code


def _read(text: str) -> float:
    return float(text.replace("−", "-").replace("–", "-").replace(",", "."))
