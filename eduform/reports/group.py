"""Respondents as arrays, with what their models predict for the questions that they were not asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from profiles.engine.core.arrays import Floats, Ints, Mask, one_hot, row_blocks
from profiles.families.marking import Marked, mark_quiz
from profiles.families.mixture import Verdicts
from profiles.guide import pinned_models
from profiles.models import StoredModel, load_quiz, quizzes_in_use
from questionnaires.anonymity import released
from questionnaires.models import Attempt, Origin, Questionnaire, Round
from questionnaires.schema.cells import NO_ANSWER, NOT_ASKED
from questionnaires.schema.definition import Definition, Part, Question
from questionnaires.schema.responses import Responses, to_cells

UNCLEAR, OTHER_MODEL = 0, -1


@dataclass(frozen=True, eq=False)
class Cohort:
    """The rows that one model speaks for."""

    part: Part
    stored: StoredModel
    afterwards: bool  # they answered without profiles, and are labelled by the model now in use
    rows: Ints
    answers: Ints  # theirs, in the model's order of questions

    @cached_property
    def verdicts(self) -> Verdicts:
        return self.stored.model.judge(self.answers)


@dataclass(frozen=True, eq=False)
class QuizCohort:
    part: Part
    model_id: int | None
    rows: Ints
    marks: Ints  # theirs, for the part's keyed questions

    @cached_property
    def marked(self) -> Marked:
        return mark_quiz(self.part, load_quiz(self.model_id) if self.model_id else None, self.marks)


@dataclass(frozen=True, eq=False)
class Group:
    definition: Definition
    responses: Responses  # to all questions that have options, with the reason for each empty cell
    cohorts: list[Cohort]
    quizzes: list[QuizCohort]
    told: Sequence[dict[str, int | None]] = ()  # each row's profile in each part, as it finished

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.responses.questions

    @property
    def cells(self) -> Ints:
        return self.responses.answers

    @cached_property
    def columns(self) -> dict[str, int]:
        return {question.code: column for column, question in enumerate(self.questions)}

    @cached_property
    def shares(self) -> Floats:
        """(N, J, C): one-hot where answered, predicted where not asked, else zero."""
        shares = one_hot(self.cells, self.responses.sizes.max(initial=1)).astype(np.float32)
        for cohort in (cohort for cohort in self.cohorts if cohort.stored.model.has_probabilities):
            model = cohort.stored.model
            columns = np.array([self.columns[code] for code in model.columns])
            for block in row_blocks(len(cohort.rows), model.mixture.table[0].size, 200_000):
                row, question = np.nonzero(self.cells[np.ix_(cohort.rows[block], columns)] == NOT_ASKED)
                if len(row):
                    predictions = model.predictor.predict(cohort.answers[block])
                    shares[cohort.rows[block][row], columns[question], : predictions.shape[2]] = predictions[
                        row, question
                    ]
        return shares

    @cached_property
    def predicted(self) -> Mask:
        """(N, J)"""
        return (self.cells == NOT_ASKED) & (self.shares @ np.ones(self.shares.shape[2], dtype=np.float32) > 0)

    @cached_property
    def profiles(self) -> dict[UUID, Ints]:
        """By lineage, (N,): the profile's number, UNCLEAR or OTHER_MODEL."""
        profiles: dict[UUID, Ints] = defaultdict(lambda: np.full(len(self.cells), OTHER_MODEL))
        for cohort in self.cohorts:
            if cohort.afterwards:
                numbers = np.where(cohort.verdicts.clear, cohort.verdicts.profile + 1, UNCLEAR).tolist()
            else:
                numbers = [self.told[row].get(cohort.part.code) or UNCLEAR for row in cohort.rows.tolist()]
            profiles[cohort.stored.lineage][cohort.rows] = numbers
        return profiles


class Models:
    """A questionnaire's models, and which of them speaks for a row."""

    def __init__(self, questionnaire: Questionnaire) -> None:
        self.questionnaire_id = questionnaire.pk
        self.by_id = questionnaire.stored_models.light().order_by("pk").in_bulk()
        self.in_use = {stored.part: stored for stored in self.by_id.values() if stored.in_use}

    def speaking_for(self, reference: str, part: Part) -> tuple[StoredModel, bool] | None:
        """With whether it does so only afterwards."""
        pinned, in_use = self.by_id.get(pinned_models(reference).get(part.code)), self.in_use.get(part.code)
        if pinned and pinned.model.profiles > 1:
            return pinned, False
        return (in_use, True) if in_use and in_use.model.profiles > 1 and in_use.model.suits(part) else None

    def gather(
        self,
        definition: Definition,
        cells: Responses,
        references: Sequence[str],
        told: Sequence[dict[str, int | None]] = (),
    ) -> Group:
        rows = defaultdict(list)
        for row, reference in enumerate(references):
            rows[reference].append(row)
        cohorts = []
        for part in definition.parts:
            members: dict[tuple[StoredModel, bool] | None, list[int]] = defaultdict(list)
            for reference in sorted(rows):
                members[self.speaking_for(reference, part)] += rows[reference]
            for (stored, afterwards), own in ((key, own) for key, own in members.items() if key):
                answers = np.maximum(cells.aligned(stored.model.questions).answers[own], NO_ANSWER)
                cohorts.append(Cohort(part, stored, afterwards, np.array(own), answers))
        return Group(
            definition,
            cells.aligned(definition.with_options, NOT_ASKED),
            cohorts,
            self._quiz_cohorts(definition, cells, rows),
            told,
        )

    def quiz_for(self, reference: str, part: Part) -> int | None:
        return pinned_models(reference, "@").get(part.code) or quizzes_in_use(
            self.questionnaire_id, Definition("", (part,))
        ).get(part.code)

    def _quiz_cohorts(self, definition: Definition, cells: Responses, rows: dict[str, list[int]]) -> list[QuizCohort]:
        return [
            QuizCohort(part, self.quiz_for(reference, part), np.array(own), cells.marks(part.keyed)[own])
            for part in definition.parts
            if part.keyed
            for reference, own in sorted(rows.items())
        ]


def load_group(round_: Round, attempts: QuerySet[Attempt] | None = None) -> Group:
    attempts = released(round_).finished() if attempts is None else attempts
    rows = list(attempts.order_by("pk").values_list("answers", "guide_reference", "origin", "profiles"))
    answers, references, origins, told = zip(*rows, strict=True) if rows else ((),) * 4
    questions = round_.definition.with_options
    cells = Responses(
        questions, to_cells(questions, answers), np.array([o == Origin.ADAPTIVE for o in origins], dtype=bool)
    )
    return Models(round_.questionnaire).gather(round_.definition, cells, references, told)
