"""Translating the texts that belong to no version. Open rounds follow these at once, as they do the originals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from ...errors import InputError
from ...guiding import guides
from ...models import Attempt, LiveTranslation, Questionnaire, load_definition
from ...models.translations import is_consent
from ...schema.checking import check_translated
from ...schema.languages import ENGLISH_LANGUAGE_NAMES
from ...schema.passages import Passage, TextPiece
from ...schema.translations import Phrasing, Phrasings

LEVELS = ("low", "middle", "high")


class LiveTexts:
    def __init__(self, questionnaire: Questionnaire, subscales: Iterable[tuple[str, str]] = ()) -> None:
        """`subscales` are those that the draft adds to the published ones, each with its part's code."""
        self.questionnaire = questionnaire
        self.stored = {each.language: each for each in questionnaire.live_translations.all()}
        published = ((part.code, name) for part in questionnaire.definition.parts for name in part.subscales)
        self.words = guides().list_words(questionnaire) + _list_advice(questionnaire, {*published, *subscales})
        rounds = questionnaire.rounds.filter(sealed=False).exclude(consent="").order_by("pk")
        started = rounds.annotate(is_started=Exists(Attempt.objects.filter(round=OuterRef("pk"))))
        self.rounds = list(started.values_list("pk", "name", "consent", "version_id", "is_started"))

    def translation(self, language: str) -> LiveTranslation:
        return self.stored.get(language) or LiveTranslation(questionnaire=self.questionnaire, language=language)

    def passages(self, language: str) -> list[Passage]:
        """Of consent texts, those that can be read in this language: a round keeps its version's languages."""
        passages = list(self.words)
        for pk, name, consent, version_id, is_started in self.rounds:
            if language in load_definition(version_id).languages:
                passage = Passage(TextPiece.CONSENT, TextPiece.CONSENT.key(pk), consent, name)
                phrase = self.translation(language).find(consent, passage.key)
                is_agreed = is_started and phrase is not None and bool(phrase.text) and passage.holds(phrase)
                passages.append(replace(passage, is_fixed=is_agreed))
        return passages

    def phrases(self, language: str) -> Phrasings:
        translation = self.translation(language)
        found = {passage.key: translation.find(passage.original, passage.key) for passage in self.passages(language)}
        return {key: phrase for key, phrase in found.items() if phrase and phrase.text}

    def rewritten(self, language: str, changes: Phrasings) -> Phrasings:
        """All that is to be stored. Each passage gets its own copy of what it had, so that a round that has begun
        keeps its consent. The same words in an earlier model follow the change."""
        phrases = self.translation(language).phrases | self.phrases(language)
        by_source = {phrase.source: phrase for key, phrase in changes.items() if not is_consent(key)}
        followed = {key: each if is_consent(key) else by_source.get(each.source, each) for key, each in phrases.items()}
        return followed | changes


def _list_advice(questionnaire: Questionnaire, subscales: set[tuple[str, str]]) -> list[Passage]:
    return [
        Passage(
            TextPiece.ADVICE,
            TextPiece.ADVICE.key(advice.part, advice.subscale, level),
            text,
            f"{advice.subscale}, {level}",
        )
        for advice in questionnaire.advice.filter(is_shown=True).order_by("pk")
        for level in LEVELS
        if (advice.part, advice.subscale) in subscales and (text := getattr(advice, level))
    ]


def export_live(questionnaire: Questionnaire, *, with_profiles: bool) -> dict[str, list[Phrasing]]:
    """For a questionnaire file, by language. Only of the words that it can hold, so never of a round's consent."""
    if not (stored := list(questionnaire.live_translations.order_by("language"))):
        return {}
    originals = [text for texts in questionnaire.advice.order_by("pk").values_list(*LEVELS) for text in texts]
    originals += [each.original for each in guides().list_words(questionnaire)] if with_profiles else []
    found = {each.language: map(each.find, dict.fromkeys(originals)) for each in stored}
    return {language: [phrase for phrase in phrases if phrase and phrase.text] for language, phrases in found.items()}


def check_live(written: Mapping[str, Sequence[Phrasing]]) -> None:
    for language, phrases in written.items():
        if language not in ENGLISH_LANGUAGE_NAMES:
            raise InputError(_("“%(code)s” is not a language that EDUFORM knows.") % {"code": language[:20]})
        for phrase in phrases:
            for text in phrase:
                check_translated(TextPiece.ADVICE, text)


def adopt_live(questionnaire_id: int, written: Mapping[str, Sequence[Phrasing]]) -> None:
    """Into a new questionnaire that has its advice and models."""
    if not written:
        return
    questionnaire = Questionnaire.objects.get(pk=questionnaire_id)
    subscales = questionnaire.advice.values_list("part", "subscale")
    words = guides().list_words(questionnaire)
    originals = {each.key: each.original for each in words + _list_advice(questionnaire, set(subscales))}
    for language, phrases in written.items():
        by_source = {phrase.source: phrase for phrase in phrases}
        texts = {key: by_source.pop(original) for key, original in originals.items() if original in by_source}
        # The rest are of hidden scores, and are found by their words once those are shown.
        texts |= {TextPiece.ADVICE.key(number): phrase for number, phrase in enumerate(by_source.values())}
        questionnaire.live_translations.create(language=language, texts=texts)
