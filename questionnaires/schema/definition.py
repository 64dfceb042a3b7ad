"""What a questionnaire asks: immutable values, stored as plain data."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

MOST_OPTIONS = 30
MOST_QUESTIONS = 500
# A code names a column of the exports, beside these and the columns with "__" in their names.
RESERVED_CODES = frozenset({"attempt", "status", "origin", "version", "seconds", "name", "row", "key", "source"})
CODE = re.compile(r"[^\W\d_](?:[^\W_]|[.-]|_(?!_)){0,39}")
# Stored for "does not apply", in place of an option's code.
NOT_APPLICABLE = "n/a"
LANGUAGES = {"en": "English", "fi": "Suomi", "es": "Español", "de": "Deutsch", "fr": "Français"}

Kind = Literal["scale", "choice", "text"]


@dataclass(frozen=True)
class Option:
    code: str
    label: str


@dataclass(frozen=True)
class Question:
    code: str
    text: str
    options: tuple[Option, ...] = ()
    kind: Kind = "scale"
    subscale: str = ""
    reversed: bool = False  # counts against its subscale
    background: bool = False
    always_ask: bool = False
    required: bool = False
    may_not_apply: bool = False
    key: str = ""  # the right option's code
    skills: tuple[str, ...] = ()
    image: str = ""  # its digest
    image_alt: str = ""

    @property
    def ordered(self) -> bool:
        return self.kind == "scale"

    @property
    def modelled(self) -> bool:
        return self.kind != "text" and not self.background

    @property
    def holds_marks(self) -> bool:
        """Whether its answers can be taken as wrong and right already."""
        return not self.key and self.positions.keys() <= {"0", "1"}

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each option's position from 0, by its code."""
        return {option.code: position for position, option in enumerate(self.options)}


@dataclass(frozen=True)
class Part:
    code: str
    title: str
    questions: tuple[Question, ...] = ()
    introduction: str = ""

    @cached_property
    def by_code(self) -> dict[str, Question]:
        return {question.code: question for question in self.questions}

    @cached_property
    def modelled(self) -> tuple[Question, ...]:
        """The questions that profiles are found in. A quiz has none."""
        return () if self.scored else tuple(question for question in self.questions if question.modelled)

    @cached_property
    def scored(self) -> tuple[Question, ...]:
        """A part that has any is a quiz."""
        return tuple(question for question in self.questions if question.key)


@dataclass(frozen=True)
class Definition:
    title: str
    parts: tuple[Part, ...] = ()
    introduction: str = ""
    language: str = "en"

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return tuple(question for part in self.parts for question in part.questions)

    @cached_property
    def by_code(self) -> dict[str, Question]:
        return {question.code: question for question in self.questions}

    @cached_property
    def with_options(self) -> tuple[Question, ...]:
        return tuple(question for question in self.questions if question.options)

    @property
    def codes(self) -> set[str]:
        """Of its parts and questions, folded."""
        return {fold(code) for code in (*self.by_code, *(part.code for part in self.parts))}


MARKS = (Option("0", "wrong"), Option("1", "right"))


def number_options(labels: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(str(number), label) for number, label in enumerate(labels, 1))


def fold(text: str) -> str:
    """The form in which two spellings of one wording or label are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def make_codes(wishes: Iterable[str]) -> list[str]:
    """Distinct question codes: each wish where it can serve as one, else Q and the question's number."""
    wishes = list(wishes)
    taken, codes = set(RESERVED_CODES), []
    wished = {fold(wish) for wish in wishes}
    for number, wish in enumerate(wishes, 1):
        code, suffix = wish, ""
        while not CODE.fullmatch(code) or fold(code) in taken or (code != wish and fold(code) in wished):
            code, suffix = f"Q{number}{suffix}", suffix + "b"
        taken.add(fold(code))
        codes.append(code)
    return codes


def name_codes(names: Iterable[str]) -> dict[str, str]:
    """For each subscale or skill, a distinct word that can stand in a column's name."""
    words = {name: re.sub(r"[\W_]+", "_", name.lower()).strip("_")[:24].rstrip("_") for name in names if name}
    uses = list(words.values())
    return {
        name: word if word and uses.count(word) == 1 else f"{word}{n}"
        for n, (name, word) in enumerate(words.items(), 1)
    }
