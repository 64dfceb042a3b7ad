from functools import cached_property

from django.db import models

from ..schema.passages import TextPiece
from ..schema.translations import Phrasing, Phrasings
from .questionnaires import Questionnaire


class LiveTranslation(models.Model):
    """Of the texts that belong to no version: profiles' words, advice and rounds' consent texts.

    A text without a phrase of its own takes that of one with the same words. So a translation serves the next fit's
    profile of that name too, and the next round's consent.
    """

    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="live_translations")
    language = models.CharField(max_length=20)
    texts = models.JSONField(default=dict)  # as in a definition's translation; an empty text is one that was removed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["questionnaire", "language"], name="one_live_translation_each")]

    def __str__(self) -> str:
        return self.language

    @cached_property
    def phrases(self) -> Phrasings:
        return {key: Phrasing(*pair) for key, pair in self.texts.items()}

    @cached_property
    def _by_source(self) -> dict[tuple[bool, str], Phrasing]:
        """Of several rounds' phrases, the latest round's."""
        keys = sorted(self.phrases, key=lambda key: (len(key), key))
        return {(is_consent(key), self.phrases[key].source): self.phrases[key] for key in keys}

    def find(self, original: str, key: str = "") -> Phrasing | None:
        """One that was written for this original or, failing that, the one that the key had before."""
        own = self.phrases.get(key)
        if own and own.source == original:
            return own
        return self._by_source.get((is_consent(key), original), own)


def is_consent(key: str) -> bool:
    return key.startswith(TextPiece.CONSENT)
