"""Messages for the code that also runs without a site, as the file readers and the Python interface do."""

from django.conf import settings
from django.utils import translation


def gettext(message: str) -> str:
    return translation.gettext(message) if settings.configured else message
