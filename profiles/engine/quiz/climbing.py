"""The mode of a log-posterior whose parameters have lower bounds."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats

MOST_STEPS, MOST_HALVINGS, SETTLED = 60, 8, 0.01
# The curvature costs several gradients, so it is worked out for the first steps only.
STEPS_WITH_CURVATURE = 3


def climb(
    measure: Callable[[Floats], tuple[float, Floats]], curvature_at: Callable[[Floats], Floats], least: Floats
) -> Floats:
    """From zero. `measure` gives the height and the gradient.

    The curvature need only be rough, which would make plain Newton steps swing about the mode. So each step corrects
    it as BFGS does, and is halved until it climbs.
    """
    place, moved, fall = np.zeros((3, len(least)))
    height, gradient = measure(place)
    for number in range(MOST_STEPS):
        if number < STEPS_WITH_CURVATURE:
            curvature = curvature_at(place)
        if fall @ moved > 0:
            foreseen = curvature @ moved
            curvature += np.outer(fall, fall) / (fall @ moved) - np.outer(foreseen, foreseen) / (foreseen @ moved)
        is_free, step = (place > least) | (gradient > 0), np.zeros(len(place))
        step[is_free] = np.linalg.solve(curvature[is_free][:, is_free], gradient[is_free])
        if (longest := np.abs(step).max()) < SETTLED:
            break
        for halvings in range(MOST_HALVINGS):
            reached = np.maximum(place + step / (max(1, longest) * 2**halvings), least)
            new_height, new_gradient = measure(reached)
            if new_height > height:
                break
        else:
            break
        moved, fall = reached - place, gradient - new_gradient
        place, height, gradient = reached, new_height, new_gradient
    return place
