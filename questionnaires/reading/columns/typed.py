"""Columns of numbers and of words."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ...errors import InputError
from ...schema.definition import Question
from ...schema.kinds import NUMBER, SHORT
from ...schema.kinds.distribution import as_values
from ...schema.kinds.text import LONGEST_LINE
from ...schema.texts import TextColumn
from ...schema.typed_numbers import is_spelt, spell_number
from ...translating import gettext as _
from ..layouts.rows import is_own_export
from ..tables import Table
from ..values import DEFUSED, NO_ANSWER_WORDS, tidy, value_key
from .readings import ColumnReading

# Numbers in which the mark cannot be one between thousands.
DECIMAL_COMMA = re.compile(r"[+-]?(?:[\d ]*,(?:\d\d?|\d{4,})|(?:0|\d{4,}|\d+(?:[. ]\d{3})+),\d+)")
DECIMAL_POINT = re.compile(r"[+-]?(?:[\d ]*\.(?:\d\d?|\d{4,})|(?:0|\d{4,}|\d+(?:[, ]\d{3})+)\.\d+)")
THOUSANDS = r"[+-]?[1-9]\d{0,2}(?:%s\d{3})+"
# Fewer than on a scale, since -1 or 99 can well be the answer to a number question.
MISSING_NUMBERS = frozenset({-9999, -999, -99, 999, 9999})
# A program has written out all the digits of a float.
UNROUNDED = re.compile(r"-?\d+\.\d{12,}|-?\d{41,}|-?[\d.]+e[+-]\d{3}")


def read_numbers(table: Table, reading: ColumnReading, question: Question) -> TextColumn:
    values = reading.column.values
    spelt = spell_numbers(_without_missing(reading))
    codes = (
        set()
        if question.key or is_own_export(table) or reading.correction.missing is not None
        else _missing_codes(question, spelt)
    )
    answers = ["" if answer in codes else answer for answer in spelt]
    unread = [value for value, answer in zip(values, answers, strict=True) if answer is None]
    is_twofold = bool(unread) and re.fullmatch(THOUSANDS % ",", unread[0].strip())
    reading.doubt_values(
        table, unread, _("its comma can be read in two ways") if is_twofold else _("that is no number")
    )
    if question.least is not None or question.most is not None:
        outside = {n for n, answer in enumerate(answers) if answer and not NUMBER.is_in_range(question, answer)}
        reading.doubt_values(table, [values[n] for n in sorted(outside)], _("that is outside the question’s range"))
        answers = ["" if n in outside else answer for n, answer in enumerate(answers)]
    return reading.spread([answer or "" for answer in answers])


def _without_missing(reading: ColumnReading) -> list[str]:
    """The column's values, each "" if it means no answer."""
    return [
        value if (is_spelt(value) and not reading.missing) or reading.key(value) else ""
        for value in reading.column.values
    ]


def spell_numbers(values: Sequence[str]) -> list[str | None]:
    """None for what is no number. Whether 1,250 and 1.250 are thousands is told by the column's other numbers."""
    texts = [tidy(value) for value in values]
    commas, points = (any(map(pattern.fullmatch, texts)) for pattern in (DECIMAL_COMMA, DECIMAL_POINT))
    if commas != points:
        mark = "." if commas else ","
        grouped = re.compile(THOUSANDS % re.escape(mark))
        texts = [text.replace(mark, "") if grouped.fullmatch(text) else text for text in texts]
    if commas and not points:
        texts = [text.replace(".", "").replace(",", ".") if "," in text else text for text in texts]
    return [_spell(text) if text else "" for text in texts]


def _spell(text: str) -> str | None:
    if UNROUNDED.fullmatch(text) and text.count(".") < 2:
        return _shorten(float(text))
    try:
        return text if is_spelt(text) else spell_number(text)
    except InputError:
        return None


def _shorten(value: float) -> str | None:
    """A download has 1/3 as a decimal, which a key of 1/3 would mark wrong."""
    if not np.isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(1000)
    spellings = [str(fraction)] if abs(fraction - Fraction(value)) <= abs(value) * 1e-15 else []
    spellings += [repr(value).replace("e+", "e"), *(f"{value / 10.0**power:.12f}e{power}" for power in (-99, 99))]
    return next(filter(is_spelt, spellings), None)


def _missing_codes(question: Question, spelt: Sequence[str | None]) -> set[str]:
    """Those that are outside the question's range or, where it has no such end, far from all the other numbers."""
    answers = [answer for answer in spelt if answer]
    values = as_values(answers)
    is_suspect = np.isin(values, list(MISSING_NUMBERS))
    rest = values[~is_suspect]
    lowest = question.least if question.least is not None else 0 if rest.min(initial=0) >= 0 else -np.inf
    highest = question.most if question.most is not None else 5 * rest.max() if len(rest) else np.inf
    is_code = is_suspect & np.where(values < 0, values < lowest, values > highest)
    return {answers[index] for index in np.flatnonzero(is_code).tolist()}


def read_words(table: Table, reading: ColumnReading, *, is_line: bool) -> TextColumn:
    """In EDUFORM's own download, “N/A” is what somebody wrote. A text is kept whole, however long."""
    is_exact = is_own_export(table) or reading.correction.missing is not None
    missing = reading.missing if is_exact else {*NO_ANSWER_WORDS, "-99", *reading.missing}
    texts = []
    for value in reading.column.values:
        text = DEFUSED.sub("", " ".join(value.split()) if is_line else value.replace("\r\n", "\n").strip())
        texts.append("" if missing and len(text) < LONGEST_LINE and value_key(value) in missing else text)
    return reading.spread(texts)


def read_typed(table: Table, reading: ColumnReading, question: Question) -> TextColumn:
    if question.kind == NUMBER:
        return read_numbers(table, reading, question)
    return read_words(table, reading, is_line=question.kind == SHORT)
