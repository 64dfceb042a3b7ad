"""The language that a student reads. It changes only what is shown: the way through is worked out on the original."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header
from msgspec import structs

from ..guide import Standing
from ..models import LiveTranslation, Round
from ..schema.definition import Definition, Question
from ..schema.languages import OWN_LANGUAGE_NAMES, interface_language, match_language
from ..schema.overlaying import speak
from ..schema.passages import TextPiece
from ..schema.translations import Spoken
from ..translating import is_right_to_left


class LanguageChoice(NamedTuple):
    code: str
    name: str  # its own
    is_chosen: bool


class StudentLanguage:
    def __init__(self, definition: Definition, code: str, questionnaire_id: int) -> None:
        self.original, self.questionnaire_id = definition, questionnaire_id
        self.translation = definition.find_translation(code)
        self.code = code if self.translation else definition.language
        self.definition = definition.translated(self.code)
        self.interface = interface_language(self.code, definition.language)

    def activate(self) -> None:
        translation.activate(self.interface)

    @property
    def context(self) -> dict[str, Any]:
        return {"definition": self.definition, "page_language": self}

    @property
    def stored(self) -> str:
        """As an attempt has it."""
        return self.code if self.original.translations else ""

    @property
    def direction(self) -> str:
        return "rtl" if is_right_to_left(self.code) else "ltr"

    @property
    def choices(self) -> list[LanguageChoice]:
        """None where there is only one."""
        codes = self.original.languages if self.original.translations else ()
        return [LanguageChoice(code, OWN_LANGUAGE_NAMES[code], code == self.code) for code in codes]

    @property
    def borrowed_interface(self) -> str:
        """The name of the buttons' language, if that is another."""
        return "" if self.code.partition("-")[0] == self.interface else OWN_LANGUAGE_NAMES[self.interface]

    def question(self, question: Question) -> Question:
        return self.definition.by_code[question.code]

    def name(self, piece: TextPiece, name: str) -> str:
        """Of a subscale or a skill."""
        return speak(self.original, self.translation, piece.key(name), name) if self.translation else name

    def say(self, original: str, key: str = "") -> str:
        """A text that belongs to no version."""
        if not (self.translation and original):
            return original
        phrase = self._live.find(original, key)
        if phrase and phrase.text and phrase.source == original:
            return Spoken(phrase.text, self.code)
        return Spoken(original, self.original.language)

    def consent(self, round_: Round) -> str:
        return self.say(round_.consent, TextPiece.CONSENT.key(round_.pk))

    def standing(self, standing: Standing) -> Standing:
        if not self.translation:
            return standing
        if quiz := standing.quiz:
            skills = tuple(skill._replace(name=self.name(TextPiece.SKILL, skill.name)) for skill in quiz.skills)
            return replace(standing, quiz=structs.replace(quiz, skills=skills))
        chances = tuple(replace(chance, name=self.say(chance.name)) for chance in standing.chances)
        name, explanation = self.say(standing.name), self.say(standing.explanation)
        return replace(standing, chances=chances, name=name, explanation=explanation)

    @cached_property
    def _live(self) -> LiveTranslation:
        found = LiveTranslation.objects.filter(questionnaire_id=self.questionnaire_id, language=self.code)
        return found.first() or LiveTranslation()


def choose_language(request: HttpRequest, round_: Round, known: str) -> StudentLanguage:
    """The student's choice, else what their roster or LMS knows, else their browser's, else the questionnaire's own."""
    definition, code = round_.definition, ""
    if definition.translations:
        accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
        chosen = [request.POST.get("language", ""), request.GET.get("language", "")]
        code = match_language([*chosen, known, *(tag for tag, weight in accepted if weight)], definition.languages)
    return StudentLanguage(definition, code, round_.questionnaire_id)
