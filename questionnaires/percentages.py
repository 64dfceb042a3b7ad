import math


def whole_percent(share: float) -> int:
    """It never rounds up to certainty, nor down to impossibility. Sentences and figures both use it, and so agree."""
    return min(max(math.floor(share * 100 + 0.5), int(share > 0)), 100 - (share < 1))
