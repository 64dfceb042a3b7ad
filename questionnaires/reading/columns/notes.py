"""Everything that a reading left out or reinterpreted, in words: for the preview and for standard error."""

from collections.abc import Callable, Container, Iterator

from ...schema.kinds import NUMBER, TICKS
from ...schema.responses import usable_weights
from ...translating import gettext as _
from .corrections import ColumnRole
from .reader import Reading
from .readings import ColumnReading, listed


def describe(reading: Reading, *, also_used: Container[int] = ()) -> list[str]:
    notes = [*reading.table.notes, *reading.remarks, *_describe_columns(reading, also_used)]
    if reading.asked:
        notes += _describe_rows(reading)
    return notes


def describe_doubts(reading: Reading) -> list[str]:
    said = _("Doubtful: column %(number)d, “%(column)s”. %(doubts)s")
    return [
        said % {"number": each.column.number, "column": each.column.name[:80], "doubts": " ".join(each.doubts)}
        for each in reading.doubtful
    ]


def _describe_columns(reading: Reading, also_used: Container[int]) -> Iterator[str]:
    ignored: dict[str, list[str]] = {}
    for each in (each for each in reading.columns if each.column.number not in also_used):
        if each.role == ColumnRole.IGNORE and not each.doubts and (each.column.header or each.seen.counts):
            ignored.setdefault(each.reason, []).append(each.column.name)
    for reason, names in ignored.items():
        yield _("Left out, because %(reason)s: %(columns)s.") % {"reason": reason, "columns": listed(names)}
    used = reading.asked
    if values := sorted({value for each in used for value in each.read_as_missing}):
        yield _("Read as no answer: %(values)s.") % {"values": listed(values)}
    tests: list[tuple[str, Callable[[ColumnReading], object]]] = [
        (_("Background, so not used for profiles"), lambda each: each.question and each.question.background),
        (
            _("Options in no known order, so not read as a scale"),
            lambda each: each.question and each.question.picks_one and not each.question.ordered,
        ),
        (_("Read as ticks, so not used for profiles"), lambda each: each.question and each.question.kind == TICKS),
        (_("Read as numbers, so not used for profiles"), lambda each: each.question and each.question.kind == NUMBER),
        (_("Kept as text"), lambda each: each.question and each.question.kind.is_written),
        (_("Kept with what was written beside “Other”"), lambda each: each.others),
        (
            _("Given the steps of their scale that nobody chose"),
            lambda each: not each.others and each.positions.keys() - each.seen.counts.keys(),
        ),
        (_("Turned back from their reversed coding"), lambda each: each.correction.is_reversed),
    ]
    for title, test in tests:
        if names := [each.title for each in used if test(each)]:
            yield f"{title}: {listed(names)}."
    if weights := reading.weight_column:
        said = _("Each row’s survey weight, by which profiles and results are weighted: “%(column)s”.")
        if not (reading.row_weights is not None and (reading.row_weights > 0).any()):
            said = _("No row has a weight above 0 in “%(column)s”, so nothing is weighted.")
        yield said % {"column": weights.column.name}
    if reading.key_column:
        yield _("Kept as each row’s key: “%(column)s”.") % {"column": reading.key_column.name}


def _describe_rows(reading: Reading) -> Iterator[str]:
    titles = {"preview": _("Rows that are previews, tests or spam"), "flat": _("Rows with one answer throughout")}
    for kind, found in reading.odd_rows.items():
        if count := int(found.sum()):
            yield f"{titles[kind]}: {count} ({_('left out') if kind in reading.corrections.drop else _('kept')})."
    if count := int((~reading.answered).sum()):
        yield _("Rows without any answer, which count for nothing: %(count)d.") % {"count": count}
    weights = usable_weights(reading.weights)
    if weights is not None and (count := int((reading.answered & (weights == 0)).sum())):
        yield _("Rows without a weight above 0, which are left out of all that is weighted: %(count)d.") % {
            "count": count
        }
