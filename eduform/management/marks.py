"""Right and wrong, and skills, for the commands on quizzes."""

import re
from argparse import ArgumentParser
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from profiles.engine.core.arrays import Mask
from questionnaires.errors import InputError
from questionnaires.reading.files import read_plain_table
from questionnaires.reading.values import read_value
from questionnaires.schema.cells import NO_ANSWER
from questionnaires.schema.definition import MARKS, Option, Question, fold
from questionnaires.schema.responses import Matrix, Responses

from .base import read_bytes

# How a file spells wrong and right.
WRONG, RIGHT = {"0", "wrong", "incorrect", "false"}, {"1", "right", "correct", "true"}
PLACES = list(ascii_lowercase), [str(number) for number in range(1, 27)]
# The code of a right option that nobody chose.
UNCHOSEN = "key"


def add_quiz_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--key", type=Path, metavar="KEY.csv", help="columns `code` and `key`, if FILE holds chosen options"
    )
    parser.add_argument("--qmatrix", type=Path, metavar="Q.csv", help="a row per question, a 0/1 column per skill")


def quiz_inputs(options: dict[str, Any]) -> list[Path]:
    return [options[name] for name in ("file", "key", "qmatrix") if options[name]]


def mark(responses: Responses, key_file: Path | None) -> tuple[tuple[Question, ...], Matrix]:
    """The questions, with their keys if the file holds chosen options, and the marks."""
    if key_file:
        questions = _with_keys(responses.questions, key_file)
        return questions, responses.marks(questions)
    columns = []
    for question, answers in zip(responses.questions, responses.answers.T, strict=True):
        labels = [read_value(option.label) for option in question.options]
        if not set(labels) <= WRONG | RIGHT:
            raise InputError(
                f"Column “{question.text}” holds {', '.join(labels)}, not 0 for wrong and 1 for right. "
                "Give its key with --key."
            )
        columns.append(np.array([*(label in RIGHT for label in labels), NO_ANSWER], dtype=np.int8)[answers])
    return tuple(replace(question, options=MARKS) for question in responses.questions), np.column_stack(columns)


def _read_columns(path: Path) -> dict[str, list[str]]:
    table = read_plain_table(read_bytes(path), responses=False)
    table = table.keeping(np.any([column.where(str.strip) for column in table.columns], axis=0))
    return {
        c.header: [c.values[cell].strip() for cell in c.cells] for c in table.columns if any(map(str.strip, c.values))
    }


def _rows_of(questions: tuple[Question, ...], names: list[str], path: Path) -> list[int]:
    rows = {fold(name): row for row, name in enumerate(names)}
    found = [rows.get(fold(question.code), rows.get(fold(question.text), -1)) for question in questions]
    if -1 in found:
        raise InputError(f"{path} has no row for “{questions[found.index(-1)].text}”.")
    return found


def _with_keys(questions: tuple[Question, ...], path: Path) -> tuple[Question, ...]:
    columns = {fold(name): cells for name, cells in _read_columns(path).items()}
    if not {"code", "key"} <= columns.keys():
        raise InputError(f"{path} needs the columns “code” and “key”.")
    keys = [columns["key"][row] for row in _rows_of(questions, columns["code"], path)]
    return tuple(_with_key(question, key, path) for question, key in zip(questions, keys, strict=True))


def _with_key(question: Question, key: str, path: Path) -> Question:
    """A file shows only the options that were chosen, so a letter or number is a place only if none is missing."""
    options, wanted = question.options, read_value(key)
    labels = [read_value(option.label) for option in options]
    if wanted in labels:
        return replace(question, key=options[labels.index(wanted)].code)
    if any(all(re.fullmatch(kind, each) for each in (wanted, *labels)) for kind in ("[a-z]", r"\d+")):
        return replace(question, options=(*options, Option(UNCHOSEN, key)), key=UNCHOSEN)
    for names, others in permutations(PLACES):
        if labels == names[: len(labels)] and wanted in others[: len(labels)]:
            return replace(question, key=options[others.index(wanted)].code)
    raise InputError(f"{path}: the key of “{question.text}” is “{key}”, but its column holds {', '.join(labels)}.")


def read_qmatrix(path: Path, questions: tuple[Question, ...]) -> tuple[list[str], Mask]:
    """The skills, and (J, skills). Rows go by the first column's codes or, without such a column, by order."""
    columns = _read_columns(path)
    first = next(iter(columns))
    if set(map(read_value, columns[first])) <= {"0", "1", ""}:
        if len(columns[first]) != len(questions):
            raise InputError(f"{path} has {len(columns[first])} rows, but there are {len(questions)} questions.")
        rows = list(range(len(questions)))
    else:
        rows = _rows_of(questions, columns.pop(first), path)
    cells = [list(map(read_value, column)) for column in columns.values()]
    if not cells or not {cell for column in cells for cell in column} <= {"0", "1", "x", ""}:
        raise InputError(f"{path} must have a column of 0 and 1 for each skill.")
    return list(columns), np.isin(cells, ["1", "x"]).T[rows]
