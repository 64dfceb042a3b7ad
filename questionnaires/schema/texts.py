"""Many respondents' answers to a question that is not answered with one option: ticks, a number or words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .cells import NO_ANSWER

# An answer as its kind stores it or, where there is none, one of the STATES.
TextCell = str | int


def other_code(code: str) -> str:
    """What the texts beside a question's “Other” go by, in a sample and in downloads."""
    return f"{code}__other"


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Each different answer stands once, so it is marked or measured once."""

    answers: tuple[str, ...]
    cells: NDArray[np.int32]  # for each respondent, the answer's index, or one of the STATES

    @classmethod
    def of(cls, cells: Iterable[TextCell]) -> Self:
        places: dict[str, int] = {}
        indexes = [places.setdefault(cell, len(places)) if isinstance(cell, str) else cell for cell in cells]
        return cls(tuple(places), np.array(indexes, dtype=np.int32))

    def taking(self, rows: NDArray[np.bool_] | NDArray[np.integer] | slice) -> Self:
        return replace(self, cells=self.cells[rows])

    def tally(self) -> dict[str, int]:
        counts = np.bincount(self.cells[self.cells > NO_ANSWER], minlength=len(self.answers)).tolist()
        return {answer: count for answer, count in zip(self.answers, counts, strict=True) if count}

    def weigh(self, weights: NDArray[np.float64] | None) -> dict[str, float] | None:
        """The tally of the rows' survey weights, if they have any."""
        if weights is None:
            return None
        answered = self.cells > NO_ANSWER
        sums = np.bincount(self.cells[answered], weights[answered], len(self.answers)).tolist()
        return {answer: total for answer, total in zip(self.answers, sums, strict=True) if total}
