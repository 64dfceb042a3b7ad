"""What a call says besides its result: its doubts, and how far it has come."""

import inspect
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from profiles.engine.core.arrays import Progress
from questionnaires.reading.columns.readings import listed

QUIET_SECONDS, SECONDS_BETWEEN_REPORTS = 2, 1
MOST_LISTED = 6


class DoubtWarning(UserWarning):
    """Something in the data was read by a guess, or left out."""


def warn(message: str) -> None:
    """At the user's own line, however deep the doubt arose."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("eduform."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, DoubtWarning, stacklevel=level)


def warn_of_columns(doubts: Iterable[tuple[str, str]]) -> None:
    """Each is a column's name and a sentence. One warning stands for all the columns that share a sentence."""
    columns = defaultdict(list)
    for name, doubt in doubts:
        columns[doubt].append(name)
    for doubt, names in columns.items():
        warn(f"{name_columns(names)}: {doubt}")


def name_columns(names: list[str]) -> str:
    return f"Column{'s' * (len(names) > 1)} {listed([name[:80] for name in names], MOST_LISTED)}"


class ProgressLine:
    """One line on standard error, written over as the work goes on. It says nothing of work that is soon over."""

    def __init__(self, doing: str) -> None:
        self.doing, self.due, self.is_shown = doing, time.monotonic() + QUIET_SECONDS, False

    def __call__(self, share: float) -> None:
        if time.monotonic() >= self.due:
            self.due, self.is_shown = time.monotonic() + SECONDS_BETWEEN_REPORTS, True
            print(f"\r{self.doing}: {share:.0%}", end="", file=sys.stderr, flush=True)

    def end(self, word: str) -> None:
        if self.is_shown:
            print(f"\r{self.doing}: {word}", file=sys.stderr, flush=True)


@contextmanager
def working(doing: str) -> Iterator[Progress]:
    """Linear algebra threads wait for each other by spinning, so with one core busy, one thread is far quicker."""
    line, outcome = ProgressLine(doing), "stopped"
    try:
        with _find_thread_pools().limit(limits=1):
            yield line
        outcome = "done"
    finally:
        line.end(outcome)


@cache
def _find_thread_pools() -> ThreadpoolController:
    """Finding them takes longer than a small fit."""
    return ThreadpoolController()
