import logging

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from questionnaires.models import Round

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
@never_cache
def check_health(request: HttpRequest) -> JsonResponse:
    try:
        Round.objects.exists()
    except (DatabaseError, InterfaceError) as error:
        logger.error("The database cannot be read: %s", error)
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
