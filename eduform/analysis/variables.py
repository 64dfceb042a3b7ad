from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine.core.arrays import Floats, Mask
from questionnaires.errors import InputError

MOST_VARIABLES, MOST_CATEGORIES = 200, 50
# Beyond this, the squares of a variance overflow.
LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class Variable:
    """Something else that is known of the respondents: a covariate or an outcome."""

    name: str
    values: Floats  # for each of the responses' rows: a number or a category's place from 0, and NaN where unknown
    categories: Sequence[str] = ()  # none for a number; the first is the reference

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def varies(self) -> bool:
        values = self.values[self.known]
        return bool(len(values) and np.ptp(values) > 1e-12 * np.abs(values).max())

    def among(self, rows: Mask) -> "Variable":
        """Unknown for the others, and without the categories that none of these rows has."""
        values = np.where(rows, self.values, np.nan)
        if not self.categories:
            return Variable(self.name, values)
        known = ~np.isnan(values)
        present, values[known] = np.unique(values[known], return_inverse=True)
        return Variable(self.name, values, [self.categories[int(place)] for place in present])


def take_variables(variables: Sequence[Variable], counted: Mask) -> list[Variable]:
    """Checked, and with only the `counted` rows."""
    if not 1 <= len(variables) <= MOST_VARIABLES:
        raise InputError(f"Give 1 to {MOST_VARIABLES} variables; there are {len(variables)}.")
    name, count = Counter(variable.name for variable in variables).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two variables are called “{name}”. Give each its own name.")
    return [_take(variable, counted) for variable in variables]


def _take(variable: Variable, counted: Mask) -> Variable:
    name, values = variable.name, np.asarray(variable.values, dtype=float)
    if values.shape != counted.shape:
        raise InputError(f"“{name}” has {values.size} values, and the responses have {len(counted)} rows.")
    known = values[~np.isnan(values)]
    if (np.abs(known) > LARGEST).any():
        raise InputError(f"“{name}” holds {known[np.abs(known).argmax()]:g}, which is too large to average.")
    if variable.categories and not np.isin(known, np.arange(len(variable.categories))).all():
        raise InputError(f"“{name}” holds a value that is none of its {len(variable.categories)} categories.")
    taken = Variable(name, values[counted], variable.categories).among(counted[counted])
    if len(taken.categories) > MOST_CATEGORIES:
        raise InputError(
            f"“{name}” has {len(taken.categories)} categories, and the most is {MOST_CATEGORIES}. "
            "Merge some, or give it as a number."
        )
    return taken
