"""The table of marks, for a gradebook."""

from collections.abc import Iterator
from itertools import chain, groupby

import numpy as np

from profiles.families.marking import tidy
from questionnaires.schema.definition import PERSON_COLUMNS, Part
from questionnaires.schema.names import name_order

from ..reports.marks import told_result
from .cells import model_cells
from .columns import plain
from .marks import POINTS, PREDICTED_SCORE
from .sources import Batch, Export
from .writing import Cell, Cells, ExportColumn, ExportTable

OF_A_PART = (*POINTS, *PREDICTED_SCORE, "told_score")


def marks_table(export: Export, *, labels: bool) -> ExportTable:
    columns = plain("name", "source", "attempt", "key", "status", *PERSON_COLUMNS)
    for part in export.definition.parts:
        if any(version.keyed for version in export.versions_of(part)):
            columns += plain(*OF_A_PART, prefix=f"{part.code}__", of=part.title)
    marked = {question.code for each in export.definitions for question in each.questions if question.is_marked}
    columns += [
        ExportColumn(f"{question.code}__points", f"The points for: {question.wording}", numeric=True)
        for question in export.definition.questions
        if question.code in marked
    ]
    return ExportTable(columns, _blocks(export), export.rows)


def _blocks(export: Export) -> Iterator[Cells]:
    """A named round is one block, in the order of its names."""
    for _whole, batches in groupby(export.batches(), lambda batch: batch.whole):
        blocks = map(_cells, batches)
        first = next(blocks)
        if any(first.get("name", ())):
            yield _by_name([first, *blocks])
        else:
            yield from chain([first], blocks)


def _by_name(blocks: list[Cells]) -> Cells:
    whole = {name: [cell for block in blocks for cell in block[name]] for name in blocks[0]}
    order = sorted(range(len(whole["name"])), key=lambda row: name_order(str(whole["name"][row])))
    return {name: [cells[row] for row in order] for name, cells in whole.items()}


def _cells(batch: Batch) -> Cells:
    cells = dict(batch.identity)
    for part in (part for part in batch.respondents.definition.parts if part.keyed):
        found = model_cells(batch, part) | {"told_score": _told_scores(batch, part)}
        cells |= {f"{part.code}__{name}": found.get(name, [None] * len(batch)) for name in OF_A_PART}
        for question, marks in zip(part.keyed, batch.respondents.given.marks(part.keyed).T, strict=True):
            cells[f"{question.code}__points"] = np.array([0, tidy(question.points), None])[marks].tolist()
    return cells


def _told_scores(batch: Batch, part: Part) -> list[Cell]:
    if batch.is_anonymous or not batch.states:
        return [None] * len(batch)
    return [told.score if (told := told_result(state, part)) else None for state in batch.states]
