"""How a group's numbers are spread. Anyone can type 99999, so nothing but the mean and the range rests on the ends."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import floor, log10
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..texts import TextColumn
from ..typed_numbers import value_of

MOST_BARS = 8
FAR_OUT = 3  # Tukey's outer fences, in interquartile ranges

Values = NDArray[np.float64]


@dataclass(frozen=True)
class NumberBar:
    label: str
    count: int
    share: float


@dataclass(frozen=True)
class Distribution:
    least: float
    lower_quartile: float
    median: float
    upper_quartile: float
    most: float
    mean: float
    far_out: int
    bars: list[NumberBar]


def as_values(answers: Iterable[str]) -> Values:
    return np.array([float(value_of(answer)) if "/" in answer else float(answer) for answer in answers])


def column_values(column: TextColumn) -> Values:
    """NaN where a row has no answer."""
    return np.append(as_values(column.answers), np.nan)[np.maximum(column.cells, -1)]


def describe_values(values: Values, weights: Values | None = None) -> Distribution:
    """Under survey weights, a quartile is the first number at which that share of the weight is reached."""
    method: Literal["linear", "inverted_cdf"] = "linear" if weights is None else "inverted_cdf"
    lower, median, upper = np.percentile(values, [25, 50, 75], method=method, weights=weights).tolist()
    is_far = are_far_out(values)
    bars = [
        NumberBar(label, int(rows.sum()), float(np.average(rows, weights=weights)))
        for label, rows in _divide_into_bars(values, is_far)
    ]
    return Distribution(
        least=float(values.min()),
        lower_quartile=lower,
        median=median,
        upper_quartile=upper,
        most=float(values.max()),
        mean=float(np.average(values, weights=weights)),
        far_out=int(is_far.sum()),
        bars=bars,
    )


def are_far_out(values: Values) -> NDArray[np.bool_]:
    """Where most gave the same number, the spread is that of the different ones."""
    for basis in (values, np.unique(values)):
        # Interpolating would let an outlier among a few answers move its own fence.
        lower, upper = np.percentile(basis, 25, method="higher"), np.percentile(basis, 75, method="lower")
        if lower < upper:
            reach = FAR_OUT * (upper - lower)
            return (values < lower - reach) | (values > upper + reach)
    return np.zeros(len(values), dtype=bool)


def _divide_into_bars(values: Values, is_far: NDArray[np.bool_]) -> list[tuple[str, NDArray[np.bool_]]]:
    different = np.unique(values)
    if len(different) <= MOST_BARS:
        return [(_label(value), values == value) for value in different.tolist()]
    near = values[~is_far]
    are_whole = bool((values == values.round()).all())
    step = max(_round_step(float(np.ptp(near)) / (MOST_BARS - 1)), int(are_whole))
    # Without the rounding, 0.3 would fall below three steps of 0.1.
    places = np.floor(np.round(values / step, 9))
    first, last = int(places[~is_far].min()), int(places[~is_far].max())
    bars = [(_span(place * step, step, are_whole), places == place) for place in range(first, last + 1)]
    if (below := places < first).any():
        bars.insert(0, (f"< {_label(first * step)}", below))
    if (above := places > last).any():
        bars.append((f"≥ {_label((last + 1) * step)}", above))
    return bars


def _round_step(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(base * power for base in (1, 2, 5, 10, 20) if base * power >= least)


def _span(start: float, step: float, are_whole: bool) -> str:
    if not are_whole:
        return f"{_label(start)} to < {_label(start + step)}"
    return _label(start) if step == 1 else f"{_label(start)} to {_label(start + step - 1)}"


def _label(value: float) -> str:
    return f"{value + 0.0:.10g}"
