"""What else is known of a frame's rows: their weights, and the variables to relate to the profiles."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from questionnaires.errors import InputError
from questionnaires.reading.scales.ordering import find_order
from questionnaires.reading.values import as_number, tidy, value_key
from questionnaires.schema.responses import Responses

from ..analysis.variables import Variable
from .cells import FrameColumn, is_labelled, spell_cell, split_columns, to_frame
from .descriptions import FrameDescription
from .extras import Frame, import_pandas
from .telling import warn, warn_of_columns


def find_index(data: Frame) -> Frame | None:
    return data.index if is_labelled(data) else None


def find_reordering(index: Frame | None, wanted: Frame | None) -> np.ndarray | None:
    """Where each of the wanted rows stands in the index, if the two have the same rows."""
    if index is None or wanted is None or len(index) != len(wanted) or not (index.is_unique and wanted.is_unique):
        return None
    places = index.get_indexer(wanted)
    return places if places.min() >= 0 else None


def with_row_facts(responses: Responses, data: Frame, sample_weight: Frame) -> Responses:
    """A frame from `read_responses` has its own weights, and says which rows were adaptive."""
    frame = to_frame(data)
    description, adaptive = FrameDescription.of(frame), None
    if description.origin and description.origin in frame.columns:
        adaptive = (frame[description.origin] == "adaptive").to_numpy(dtype=bool, na_value=False)
    if sample_weight is None and description.weight:
        if description.weight in frame.columns:
            sample_weight = frame[description.weight]
        else:
            warn(f"The file’s weights are not used, since their column, “{description.weight}”, has been left out.")
    weights = None if sample_weight is None else read_weights(sample_weight, find_index(data), responses)
    return replace(responses, adaptive=adaptive, weights=weights)


def read_weights(given: Frame, index: Frame | None, responses: Responses) -> NDArray[np.float64]:
    if isinstance(given, str):
        raise InputError(f"`sample_weight` takes the weights themselves, as in frame[{given!r}].")
    table = _align(given, index, len(responses.answers), "`sample_weight`")
    try:
        (weights,) = table.to_numpy(dtype=float, na_value=np.nan).T
    except (TypeError, ValueError) as error:
        raise InputError("`sample_weight` must be one number for each row.") from error
    wrong = responses.answered & ~(np.isfinite(weights) & (weights >= 0))
    if wrong.any():
        row = int(wrong.argmax())
        label = row if index is None else index[row]
        raise InputError(f"The weight of row {label} is {weights[row]}; every weight must be a number, 0 or more.")
    weights = np.where(responses.answered, weights, 0)
    if responses.answered.any() and not weights.any():
        raise InputError("Every weight is 0.")
    return weights


def _align(given: Frame, index: Frame | None, rows: int, what: str) -> Frame:
    """As a frame with the responses' rows: by index if both have one, and else in order."""
    pandas = import_pandas()
    try:
        table = pandas.DataFrame(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a DataFrame, a Series or an array; got a {type(given).__name__}.") from error
    has_index = is_labelled(given) or (isinstance(given, dict) and any(map(is_labelled, given.values())))
    if index is None or not has_index:
        if len(table) != rows:
            raise InputError(f"{what}: there are {len(table):,} rows, and {rows:,} rows of responses.")
        return table
    if table.index.equals(index):
        return table
    if not table.index.is_unique:
        raise InputError(f"{what} cannot be aligned with the responses: the indexes differ, and this one has repeats.")
    absent = int((~index.isin(table.index)).sum())
    if absent == rows:
        raise InputError(f"{what} cannot be aligned with the responses: their indexes have no row in common.")
    if absent:
        warn(f"{what}: the index lacks {absent:,} of the {rows:,} rows of responses, so those are unknown.")
    return table.reindex(index)


def read_variables(given: Frame, index: Frame | None, rows: int) -> list[Variable]:
    """Numbers are numbers. Categoricals, booleans and strings are categories."""
    table = _align(given, index, rows, "The variables")
    if not table.shape[1]:
        raise InputError("The variables have no columns.")
    return [_read_variable(column) for column in split_columns(table)]


def _read_variable(column: FrameColumn) -> Variable:
    pandas = import_pandas()
    name = f"Variable {column.label + 1}" if column.label == column.place and type(column.label) is int else column.name
    series = column.series.infer_objects()
    if series.dtype.kind in "mM":
        raise InputError(f"“{name}” holds dates or times. Turn them into numbers or categories.")
    if pandas.api.types.is_numeric_dtype(series) and series.dtype.kind != "b":
        values = series.to_numpy(dtype=float, na_value=np.nan)
    else:
        cells, distinct = pandas.factorize(series)
        texts = list(map(spell_cell, distinct))
        if column.levels is not None or not all(
            isinstance(each, int | float) and type(each) is not bool for each in distinct
        ):
            return _read_categories(name, cells, texts, column.levels)
        values = np.array([*distinct, np.nan], dtype=float)[cells]
    if np.isinf(values).any():
        raise InputError(f"“{name}” holds an infinite number.")
    return Variable(name, values)


def _read_categories(name: str, cells: np.ndarray, texts: list[str], levels: list[str] | None) -> Variable:
    """The first is the reference: a categorical's own first, and else the lowest or the first in the alphabet."""
    keys = list(map(value_key, texts))
    labels = {key: tidy(text) for key, text in reversed(list(zip(keys, texts, strict=True))) if key}
    if levels is not None:
        order = [key for key in dict.fromkeys(map(value_key, levels)) if key in labels]
    elif None not in map(as_number, labels):
        order = sorted(labels, key=float)
        warn_of_columns([(name, "Its numbers are strings, so they are read as categories.")] if order else [])
    else:
        found = find_order(list(labels)) if len(labels) <= 30 else None
        order = found.keys if found and found.is_sure and set(found.keys) == set(labels) else sorted(labels)
    places = {key: place for place, key in enumerate(order)}
    values = np.array([*(places.get(key, np.nan) for key in keys), np.nan], dtype=float)[cells]
    return Variable(name, values, [labels[key] for key in order])
