"""Messages for the code that also runs without a site, as the file readers and the Python interface do."""

from typing import Any

from django.conf import global_settings, settings
from django.conf.locale import LANG_INFO
from django.utils import translation


def gettext(message: str) -> str:
    return translation.gettext(message) if settings.configured else message


def get_language() -> str:
    return (translation.get_language() or "en")[:2] if settings.configured else "en"


def is_right_to_left(language: str) -> bool:
    """Not by LANG_INFO, which says so of Azerbaijani too."""
    return language in global_settings.LANGUAGES_BIDI


def describe_languages() -> dict[str, Any]:
    """Django's LANG_INFO."""
    return LANG_INFO
