"""Dividing anonymous rows by a background that a teacher needs, such as the group, and losing little of it."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from .anonymising import SMALLEST_GROUP

Row = TypeVar("Row")
Key = TypeVar("Key", bound=Hashable)


def divide_safely(rows: Sequence[Row], key: Callable[[Row], Key | None]) -> list[tuple[Key | None, list[Row]]]:
    """Pieces of at least five rows. Those whose key is rare or missing are pooled under None.

    A pool of fewer than five is filled up from the largest pieces, so that one small class does not cost another all
    its results. The last are taken, so `rows` must be in a random order that no teacher sees.
    """
    pieces: dict[Key | None, list[int]] = {}
    for number, row in enumerate(rows):
        pieces.setdefault(key(row), []).append(number)
    rare = [each for each, numbers in pieces.items() if each is None or len(numbers) < SMALLEST_GROUP]
    pool = [number for each in rare for number in pieces.pop(each)]
    while pieces and 0 < len(pool) < SMALLEST_GROUP:
        # A tie goes by the key. If it went by who comes first, the rows' order would tell what was withheld.
        by_size = sorted(pieces, key=lambda each: (-len(pieces[each]), str(each)))
        spare = sum(len(numbers) - SMALLEST_GROUP for numbers in pieces.values())
        if len(pool) + spare < SMALLEST_GROUP:
            pool += pieces.pop(by_size[-1])
        else:
            pool.append(pieces[by_size[0]].pop())
    if pool:
        pieces[None] = sorted(pool)
    return [(each, [rows[number] for number in numbers]) for each, numbers in pieces.items()]
