"""Individual students, in named rounds."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from profiles.guide import pinned_models
from questionnaires.answering.journey import Journey
from questionnaires.guide import Standing
from questionnaires.models import Attempt, Round
from questionnaires.schema.cells import NOT_APPLICABLE
from questionnaires.schema.definition import Part, Question

from .estimates import Mean
from .group import load_group
from .subscales import Subscale, find_subscales, score


@dataclass(frozen=True)
class Line:
    question: Question
    answer: str  # empty where there is none
    absence: str
    comment: str
    is_right: bool = False


@dataclass(frozen=True)
class PartAnswers:
    part: Part
    standing: Standing | None
    scores: list[tuple[Subscale, Mean | None]]
    lines: list[Line]


def student_profiles(round_: Round, attempts: Iterable[Attempt]) -> list[tuple[Attempt, list[tuple[int, str]]]]:
    """With the number and name of each part's profile; 0 where none is clear."""
    names = {stored.pk: [_("No clear profile"), *stored.names] for stored in round_.questionnaire.stored_models.light()}
    return [
        (
            attempt,
            [
                (number := attempt.profiles[part] or 0, names[model_id][number])
                for part, model_id in pinned_models(attempt.guide_reference).items()
                if part in attempt.profiles
            ],
        )
        for attempt in attempts
    ]


def describe_student(round_: Round, attempt: Attempt) -> list[PartAnswers]:
    journey, group = Journey(attempt), load_group(round_, round_.attempts.filter(pk=attempt.pk))
    subscales = find_subscales(round_.definition)
    return [
        PartAnswers(
            part,
            journey.guide(part).describe(attempt.answers),
            [(each.subscale, each.of(0)) for each in score(group, [own for own in subscales if own.part is part])],
            [_line(attempt, question) for question in part.questions],
        )
        for part in journey.parts
        if part.code in attempt.routes
    ]


def _line(attempt: Attempt, question: Question) -> Line:
    answer, comment = attempt.answers.get(question.code), attempt.comments.get(question.code, "")
    if answer is None:
        return Line(question, "", _("Skipped") if question.code in attempt.answers else _("Not asked"), comment)
    if question.options and answer == NOT_APPLICABLE:
        return Line(question, "", _("Does not apply"), comment)
    return Line(
        question,
        question.options[question.positions[answer]].label if question.options else answer,
        "",
        comment,
        answer == question.key,
    )
