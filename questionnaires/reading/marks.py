"""Right and wrong in a file of responses, and the files of keys and skills that go with it."""

import re
from dataclasses import dataclass, replace
from itertools import compress, permutations
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..schema.cells import STATES
from ..schema.definition import MARKS, Option, Question, fold
from ..schema.responses import Responses
from .files.opening import read_plain_table
from .values import read_value

# How a file spells wrong and right.
WRONG, RIGHT = {"0", "wrong", "incorrect", "false"}, {"1", "right", "correct", "true"}
PLACES = list(ascii_lowercase), [str(number) for number in range(1, 27)]
# The code of a right option that nobody chose.
UNCHOSEN = "key"


@dataclass(frozen=True)
class NamedFile:
    name: str
    content: bytes


def mark(responses: Responses, key_file: NamedFile | None) -> Responses:
    """With the questions' keys, if the file holds chosen options; else with wrong and right as its options."""
    if key_file:
        return replace(responses, questions=_with_keys(responses.questions, key_file))
    if all(question.key for question in responses.questions):
        return responses
    columns = []
    for question, answers in zip(responses.questions, responses.answers.T, strict=True):
        labels = [read_value(option.label) for option in question.options]
        if not set(labels) <= WRONG | RIGHT:
            raise InputError(
                f"Column “{question.text}” holds {', '.join(labels)}, not 0 for wrong and 1 for right. "
                "Give its key with --key."
            )
        # Negative cells, which say why there is no answer, index it from the end.
        columns.append(np.array([*(label in RIGHT for label in labels), *sorted(STATES)], dtype=np.int8)[answers])
    questions = tuple(replace(question, options=MARKS) for question in responses.questions)
    return Responses(questions, np.column_stack(columns), responses.adaptive, weights=responses.weights)


def _read_columns(file: NamedFile) -> dict[str, list[str]]:
    table = read_plain_table(file.content, responses=False)
    table = table.keeping(np.any([column.where(str.strip) for column in table.columns], axis=0))
    return {
        c.header: [c.values[cell].strip() for cell in c.cells] for c in table.columns if any(map(str.strip, c.values))
    }


def _rows_of(questions: tuple[Question, ...], names: list[str], file: NamedFile) -> list[int]:
    rows = {fold(name): row for row, name in enumerate(names)}
    aliases = [(each.code, each.wording, f"{each.stem} – {each.text}", each.text) for each in questions]
    found = [next((rows[name] for name in map(fold, own) if name in rows), -1) for own in aliases]
    if -1 in found:
        raise InputError(f"{file.name} has no row for “{questions[found.index(-1)].text}”.")
    return found


def _with_keys(questions: tuple[Question, ...], file: NamedFile) -> tuple[Question, ...]:
    columns = {fold(name): cells for name, cells in _read_columns(file).items()}
    if not {"code", "key"} <= columns.keys():
        raise InputError(f"{file.name} needs the columns “code” and “key”.")
    keys = [columns["key"][row] for row in _rows_of(questions, columns["code"], file)]
    return tuple(_with_key(question, key, file) for question, key in zip(questions, keys, strict=True))


def _with_key(question: Question, key: str, file: NamedFile) -> Question:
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
    raise InputError(f"{file.name}: the key of “{question.text}” is “{key}”, but its column holds {', '.join(labels)}.")


def read_qmatrix(file: NamedFile, questions: tuple[Question, ...]) -> tuple[list[str], NDArray[np.bool_]]:
    """The skills, and (J, skills). Rows go by the first column's codes or, without such a column, by order."""
    columns = _read_columns(file)
    first = next(iter(columns))
    if set(map(read_value, columns[first])) <= {"0", "1", ""}:
        if len(columns[first]) != len(questions):
            raise InputError(f"{file.name} has {len(columns[first])} rows, but there are {len(questions)} questions.")
        rows = list(range(len(questions)))
    else:
        rows = _rows_of(questions, columns.pop(first), file)
    cells = [list(map(read_value, column)) for column in columns.values()]
    if not cells or not {cell for column in cells for cell in column} <= {"0", "1", "x", ""}:
        raise InputError(f"{file.name} must have a column of 0 and 1 for each skill.")
    return list(columns), np.isin(cells, ["1", "x"]).T[rows]


def with_skills(responses: Responses, qmatrix: NamedFile) -> Responses:
    names, skills = read_qmatrix(qmatrix, responses.questions)
    questions = (
        replace(question, skills=tuple(compress(names, own)))
        for question, own in zip(responses.questions, skills, strict=True)
    )
    return replace(responses, questions=tuple(questions))
