"""The column of survey weights."""

import numpy as np
from numpy.typing import NDArray

from ...schema.cells import NO_ANSWER
from ...schema.definition import Question
from ...schema.kinds import NUMBER
from ...schema.kinds.distribution import as_values
from ..layouts.rows import is_own_export
from ..tables import Column, Table
from .readings import ColumnReading
from .typed import read_numbers


def read_weights(table: Table, reading: ColumnReading) -> NDArray[np.float64]:
    """NaN where a row has none."""
    texts = read_numbers(table, reading, Question("weight", "", kind=NUMBER, least=0))
    weights = np.append(as_values(texts.answers), np.nan)[texts.cells.clip(NO_ANSWER)]
    sources = table.named("source") if is_own_export(table) else None
    return _scale_by_source(weights, sources) if sources and len(sources.values) > 1 else weights


def _scale_by_source(weights: NDArray[np.float64], sources: Column) -> NDArray[np.float64]:
    """A download of several samples and rounds is read as a fit would have joined them."""
    scaled = np.ones(len(weights))
    for source in np.unique(sources.cells[weights > 0]):
        rows = sources.cells == source
        scaled[rows] = weights[rows] / weights[rows & (weights > 0)].mean()
    return scaled
