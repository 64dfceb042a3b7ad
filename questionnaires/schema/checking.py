"""What makes a definition sound, wherever it comes from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ..errors import InputError
from ..translating import gettext as _
from .definition import CODE, LANGUAGES, MOST_QUESTIONS, RESERVED_CODES, Condition, Definition, Question, fold
from .kinds.text import LONGEST_LINE
from .languages import ENGLISH_LANGUAGE_NAMES, MOST_LANGUAGES
from .passages import TextPiece

MOST_PARTS, MOST_KEYS, MOST_POINTS, LARGEST_NUMBER = 30, 50, 1000, 1e100
LONGEST_TITLE, LONGEST_WORDING, LONGEST_INTRODUCTION = 200, 2000, 10_000
LONGEST_TRANSLATIONS: dict[str, int] = {
    TextPiece.TITLE: LONGEST_TITLE,
    TextPiece.SUBSCALE: LONGEST_TITLE,
    TextPiece.PROFILE: LONGEST_TITLE,
    TextPiece.INTRODUCTION: LONGEST_INTRODUCTION,
    TextPiece.CONSENT: LONGEST_INTRODUCTION,
    TextPiece.ANSWERS: MOST_KEYS * (LONGEST_LINE + 1),
}


def check_definition(definition: Definition) -> None:
    if len(definition.questions) > MOST_QUESTIONS or len(definition.parts) > MOST_PARTS:
        message = _("A questionnaire can have at most %(questions)d questions in %(parts)d parts.")
        raise InputError(message % {"questions": MOST_QUESTIONS, "parts": MOST_PARTS})
    if definition.language not in LANGUAGES:
        raise InputError(_("The language must be one of: %(codes)s.") % {"codes": ", ".join(LANGUAGES)})
    for title, introduction in [
        (definition.title, definition.introduction),
        *((p.title, p.introduction) for p in definition.parts),
    ]:
        _check_text(title, LONGEST_TITLE)
        _check_text(introduction or "-", LONGEST_INTRODUCTION)
    _check_codes(part.code for part in definition.parts)
    _check_codes(question.code for question in definition.questions)
    for question in definition.questions:
        check_question(question)
    _check_conditions(definition)
    _check_translations(definition)
    for part in definition.parts:
        if part.keyed and not part.is_quiz:
            message = _("“%(part)s” has questions with a right answer, so it cannot be a survey. Move them first.")
            raise InputError(message % {"part": part.title})


def reason_not_to_publish(definition: Definition) -> str:
    """What a draft may lack, but a version may not; "" if it is ready."""
    if not definition.questions:
        return _("Add a question first.")
    for part in definition.parts:
        if part.is_quiz and part.questions and not part.keyed:
            message = _(
                "“%(part)s” is a quiz, but no question has a right answer. Give one a key, or make it a survey."
            )
            return message % {"part": part.title}
    return ""


def check_question(question: Question) -> None:
    _check_text(question.text, LONGEST_WORDING)
    _check_text(question.subscale or "-", LONGEST_TITLE)
    for option in question.options:
        for text in (option.code, option.label):
            _check_text(text, LONGEST_WORDING)
    for text in (*question.skills, *([question.image_alt] if question.image else [])):
        _check_text(text, LONGEST_WORDING)
    if question.image and not re.fullmatch(r"[0-9a-f]{32}", question.image):
        raise InputError(_("The image of %(code)s is not one of EDUFORM’s.") % {"code": question.code})
    for text in (question.stem, question.explanation, *(option.feedback for option in question.options)):
        _check_text(text or "-", LONGEST_WORDING)
    figures = (question.least or 0, question.most or 0, question.tolerance)
    if not (all(abs(figure) <= LARGEST_NUMBER for figure in figures) and question.tolerance >= 0):
        raise InputError(_("The range or the tolerance of %(code)s is impossible.") % {"code": question.code})
    question.kind.validate(question)
    if question.has_other and (question.key or question.ordered or not question.options):
        raise InputError(_("%(code)s cannot offer “Other”: only a choice without a key can.") % {"code": question.code})
    if question.may_not_apply and not question.picks_one:
        raise InputError(_("%(code)s cannot offer “Does not apply”.") % {"code": question.code})
    _check_marking(question)


def _check_marking(question: Question) -> None:
    named = {"code": question.code, "most": MOST_POINTS}
    if not all(question.kind.is_key(question, key) for key in question.keys) or len(question.keys) > MOST_KEYS:
        raise InputError(_("The key of %(code)s must be an answer that can be given to it.") % named)
    if question.key and (question.background or question.condition):
        raise InputError(_("%(code)s has a key, so it cannot be background or have a condition.") % named)
    if not 0 <= question.points <= MOST_POINTS:
        raise InputError(_("%(code)s must be worth 0 to %(most)d points.") % named)


def _check_translations(definition: Definition) -> None:
    if len(definition.languages) > MOST_LANGUAGES:
        raise InputError(_("A questionnaire can have at most %(most)d languages.") % {"most": MOST_LANGUAGES})
    for translation in definition.translations:
        if translation.language not in ENGLISH_LANGUAGE_NAMES:
            raise InputError(
                _("“%(code)s” is not a language that EDUFORM knows.") % {"code": translation.language[:20]}
            )
        if definition.languages.count(translation.language) > 1:
            message = _("The questionnaire has a translation into %(name)s already. See its Languages tab.")
            raise InputError(message % {"name": ENGLISH_LANGUAGE_NAMES[translation.language]})
        for piece, phrase in {(key.partition(":")[0], phrase) for key, phrase in translation.texts.items()}:
            _check_text(phrase.source, max(LONGEST_TRANSLATIONS.values()))
            check_translated(piece, phrase.text)


def check_translated(piece: str, text: str) -> None:
    _check_text(text, LONGEST_TRANSLATIONS.get(piece, LONGEST_WORDING))
    if piece == TextPiece.ANSWERS:
        if text.count("\n") >= MOST_KEYS:
            raise InputError(_("Give at most %(most)d right answers.") % {"most": MOST_KEYS})
        for line in text.split("\n"):
            _check_text(line, LONGEST_LINE)


def _check_conditions(definition: Definition) -> None:
    earlier: dict[str, Question] = {}
    for part in definition.parts:
        _check_condition(part.condition, earlier, part.title)
        for question in part.questions:
            _check_condition(question.condition, earlier, question.text)
            earlier[question.code] = question


def _check_condition(condition: Condition | None, earlier: Mapping[str, Question], name: str) -> None:
    if condition is None:
        return
    deciding = earlier.get(condition.question)
    named = {"name": name[:60], "code": condition.question[:60]}
    if deciding is None:
        raise InputError(_("“%(name)s” is asked only after %(code)s, so that question must stand before it.") % named)
    if not condition.options or not set(condition.options) <= deciding.positions.keys():
        raise InputError(_("The condition of “%(name)s” must name options of %(code)s.") % named)
    if (deciding.modelled or deciding.key) and not (deciding.always_ask or deciding.required):
        raise InputError(_("“%(name)s” depends on %(code)s, so that question must always be asked.") % named)


def _check_text(text: str, longest: int) -> None:
    if not text.strip() or len(text) > longest or "\0" in text:
        message = _("“%(text)s” must be text of 1 to %(most)d characters.")
        raise InputError(message % {"text": text[:60].replace("\0", ""), "most": longest})


def _check_codes(codes: Iterable[str]) -> None:
    codes = list(codes)
    counts = Counter(map(fold, codes))
    for code in codes:
        if not CODE.fullmatch(code) or fold(code) in RESERVED_CODES:
            message = _("“%(code)s” cannot be a code. Use a letter and then up to 39 letters, digits, dots or dashes.")
            raise InputError(message % {"code": code[:60]})
        if counts[fold(code)] > 1:
            raise InputError(_("The code “%(code)s” is used twice.") % {"code": code})
