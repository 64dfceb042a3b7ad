"""What there is to translate into one language, as rows. Passages that are alike share one."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ...models import Questionnaire
from ...schema.definition import Definition
from ...schema.languages import ENGLISH_LANGUAGE_NAMES, OWN_LANGUAGE_NAMES
from ...schema.passages import LIVE, Passage, TextPiece, list_passages
from ...schema.translations import Phrasing, Phrasings
from ..forms import tidy_text
from .live import LiveTexts

PIECE_NAMES = {
    TextPiece.TITLE: gettext_lazy("Title"),
    TextPiece.INTRODUCTION: gettext_lazy("Introduction"),
    TextPiece.STEM: gettext_lazy("Stem"),
    TextPiece.WORDING: gettext_lazy("Question"),
    TextPiece.IMAGE: gettext_lazy("Image’s description"),
    TextPiece.OPTION: gettext_lazy("Option"),
    TextPiece.FEEDBACK: gettext_lazy("Feedback"),
    TextPiece.ANSWERS: gettext_lazy("Right answers, one on each line"),
    TextPiece.EXPLANATION: gettext_lazy("Explanation"),
    TextPiece.SUBSCALE: gettext_lazy("Subscale"),
    TextPiece.SKILL: gettext_lazy("Skill"),
    TextPiece.PROFILE: gettext_lazy("Profile’s name"),
    TextPiece.PORTRAIT: gettext_lazy("Profile’s explanation"),
    TextPiece.ADVICE: gettext_lazy("Advice"),
    TextPiece.CONSENT: gettext_lazy("Consent"),
}


def digest_text(text: str) -> str:
    return hashlib.sha256(tidy_text(text).encode()).hexdigest()[:8]


class Stamp(NamedTuple):
    """Digests of what a row held when it was shown or downloaded. One that is not known is empty."""

    original: str = ""
    text: str = ""

    def __str__(self) -> str:
        return f"s{self.original}-{self.text}"  # The letter keeps a spreadsheet from reading it as a number.

    @classmethod
    def read(cls, written: str) -> "Stamp":
        original, _dash, text = written.strip().lower().removeprefix("s").partition("-")
        return cls(original, text) if len(original) == len(text) == 8 else cls()


@dataclass(frozen=True, eq=False)
class TranslationRow:
    passages: list[Passage]
    phrase: Phrasing | None

    @property
    def first(self) -> Passage:
        return self.passages[0]

    @property
    def text(self) -> str:
        return self.phrase.text if self.phrase else ""

    @property
    def is_missing(self) -> bool:
        return self.phrase is None and self.first.has_words

    @property
    def is_outdated(self) -> bool:
        return self.phrase is not None and not self.first.holds(self.phrase)

    @property
    def is_gap(self) -> bool:
        return self.is_missing or self.is_outdated

    @property
    def is_live(self) -> bool:
        return self.first.piece in LIVE

    @cached_property
    def stamp(self) -> Stamp:
        return Stamp(digest_text(self.first.original), digest_text(self.text))

    @property
    def where(self) -> str:
        first, others = self.first, len(self.passages) - 1
        owner = "" if first.owner == first.original else first.owner
        place = " · ".join(filter(None, [str(PIECE_NAMES[first.piece]), owner]))
        return _("%(place)s, and %(count)d more") % {"place": place, "count": others} if others else place


def gather_rows(passages: list[Passage], phrases: Phrasings, *, apart: bool = False) -> list[TranslationRow]:
    """`apart` gives each passage of the definition a row, so that the same words can be translated in two ways."""
    rows: dict[Hashable, TranslationRow] = {}
    for passage in passages:
        phrase = phrases.get(passage.key)
        shared = passage.key if apart and passage.piece not in LIVE else (passage.likeness, phrase)
        if shared not in rows:
            rows[shared] = TranslationRow([], phrase)
        rows[shared].passages.append(passage)
    return list(rows.values())


class DraftOriginals:
    """All of a draft's and its questionnaire's texts, read once for any number of languages."""

    def __init__(self, questionnaire: Questionnaire, definition: Definition) -> None:
        self.definition, self.passages = definition, list_passages(definition)
        subscales = [(part.code, name) for part in definition.parts for name in part.subscales]
        self.live = LiveTexts(questionnaire, subscales)

    def rows(self, language: str, *, apart: bool = False) -> list[TranslationRow]:
        translation = self.definition.find_translation(language)
        phrases = (translation.texts if translation else {}) | self.live.phrases(language)
        return gather_rows(self.passages + self.live.passages(language), phrases, apart=apart)


@dataclass(frozen=True)
class Gaps:
    language: str
    total: int
    missing: int
    outdated: int
    live: int  # of those two, the ones in profiles' words, advice and consent texts

    @classmethod
    def among(cls, language: str, rows: list[TranslationRow]) -> "Gaps":
        return cls(
            language,
            total=sum(row.phrase is not None or row.is_missing for row in rows),
            missing=sum(row.is_missing for row in rows),
            outdated=sum(row.is_outdated for row in rows),
            live=sum(row.is_gap for row in rows if row.is_live),
        )

    @property
    def name(self) -> str:
        return ENGLISH_LANGUAGE_NAMES[self.language]

    @property
    def own_name(self) -> str:
        return OWN_LANGUAGE_NAMES[self.language]

    @property
    def count(self) -> int:
        return self.missing + self.outdated

    @property
    def done(self) -> int:
        return self.total - self.count


def find_gaps(questionnaire: Questionnaire, definition: Definition) -> list[Gaps]:
    """For each of the definition's translations."""
    if not definition.translations:
        return []
    originals = DraftOriginals(questionnaire, definition)
    return [Gaps.among(language, originals.rows(language)) for language in definition.languages[1:]]
