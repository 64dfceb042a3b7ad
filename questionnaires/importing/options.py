"""From the values of a file's question columns to each question's options.

A column alone does not show its scale, since nobody may have chosen its ends; the other columns do.
"""

from collections.abc import Sequence

from .numeric import numeric_scales
from .scales import Scale, Seen
from .values import as_number
from .worded import worded_scales


def find_scales(columns: Sequence[Seen]) -> list[Scale]:
    numeric = {i: seen for i, seen in enumerate(columns) if seen.counts and None not in map(as_number, seen.counts)}
    worded = {i: seen for i, seen in enumerate(columns) if i not in numeric}
    scales = numeric_scales(numeric) | worded_scales(worded)
    return [scales[i] for i in range(len(columns))]
