"""A quiz's marks, for the change between two rounds."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats
from ..scores.paired import Occasion
from .shift import ClassMarks, share_right


def occasion_of_marks(marks: ClassMarks, points: Floats) -> Occasion:
    """How many of these (J,) points were earned, or are expected. A question with none does not count."""
    total, shares = points.sum(), marks.means(points[None])
    earned = share_right(marks.expected, points[None]) * total
    means = replace(
        shares, values=shares.values * total, errors=shares.errors * total**2, variances=shares.variances * total**2
    )
    # Predictions lie closer together than the marks would, but the class's shift gives the mean its whole movement.
    known = earned[~np.isnan(earned)]
    spread = float(known.var(ddof=1)) if len(known) > 1 else 0
    return Occasion(earned, earned * (means.variances / spread if spread else 1), means)
