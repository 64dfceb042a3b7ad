"""New questions from a frame's columns. A question gets no option that its column neither has nor declares."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from questionnaires.errors import InputError
from questionnaires.reading.columns import headers, shapes
from questionnaires.reading.columns.readings import listed
from questionnaires.reading.scales.numeric import is_run
from questionnaires.reading.scales.options import find_scales
from questionnaires.reading.scales.ordering import find_order
from questionnaires.reading.scales.seen import Scale
from questionnaires.reading.scales.unanswered import is_off_scale
from questionnaires.reading.values import as_number, read_value, tidy, value_key
from questionnaires.schema.cells import NO_ANSWER
from questionnaires.schema.checking import LONGEST_WORDING
from questionnaires.schema.definition import MOST_QUESTIONS, Option, Question, make_codes
from questionnaires.schema.kinds import CHOICE, MOST_OPTIONS, SCALE
from questionnaires.schema.responses import Responses

from .cells import FrameColumn
from .descriptions import FrameDescription, list_levels
from .telling import MOST_LISTED, warn_of_columns

TRUTHS = {"false": Option("0", "False"), "true": Option("1", "True")}
DECLARING = "An ordered categorical says which steps a scale has."
# In fewer rows than this, even a question's answers may all differ.
FEWEST_FOR_IDS = 8


@dataclass(frozen=True)
class Coding:
    """The options that are made of one column."""

    options: tuple[Option, ...]
    is_ordered: bool
    positions: list[int]  # for each of the column's values
    doubts: Sequence[str] = ()


def build_responses(columns: Sequence[FrameColumn], description: FrameDescription) -> tuple[Responses, list[int]]:
    """And for each question, its column's place in the frame. An empty column makes none."""
    if len(columns) > MOST_QUESTIONS:
        raise InputError(f"The data have {len(columns):,} columns; the limit is {MOST_QUESTIONS} questions.")
    codings = _code_columns(columns, description)
    used = [column for column in columns if max(codings[column].positions) >= 0]
    if not used:
        raise InputError("The data hold no answers.")
    warn_of_columns((column.name, doubt) for column in columns for doubt in _list_doubts(column, codings[column]))
    codes = make_codes(column.name for column in used)
    questions = tuple(
        _make_question(column, code, codings[column], description.questions.get(column.name))
        for column, code in zip(used, codes, strict=True)
    )
    answers = np.column_stack([column.encode(codings[column].positions) for column in used])
    return Responses(questions, answers), [column.place for column in used]


def _code_columns(columns: Sequence[FrameColumn], description: FrameDescription) -> dict[FrameColumn, Coding]:
    codings = {}
    for column in columns:
        if coding := _as_described(column, description.questions.get(column.name)) or _as_declared(column):
            codings[column] = coding
        else:
            _check_is_question(column)
    rest = [column for column in columns if column not in codings]
    scales = find_scales([column.reading.seen for column in rest])
    return codings | {column: _as_found(column, scale) for column, scale in zip(rest, scales, strict=True)}


def _as_described(column: FrameColumn, question: Question | None) -> Coding | None:
    """Unless the column has been recoded since it was read."""
    if question is None:
        return None
    keys = [value_key(str(level)) for level in list_levels(question)]
    if (levels := column.levels) is not None:
        is_intact = list(map(value_key, levels)) == keys and column.is_ordered == question.ordered
    else:
        is_intact = set(column.keys) <= {*keys, ""}
    return Coding(question.options, question.ordered, _find_positions(column.keys, keys)) if is_intact else None


def _as_declared(column: FrameColumn) -> Coding | None:
    """Any strings can be made an unordered categorical, so only an ordered one says something of its levels."""
    if column.series.dtype.kind in "mM" or isinstance(next(iter(column.series), None), datetime.date):
        raise column.refusal("holds dates or times")
    if set(column.keys) - {""} and set(column.keys) <= {*TRUTHS, ""} and not column.is_ordered:
        keys = [key for key in TRUTHS if key in column.keys]
        return Coding(tuple(TRUTHS[key] for key in keys), False, _find_positions(column.keys, keys))
    if not (column.is_ordered and column.levels):
        return None
    labels: dict[str, str] = {}
    for level in filter(value_key, column.levels):
        labels.setdefault(value_key(level), tidy(level))
    if len(labels) > MOST_OPTIONS:
        raise column.refusal(f"has {len(labels):,} levels, and a question at most {MOST_OPTIONS} options")
    numbers = [number for key in labels if (number := as_number(key)) is not None]
    keeps_numbers = len(numbers) == len(labels) and numbers == sorted(numbers)
    options = tuple(Option(key if keeps_numbers else str(place), labels[key]) for place, key in enumerate(labels, 1))
    return Coding(options, True, _find_positions(column.keys, list(labels)), list(_doubt_levels(labels)))


