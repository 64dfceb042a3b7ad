"""What is compared of ticks and numbers. They are never predicted, so each figure is of those who answered."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Floats, Mask
from profiles.engine.core.weights import scale_weights
from profiles.engine.scores.differences import Estimate, measure_share
from profiles.engine.scores.weighted import weigh_columns
from questionnaires.filters import as_written, figure
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds.distribution import Values, are_far_out, as_values
from questionnaires.schema.texts import TextColumn

from .routing import choosing

# Beyond this, the squares of a variance overflow.
LARGEST_AVERAGED = 1e30

# What is measured, whether it is a share, and each side's figure.
Measured = Iterator[tuple[str, bool, dict[int, Estimate | None]]]
SidesWeights = Mapping[int, Floats | None]


def measure_ticks(question: Question, columns: Mapping[int, TextColumn], weights: SidesWeights) -> Measured:
    answered, weights = {side: column.cells >= 0 for side, column in columns.items()}, _of_answering(columns, weights)
    for option in question.options:
        ticked = {side: choosing(column, {option.code})[answered[side]] for side, column in columns.items()}
        shares = {side: _share(ticked[side], weights[side]) for side in columns}
        yield as_written(option.label, question), True, shares


def measure_numbers(columns: Mapping[int, TextColumn], weights: SidesWeights) -> Measured:
    """One wild answer leaves a mean too unsure to show anything. Leaving it out could hide a group that really is
    far from the rest, so the sides are then also compared around their common median."""
    values = {side: as_values(column.answers)[column.cells[column.cells >= 0]] for side, column in columns.items()}
    weights = _of_answering(columns, weights)
    pooled = np.concatenate(list(values.values()))
    if not len(pooled):
        return
    can_average = np.abs(pooled).max() <= LARGEST_AVERAGED
    if can_average:
        span = float(pooled.min()), float(pooled.max())
        yield _("mean"), False, {side: _mean(own, span, weights[side]) for side, own in values.items()}
    if are_far_out(pooled).any() or not can_average:
        median = float(np.median(pooled))
        shares = {side: _share(own > median, weights[side]) for side, own in values.items()}
        yield _("share over %(median)s") % {"median": figure(median)}, True, shares


def _of_answering(columns: Mapping[int, TextColumn], weights: SidesWeights) -> SidesWeights:
    return {side: scale_weights(weights[side], column.cells >= 0) for side, column in columns.items()}


def _share(members: Mask, weights: Floats | None) -> Estimate | None:
    return measure_share(members, weights) if len(members) else None


def _mean(values: Values, span: tuple[float, float], weights: Floats | None) -> Estimate | None:
    if not (count := len(values)):
        return None
    variance = float(values.var(ddof=1)) if count > 1 else 0
    plain = Estimate(float(values.mean()), error=0, variance=variance, count=count, asked=count, measured=1, span=span)
    if weights is None:
        return plain
    mean = weigh_columns(values[:, None], np.ones((count, 1), dtype=bool), weights)
    return replace(plain, value=mean.values.item(), variance=mean.variances.item(), effective=mean.sizes.item())
