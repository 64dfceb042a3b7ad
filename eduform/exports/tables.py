"""The tables that can be exported, and those of them that have no row for each respondent."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import asdict

from profiles.engine.core.arrays import Floats
from profiles.families.mixture import MixtureModel
from profiles.families.quiz import QuizModel
from questionnaires.schema.definition import PERSON_COLUMNS, Question, fold
from questionnaires.schema.kinds import NUMBER

from .answers import long_table, probability_table, wide_table
from .codebook import CODEBOOK, describe_columns
from .columns import plain
from .gradebook import marks_table
from .sources import Batch, Export, Source
from .writing import Cell, Cells, ExportColumn, ExportTable

EVENT = ("at", "kind", "part", "page", "action", "seconds", "question", "old", "new", "profile", "confidence")
PROFILE, OPTION = "version model part profile profile_name size", "question option label probability"
Record = dict[str, Cell]


def event_table(export: Export, *, labels: bool) -> ExportTable:
    def records(batch: Batch) -> Iterator[Record]:
        respondents = batch.respondents
        for row, state in enumerate(batch.states):
            identity = {name: values[row] for name, values in batch.identity.items()}
            for event in state.log:
                pin = state.routes[event.part].asking.pin
                record = identity | asdict(event) | {"model": export.catalogue.by_pin[pin].pk if pin else None}
                if event.question:
                    question = respondents.definition.by_code[event.question]
                    record |= {name: _exported(question, record[name]) for name in ("old", "new")}
                yield record if state.is_timed else record | {"at": None}

    columns = plain("attempt", "source", "origin", "version", "group", "language", "model", *EVENT)
    batches = (_by_column(columns, list(records(batch))) for batch in export.batches(export.rounds))
    return ExportTable(columns, batches, export.rows * len(export.definition.questions) // 2)


def _exported(question: Question, answer: Cell) -> Cell:
    """As the wide table has it."""
    is_answer = answer in question.positions or (answer and question.kind == NUMBER)
    return question.kind.export(question, str(answer), labels=False) if is_answer else answer


def comment_table(export: Export, *, labels: bool) -> ExportTable:
    records = [record for source in export.sources for record in _writings(source)]
    return _small_table(f"source version part question wording kind name text {' '.join(PERSON_COLUMNS)}", records)


def _writings(source: Source) -> Iterator[Record]:
    """By question, and then by their text: a recognisable one must not lead to its writer's others."""
    found: dict[str | None, list[Record]] = {}
    for person, each in source.writings():
        # That a loose one stood beside “Other” would narrow its question down.
        is_other = source.definition.by_code[each.question].has_other and not each.is_loose
        kind = "comment" if each.is_comment else "other" if is_other else "answer"
        found.setdefault(None if each.is_loose else each.question, []).append(
            {"text": each.text, "kind": kind, **person}
        )
    places: dict[str | None, Record] = {
        question.code: {"part": part.code, "question": question.code, "wording": question.wording}
        for part in source.definition.parts
        for question in part.questions
    }
    places[None] = {}
    for code, place in places.items():
        for record in sorted(found.get(code, []), key=lambda each: (fold(str(each["text"])), *map(str, each.values()))):
            yield {"source": source.name, "version": source.version, **place, **record}


def parameter_table(export: Export, *, labels: bool) -> ExportTable:
    records = [
        profile | option
        for profile, model, index in _profiles(export)
        for option in _options(model, model.fitted.mixture.table[index])
    ]
    return _small_table(f"{PROFILE} {OPTION}", records)


def style_table(export: Export, *, labels: bool) -> ExportTable:
    records = [
        profile | {"style": style + 1, "style_size": float(styles.weights[style])} | option
        for profile, model, index in _profiles(export)
        if (styles := model.fitted.mixture.styles)
        for style, table in enumerate(styles.tables[index])
        for option in _options(model, table)
    ]
    return _small_table(f"{PROFILE} style style_size {OPTION}", records)


def _profiles(export: Export) -> Iterator[tuple[Record, MixtureModel, int]]:
    for each in export.models:
        if isinstance(model := each.model, MixtureModel):
            place: Record = {
                "version": each.stored.fit.version.number,
                "model": each.stored.pk,
                "part": each.stored.part,
            }
            for index, name in enumerate(each.stored.names):
                size = float(model.fitted.mixture.weights[index])
                yield place | {"profile": index + 1, "profile_name": name, "size": size}, model, index


def _options(model: MixtureModel, table: Floats) -> list[Record]:
    return [
        {
            "question": question.code,
            "option": _exported(question, option.code),
            "label": option.label,
            "probability": share,
        }
        for question, shares in zip(model.questions, table.tolist(), strict=True)
        for option, share in zip(question.options, shares, strict=False)
    ]


def quiz_table(export: Export, *, labels: bool) -> ExportTable:
    records: list[Record] = [
        {
            "version": each.version,
            "model": each.stored.pk,
            "part": each.part.code,
            "question": figures.question.code,
            "key": _exported(figures.question, figures.question.key),
            "skills": "; ".join(figures.question.skills),
            "difficulty": figures.difficulty,
            "discrimination": figures.discrimination,
            "implies": " ".join(figures.implies),
        }
        for each in export.models
        if isinstance(each.model, QuizModel)
        for figures in each.model.describe_questions(each.part)
    ]
    return _small_table("version model part question key skills difficulty discrimination implies", records)


def codebook(export: Export, *, labels: bool) -> ExportTable:
    return _small_table(CODEBOOK, list(describe_columns(export, labels=labels)))


def _by_column(columns: Sequence[ExportColumn], records: Sequence[Record]) -> Cells:
    return {column.name: [record.get(column.name) for record in records] for column in columns}


def _small_table(names: str, records: Sequence[Record]) -> ExportTable:
    columns = plain(*names.split())
    return ExportTable(columns, iter([_by_column(columns, records)]), len(records))


# These are of a fit, and so of everyone's students.
OF_MODELS = ("parameters", "styles", "quiz")
TABLES: dict[str, Callable[..., ExportTable]] = {
    "wide": wide_table,
    "long": long_table,
    "probabilities": probability_table,
    "events": event_table,
    "comments": comment_table,
    "parameters": parameter_table,
    "styles": style_table,
    "marks": marks_table,
    "quiz": quiz_table,
    "codebook": codebook,
}
