from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.access import get_belonging
from questionnaires.models import Round

from .source import Source
from .tables import TABLES
from .writing import write_csv


@require_safe
@never_cache
def download_table(request: HttpRequest, pk: int, table: str) -> StreamingHttpResponse:
    round_ = get_belonging(request, Round.objects.all(), pk)
    if table not in TABLES:
        raise Http404
    name = f"{slugify(round_.name, allow_unicode=True)[:60] or 'round'}-{table}.csv"
    return StreamingHttpResponse(
        write_csv(TABLES[table](Source(round_))),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or ""},
    )
