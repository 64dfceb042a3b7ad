"""A round's personal links, for a mail merge."""

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.mailing.choosing import choose_seats
from questionnaires.mailing.views import personal_link

from .formats import CONTENT_TYPES, write_table
from .views import attachment
from .writing import Cells, ExportColumn, ExportTable


@require_safe
@never_cache
def download_links(request: HttpRequest, pk: int, suffix: str) -> HttpResponseBase:
    chosen = choose_seats(request, pk)
    if suffix not in ("csv", "xlsx"):
        raise Http404
    wanted = chosen.seats.filter(finished=False) if "unfinished" in request.GET else chosen.seats
    seats = list(wanted.select_related("participant", "group").order_by("group__name", "participant__name", "pk"))
    cells: Cells = {
        "name": [seat.participant.name for seat in seats],
        "student_id": [seat.participant.student_id for seat in seats],
        "email": [seat.participant.email for seat in seats],
        "group": [seat.group.name if seat.group else "" for seat in seats],
        "language": [seat.participant.language for seat in seats],
        "link": [personal_link(request, seat) for seat in seats],
        "code": ["" if seat.used else seat.printed_code for seat in seats],
    }
    table = ExportTable([ExportColumn(name, "") for name in cells], iter([cells]), len(seats))
    headers = attachment(f"{chosen.round} {chosen.group or ''}", f"-links.{suffix}")
    return StreamingHttpResponse(write_table(table, suffix), content_type=CONTENT_TYPES[suffix], headers=headers)
