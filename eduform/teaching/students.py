"""A named round's students: the table, and one student's page."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django import forms
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from questionnaires.models import Round
from questionnaires.running.filtering import rows_in_view
from questionnaires.running.views import get_named_attempt, render_round
from questionnaires.schema.names import name_order, plain_name

from ..reports.groups import name_groups
from ..reports.respondents import Respondents, load_respondents
from ..reports.students import (
    ProfileColumn,
    ScoreCell,
    ScoreColumn,
    TableCell,
    TableColumn,
    describe_student,
    length_for_scores,
    list_cells,
    list_columns,
)
from .paging import page_parts
from .sources import results_view

STUDENTS_PER_PAGE = 50
TESTS = {"above": operator.gt, "least": operator.ge, "most": operator.le, "below": operator.lt}
TEST_NAMES = {"least": _("at least"), "above": _("above"), "most": _("at most"), "below": _("below")}


@dataclass(frozen=True)
class Listed:
    pk: str
    name: str
    row: int | None  # among those who have finished
    group: str = ""


class StudentsForm(forms.Form):
    q = forms.CharField(label=_("Name"), required=False)
    profile = forms.ChoiceField(label=_("Profile"), required=False)
    score = forms.ChoiceField(label=_("Score"), required=False)
    test = forms.ChoiceField(label=_("Is"), choices=TEST_NAMES.items(), required=False)
    value = forms.FloatField(label=_("Value"), required=False)

    def __init__(self, data: Any, *, columns: Sequence[TableColumn]) -> None:
        super().__init__(data)
        self.columns = {column.key: column for column in columns}
        profiles, scores, several = [], [], len({column.answers for column in columns}) > 1
        for column in columns:
            where = f" ({column.answers.part.title})" if several else ""
            if isinstance(column, ProfileColumn):
                profiles += [(f"{column.key}={n}", name + where) for n, (_number, name) in enumerate(column.choices)]
            else:
                scores.append((column.key, column.title + where))
        self.fields["profile"].choices = [("", _("Any")), *profiles]  # type: ignore[attr-defined]
        self.fields["score"].choices = [("", _("Any")), *scores]  # type: ignore[attr-defined]
        for name in ["profile"] * (not profiles) + ["score", "test", "value"] * (not scores):
            del self.fields[name]

    def clean(self) -> None:
        if self.cleaned_data.get("score") and self.cleaned_data.get("value") is None and "value" not in self.errors:
            self.add_error("value", _("Give the number to compare the score with."))

    @property
    def filtered(self) -> TableColumn | None:
        return self.columns.get(self.cleaned_data.get("score", "")) if self.is_valid() else None

    def select(self, students: list[Listed]) -> list[Listed]:
        if not self.is_valid():
            return students
        data, masks = self.cleaned_data, []
        if data.get("profile"):
            key, _equals, place = data["profile"].rpartition("=")
            masks.append(self.columns[key].ranks() == int(place))
        if self.filtered:
            masks.append(TESTS[data["test"] or "least"](self.filtered.ranks().round(2), data["value"]))
        if masks:
            kept = np.all(masks, axis=0)
            students = [each for each in students if each.row is not None and kept[each.row]]
        words = plain_name(data["q"]).split()
        return [each for each in students if all(word in plain_name(each.name) for word in words)]


@results_view
def list_students(request: HttpRequest, round_: Round) -> HttpResponse:
    if not round_.named:
        raise Http404
    respondents, pages = load_respondents(round_), page_parts(request, round_.definition)
    answered = [respondents.of(part) for part in pages.parts] if len(respondents) else []
    by_part = {answers: list_columns(answers) for answers in answered}
    form = StudentsForm(request.GET, columns=[column for columns in by_part.values() for column in columns])

    students = list_named(round_, respondents)
    order = request.GET.get("sort", "name")
    sorted_by = form.columns.get(order.removeprefix("-"))
    selected = sort_students(form.select(students), sorted_by, order)
    page = Paginator(selected, STUDENTS_PER_PAGE).get_page(request.GET.get("page"))

    finished = np.array([each.row for each in page if each.row is not None], dtype=int)
    cells: dict[int | None, list[TableCell]] = {row: [] for row in finished.tolist()}
    remedies = []
    for answers, columns in by_part.items():
        own = list_cells(answers, columns, finished)
        for row, found in zip(finished.tolist(), own, strict=True):
            cells[row] += found
        has_unsure = any(isinstance(cell, ScoreCell) and not cell.score.is_sure for found in own for cell in found)
        if has_unsure or (form.filtered in columns and _unsure(form.filtered)):
            remedies.append((answers.part, length_for_scores(answers)))
    return render_round(
        request,
        round_,
        "reports/students.html",
        form=form,
        pages=pages,
        page=page,
        total=len(students),
        order=order,
        parts=[(answers.part, columns) for answers, columns in by_part.items() if columns],
        width=len(form.columns),
        students=[(each, cells.get(each.row)) for each in page],
        left_out=_unsure(form.filtered),
        remedies=remedies,
    )


def list_named(round_: Round, respondents: Respondents) -> list[Listed]:
    rows = {pk: row for row, pk in enumerate(respondents.ids)}
    found, groups = rows_in_view(round_).values_list("pk", "name", F("shown_group")), name_groups(round_)
    return [Listed(pk, name, rows.get(pk), groups.get(group, "")) for pk, name, group in found]


def _unsure(column: TableColumn | None) -> int:
    return column.unsure if isinstance(column, ScoreColumn) else 0


def sort_students(students: list[Listed], column: TableColumn | None, order: str) -> list[Listed]:
    """Those without a figure that can be relied on come last, whichever way it goes."""
    falling, by_name = order.startswith("-"), sorted(students, key=lambda each: (name_order(each.name), each.pk))
    if order.removeprefix("-") == "group":
        places = {name: name_order(name) for name in {each.group for each in students}}
        return sorted(by_name, key=lambda each: places[each.group], reverse=falling)
    if column is None:
        return by_name[::-1] if falling else by_name
    ranks = np.nan_to_num(column.ranks() * (-1 if falling else 1), nan=np.inf).tolist()
    return sorted(by_name, key=lambda each: (True, 0) if each.row is None else (False, ranks[each.row]))


@results_view
def show_student(request: HttpRequest, round_: Round, attempt_id: str) -> HttpResponse:
    attempt, pages = get_named_attempt(round_, attempt_id), page_parts(request, round_.definition)
    parts = describe_student(attempt, load_respondents(round_), pages.parts)
    return render_round(request, round_, "reports/student.html", attempt=attempt, parts=parts, pages=pages)
