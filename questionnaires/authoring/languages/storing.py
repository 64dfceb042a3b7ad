"""Changing a draft's languages and translations."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from ...errors import InputError
from ...models import Questionnaire
from ...schema.definition import Definition
from ...schema.languages import ENGLISH_LANGUAGE_NAMES
from ...schema.passages import LIVE
from ...schema.translations import Phrasings, Translation
from ..drafts import editing
from .rows import DraftOriginals
from .weighing import Offer, Weighing

MOST_TRIES = 5


class Overtaken(InputError):
    def __init__(self) -> None:
        super().__init__(_("Someone else is changing the questionnaire just now. Save again."))


def add_language(questionnaire: Questionnaire, language: str) -> None:
    """One that is published comes back with its translation."""
    if language not in ENGLISH_LANGUAGE_NAMES:
        raise InputError(_("Choose a language."))
    with editing(questionnaire) as draft:
        if language not in draft.definition.languages:
            translation = draft.questionnaire.definition.find_translation(language) or Translation(language)
            draft.definition = replace(draft.definition, translations=(*draft.definition.translations, translation))


def remove_language(questionnaire: Questionnaire, language: str) -> None:
    """Its live translation stays, for the rounds that have it and for Undo."""
    with editing(questionnaire) as draft:
        kept = (each for each in draft.definition.translations if each.language != language)
        draft.definition = replace(draft.definition, translations=tuple(kept))


def take_offers(
    questionnaire: Questionnaire, language: str, offers: Sequence[Offer], *, apart: bool = False, whole: bool = False
) -> Weighing:
    """Store those that can be taken or, with `whole`, all or none. They are weighed outside the lock, and again if
    someone has come between."""
    for _try in range(MOST_TRIES):
        copy = Questionnaire.objects.get(pk=questionnaire.pk)
        originals = DraftOriginals(copy, copy.draft)
        weighing = Weighing(
            originals.rows(language, apart=apart) if originals.definition.find_translation(language) else []
        )
        weighing.weigh(offers)
        is_refused = whole and any(each.is_held or each.is_lost for each in weighing.weighed)
        if is_refused or not (changes := weighing.changes):
            return weighing
        try:
            _store(copy, originals, language, changes)
        except Overtaken:
            continue
        return weighing
    raise Overtaken


def _store(copy: Questionnaire, originals: DraftOriginals, language: str, changes: Phrasings) -> None:
    live = {key: phrase for key, phrase in changes.items() if key.partition(":")[0] in LIVE}
    definition = rephrase(originals.definition, language, {key: changes[key] for key in changes.keys() - live})
    texts = originals.live.rewritten(language, live)
    with editing(copy) as draft:
        # Every save raises the revision, also one of live texts alone.
        if draft.questionnaire.draft_revision != copy.draft_revision:
            raise Overtaken
        draft.definition = definition
        if texts:
            copy.live_translations.update_or_create(language=language, defaults={"texts": texts})


def rephrase(definition: Definition, language: str, changes: Phrasings) -> Definition:
    """A language that it lacks is added."""
    old = definition.find_translation(language) or Translation(language)
    new = Translation(language, {key: phrase for key, phrase in sorted((old.texts | changes).items()) if phrase.text})
    by_language = {each.language: each for each in (*definition.translations, new)}
    return replace(definition, translations=tuple(by_language.values()))
