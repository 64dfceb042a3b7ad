"""Whether students can come from an LMS. A setting names who knows, since that is a layer above."""

from django.conf import settings
from django.utils.module_loading import import_string


def has_platforms() -> bool:
    return import_string(settings.PLATFORM_CHECK)()