def _doubt_levels(labels: dict[str, str]) -> Iterator[str]:
    keys = list(labels)
    middle = keys[len(keys) // 2] if len(keys) % 2 else None
    aside = [key for key in keys if key != middle and (not read_value(key) or is_off_scale(key))]
    if aside:
        yield f"These levels are taken as steps, but may mean no answer: {listed([labels[key] for key in aside])}."
    steps = [key for key in keys if key not in aside]
    order = find_order(steps) if len(steps) > 2 else None
    if order and order.is_sure and not order.runs_along(steps):
        meant = " < ".join(labels[key] for key in order.keys if key in labels)
        yield f"The levels are taken in their declared order, but seem to mean {meant}."


def _check_is_question(column: FrameColumn) -> None:
    seen = column.reading.seen
    count, numbers = len(seen.counts), shapes.numbers_in(seen)
    if count > MOST_OPTIONS:
        raise column.refusal(f"has {count:,} different values, as an id, a weight, a measurement or a text has")
    if numbers and headers.is_called(column.column, headers.WEIGHT) and not (is_run(numbers) and min(numbers) <= 1):
        raise InputError(f"Column “{column.name}” seems to hold weights. Leave it out, and give it as `sample_weight`.")
    if count == seen.counts.total() >= FEWEST_FOR_IDS:
        raise column.refusal("has a different value in every row, as an id or a measurement has")
    if any(number % 0.5 for number in numbers) and not shapes.could_be_steps(numbers):
        raise column.refusal("holds fractions, as a weight, a mean or a measurement does")


def _as_found(column: FrameColumn, scale: Scale) -> Coding:
    seen = column.reading.seen
    keys = [key for key in scale.options if key in seen.counts]
    doubts = list(scale.doubts)
    if scale.ordered and len(keys) < len(scale.options):
        doubts.append(f"Nobody chose some steps that the scale seems to have, so they are no options. {DECLARING}")
    if len(keys) > shapes.LONGEST_SCALE:
        doubts.append("So many different values are read as options, but may be a number or an id.")
    elif headers.is_called(column.column, headers.WEIGHT):
        doubts.append("It is read as a question, but may hold weights, which belong in `sample_weight`.")
    options = tuple(scale.options[key] for key in keys)
    return Coding(options, scale.ordered, _find_positions(column.reading.keys, keys), doubts)


def _find_positions(values: Sequence[str], options: Sequence[str]) -> list[int]:
    positions = {key: position for position, key in enumerate(options)}
    return [positions.get(key, NO_ANSWER) for key in values]


def _list_doubts(column: FrameColumn, coding: Coding) -> Iterator[str]:
    if unread := column.list_unread(coding.positions):
        yield f"Read as no answer: {listed(unread, MOST_LISTED)}. {DECLARING}"
    if max(coding.positions) < 0:
        yield "Left out, for holding no answer."
    else:
        yield from coding.doubts


def _make_question(column: FrameColumn, code: str, coding: Coding, described: Question | None) -> Question:
    plain = Question(code, column.name.strip()[:LONGEST_WORDING] or code, is_plain=True)
    options = tuple(replace(option, label=option.label[:LONGEST_WORDING]) for option in coding.options)
    if described and (described.options, described.ordered) == (options, coding.is_ordered):
        return replace(described, code=code)
    if described:
        kept = {name: getattr(described, name) for name in ("text", "stem", "subscale", "reversed", "is_plain")}
        plain = replace(plain, **kept)
    return replace(plain, options=options, kind=SCALE if coding.is_ordered else CHOICE)
