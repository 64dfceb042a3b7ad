"""Every text that a student reads, as a passage to be translated."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from .definition import Definition, Question
from .kinds import SHORT
from .translations import Phrasing

ONE_FORMULA = re.compile(r"\$+[^$]+\$+|\\\(.*\\\)|\\\[.*\\\]")


class TextPiece(StrEnum):
    """What a passage is. Its key begins with this."""

    TITLE = "title"
    INTRODUCTION = "introduction"
    STEM = "stem"
    WORDING = "wording"
    IMAGE = "image"
    OPTION = "option"
    FEEDBACK = "feedback"
    ANSWERS = "answers"  # those that are accepted, one on each line
    EXPLANATION = "explanation"
    SUBSCALE = "subscale"
    SKILL = "skill"
    # These belong to no version.
    PROFILE = "profile"
    PORTRAIT = "profile-explanation"
    ADVICE = "advice"
    CONSENT = "consent"

    def key(self, *codes: object) -> str:
        return ":".join([self.value, *map(str, codes)])


OF_OPTIONS = (TextPiece.OPTION, TextPiece.FEEDBACK)
OF_QUESTIONS = (
    TextPiece.STEM,
    TextPiece.WORDING,
    TextPiece.IMAGE,
    TextPiece.ANSWERS,
    TextPiece.EXPLANATION,
    *OF_OPTIONS,
)
# As with the keys themselves, earlier rounds follow these.
OF_MARKING = (TextPiece.FEEDBACK, TextPiece.ANSWERS, TextPiece.EXPLANATION, TextPiece.SKILL)
LIVE = (TextPiece.PROFILE, TextPiece.PORTRAIT, TextPiece.ADVICE, TextPiece.CONSENT)


@dataclass(frozen=True)
class Passage:
    piece: TextPiece
    key: str
    original: str
    owner: str = ""  # the code or name of what has it
    question: Question | None = None
    is_fixed: bool = False  # students have agreed to its translation

    @property
    def likeness(self) -> Hashable:
        """Equal for passages that one translation serves. “Neutral” is not the same word on every scale."""
        if self.piece == TextPiece.ANSWERS:
            return self.key
        if self.piece == TextPiece.OPTION and self.question and self.question.ordered:
            return self.original, self.question.labels
        return self.original, self.piece in LIVE, self.piece == TextPiece.CONSENT, self.is_fixed

    @property
    def has_words(self) -> bool:
        """A number or a formula may be translated, but is no gap if it is not."""
        return any(map(str.isalpha, self.original)) and not ONE_FORMULA.fullmatch(self.original)

    def holds(self, phrase: Phrasing) -> bool:
        """Whether it was written for the original as that is now. One more accepted answer makes no other wrong."""
        if self.piece == TextPiece.ANSWERS:
            return set(phrase.source.split("\n")) <= set(self.original.split("\n"))
        return phrase.source == self.original


def list_passages(definition: Definition) -> list[Passage]:
    """In the order in which students read them."""
    passages = [
        Passage(TextPiece.TITLE, TextPiece.TITLE.key(), definition.title),
        Passage(TextPiece.INTRODUCTION, TextPiece.INTRODUCTION.key(), definition.introduction),
    ]
    for part in definition.parts:
        for piece, text in ((TextPiece.TITLE, part.title), (TextPiece.INTRODUCTION, part.introduction)):
            passages.append(Passage(piece, piece.key(part.code), text, part.code))
        for question in part.questions:
            passages += of_question(question)
    subscales = dict.fromkeys(question.counts_towards for question in definition.questions)
    skills = dict.fromkeys(skill for question in definition.questions if question.key for skill in question.skills)
    for piece, names in ((TextPiece.SUBSCALE, subscales), (TextPiece.SKILL, skills)):
        passages += (Passage(piece, piece.key(name), name) for name in names)
    return [passage for passage in passages if passage.original]


def of_question(question: Question) -> Iterator[Passage]:
    texts: list[tuple[TextPiece, str, tuple[str, ...]]] = [
        (TextPiece.STEM, question.stem, ()),
        (TextPiece.WORDING, question.text, ()),
        (TextPiece.IMAGE, question.image_alt, ()),
    ]
    for option in question.options:
        texts += [
            (TextPiece.OPTION, option.label, (option.code,)),
            (TextPiece.FEEDBACK, option.feedback, (option.code,)),
        ]
    texts += [(TextPiece.ANSWERS, accepted_lines(question), ()), (TextPiece.EXPLANATION, question.explanation, ())]
    for piece, text, codes in texts:
        if text:
            yield Passage(piece, piece.key(question.code, *codes), text, question.code, question)


def accepted_lines(question: Question) -> str:
    return "\n".join(question.keys) if question.kind == SHORT else ""
