"""The tables that can be exported. docs/analysts.md defines every column."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from profiles.engine.core.arrays import Floats, one_hot
from profiles.families.marking import describe_questions
from profiles.models import load_quiz
from questionnaires.running.writings import gather_writings
from questionnaires.schema.cells import DOES_NOT_APPLY
from questionnaires.schema.definition import Part, Question

from ..reports.subscales import find_subscales
from .columns import TEXT, answer_column, numbered, plain
from .respondents import (
    answers_and_states,
    numbers,
    order_of,
    profile_cells,
    quiz_cells,
    route_cells,
    score_cells,
    skill_codes,
)
from .sources import Batch, Export, RoundSource
from .writing import Cell, Cells, ExportColumn, ExportTable

IDENTITY = ("attempt", "source", "name", "row", "key", "status", "origin", "version")
PROFILE = ("model", "afterwards", "profile", "profile_name", "clear", "confidence", "confidence_kind", "clarity")
QUIZ = ("model", "right", "predicted_score", "score_low", "score_high")
ROUTE = (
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
EVENT = ("at", "kind", "part", "page", "action", "seconds", "question", "old", "new", "profile", "confidence")


def _most_profiles(export: Export, part: Part | None = None) -> int:
    return max((s.model.profiles for s in export.stored_models if part is None or s.part == part.code), default=0)


def wide_table(export: Export, *, labels: bool) -> ExportTable:
    definition, subscales = export.definition, find_subscales(export.definition)
    columns = plain(*IDENTITY, "seconds")
    for part in definition.parts:
        columns += plain(*(QUIZ if part.keyed else PROFILE), *ROUTE, prefix=f"{part.code}__", of=part.title)
        for skill, code in skill_codes(part).items():
            columns += plain("mastery", prefix=f"{part.code}__{code}__", of=skill)
        columns += numbered(
            f"{part.code}__p", _most_profiles(export, part), f"{part.title}: The probability of profile"
        )
    for subscale in subscales:
        columns += plain("score", "score_se", prefix=f"{subscale.code}__", of=subscale.name)
    columns += [answer_column(question, labels=labels) for question in definition.questions]
    columns += [ExportColumn(f"{q.code}__state", f"Of {q.code}: {TEXT['state']}") for q in definition.questions]
    columns += [
        ExportColumn(f"{q.code}__right", f"Of {q.code}: 1 if right, 0 if wrong or skipped", True)
        for q in definition.questions
        if q.key
    ]

    def cells(batch: Batch) -> Cells:
        found = dict(batch.identity)
        if batch.attempts:
            found["seconds"] = [
                round(sum(sum(r["seconds"]) for r in each.routes.values()), 1) for each in batch.attempts
            ]
        for part in definition.parts:
            quiz = quiz_cells(batch, part)
            found |= _prefixed(part.code, profile_cells(batch, part) | quiz | route_cells(batch, part))
            found |= {f"{q.code}__right": quiz[name] for q in part.keyed if (name := f"{q.code} right") in quiz}
        for subscale in subscales:
            found |= _prefixed(subscale.code, score_cells(batch, subscale))
        for question in definition.questions:
            found[question.code], found[f"{question.code}__state"] = answers_and_states(batch, question, labels=labels)
        return found

    return ExportTable(columns, map(cells, export.batches()), export.rows)


def _prefixed(prefix: str, cells: Cells) -> Cells:
    return {f"{prefix}__{name}": values for name, values in cells.items()}


def long_table(export: Export, *, labels: bool) -> ExportTable:
    columns = plain(
        *IDENTITY, "part", "question", "position", "state", "answer", "predicted", "subscale", "score", "score_se"
    )
    columns += plain("right", "chance", *QUIZ[2:]) if any(part.keyed for part in export.definition.parts) else []
    columns += plain(*PROFILE) + numbered("p", _most_profiles(export), "The probability of profile")

    def by_question(batch: Batch) -> Iterator[Cells]:
        scores = {(s.part.code, s.name): score_cells(batch, s) for s in find_subscales(batch.group.definition)}
        for question, shared, distribution in _by_question(batch, with_text=True):
            cells = dict(shared) | scores.get((str(shared["part"][0]), question.subscale), {})
            cells["answer"], cells["subscale"] = (
                answers_and_states(batch, question, labels=labels)[0],
                [question.subscale] * len(batch),
            )
            if question.ordered:
                expected = distribution @ np.arange(1, len(question.options) + 1)
                cells["predicted"] = numbers(np.where(np.array(shared["state"]) == "answered", np.nan, expected), 4)
            yield cells

    rows = export.rows * len(export.definition.questions)
    return ExportTable(columns, (_interleave(list(by_question(batch)), len(batch)) for batch in export.batches()), rows)


def probability_table(export: Export, *, labels: bool) -> ExportTable:
    """The 2001 paper's Figure 2."""
    width = max((len(question.options) for question in export.definition.questions), default=0)
    columns = plain(*IDENTITY, "part", "model", "question", "position", "state", "basis")

    def by_question(batch: Batch) -> Iterator[Cells]:
        for _question, shared, distribution in _by_question(batch, with_text=False):
            basis = np.where(np.array(shared["state"]) == "answered", "answered", "predicted")
            cells = {name: values for name, values in shared.items() if not name[1:].isdecimal()}
            cells["basis"] = np.where(np.isnan(distribution[:, 0]), "none", basis).tolist()
            yield cells | {f"p{number}": numbers(column) for number, column in enumerate(distribution.T, 1)}

    batches = (_interleave(list(by_question(batch)), len(batch)) for batch in export.batches())
    return ExportTable(
        columns + numbered("p", width, "The probability of option"),
        batches,
        export.rows * len(export.definition.with_options),
    )


