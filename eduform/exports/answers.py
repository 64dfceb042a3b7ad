"""The tables of respondents' answers. docs/analysts.md defines every column."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from profiles.engine.core.arrays import Floats, one_hot
from questionnaires.schema.definition import PERSON_COLUMNS, Definition, Part, Question, name_codes
from questionnaires.schema.texts import other_code

from .cells import model_cells, only_where_met, route_cells, score_cells
from .columns import TEXT, answer_columns, numbered, plain, profile_columns
from .given import answers_and_states, other_cells, tick_cells
from .marks import PREDICTED_SCORE, QUIZ, expected_cells, mark_cells, skill_codes
from .sources import Batch, Export
from .writing import Cells, ExportColumn, ExportTable, numbers

IDENTITY = ("attempt", "source", "name", "row", "key", "status", "origin", "version")
PROFILE = ("model", "afterwards", "profile", "profile_name", "clear", "confidence", "confidence_kind", "clarity")
SCORE = ("score", "score_se", "score_from", "score_to", "score_sure")
STOP = ("stop_answered", "stop_profile", "stop_confidence")
ROUTE = ("ending", "asked", "pages", "seconds", "order", *STOP, "told_profile_name", "adaptive")


def wide_table(export: Export, *, labels: bool) -> ExportTable:
    definition = export.definition
    questions = definition.questions
    keyed = [export.keyed[question.code] for question in questions if question.code in export.keyed]
    taken = {"weight", *PERSON_COLUMNS} & set(map(str.lower, definition.by_code))
    columns = plain(*IDENTITY, "seconds")
    for name in ("weight", *PERSON_COLUMNS) if export.has_weights else PERSON_COLUMNS:
        columns += plain(name, prefix="row__" if name in taken else "")
    for part in _asking(definition):
        columns += _part_columns(export, part)
    for part in definition.parts:
        for name, code in _subscale_codes(export, part).items():
            columns += plain(*SCORE, prefix=f"{part.code}__{code}__", of=name)
    columns += [column for question in questions for column in answer_columns(question, labels=labels)]
    columns += [ExportColumn(f"{q.code}__state", f"Of {q.code}: {TEXT['state']}") for q in questions]
    columns += [
        ExportColumn(f"{q.code}__right", f"Of {q.code}: 1 if right, 0 if wrong or skipped", True) for q in keyed
    ]

    def cells(batch: Batch) -> Cells:
        found = {f"row__{name}" if name in taken else name: cells for name, cells in batch.identity.items()}
        if states := batch.states:
            found["seconds"] = [round(state.seconds, 1) if state.is_timed else None for state in states]
        for part in _asking(batch.respondents.definition):
            found |= _prefixed(part.code, _part_cells(export, batch, part))
        for question in questions:
            found[question.code], found[f"{question.code}__state"] = answers_and_states(batch, question, labels=labels)
            found |= tick_cells(batch, question)
            if question.has_other:
                found[other_code(question.code)] = other_cells(batch, question)
        return found | {f"{question.code}__right": mark_cells(batch, question) for question in keyed}

    return ExportTable(columns, map(cells, export.batches()), export.rows)


def _asking(definition: Definition) -> list[Part]:
    """Not the parts that are only read."""
    return [part for part in definition.parts if part.questions]


def _part_columns(export: Export, part: Part) -> list[ExportColumn]:
    """A part may have been a survey in one version and a quiz in another."""
    versions, prefix = export.versions_of(part), f"{part.code}__"
    names = dict.fromkeys(name for version in versions for name in (QUIZ if version.is_quiz else PROFILE))
    columns = plain(*names, *ROUTE, prefix=prefix, of=part.title)
    for skill, code in skill_codes(versions).items():
        columns += plain("mastery", prefix=f"{prefix}{code}__", of=skill)
    return columns + profile_columns(_most_profiles(export, part), prefix=prefix, of=part.title)


def _part_cells(export: Export, batch: Batch, part: Part) -> Cells:
    in_all, by_skill, _chances = expected_cells(batch, part)
    cells = model_cells(batch, part) | route_cells(batch, part) | only_where_met(batch, part, in_all)
    skills, subscales = skill_codes(export.versions_of(part)), _subscale_codes(export, part)
    cells |= {f"{skills[skill]}__mastery": levels for skill, levels in only_where_met(batch, part, by_skill).items()}
    for name, scores in score_cells(batch, part).items():
        cells |= _prefixed(subscales[name], scores)
    return cells


def _subscale_codes(export: Export, part: Part) -> dict[str, str]:
    versions = export.versions_of(part)
    codes = name_codes(question.subscale for version in versions for question in version.questions)
    return {name: codes[name] for version in versions for name in version.subscales}


def _most_profiles(export: Export, part: Part | None = None) -> int:
    own = (each for each in export.models if part is None or each.part.code == part.code)
    return max((each.stored.model.profiles for each in own), default=0)


def _prefixed(prefix: str, cells: Cells) -> Cells:
    return {f"{prefix}__{name}": values for name, values in cells.items()}


def long_table(export: Export, *, labels: bool) -> ExportTable:
    columns = plain(*IDENTITY, *PERSON_COLUMNS, "part", "question", "position", "state", "answer", "predicted")
    columns += plain("subscale", *SCORE)
    columns += plain("other") if any(question.has_other for question in export.definition.questions) else []
    columns += plain("right", "chance", *PREDICTED_SCORE) if export.keyed else []
    columns += plain(*PROFILE) + profile_columns(_most_profiles(export))

    def by_question(batch: Batch) -> Iterator[Cells]:
        for part in batch.respondents.definition.parts:
            of_part, chances = model_cells(batch, part), expected_cells(batch, part)[2]
            chances = only_where_met(batch, part, chances)
            of_part.pop("right", None)
            scores = score_cells(batch, part)
            for question, shared, distribution in _by_question(export, batch, part, labels=labels):
                cells = of_part | shared | scores.get(question.counts_towards, {})
                cells["subscale"] = [question.subscale] * len(batch)
                if question.code in export.keyed:
                    cells["right"] = mark_cells(batch, export.keyed[question.code])
                if question.code in chances:
                    cells["chance"] = chances[question.code]
                if question.has_other:
                    cells["other"] = other_cells(batch, question)
                if question.ordered:
                    expected = distribution @ question.values
                    cells["predicted"] = numbers(np.where(_is_answered(shared), np.nan, expected), 4)
                yield cells

    batches = (_interleave(list(by_question(batch)), len(batch)) for batch in export.batches())
    return ExportTable(columns, batches, export.rows * len(export.definition.questions))


def probability_table(export: Export, *, labels: bool) -> ExportTable:
    """The 2001 paper's Figure 2."""
    width = max((len(q.options) for definition in export.definitions for q in definition.picking_one), default=0)
    columns = plain(*IDENTITY, *PERSON_COLUMNS, "part", "model", "question", "position", "state", "basis")
    columns += numbered("p", width, "The probability of option")

    def by_question(batch: Batch) -> Iterator[Cells]:
        for part in batch.respondents.definition.parts:
            model = model_cells(batch, part).get("model", [None] * len(batch))
            for question, shared, distribution in _by_question(export, batch, part, labels=False):
                if question.picks_one:
                    basis = np.where(_is_answered(shared), "answered", "predicted")
                    cells = shared | {"model": model}
                    cells["basis"] = np.where(np.isnan(distribution[:, 0]), "none", basis).tolist()
                    yield cells | {f"p{number}": numbers(column) for number, column in enumerate(distribution.T, 1)}

    batches = (_interleave(list(by_question(batch)), len(batch)) for batch in export.batches())
    return ExportTable(columns, batches, export.rows * len(export.definition.picking_one))


