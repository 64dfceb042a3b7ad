"""A file of responses as a data frame, read by the commands' own code."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from questionnaires.errors import InputError
from questionnaires.reading.columns.notes import describe_doubts
from questionnaires.reading.columns.reader import Reading
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import NUMBER
from questionnaires.schema.responses import ORIGINS, Responses

from ..management.reading import FileCommand
from .cells import spell_cell
from .descriptions import FrameDescription, list_levels
from .extras import Frame, import_pandas
from .telling import ProgressLine, warn

OPTION = re.compile(r"(?<!\S)--(questions|language|weight)\b")


class QuietReader(FileCommand):
    """It keeps its notes, so that the doubts among them can become warnings."""

    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []
        self.line = ProgressLine("Reading")

    def note(self, text: str) -> None:
        self.notes.append(text)

    def progress(self, doing: str) -> Callable[[float], None]:
        return self.line


def read_responses(
    path: str | PathLike[str], *, questions: str | PathLike[str] | None = None, quiet: bool = False, **corrections: Any
) -> Frame:
    """Read any file that the commands read, as a DataFrame for `ProfileModel.fit`.

    Each question is a column under its code: a categorical of its options' labels, ordered if it is a scale. The
    frame's `attrs` keep the wording and the subscales, and tell `fit` which columns are weights or background.

    `questions` is a survey's definition, or questions with subscales. The corrections are the commands' options,
    each with one value or a list: `ignore="Q7"`, `missing=[8, 9]`, `kind={"age": "number"}`,
    `order=["Low", "Mid", "High"]`, `sheet="Wave 2"`, `strict=True`. What was left out is said on standard error,
    unless `quiet`; what is doubtful is a warning.
    """
    import_pandas()
    reader = QuietReader()
    options = _read_options(reader, corrections)
    options |= {"file": Path(path).expanduser(), "questions": Path(questions).expanduser() if questions else None}
    try:
        reading = reader.read(options)
    except InputError as error:
        raise InputError(_as_keywords(str(error))) from None
    finally:
        reader.line.end("done")
    doubts = describe_doubts(reading)
    for note in reader.notes:
        if note in doubts:
            warn(note)
        elif not quiet:
            print(_as_keywords(note), file=sys.stderr)
    return _to_frame(reading)


def _as_keywords(message: str) -> str:
    """The commands' messages name their options."""
    return OPTION.sub(r"`\1`", message.replace("--no-weights", "`no_weights=True`"))


def _read_options(reader: FileCommand, corrections: Mapping[str, Any]) -> dict[str, Any]:
    """Through the commands' parser, so that they have the same names, defaults and choices."""
    parser = ArgumentParser(exit_on_error=False)
    reader.add_file_arguments(parser)
    options = vars(parser.parse_args(["file"]))
    actions = {action.dest: action for action in parser._actions if action.option_strings and action.dest in options}
    for name, given in corrections.items():
        if name not in actions:
            raise TypeError(f"read_responses() has no correction {name!r}, only {', '.join(actions)}.")
        if given is None:
            continue
        if isinstance(options[name], bool):
            options[name] = bool(given)
            continue
        values = _spell_orders(given) if name == "order" else _spell_values(given)
        if (choices := actions[name].choices) and not set(values) <= set(choices):
            raise InputError(f"`{name}` is {given!r}; it must be one of {', '.join(map(repr, choices))}.")
        if not isinstance(options[name], list) and len(values) != 1:
            raise InputError(f"`{name}` is {given!r}; it takes one value.")
        options[name] = values if isinstance(options[name], list) else values[0]
    return options


def _spell_values(given: Any) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{column}={value}" for column, values in given.items() for value in _spell_values(values)]
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return [spell_cell(value) for value in ([given] if is_one else given)]


def _spell_orders(given: Any) -> list[str]:
    """One scale or several, each a list of labels or written with bars."""
    scales = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not any(isinstance(each, list | tuple) or "|" in str(each) for each in scales):
        scales = [scales] if scales else []
    return ["|".join(_spell_values(scale)) for scale in scales]


def _to_frame(reading: Reading) -> Frame:
    responses = reading.responses()
    questions = {each.question.code: each.question for each in reading.asked if each.question}
    columns = {code: _to_column(question, responses) for code, question in questions.items()}

    def add(name: str, values: Any) -> str:
        while name in columns:
            name += "_"
        columns[name] = values
        return name

    key = weight = origin = None
    if key_column := reading.key_column:
        cells = np.array([value.strip() or None for value in key_column.values], dtype=object)[key_column.cells]
        key = add(key_column.header or "key", cells[reading.kept])
    if responses.weights is not None:
        named = reading.weight_column
        weight = add((named and named.column.header) or "weight", responses.weights)
    if responses.adaptive is not None and responses.adaptive.any():
        origin = add("origin", import_pandas().Categorical.from_codes(reading.origins, ORIGINS))
    frame = import_pandas().DataFrame(columns)
    FrameDescription(questions, tuple(filter(None, (key, weight, origin))), weight, origin).attach(frame)
    return frame


def _to_column(question: Question, responses: Responses) -> Any:
    if question.picks_one:
        positions = np.maximum(responses.answers[:, responses.columns[question.code]], -1)
        return import_pandas().Categorical.from_codes(positions, list_levels(question), ordered=question.ordered)
    texts = responses.texts[question.code]
    cells = np.maximum(texts.cells, -1)
    if question.kind == NUMBER:
        return np.array([*map(float, texts.answers), np.nan])[cells]
    return np.array([*(question.kind.display(question, answer) for answer in texts.answers), None], dtype=object)[cells]
