"""In what two versions' translations differ."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from ...schema.definition import Definition
from ...schema.languages import ENGLISH_LANGUAGE_NAMES
from ...schema.passages import Passage, list_passages
from ...schema.translations import Phrasings

MOST_LISTED = 200


class Rephrasing(NamedTuple):
    original: str
    before: str
    after: str  # the same as before, if it has only been checked


@dataclass(frozen=True)
class EditedLanguage:
    language: str
    changes: list[Rephrasing]
    is_new: bool = False
    is_removed: bool = False

    @property
    def name(self) -> str:
        return ENGLISH_LANGUAGE_NAMES[self.language]

    @property
    def title(self) -> str:
        return (_("New language: %(name)s") if self.is_new else _("Translation: %(name)s")) % {"name": self.name}

    @property
    def listed(self) -> list[Rephrasing]:
        return self.changes[:MOST_LISTED]

    @property
    def unlisted(self) -> int:
        return len(self.changes) - len(self.listed)


def compare_languages(old: Definition, new: Definition) -> list[EditedLanguage]:
    if old.translations == new.translations:
        return []
    passages, edited = list_passages(new), []
    for translation in new.translations:
        earlier = old.find_translation(translation.language)
        changes = compare_phrases(passages, earlier.texts if earlier else {}, translation.texts)
        if changes or not earlier:
            edited.append(EditedLanguage(translation.language, changes, is_new=not earlier))
    removed = (each.language for each in old.translations if not new.find_translation(each.language))
    return edited + [EditedLanguage(language, [], is_removed=True) for language in removed]


def compare_phrases(passages: list[Passage], old: Phrasings, new: Phrasings) -> list[Rephrasing]:
    """Each change once. A phrase that has only followed its text to another code is none."""
    known, changes = set(old.values()), []
    for passage in passages:
        before, after = old.get(passage.key), new.get(passage.key)
        is_moved = after in known and (before is None or not passage.holds(before))
        if before != after and not is_moved:
            changes.append(Rephrasing(passage.original, before.text if before else "", after.text if after else ""))
    return list(dict.fromkeys(changes))
