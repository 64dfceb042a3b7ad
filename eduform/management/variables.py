"""A file's other columns, as covariates or outcomes."""

from collections.abc import Sequence

import numpy as np

from eduform.analysis.variables import Variable
from questionnaires.errors import InputError
from questionnaires.reading.columns.reader import Reading
from questionnaires.reading.columns.readings import ColumnReading, listed
from questionnaires.reading.columns.typed import MISSING_NUMBERS, read_numbers, spell_numbers
from questionnaires.reading.tables import Table
from questionnaires.reading.values import as_number, tidy, value_key
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import CHOICE, NUMBER
from questionnaires.schema.kinds.distribution import are_far_out, column_values

from .reading import find_columns

MISSING_CODES, FEW_VALUES = MISSING_NUMBERS | {-9, -1, 99}, 12


def find_named(reading: Reading, names: Sequence[str]) -> list[ColumnReading]:
    by_number = {each.column.number: each for each in reading.columns}
    numbers = dict.fromkeys(number for name in names for number in find_columns(reading.table, name))
    return [by_number[number] for number in numbers if number in by_number]


def read_variable(reading: Reading, own: ColumnReading) -> Variable:
    """For the rows that are kept. Numbers are categories if the user says so, or if the file labels them all."""
    name = own.column.header or own.column.name
    if own.question:
        raise InputError(
            f"“{name}” is one of the model's questions, so the profiles differ on it by construction. "
            "Fit the model with --ignore for that column."
        )
    keys = [own.key(value) for value in own.column.values]
    labels = {key: label for value, label in own.column.labels.items() if (key := own.key(value))}
    is_labelled = set(keys) - {""} <= labels.keys()
    if not any(keys):
        raise InputError(f"“{name}” holds no values.")
    is_categorical = own.correction.kind == CHOICE.name or (is_labelled and own.correction.kind != NUMBER.name)
    if not is_categorical and _holds_numbers(reading.table, own, keys, name):
        column = read_numbers(reading.table, own, Question(code="x", text=name, kind=NUMBER))
        return Variable(name, column_values(column)[reading.kept])
    spelt = {key: tidy(value) for key, value in zip(keys[::-1], own.column.values[::-1], strict=True) if key}
    ordered = _order(list(spelt), labels, reading.corrections.orders)
    places = {key: float(place) for place, key in enumerate(ordered)}
    values = np.array([places.get(key, np.nan) for key in keys])[own.column.cells[reading.kept]]
    return Variable(name, values, [labels.get(key) or spelt[key] for key in ordered])


def describe_variable(reading: Reading, own: ColumnReading, variable: Variable) -> str:
    kind = f"the categories {listed(variable.categories, 8)}" if variable.categories else _describe_numbers(variable)
    cells = np.unique(own.column.cells[reading.kept][~variable.known])
    unknown = sorted({own.column.values[cell].strip() for cell in cells.tolist()} - {""})
    return f"“{variable.name}” is read as {kind}." + (f" No value: {listed(unknown, 8)}." if unknown else "")


def _describe_numbers(variable: Variable) -> str:
    values = variable.values[variable.known].astype(float)
    if not len(values):
        return "a number"
    text = f"a number from {values.min():g} to {values.max():g}"
    if suspects := sorted(MISSING_CODES.intersection(values[are_far_out(values)].tolist())):
        return f"{text}. If {suspects[0]:g} means no answer, give --missing={suspects[0]:g}"
    return f"{text} (--unordered reads it as categories)" if 2 < len(np.unique(values)) <= FEW_VALUES else text


def _holds_numbers(table: Table, own: ColumnReading, keys: Sequence[str], name: str) -> bool:
    """A stray word among numbers would turn each of them into a category."""
    given = [value for value, key in zip(own.column.values, keys, strict=True) if key]
    words = [value for value, number in zip(given, spell_numbers(given), strict=True) if number is None]
    if words and (own.correction.kind == NUMBER.name or len(words) * 2 < len(given)):
        raise InputError(
            f"“{name}” is read as numbers, but line {table.first_line(own.column, words[0])} holds "
            f"“{tidy(words[0])[:80]}”. Name that with --missing, or read the column as categories with --unordered."
        )
    return not words


def _order(keys: Sequence[str], labels: dict[str, str], orders: Sequence[Sequence[str]]) -> list[str]:
    """As the user orders them, or the file's labels do; else by number and by the alphabet. Any that an order
    leaves out follow."""
    named = {key: key for key in keys} | {value_key(label): key for key, label in labels.items()}
    told = [named[value_key(label)] for order in orders for label in order if value_key(label) in named]
    plain = sorted(keys, key=lambda key: (as_number(key) is None, as_number(key) or 0, key))
    present = set(keys)
    return [key for key in dict.fromkeys([*told, *labels, *plain]) if key in present]
