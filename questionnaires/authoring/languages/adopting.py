"""Taking over the translations that another tool's survey has."""

from collections.abc import Mapping
from contextlib import suppress

from django.utils.translation import gettext as _

from ... import markup
from ...errors import InputError
from ...schema.checking import check_translated
from ...schema.definition import Definition
from ...schema.languages import ENGLISH_LANGUAGE_NAMES, MOST_LANGUAGES, match_language
from ...schema.passages import Passage, list_passages
from ...schema.translations import Phrasing, Phrasings
from ..drafts import Draft
from .storing import rephrase


def adopt_translation(draft: Draft, own: Definition, other: Definition, name: str, codes: Mapping[str, str]) -> None:
    """`own` and `other` are the survey in the draft's language and in the one of this name. `codes` has the draft's
    code for each of its questions that was taken."""
    language, definition = match_language([name], list(ENGLISH_LANGUAGE_NAMES)), draft.definition
    is_full = language not in definition.languages and len(definition.languages) >= MOST_LANGUAGES
    if language in ("", definition.language) or is_full:
        draft.notes.append(_("Its translation “%(name)s” is left out.") % {"name": name[:60]})
        return
    words, earlier = _pair(own, other, codes), definition.find_translation(language)
    found: Phrasings = {}
    for passage in list_passages(definition):
        text = words.get(passage.key if passage.question else (passage.piece, passage.original))
        if text and not (earlier and passage.key in earlier.texts):
            with suppress(InputError):  # One that is too long is shown as a gap.
                check_translated(passage.piece, text)
                found[passage.key] = Phrasing(passage.original, text)
    if found:
        draft.definition = rephrase(definition, language, found)
        message = _("Its %(name)s translation comes along. See what it lacks under Languages.")
        draft.notes.append(message % {"name": ENGLISH_LANGUAGE_NAMES[language]})


def _pair(own: Definition, other: Definition, codes: Mapping[str, str]) -> dict[str | tuple[str, str], str]:
    """A question's texts go by their keys in the draft. The others go by their words, since parts get new codes."""
    theirs, words = {passage.key: passage for passage in list_passages(other)}, dict[str | tuple[str, str], str]()
    has_same_parts = [list(part.by_code) for part in own.parts] == [list(part.by_code) for part in other.parts]
    for passage in list_passages(own):
        # A tool gives the original where it has no translation.
        if (their := theirs.get(passage.key)) is None or their.original == passage.original:
            continue
        if passage.question and passage.owner in codes:
            key = passage.key.replace(passage.piece.key(passage.owner), passage.piece.key(codes[passage.owner]), 1)
            words[key] = _written_like(their, is_plain=passage.question.is_plain)
        elif not passage.question and (has_same_parts or not passage.owner):
            words[passage.piece, passage.original] = their.original
    return words


def _written_like(passage: Passage, *, is_plain: bool) -> str:
    if passage.question is None or passage.question.is_plain == is_plain:
        return passage.original
    return markup.plain_text(passage.original) if is_plain else markup.escape(passage.original)
