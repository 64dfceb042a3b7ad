"""Reading a list of people, with what only Django knows: languages and valid addresses."""

from collections.abc import Sequence
from functools import cache, lru_cache

from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import translation

from ..reading.rosters.entries import RosterReading, read_entries
from ..reading.rosters.headings import heading_key
from ..reading.rosters.layout import RosterLayout, propose_layout, rejoin_names
from ..reading.rosters.rows import RosterRow, decode_list, is_workbook, read_text_rows, read_workbook_rows
from ..schema.languages import ENGLISH_LANGUAGE_NAMES, OWN_LANGUAGE_NAMES

# Those in which a list may name a language, beside the language itself.
OFFICE_LANGUAGES = ("en", "fi", "sv", "de", "fr", "es")


@lru_cache(maxsize=1000)
def find_language(text: str) -> str:
    """The code of "fi", "Finnish", "suomi" or "sv-SE", or "" for none that is known."""
    code = text.strip().lower().replace("_", "-")
    for each in (code, code.partition("-")[0] if len(code.partition("-")[2]) in (2, 3, 4) else ""):
        if each in LANG_INFO:
            return each if each in ENGLISH_LANGUAGE_NAMES else LANG_INFO[each]["fallback"][0]
    return _by_name().get(heading_key(text)) or _by_name().get(heading_key(text.partition("(")[0]), "")


@cache
def _by_name() -> dict[str, str]:
    names = {"chinese": "zh-hans", "zh": "zh-hans", "castellano": "es"}
    names |= {heading_key(name): code for code, name in reversed(OWN_LANGUAGE_NAMES.items())}
    for language in OFFICE_LANGUAGES:
        with translation.override(language):
            names = {
                heading_key(translation.gettext(name)): code for code, name in ENGLISH_LANGUAGE_NAMES.items()
            } | names
    return names


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True


def open_text(text: str) -> list[RosterRow]:
    rows = read_text_rows(text)
    return rejoin_names(rows, find_language) if ", " in text and "\t" not in text else rows


def open_file(content: bytes, *, sheet: str = "", encoding: str = "") -> tuple[list[RosterRow], list[str]]:
    """With notes on how it was read."""
    if is_workbook(content):
        return read_workbook_rows(content, sheet)
    return open_text(decode_list(content, encoding)), []


def guess_layout(rows: Sequence[RosterRow]) -> RosterLayout:
    return propose_layout(rows, find_language)


def read_people(rows: Sequence[RosterRow], layout: RosterLayout | None = None, *, group: str = "") -> RosterReading:
    layout = layout or guess_layout(rows)
    return read_entries(rows, layout, find_language=find_language, is_address=_is_address, group=group)
