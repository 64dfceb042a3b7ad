from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.access import get_questionnaire, user_id
from questionnaires.errors import InputError

from .building import start_download
from .formats import CONTENT_TYPES, check_writable, is_slow_to_write, write_table
from .joined import WITH_NAMES, WITH_PSEUDONYMS, joined_table
from .views import attachment


@require_safe
@never_cache
def download_joined(request: HttpRequest, pk: int, suffix: str) -> HttpResponseBase:
    questionnaire = get_questionnaire(request, pk, scoped=True)
    if suffix not in CONTENT_TYPES:
        raise Http404
    labels, pseudonyms = "labels" in request.GET, "pseudonyms" in request.GET
    name = WITH_PSEUDONYMS if pseudonyms else WITH_NAMES
    try:
        table = joined_table(questionnaire, labels=labels, pseudonyms=pseudonyms)
        if is_slow_to_write(table, suffix):
            check_writable(table, suffix)
            wanted = {"kind": "questionnaires", "subject_id": pk, "table": name, "suffix": suffix, "labels": labels}
            wanted |= {"pseudonyms": pseudonyms, "scope": questionnaire.scope.digest}
            return redirect(start_download(owner_id=user_id(request), questionnaire=questionnaire, **wanted))
        content = write_table(table, suffix)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("show_change", pk)
    headers = attachment(str(questionnaire), f"-{name}.{suffix}")
    return StreamingHttpResponse(content, content_type=CONTENT_TYPES[suffix], headers=headers)
