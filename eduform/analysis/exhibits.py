"""Results as plain values. Each interface has one way to show a table and one to draw a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

Value = str | int | float | None  # None where there is none to give


@dataclass(frozen=True)
class Quantity:
    """A column of a table."""

    name: str  # lasting, for data frames and JSON
    heading: str
    form: str = ""  # as `format` takes it; empty for text
    least: float | None = None  # anything under it is spelt as that, so that no p reads as 0

    def spell(self, value: Value) -> str:
        if self.least is not None and isinstance(value, int | float) and value < self.least:
            return f"< {self.least:{self.form}}"
        return "–" if value is None else format(value, self.form)


P_VALUE = Quantity("p", "p", ".3f", least=0.001)
HOLM_P_VALUE = Quantity("p_adjusted", "p (Holm)", ".3f", least=0.001)


@dataclass(frozen=True, repr=False)
class Exhibit:
    """A table. Its first column names the rows."""

    name: str  # lasting, as a column's is
    title: str
    columns: Sequence[Quantity]
    rows: Sequence[Sequence[Value]]
    note: str = ""  # as under a table in a paper

    @property
    def spelt(self) -> list[list[str]]:
        return [[column.spell(value) for column, value in zip(self.columns, row, strict=True)] for row in self.rows]

    @property
    def records(self) -> list[dict[str, Value]]:
        return [{column.name: value for column, value in zip(self.columns, row, strict=True)} for row in self.rows]


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]
    intervals: Sequence[tuple[float, float] | None] = ()
    profile: int | None = None  # its number, if it is one's: a profile keeps its colour everywhere


@dataclass(frozen=True, repr=False)
class Diagram:
    """A figure: for each series, a point at each step."""

    name: str
    title: str
    steps: Sequence[str]
    step_label: str
    value_label: str
    series: Sequence[Series]
    is_joined: bool = True  # by lines
    note: str = ""


@dataclass(frozen=True, repr=False)
class Analysis:
    """One question that a paper asks, with its answer."""

    name: str
    title: str
    findings: Sequence[str] = ()  # a few plain sentences, warnings among them
    tables: Sequence[Exhibit] = ()
    figures: Sequence[Diagram] = ()
    methods: str = ""  # what was done, for a methods paragraph
