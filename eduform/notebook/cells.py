"""A data frame's columns, as the file readers take them."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from questionnaires.errors import InputError
from questionnaires.reading.columns.corrections import UNCORRECTED
from questionnaires.reading.columns.readings import MOST_SPELLINGS, ColumnReading, look_at
from questionnaires.reading.tables import Column, as_text
from questionnaires.reading.values import value_key
from questionnaires.schema.cells import NO_ANSWER
from questionnaires.schema.responses import Matrix

from .extras import Frame, import_pandas
from .telling import name_columns


@dataclass(frozen=True, eq=False)
class FrameColumn:
    label: Hashable
    place: int  # from 0
    series: Frame

    @property
    def name(self) -> str:
        return spell_label(self.label)

    @cached_property
    def column(self) -> Column:
        """Each different cell is spelt once. The last is the empty one."""
        try:
            cells, values = import_pandas().factorize(self.series)
        except (TypeError, NotImplementedError) as error:
            raise self.refusal("holds lists or other objects") from error
        if len(values) > MOST_SPELLINGS:
            raise self.refusal(f"has {len(values):,} different values, as an id, a weight, a measurement or a text has")
        texts = [*map(spell_cell, values), ""]
        return Column(self.place + 1, self.name, texts, np.where(cells < 0, len(values), cells))

    @cached_property
    def reading(self) -> ColumnReading:
        return look_at(self.column, UNCORRECTED, set())

    @cached_property
    def keys(self) -> list[str]:
        """Of the column's values, even of those that look like no answer."""
        return [value_key(value) for value in self.column.values]

    @property
    def levels(self) -> list[str] | None:
        """A categorical's, whether they are used or not."""
        dtype = self.series.dtype
        return list(map(spell_cell, dtype.categories)) if hasattr(dtype, "categories") else None

    @property
    def is_ordered(self) -> bool:
        return bool(getattr(self.series.dtype, "ordered", False))

    def encode(self, positions: list[int]) -> Matrix:
        """From a position for each of the column's values."""
        return np.array(positions, dtype=np.int8)[self.column.cells]

    def list_unread(self, positions: list[int]) -> list[str]:
        """The values that are not empty, and have no position."""
        pairs = zip(self.column.values, positions, strict=True)
        return sorted({value.strip()[:40] for value, position in pairs if position == NO_ANSWER} - {""})

    def refusal(self, cause: str) -> InputError:
        advice = "Give only the columns that are questions with options."
        return InputError(f"{name_columns([self.name])} {cause}. {advice}")


def is_labelled(data: Frame) -> bool:
    """Whether it has names and an index of its own, as a plain array has not."""
    pandas = import_pandas()
    return isinstance(data, pandas.DataFrame | pandas.Series)


def has_names(data: Frame) -> bool:
    return is_labelled(data) or list(columns := to_frame(data).columns) != list(range(len(columns)))


def to_frame(data: Frame) -> Frame:
    pandas = import_pandas()
    if isinstance(data, pandas.DataFrame):
        frame = data
    elif hasattr(data, "to_pandas"):
        frame = data.to_pandas()
    elif isinstance(data, dict) or (isinstance(data, list | tuple | np.ndarray) and _is_matrix(data)):
        frame = pandas.DataFrame(data)
    else:
        got = type(data).__name__ + (f" of shape {data.shape}" if hasattr(data, "shape") else "")
        advice = " `read_responses` reads a file." if isinstance(data, str) or hasattr(data, "read_bytes") else ""
        raise InputError(f"Expected a DataFrame or a matrix with a row for each respondent; got a {got}.{advice}")
    if frame.empty:
        raise InputError(f"The data have {len(frame)} rows and {frame.shape[1]} columns, so they hold no answers.")
    return frame


def _is_matrix(data: Frame) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim == 2 or bool(data.dtype.names)
    return all(isinstance(row, list | tuple | dict | np.ndarray) for row in data)


def split_columns(frame: Frame) -> list[FrameColumn]:
    return [FrameColumn(label, place, _as_categorical(series)) for place, (label, series) in enumerate(frame.items())]


def _as_categorical(series: Frame) -> Frame:
    """Arrow's dictionaries are its categoricals, and other columns stay as they are."""
    if not hasattr(getattr(series.dtype, "pyarrow_dtype", None), "ordered"):
        return series
    return series.array.__arrow_array__().to_pandas()


def spell_label(label: Hashable) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(filter(None, map(str, parts))).replace("\0", "")


def spell_cell(value: object) -> str:
    if isinstance(value, bytes):
        return as_text(value.decode(errors="replace"))
    if isinstance(value, Real) and not isinstance(value, int | np.integer):
        # A float32's 0.1 is not the float 0.1, but is spelt so.
        return as_text(float(str(value)) if isinstance(value, np.floating) else float(value))
    return as_text(value)
