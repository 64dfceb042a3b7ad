"""A round's tables, each a header and then rows. docs/exports.md defines every column."""

from collections.abc import Callable
from operator import attrgetter

from questionnaires.definition import Part, Question
from questionnaires.running.writings import gather_writings

from .source import Finding, Record, Source
from .writing import Cell, Rows

PART_COLUMNS = (
    "model",
    "profile",
    "profile_name",
    "clear",
    "confidence",
    "confidence_kind",
    "clarity",
    "ending",
    "asked",
    "pages",
    "seconds",
    "order",
    "stop_answered",
    "stop_profile",
    "stop_confidence",
    "told_profile_name",
)
EVENT_COLUMNS = (
    "at",
    "kind",
    "part",
    "page",
    "action",
    "seconds",
    "question",
    "old",
    "new",
    "profile",
    "confidence",
)


def wide_table(source: Source) -> Rows:
    questions = source.round.definition.questions
    codes = [question.code for question in questions]
    widths = [source.most_profiles(part) for part in source.parts]
    yield [
        *("attempt", "name", "status", "origin", "version", "seconds"),
        *(
            f"{part.code}__{column}"
            for part, width in zip(source.parts, widths, strict=True)
            for column in (*PART_COLUMNS, *(f"p{number}" for number in range(1, width + 1)))
        ),
        *codes,
        *(f"{code}__state" for code in codes),
    ]
    for record in source.records():
        attempt = record.attempt
        row: list[Cell] = [
            attempt.label,
            attempt.name,
            _status(record),
            source.origin(attempt),
            source.version,
            record.seconds(),
        ]
        for part, width in zip(source.parts, widths, strict=True):
            row += _part_cells(record, part, width)
        yield [*row, *map(record.answer, questions), *map(record.state, questions)]


def _part_cells(record: Record, part: Part, width: int) -> list[Cell]:
    order, told = record.order(part), record.attempt.told.get(part.code, {})
    cells: dict[str, Cell] = {
        "ending": record.ending(part),
        "asked": len(order),
        "pages": len(record.attempt.routes.get(part.code, {}).get("pages", [])),
        "seconds": record.seconds(part),
        "order": " ".join(order),
        "told_profile_name": told.get("result", {}).get("name"),
    }
    if stop := told.get("stop"):
        cells |= {
            "stop_answered": stop["answered"],
            "stop_profile": stop["profile"],
            "stop_confidence": max(stop["probabilities"], default=None),
        }
    probabilities: list[float] = []
    if finding := record.findings.get(part.code):
        probabilities = finding.probabilities
        cells |= {
            "model": finding.stored.pk,
            "profile": finding.profile,
            "profile_name": finding.name,
            "confidence": max(probabilities, default=None),
            "clear": int(finding.clear),
            "confidence_kind": finding.stored.model.confidence_kind,
            "clarity": finding.clarity,
        }
    return [*map(cells.get, PART_COLUMNS), *probabilities, *[None] * (width - len(probabilities))]


def probability_table(source: Source) -> Rows:
    width = max(len(question.options) for question in source.round.definition.questions)
    yield [
        *("attempt", "status", "version", "part", "model", "question", "order", "state", "source"),
        *(f"p{number}" for number in range(1, width + 1)),
    ]
    for record in source.records(predict=True):
        for part in source.parts:
            finding = record.findings.get(part.code)
            model = finding.stored.pk if finding else None
            start: list[Cell] = [record.attempt.label, _status(record), source.version, part.code, model]
            order = {code: number for number, code in enumerate(record.order(part), 1)}
            for question in filter(attrgetter("options"), part.questions):
                origin, cells = _distribution(record, question, finding)
                padding = [None] * (width - len(cells))
                yield [
                    *start,
                    question.code,
                    order.get(question.code),
                    record.state(question),
                    origin,
                    *cells,
                    *padding,
                ]


def _distribution(record: Record, question: Question, finding: Finding | None) -> tuple[str, list[float]]:
    if (answer := record.answer(question)) is not None:
        return "answered", [float(code == answer) for code in question.positions]
    applies = record.state(question) != "not_applicable"
    if not (applies and finding and question.code in finding.stored.model.columns) or finding.predictions is None:
        return "unknown", []
    model = finding.stored.model
    column = model.columns[question.code]
    predicted, positions = finding.predictions[column].tolist(), model.questions[column].positions
    return "predicted", [predicted[positions[code]] for code in question.positions]


def event_table(source: Source) -> Rows:
    yield ["attempt", *EVENT_COLUMNS]
    withheld = source.identifying[0].union(source.identifying[1])
    for attempt in source.attempts():
        for event in attempt.log:
            if event.get("question") in withheld:
                event |= {"old": None, "new": None}
            yield [attempt.label, *map(event.get, EVENT_COLUMNS)]


def comment_table(source: Source) -> Rows:
    yield ["part", "question", "wording", "kind", "name", "text"]
    writings = gather_writings(source.round)
    for part in source.parts:
        for question in part.questions:
            for writing in writings.get(question.code, []):
                yield [part.code, question.code, question.text, writing.kind, writing.name, writing.text]


def _status(record: Record) -> str:
    return "finished" if record.attempt.finished_at else "unfinished"


TABLES: dict[str, Callable[[Source], Rows]] = {
    "wide": wide_table,
    "probabilities": probability_table,
    "events": event_table,
    "comments": comment_table,
}