def _by_question(export: Export, batch: Batch, part: Part, *, labels: bool) -> Iterator[tuple[Question, Cells, Floats]]:
    """With the columns that both long tables have, and each respondent's distribution, NaN where there is none."""
    places = [{code: n for n, code in enumerate(state.asked(part.code), 1)} for state in batch.states]
    whole, responses = batch.whole.of(part), batch.respondents.responses
    shares = whole.figures.distributions(batch.completion(part)) if part.unmarked else None
    for question in part.questions:
        cells = batch.identity | {"part": [part.code] * len(batch), "question": [question.code] * len(batch)}
        latest = export.definition.by_code[question.code]
        cells["answer"], cells["state"] = answers_and_states(batch, latest, labels=labels)
        if places:
            cells["position"] = [each.get(question.code) for each in places]

        width = len(question.options) if question.picks_one else 0
        if width and question.key:
            own = one_hot(responses.answers[:, [responses.columns[question.code]]], width)[:, 0].astype(float)
        else:
            own = (
                shares[:, whole.scoring.columns[question.code], :width]
                if width and shares is not None
                else np.zeros((len(batch), 0))
            )
        has_none = ~own.any(axis=1) | (np.array(cells["state"]) == "marked")
        yield question, cells, np.where(has_none[:, None], np.nan, own)


def _is_answered(cells: Cells) -> np.ndarray:
    return np.array(cells["state"]) == "answered"


def _interleave(questions: list[Cells], count: int) -> Cells:
    """From a block of rows for each question to a block for each respondent."""
    names, empty = {name for cells in questions for name in cells}, [None] * count
    return {
        name: list(chain.from_iterable(zip(*(each.get(name, empty) for each in questions), strict=True)))
        for name in names
    }
