"""Individual students, in named rounds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from profiles.catalogue import Catalogue
from questionnaires.answering.journey import Journey
from questionnaires.guide import Standing
from questionnaires.models import Attempt, Round
from questionnaires.schema.attempts import AttemptState
from questionnaires.schema.cells import NOT_APPLICABLE
from questionnaires.schema.definition import Part, Question

from .estimates import Mean
from .respondents import load_respondents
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
    by_pin = Catalogue(round_.questionnaire_id).by_pin
    names = {pin: [_("No clear profile"), *stored.names] for pin, stored in by_pin.items() if stored.model.profiles}
    return [(attempt, list(_told_profiles(attempt.state, names))) for attempt in attempts]


def _told_profiles(state: AttemptState, names: dict[int, list[str]]) -> Iterator[tuple[int, str]]:
    for route in state.routes.values():
        if route.result and route.asking.pin in names:
            number = route.result.profile or 0
            yield number, names[route.asking.pin][number]


def describe_student(round_: Round, attempt: Attempt) -> list[PartAnswers]:
    journey, respondents = Journey(attempt), load_respondents(round_, round_.attempts.filter(pk=attempt.pk))
    subscales = find_subscales(round_.definition)
    return [
        PartAnswers(
            part,
            journey.guide(part).describe(attempt.state.answers),
            [
                (each.subscale, each.of(0))
                for each in score(respondents, [own for own in subscales if own.part is part])
            ],
            [_line(attempt.state, question) for question in part.questions],
        )
        for part in journey.parts
        if attempt.state.routes[part.code].pages
    ]


def _line(state: AttemptState, question: Question) -> Line:
    answer, comment = state.answers.get(question.code), state.comments.get(question.code, "")
    if answer is None:
        return Line(question, "", _("Skipped") if question.code in state.answers else _("Not asked"), comment)
    if question.options and answer == NOT_APPLICABLE:
        return Line(question, "", _("Does not apply"), comment)
    return Line(question, question.kind.display(question, answer), "", comment, is_right=answer == question.key)
