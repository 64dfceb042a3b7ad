"""Template filters that every page has."""

import math

from django import template

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """A whole percentage that never rounds up to certainty, nor down to impossibility."""
    if 0 < share < 0.005:
        return "<1%"
    return f"{min(math.floor(share * 100 + 0.5), 99 if share < 1 else 100)}%"


@register.filter
def svg_length(share: float) -> str:
    """A share as an SVG length, with a decimal point in every language."""
    return f"{share * 100:.1f}%"


@register.filter
def colour(profile: int) -> int:
    """The stylesheet has eight colours for profiles, and 0 for none."""
    return (profile - 1) % 8 + 1 if profile else 0
