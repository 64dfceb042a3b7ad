from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.access import get_belonging
from questionnaires.anonymity import reason_to_withhold
from questionnaires.models import Round

from .source import Source
from .tables import TABLES
from .writing import attachment, write_csv


@require_safe
@never_cache
def download_table(request: HttpRequest, pk: int, table: str) -> HttpResponseBase:
    round_ = get_belonging(request, Round.objects.all(), pk)
    if table not in TABLES:
        raise Http404
    if reason := reason_to_withhold(round_):
        messages.error(request, reason)
        return redirect(round_)
    return StreamingHttpResponse(
        write_csv(TABLES[table](Source(round_))),
        content_type="text/csv; charset=utf-8",
        headers=attachment(round_.name, f"-{table}.csv"),
    )
