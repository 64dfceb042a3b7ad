"""Where the guides come from. A setting names their source, so that no statistics is imported here."""

from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from .guide import Guides


@cache
def guides() -> Guides:
    return import_string(settings.GUIDES)()
