from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

PAGE_LENGTH = 100


def load_page(rows: QuerySet[Any], ids: list[int], number: str | None) -> "Page[Any]":
    """One page of the ids, as their rows."""
    page: Page[Any] = Paginator(ids, PAGE_LENGTH).get_page(number)
    loaded = rows.in_bulk(page.object_list)
    page.object_list = [loaded[pk] for pk in page.object_list if pk in loaded]
    return page
