"""What makes a definition sound, wherever it comes from."""

import re
from collections import Counter
from collections.abc import Iterable

from ..errors import InputError
from ..translating import gettext as _
from .definition import CODE, LANGUAGES, MOST_QUESTIONS, RESERVED_CODES, Definition, Question, fold

MOST_PARTS = 30
LONGEST_TITLE, LONGEST_WORDING, LONGEST_INTRODUCTION = 200, 2000, 10_000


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
    if question.key and (question.key not in question.positions or question.background):
        raise InputError(
            _("The key of %(code)s must be one of its options, and it cannot be background.") % {"code": question.code}
        )
    question.kind.validate(question)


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
