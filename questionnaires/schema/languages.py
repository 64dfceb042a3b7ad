"""The languages that a questionnaire can be translated into, and which of them a tag or a name means."""

import re
from collections.abc import Iterable, Sequence

from ..translating import describe_languages
from .definition import LANGUAGES, fold

MOST_LANGUAGES = 20

_KNOWN = {code: info for code, info in describe_languages().items() if "name" in info}
ENGLISH_LANGUAGE_NAMES: dict[str, str] = {code: info["name"] for code, info in _KNOWN.items()}
OWN_LANGUAGE_NAMES: dict[str, str] = {
    code: LANGUAGES.get(code) or info["name_local"][0].title() + info["name_local"][1:] for code, info in _KNOWN.items()
}
_ALIASES = {
    **{code: info["fallback"][0] for code, info in describe_languages().items() if "name" not in info},
    **{fold(name): code for names in (ENGLISH_LANGUAGE_NAMES, OWN_LANGUAGE_NAMES) for code, name in names.items()},
}
# Whoever asks for one of the two written standards can read the other.
_NORWEGIAN = {"nb": "no", "nn": "no"}


def match_language(wishes: Iterable[str], offered: Sequence[str]) -> str:
    """The offered one for the first wish that can be met, or "". A wish is like "fi", "fi-FI", "es_mx" or "Suomi"."""
    for wish in filter(None, wishes):
        tag = _as_tag(wish)
        pieces = tag.split("-")
        wider = ["-".join(pieces[:length]) for length in range(len(pieces), 0, -1)]
        found = [code for code in wider if code in offered] or [code for code in offered if _root(code) == _root(tag)]
        if found:
            return found[0]
    return ""


def _as_tag(wish: str) -> str:
    """Survey tools write "Français (fr)"."""
    folded = fold(wish[:100])
    name, _bracket, rest = folded.partition("(")
    for each in (folded, rest.rstrip(")").replace("_", "-"), name.strip().replace("_", "-")):
        if each in _ALIASES:
            return _ALIASES[each]
        if re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]+)*", each):
            return each
    return ""


def _root(tag: str) -> str:
    first = tag.partition("-")[0]
    return _NORWEGIAN.get(first, first)


def interface_language(language: str, own: str) -> str:
    """That of the buttons and messages: ours for "es-mx", and for Swedish the questionnaire's own."""
    return _root(language) if _root(language) in LANGUAGES else own
