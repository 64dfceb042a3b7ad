"""A round's finished attempts as arrays, with what their models predict for the questions not asked."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from questionnaires.definition import NOT_APPLICABLE, Part, Question
from questionnaires.models import Attempt, Round
from questionnaires.responses import NO_ANSWER, Responses

from ..engine.arrays import Floats, Ints, Mask, one_hot, row_blocks
from ..guide import pinned_models
from ..models import StoredModel

NOT_ASKED, SKIPPED, DOES_NOT_APPLY = NO_ANSWER, -2, -3
UNCLEAR, OTHER_MODEL = 0, -1


@dataclass(frozen=True, eq=False)
class Cohort:
    """The rows that one model questioned."""

    part: Part
    stored: StoredModel
    rows: Ints
    answers: Ints  # theirs, in the model's order of questions


@dataclass(frozen=True, eq=False)
class Group:
    round: Round
    questions: tuple[Question, ...]  # all that have options
    cells: NDArray[np.int8]  # (N, J): an option's position, or why there is none
    shares: Floats  # (N, J, C): one-hot where answered, predicted where not asked, else zero
    predicted: Mask  # (N, J)
    in_full: Mask  # (N,): whether no question was chosen for them
    cohorts: list[Cohort]
    profiles: dict[UUID, Ints]  # by lineage, (N,): the profile's number, UNCLEAR or OTHER_MODEL

    def column(self, code: str) -> int:
        return next(j for j, question in enumerate(self.questions) if question.code == code)


def load_group(round_: Round, attempts: QuerySet[Attempt] | None = None) -> Group:
    attempts = round_.attempts.finished() if attempts is None else attempts
    rows = list(attempts.order_by("pk").values_list("answers", "guide_reference", "origin", "profiles"))
    questions = tuple(question for question in round_.definition.questions if question.options)
    cells = _encode(questions, [row[0] for row in rows])
    width = max((len(question.options) for question in questions), default=1)
    group = Group(
        round=round_,
        questions=questions,
        cells=cells,
        shares=one_hot(cells, width).astype(np.float32),
        predicted=np.zeros(cells.shape, dtype=bool),
        in_full=np.array([row[2] != "adaptive" for row in rows], dtype=bool),
        cohorts=_cohorts(round_, Responses(questions, np.maximum(cells, NO_ANSWER)), [row[1] for row in rows]),
        profiles={},
    )
    for cohort in group.cohorts:
        numbers = group.profiles.setdefault(cohort.stored.lineage, np.full(len(rows), OTHER_MODEL))
        numbers[cohort.rows] = [rows[row][3].get(cohort.part.code) or UNCLEAR for row in cohort.rows]
        _predict(group, cohort)
    return group


def _encode(questions: tuple[Question, ...], attempts: list[dict[str, str | None]]) -> NDArray[np.int8]:
    """Goes through the answers that there are, since adaptive attempts have few."""
    width = len(questions)
    places = {
        question.code: (j, {**question.positions, None: SKIPPED % 256, NOT_APPLICABLE: DOES_NOT_APPLY % 256})
        for j, question in enumerate(questions)
    }
    cells = bytearray([NOT_ASKED % 256]) * (len(attempts) * width)
    for start, answers in zip(range(0, len(cells), width or 1), attempts, strict=False):
        for code, answer in answers.items():
            if place := places.get(code):
                cells[start + place[0]] = place[1][answer]
    return np.frombuffer(cells, dtype=np.int8).reshape(len(attempts), width)


def _cohorts(round_: Round, responses: Responses, references: list[str]) -> list[Cohort]:
    rows: dict[int, list[int]] = defaultdict(list)
    pinned = {reference: pinned_models(reference).values() for reference in set(references)}
    for row, reference in enumerate(references):
        for model_id in pinned[reference]:
            rows[model_id].append(row)
    stored_models = [
        s for s in round_.questionnaire.stored_models.light().filter(pk__in=rows).order_by("pk") if s.model.profiles > 1
    ]
    return [
        Cohort(
            part, stored, np.array(rows[stored.pk]), responses.aligned(stored.model.questions).answers[rows[stored.pk]]
        )
        for part in round_.definition.parts
        for stored in stored_models
        if stored.part == part.code
    ]


def _predict(group: Group, cohort: Cohort) -> None:
    model = cohort.stored.model
    columns = np.array([group.column(code) for code in model.columns])
    for block in row_blocks(len(cohort.rows), model.mixture.table[0].size, 200_000):
        row, question = np.nonzero(group.cells[np.ix_(cohort.rows[block], columns)] == NOT_ASKED)
        if len(row) and model.has_probabilities:
            predictions = model.predictor.predict(cohort.answers[block])
            place = cohort.rows[block][row], columns[question]
            group.shares[*place, : predictions.shape[2]] = predictions[row, question]
            group.predicted[place] = True
