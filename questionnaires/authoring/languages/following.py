"""What becomes of translations when the original is edited."""

from collections.abc import Hashable
from dataclasses import replace

from django.utils.translation import gettext as _

from ...schema.definition import Definition
from ...schema.overlaying import with_translations
from ...schema.passages import Passage, TextPiece, list_passages
from ...schema.translations import Phrasing, Phrasings, Translation
from ..presets import translate_ready


def follow_translations(before: Definition, after: Definition, notes: list[str]) -> Definition:
    """A new text takes the translation of one like it, or a ready scale's. A changed one keeps what it had, which is
    then to be checked, since it names the original that it was written for."""
    if not after.translations:
        return with_translations(after, ())
    edit = TextEdit(before, after)
    translations = tuple(map(edit.follow, after.translations))
    if any(edit.outdates(translation) for translation in translations):
        notes.append(_("Check the translations of what you changed, under Languages. Until then they are not used."))
    return with_translations(after, translations)


class TextEdit:
    def __init__(self, before: Definition, after: Definition) -> None:
        self.before, self.after = before, after
        self.old, self.new = list_passages(before), list_passages(after)
        self.old_originals = {passage.key: passage.original for passage in self.old}
        self.fresh = [passage for passage in self.new if self.old_originals.get(passage.key) != passage.original]

    def follow(self, translation: Translation) -> Translation:
        earlier, texts = self.before.find_translation(translation.language), translation.texts
        kept = {passage.key: texts[passage.key] for passage in self.new if passage.key in texts}
        wanting = self.fresh if earlier else self.new
        wanting = [each for each in wanting if not (each.key in kept and each.holds(kept[each.key]))]
        if not wanting:
            return replace(translation, texts=kept)
        known = _gather(self.old, earlier.texts if earlier else {}) | _gather(self.new, kept)
        renamed = self._find_renamed()
        for passage in wanting:
            if text := known.get(passage.likeness) or self._find_ready(passage, translation.language):
                known[passage.likeness], kept[passage.key] = text, Phrasing(passage.original, text)
            elif renamed.get(passage.key) in texts:
                kept[passage.key] = texts[renamed[passage.key]]
        return replace(translation, texts=kept)

    def outdates(self, translation: Translation) -> bool:
        sources = set(self.old_originals.values())
        changed = [each for each in self.fresh if each.original not in sources and each.key in translation.texts]
        return not all(each.holds(translation.texts[each.key]) for each in changed)

    def _find_ready(self, passage: Passage, language: str) -> str:
        if passage.piece != TextPiece.OPTION or passage.question is None:
            return ""
        return translate_ready(passage.question, self.after.language, language).get(passage.original, "")

    def _find_renamed(self) -> dict[str, str]:
        """A subscale's or a skill's key is its name. By each new key, that of the one that it has replaced."""
        renamed = {}
        for new in self.after.questions:
            if old := self.before.by_code.get(new.code):
                renamed[TextPiece.SUBSCALE.key(new.subscale)] = TextPiece.SUBSCALE.key(old.subscale)
                pairs = zip(new.skills, old.skills, strict=False)
                renamed |= {TextPiece.SKILL.key(name): TextPiece.SKILL.key(was) for name, was in pairs}
        in_use = {passage.key for passage in self.new}
        return {new: old for new, old in renamed.items() if old not in in_use}


def _gather(passages: list[Passage], texts: Phrasings) -> dict[Hashable, str]:
    """Where passages that are alike have been translated differently, the first one's."""
    translated = (each for each in reversed(passages) if each.key in texts and each.holds(texts[each.key]))
    return {each.likeness: texts[each.key].text for each in translated if each.piece != TextPiece.ANSWERS}
