"""An analysis as a notebook has it: short to print, with data frames and plots inside."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from html import escape
from typing import Any, TypeVar

from ..analysis.exhibits import Analysis, Diagram, Exhibit
from ..analysis.printing import MOST_ROWS, print_analysis, shorten
from .extras import Frame, import_pandas
from .plotting import draw_diagram

Named = TypeVar("Named", Exhibit, Diagram)


class NoSuchName(KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class NotebookResult:
    """It prints its findings and the top of each table. `result["name"]` is a whole table, as a DataFrame."""

    def __init__(self, analysis: Analysis, unprinted: Collection[str] = ()) -> None:
        self.analysis = analysis
        self._printed = replace(analysis, tables=[each for each in analysis.tables if each.name not in unprinted])

    @property
    def findings(self) -> list[str]:
        return list(self.analysis.findings)

    @property
    def methods(self) -> str:
        """What was done, for a methods paragraph."""
        return self.analysis.methods

    @property
    def tables(self) -> dict[str, Frame]:
        return {name: self[name] for name in self.keys()}

    def keys(self) -> list[str]:
        return [table.name for table in self.analysis.tables]

    def to_frame(self, name: str | None = None) -> Frame:
        """The table of that name, or the first, with its figures unrounded. Its first column is the index."""
        table = _pick(self.analysis.tables, name, "table")
        names = [column.name for column in table.columns]
        frame = import_pandas().DataFrame([list(row) for row in table.rows], columns=names)
        numbers = [column.name for column in table.columns if column.form.endswith(("f", "%", "g", "e"))]
        return frame.astype(dict.fromkeys(numbers, float)).set_index(names[0])

    def plot(self, name: str | None = None, *, ax: Any = None) -> Any:
        """Draw the figure of that name, or the first, and return matplotlib's Axes."""
        return draw_diagram(_pick(self.analysis.figures, name, "figure"), ax)

    def __getitem__(self, name: str) -> Frame:
        return self.to_frame(name)

    def __iter__(self) -> Any:
        return iter(self.keys())

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [print_analysis(self._printed), self._list_contents()]))

    def _repr_html_(self) -> str:
        findings = "".join(f"<p>{escape(finding)}</p>" for finding in self.findings)
        tables = "".join(map(_write_table, self._printed.tables))
        contents = f"<p><small>{escape(self._list_contents())}</small></p>"
        # These classes keep a notebook from reading users' dollar signs as formulas.
        opening = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}<h4>{escape(self.analysis.title)}</h4>{findings}{tables}{contents}</div>"

    def _list_contents(self) -> str:
        tables = ", ".join(f'["{name}"]' for name in self.keys())
        figures = ", ".join(f'.plot("{figure.name}")' for figure in self.analysis.figures)
        return " ".join(f"{kind}: {names}." for kind, names in (("Tables", tables), ("Figures", figures)) if names)


def _pick(named: Sequence[Named], name: str | None, kind: str) -> Named:
    found = next((each for each in named if name in (None, each.name)), None)
    if found is None:
        names = ", ".join(repr(each.name) for each in named)
        raise NoSuchName(f"There is no {kind} {name!r}, only {names}." if named else f"This result has no {kind}.")
    return found


def _write_table(table: Exhibit) -> str:
    shown, left_out = shorten(table, MOST_ROWS)
    sides = ["right" if column.form else "left" for column in table.columns]

    def write_row(cells: Sequence[str], tag: str) -> str:
        pairs = zip(sides, map(escape, cells), strict=True)
        return "<tr>" + "".join(f'<{tag} style="text-align: {side}">{cell}</{tag}>' for side, cell in pairs) + "</tr>"

    head = write_row([column.heading for column in table.columns], "th")
    body = "".join(write_row(row, "td") for row in shown)
    note = f"… and {left_out:,} more rows. {table.note}" if left_out else table.note
    title = f"<p><strong>{escape(table.title)}</strong></p>"
    return f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table><p><small>{escape(note)}</small></p>"