def _by_question(batch: Batch, *, with_text: bool) -> Iterator[tuple[Question, Cells, Floats]]:
    """With the columns that both long tables have, and each respondent's distribution, NaN where there is none."""
    for part in batch.group.definition.parts:
        quiz = quiz_cells(batch, part)
        of_part = (
            batch.identity
            | profile_cells(batch, part)
            | {name: quiz[name] for name in QUIZ if name in quiz and name != "right"}
            | {"part": [part.code] * len(batch)}
        )
        places = [{code: n for n, code in enumerate(order_of(attempt, part), 1)} for attempt in batch.attempts]
        cohorts = [c for c in batch.group.cohorts if c.part is part and c.stored.model.has_probabilities]
        predictions = [(cohort, cohort.stored.model.predictor.predict(cohort.answers)) for cohort in cohorts]
        for question in (question for question in part.questions if with_text or question.options):
            distribution = np.full((len(batch), len(question.options)), np.nan)
            for cohort, predicted in predictions:
                if (column := cohort.stored.model.columns.get(question.code)) is not None:
                    distribution[cohort.rows] = predicted[:, column, : len(question.options)]
            if question.options:
                cells = batch.group.cells[:, batch.group.columns[question.code]]
                distribution[cells == DOES_NOT_APPLY] = np.nan
                distribution[cells >= 0] = one_hot(cells[None], len(question.options))[0, cells >= 0]
            own: Cells = {
                "question": [question.code] * len(batch),
                "state": answers_and_states(batch, question, labels=False)[1],
            }
            own |= {name: quiz[key] for name in ("right", "chance") if (key := f"{question.code} {name}") in quiz}
            if places:
                own["position"] = [each.get(question.code) for each in places]
            yield question, of_part | own, distribution


def _interleave(questions: list[Cells], count: int) -> Cells:
    """From a block of rows for each question to a block for each respondent."""
    names, empty = {name for cells in questions for name in cells}, [None] * count
    return {
        name: list(chain.from_iterable(zip(*(each.get(name, empty) for each in questions), strict=True)))
        for name in names
    }


