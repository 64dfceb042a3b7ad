from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from ..models import Questionnaire, Round


def open_round(questionnaire: Questionnaire, *, name: str, full_form_percent: int = 0) -> Round:
    return questionnaire.rounds.create(
        version=questionnaire.latest_version, name=name, full_form_percent=full_form_percent
    )


def set_open(round_: Round, *, is_open: bool) -> None:
    if is_open != round_.is_open:
        round_.closes_at = None if is_open else timezone.now()
        round_.save(update_fields=["closes_at"])


def student_link(request: HttpRequest, round_: Round) -> str:
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL + round_.student_path
    return request.build_absolute_uri(round_.student_path)
