"""Laying a translation over a definition. A text whose translation is missing, or is to be checked, stays as it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from .definition import Definition, Part, Question
from .passages import OF_MARKING, OF_OPTIONS, OF_QUESTIONS, Passage, TextPiece, accepted_lines, list_passages
from .translations import Phrasings, Spoken, Translation


@dataclass(frozen=True, kw_only=True)
class TranslatedQuestion(Question):
    """For showing. Whatever is read from a question's words is read from the original's."""

    language: str
    base: Question = field(hash=False)

    @property
    def original(self) -> Question:
        return self.base

    @cached_property
    def label_numbers(self) -> tuple[float, ...] | None:
        return self.base.label_numbers


def translate(definition: Definition, translation: Translation) -> Definition:
    def say(key: str, original: str) -> str:
        return speak(definition, translation, key, original)

    def translate_part(part: Part) -> Part:
        return replace(
            part,
            title=say(TextPiece.TITLE.key(part.code), part.title),
            introduction=say(TextPiece.INTRODUCTION.key(part.code), part.introduction),
            questions=tuple(_translate_question(question, translation, say) for question in part.questions),
        )

    return replace(
        definition,
        title=say(TextPiece.TITLE.key(), definition.title),
        introduction=say(TextPiece.INTRODUCTION.key(), definition.introduction),
        parts=tuple(map(translate_part, definition.parts)),
    )


def speak(definition: Definition, translation: Translation, key: str, original: str) -> str:
    phrase = translation.texts.get(key)
    if phrase and phrase.source == original:
        return Spoken(phrase.text, translation.language)
    return Spoken(original, definition.language) if original else ""


def _translate_question(question: Question, translation: Translation, say: Callable[[str, str], str]) -> Question:
    code = question.code
    options = tuple(
        replace(
            option,
            label=say(TextPiece.OPTION.key(code, option.code), option.label),
            feedback=say(TextPiece.FEEDBACK.key(code, option.code), option.feedback),
        )
        for option in question.options
    )
    values: dict[str, Any] = {each.name: getattr(question, each.name) for each in fields(Question)}
    values |= {
        "stem": say(TextPiece.STEM.key(code), question.stem),
        "text": say(TextPiece.WORDING.key(code), question.text),
        "image_alt": say(TextPiece.IMAGE.key(code), question.image_alt),
        "explanation": say(TextPiece.EXPLANATION.key(code), question.explanation),
        "options": options,
    }
    if accepted := _accepted(question, translation):
        values |= {"key": Spoken(accepted[0], translation.language), "also_right": question.keys}
    return TranslatedQuestion(**values, language=translation.language, base=question)


def _accepted(question: Question, translation: Translation) -> list[str]:
    if not (lines := accepted_lines(question)):
        return []
    key = TextPiece.ANSWERS.key(question.code)
    phrase = translation.texts.get(key)
    is_current = phrase and Passage(TextPiece.ANSWERS, key, lines).holds(phrase)
    return phrase.text.split("\n") if phrase and is_current else []


def with_translations(definition: Definition, translations: tuple[Translation, ...]) -> Definition:
    """Each question learns what they accept as right, since a mark does not depend on the student's language."""

    def learn(question: Question) -> Question:
        keys = tuple(dict.fromkeys(key for each in translations for key in _accepted(question, each)))
        return question if keys == question.translated_keys else replace(question, translated_keys=keys)

    parts = tuple(replace(part, questions=tuple(map(learn, part.questions))) for part in definition.parts)
    return replace(definition, parts=parts, translations=translations)


def recode_phrases(definition: Definition, code: str, new_code: str, options: Mapping[str, str]) -> Definition:
    """For a question that gets another code. `options` has the new code of each option that is left."""
    moves = {piece.key(code): piece.key(new_code) for piece in OF_QUESTIONS}
    moves |= {piece.key(code, old): piece.key(new_code, new) for piece in OF_OPTIONS for old, new in options.items()}
    vacated = {*moves, *moves.values()}

    def move(texts: Phrasings) -> Phrasings:
        staying = {key: phrase for key, phrase in texts.items() if key not in vacated}
        return staying | {new: texts[old] for old, new in moves.items() if old in texts}

    moved = (replace(each, texts=move(each.texts)) for each in definition.translations)
    return replace(definition, translations=tuple(moved))


def follow_marking(corrected: Definition, later: Definition) -> Definition:
    """What has taken a later version's keys and explanations takes their translations too. A language that the later
    one has dropped keeps its own, or its students would lose their marks."""
    if not corrected.translations:
        return corrected
    theirs = {passage.key: passage.original for passage in list_passages(later) if passage.piece in OF_MARKING}
    following = {each.key for each in list_passages(corrected) if theirs.get(each.key) == each.original}

    def follow(translation: Translation) -> Translation:
        if (newer := later.find_translation(translation.language)) is None:
            return translation
        own = {key: phrase for key, phrase in translation.texts.items() if key not in following}
        return replace(translation, texts=own | {key: newer.texts[key] for key in following & newer.texts.keys()})

    return with_translations(corrected, tuple(map(follow, corrected.translations)))