def event_table(export: Export, *, labels: bool) -> ExportTable:
    def rows(batch: Batch) -> Iterator[dict[str, Cell]]:
        definition = batch.group.definition
        hidden = {question.code for question in definition.questions if batch.anonymous and not question.modelled}
        models = {
            (c.part.code, row): c.stored.pk for c in batch.group.cohorts if not c.afterwards for row in c.rows.tolist()
        }
        for row, attempt in enumerate(batch.attempts):
            identity = {name: values[row] for name, values in batch.identity.items()}
            for event in attempt.log:
                withheld = {"old": None, "new": None} if event.get("question") in hidden else {}
                yield identity | event | withheld | {"model": models.get((event["part"], row))}

    columns = plain("attempt", "source", "origin", "version", "model", *EVENT)
    batches = (_by_column(columns, list(rows(batch))) for batch in export.batches(with_log=True))
    return ExportTable(columns, batches, export.rows * len(export.definition.questions) // 2)


def _by_column(columns: Sequence[ExportColumn], rows: Sequence[dict[str, Cell]]) -> Cells:
    return {column.name: [row.get(column.name) for row in rows] for column in columns}


def _small_table(names: Sequence[str], rows: Sequence[Sequence[Cell]]) -> ExportTable:
    return ExportTable(
        plain(*names), iter([_by_column(plain(*names), [dict(zip(names, r, strict=True)) for r in rows])]), len(rows)
    )


def comment_table(export: Export, *, labels: bool) -> ExportTable:
    rows = []
    for round_ in (source.round for source in export.sources if isinstance(source, RoundSource)):
        writings = gather_writings(round_)
        rows += [
            (
                round_.name,
                round_.version.number,
                part.code,
                question.code,
                question.text,
                each.kind,
                each.name,
                each.text,
            )
            for part in round_.definition.parts
            for question in part.questions
            for each in writings.get(question.code, [])
        ]
    return _small_table(("source", "version", "part", "question", "wording", "kind", "name", "text"), rows)


def parameter_table(export: Export, *, labels: bool) -> ExportTable:
    rows = [
        (
            stored.fit.version.number,
            stored.pk,
            stored.part,
            k + 1,
            name,
            size,
            question.code,
            option.code,
            option.label,
            share,
        )
        for stored in export.stored_models
        for k, (name, size) in enumerate(zip(stored.names, stored.model.mixture.weights.tolist(), strict=True))
        for question, shares in zip(stored.worded.questions, stored.model.mixture.table[k].tolist(), strict=True)
        for option, share in zip(question.options, shares, strict=False)
    ]
    names = "version model part profile profile_name size question option label probability"
    return _small_table(names.split(), rows)


def quiz_table(export: Export, *, labels: bool) -> ExportTable:
    pairs = [
        (r, p, source)
        for source in export.sources
        for r in source.references
        for p in source.definition.parts
        if p.keyed
    ]
    models = {pk: (part, source.version) for r, part, source in pairs if (pk := export.models.quiz_for(r, part))}
    rows = [
        (
            version,
            pk,
            part.code,
            row.question.code,
            row.question.key,
            "; ".join(row.question.skills),
            row.difficulty,
            row.discrimination,
            " ".join(row.implies),
        )
        for pk, (part, version) in sorted(models.items())
        for row in describe_questions(load_quiz(pk), part)
    ]
    return _small_table("version model part question key skills difficulty discrimination implies".split(), rows)


def codebook(export: Export, *, labels: bool) -> ExportTable:
    parts = {question.code: part.code for part in export.definition.parts for question in part.questions}
    rows = []
    for column in wide_table(export, labels=labels).columns:
        values = " | ".join(f"{code}={label}" for code, label in column.meanings.items())
        question = export.definition.by_code.get(column.name)
        facts = (
            [question.kind.name, *(f for f in ("background", "reversed") if getattr(question, f))] if question else []
        )
        rows.append(
            (
                column.name,
                column.description,
                values,
                parts.get(column.name),
                ", ".join(facts),
                question.subscale if question else "",
            )
        )
    return _small_table(("column", "description", "values", "part", "kind", "subscale"), rows)


TABLES: dict[str, Callable[..., ExportTable]] = {
    "wide": wide_table,
    "long": long_table,
    "probabilities": probability_table,
    "events": event_table,
    "comments": comment_table,
    "parameters": parameter_table,
    "quiz": quiz_table,
    "codebook": codebook,
}
