"""What a questionnaire asks: immutable values, stored as plain data."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

MOST_OPTIONS = 30
# A code names a column of the exports, beside these and the columns with "__" in their names.
RESERVED_CODES = frozenset({"attempt", "status", "origin", "version", "seconds"})
CODE = re.compile(r"[^\W\d_](?:[^\W_]|[.-]|_(?!_)){0,39}")


@dataclass(frozen=True)
class Option:
    code: str
    label: str


@dataclass(frozen=True)
class Question:
    code: str
    text: str
    options: tuple[Option, ...]
    ordered: bool = True  # whether the options form a scale
    subscale: str = ""

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each option's position from 0, by its code."""
        return {option.code: position for position, option in enumerate(self.options)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "options": tuple(Option(**option) for option in data["options"])})


@dataclass(frozen=True)
class Part:
    code: str
    title: str
    questions: tuple[Question, ...]
    introduction: str = ""

    @cached_property
    def by_code(self) -> dict[str, Question]:
        return {question.code: question for question in self.questions}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "questions": tuple(map(Question.from_data, data["questions"]))})


@dataclass(frozen=True)
class Definition:
    title: str
    parts: tuple[Part, ...]
    introduction: str = ""

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return tuple(question for part in self.parts for question in part.questions)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "parts": tuple(map(Part.from_data, data["parts"]))})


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
