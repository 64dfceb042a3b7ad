from collections.abc import Sequence
from dataclasses import dataclass

from profiles.engine.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Variable:
    """Something else that is known of the respondents: a covariate or an outcome."""

    name: str
    values: Floats  # for each of the responses' rows: a number or a category's place from 0, and NaN where unknown
    categories: Sequence[str] = ()  # none for a number; the first is the reference
