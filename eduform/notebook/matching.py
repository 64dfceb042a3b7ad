"""A frame's columns as answers to a model's questions."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from questionnaires.errors import InputError
from questionnaires.reading.columns.mapping import match_values
from questionnaires.reading.columns.readings import listed
from questionnaires.reading.values import as_number, value_key
from questionnaires.schema.cells import NO_ANSWER
from questionnaires.schema.definition import Question, fold
from questionnaires.schema.responses import Responses

from ..analysis.profiles import name_questions
from .cells import FrameColumn, has_names, spell_label, split_columns, to_frame
from .descriptions import FrameDescription, list_levels
from .extras import Frame
from .telling import MOST_LISTED, warn_of_columns


@dataclass(frozen=True)
class FrameLayout:
    """Where a model's questions stood in the data that it was fitted to."""

    labels: Sequence[Hashable] | None  # None for a plain array
    places: Sequence[int]
    width: int

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "FrameLayout":
        """For a model that comes from a file."""
        return cls(name_questions(questions), range(len(questions)), len(questions))


def match_responses(data: Frame, questions: tuple[Question, ...], layout: FrameLayout) -> Responses:
    frame = to_frame(data)
    columns, description = split_columns(frame), FrameDescription.of(frame)
    if layout.labels is not None and has_names(data):
        columns = _find_by_name(columns, questions, layout.labels, description)
    elif len(columns) == layout.width:
        columns = [columns[place] for place in layout.places]
    else:
        raise InputError(f"The data have {len(columns)} columns; without names, the model needs {layout.width}.")
    positions = _match_options(columns, questions)
    answers = np.column_stack([column.encode(own) for column, own in zip(columns, positions, strict=True)])
    return Responses(questions, answers)


def _find_by_name(
    columns: list[FrameColumn], questions: Sequence[Question], labels: Sequence[Hashable], known: FrameDescription
) -> list[FrameColumn]:
    """The surest likeness first. Columns of one name are taken in their order."""
    names = list(map(spell_label, labels))
    wordings = {
        each: known.questions[each.name].wording if each.name in known.questions else each.name for each in columns
    }
    likenesses: list[tuple[Callable[[int], object], Callable[[FrameColumn], object]]] = [
        (lambda j: (names[j], questions[j].wording), lambda column: (column.name, wordings[column])),
        (lambda j: questions[j].wording, lambda column: wordings[column]),
        (lambda j: names[j], lambda column: column.name),
        (lambda j: fold(questions[j].wording), lambda column: fold(wordings[column])),
        (lambda j: fold(questions[j].code), lambda column: fold(column.name)),
    ]
    found: dict[int, FrameColumn] = {}
    for of_question, of_column in likenesses:
        free: dict[object, list[FrameColumn]] = {}
        taken = set(found.values())
        for column in (each for each in columns if each not in taken):
            free.setdefault(of_column(column), []).append(column)
        for j in range(len(questions)):
            if j not in found and (alike := free.get(of_question(j))):
                found[j] = alike.pop(0)
    if absent := [name for j, name in enumerate(names) if j not in found]:
        raise InputError(
            f"The data have no column for {listed(absent, MOST_LISTED)}. "
            "Add an empty one for a question that was not asked."
        )
    warn_of_columns(
        (column.name, "Matched by name, though the model’s question is worded otherwise.")
        for j, column in found.items()
        if wordings[column] != column.name
        and questions[j].wording != questions[j].code
        and fold(wordings[column]) != fold(questions[j].wording)
    )
    return [found[j] for j in range(len(questions))]


def _match_options(columns: Sequence[FrameColumn], questions: Sequence[Question]) -> list[list[int]]:
    """For each column, a position for each of its values."""
    options = [{value_key(str(level)): place for place, level in enumerate(list_levels(each))} for each in questions]
    positions = [[own.get(key, NO_ANSWER) for key in each.keys] for each, own in zip(columns, options, strict=True)]
    recoded, doubts = _find_recoded(columns, options), []
    matches = match_values([(columns[j].reading.seen, questions[j]) for j in recoded], ())
    for j, match in zip(recoded, matches, strict=True):
        pairs = zip(columns[j].reading.keys, positions[j], strict=True)
        positions[j] = [match.positions.get(key, NO_ANSWER) if key else position for key, position in pairs]
        doubts += [(columns[j].name, match.doubt)] if match.doubt else []
    for column, own in zip(columns, positions, strict=True):
        if not (unread := column.list_unread(own)):
            continue
        values = listed(unread, MOST_LISTED)
        if max(map(max, positions)) < 0:
            raise InputError(f"No value is one of the model’s options: “{column.name}” holds {values}.")
        doubts.append((column.name, f"Read as no answer, since the model has no such option: {values}."))
    warn_of_columns(doubts)
    return positions


def _find_recoded(columns: Sequence[FrameColumn], options: Sequence[Collection[str]]) -> list[int]:
    """Those that are written otherwise than the model's options, which the file readers' matching can follow. Where
    most columns are not, an unknown value is only an option that the fit never saw, as in a held-out fold."""
    pairs = [(set(column.reading.seen.counts), set(own)) for column, own in zip(columns, options, strict=True)]
    if 2 * sum(seen <= own for seen, own in pairs) < len(pairs):
        return list(range(len(pairs)))
    return [j for j, (seen, own) in enumerate(pairs) if not seen & own and _are_numbers(seen) != _are_numbers(own)]


def _are_numbers(keys: Collection[str]) -> bool:
    return None not in map(as_number, keys)
