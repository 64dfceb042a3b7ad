from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string

from questionnaires.reading.limits import MOST_BYTES


def explain_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    context = {
        "is_unknown_host": isinstance(exception, DisallowedHost),
        "is_too_large": isinstance(exception, RequestDataTooBig),
        "has_too_many_fields": isinstance(exception, TooManyFieldsSent | TooManyFilesSent),
        "most_text": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        "most_file": MOST_BYTES,
    }
    return HttpResponseBadRequest(render_to_string("400.html", context))
