"""A round's groups as a table, for handing their links on."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from questionnaires.access import get_round
from questionnaires.running.links import student_link

from ..exports.writing import Cells, ExportColumn, ExportTable, write_csv


@require_safe
def download_group_links(request: HttpRequest, pk: int) -> HttpResponse:
    round_ = get_round(request, pk)
    groups = list(round_.groups_in_scope)
    columns = [ExportColumn("group", "The group's name"), ExportColumn("link", "The link for its students")]
    cells: Cells = {
        "group": [group.name for group in groups],
        "link": [student_link(request, round_, group).address for group in groups],
    }
    return HttpResponse(
        write_csv(ExportTable(columns, iter([cells]), len(groups))),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="group-links.csv"'},
    )
