"""A round's marks: a row for each student, and a column for each question."""

from dataclasses import dataclass

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from questionnaires.models import Round
from questionnaires.running.views import render_round
from questionnaires.schema.attempts import QuizResult

from ..reports.groups import name_groups, read_shown
from ..reports.marks import (
    OUTCOMES,
    GridCell,
    MarkCell,
    MarkColumn,
    fill_grid,
    load_states,
    number_questions,
    told_otherwise,
)
from ..reports.quizzes import check_part, find_outdated
from ..reports.respondents import Respondents, load_respondents
from .sources import results_view
from .students import STUDENTS_PER_PAGE, Listed, list_named, sort_students

QUESTIONS_PER_PAGE = 100


@dataclass(frozen=True)
class MarksRow:
    student: Listed
    mark: MarkCell | None = None
    told: QuizResult | None = None  # where it differs
    is_routed_out: bool = False
    cells: list[GridCell] | None = None


@results_view
def show_marks(request: HttpRequest, round_: Round) -> HttpResponse:
    quizzes = [part for part in round_.definition.parts if part.keyed]
    if not quizzes:
        raise Http404
    part = next((each for each in quizzes if each.code == request.GET.get("part")), quizzes[0])
    respondents = load_respondents(round_)
    answers, order = respondents.of(part), request.GET.get("sort", "name")
    column = MarkColumn(answers)
    by_mark = column if order.removeprefix("-") == "mark" else None
    students = sort_students(_list(round_, respondents), by_mark, order)
    page = Paginator(students, STUDENTS_PER_PAGE).get_page(request.GET.get("page"))
    spans = Paginator(check_part(answers), QUESTIONS_PER_PAGE)
    span, numbers = spans.get_page(request.GET.get("questions")), number_questions(part)

    finished = [each for each in page if each.row is not None]
    rows = np.array([each.row for each in finished], dtype=int)
    grid = fill_grid(answers, [check.question for check in span], rows, named=round_.named)
    states, found = load_states(round_, [each.pk for each in finished]), {}
    for student, mark, has_met, cells in zip(finished, column.cells(rows), answers.met[rows], grid, strict=True):
        state = states.get(student.pk)
        told = told_otherwise(state, part, mark.result if mark else None) if state else None
        found[student] = MarksRow(student, mark, told, not has_met, cells if mark else None)
    return render_round(
        request,
        round_,
        "quizzes/marks.html",
        part=part,
        quizzes=quizzes,
        order=order,
        page=page,
        rows=[found.get(student) or MarksRow(student) for student in page],
        span=span,
        spans=[(each.number, numbers[each[0].question.code], numbers[each[-1].question.code]) for each in spans],
        questions=[(numbers[check.question.code], check) for check in span],
        outcomes=OUTCOMES,
        shows_answers="answers" in request.GET,
        has_doubts=any(check.doubt for check in span),
        has_told=any(row.told for row in found.values()),
        has_predictions=any(row.mark and row.mark.result.predicted is not None for row in found.values()),
        outdated=find_outdated(answers),
    )


def _list(round_: Round, respondents: Respondents) -> list[Listed]:
    """An anonymous round's rows are numbered as they are shuffled."""
    if round_.named:
        return list_named(round_, respondents)
    names, label = name_groups(round_), _("Row %(number)d")
    rows = enumerate(zip(respondents.ids, read_shown(round_, respondents, "shown_group"), strict=True))
    return [Listed(pk, label % {"number": row + 1}, row, names.get(group, "")) for row, (pk, group) in rows]
