"""What a questionnaire asks: immutable values, stored as plain data."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from .kinds import SCALE, Kind
from .numbers import numbers_in_codes, numbers_in_labels

MOST_QUESTIONS = 500
# A code names a column of the exports, beside these and the columns with "__" in their names.
RESERVED_CODES = frozenset({"attempt", "status", "origin", "version", "seconds", "name", "row", "key", "source"})
CODE = re.compile(r"[^\W\d_](?:[^\W_]|[.-]|_(?!_)){0,39}")
LANGUAGES: dict[str, str] = {"en": "English", "fi": "Suomi", "es": "Español", "de": "Deutsch", "fr": "Français"}

MARK_CODES = frozenset({"0", "1"})
MARK_WORDS = MARK_CODES | {"wrong", "right", "incorrect", "correct"}


class PartKind(StrEnum):
    SURVEY = "survey"
    QUIZ = "quiz"


@dataclass(frozen=True)
class Option:
    code: str
    label: str


@dataclass(frozen=True)
class Question:
    code: str
    text: str
    options: tuple[Option, ...] = ()
    kind: Kind = SCALE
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
        return self.kind.is_ordered

    @property
    def modelled(self) -> bool:
        return self.kind.is_modelled and not self.background

    @property
    def holds_marks(self) -> bool:
        """Whether its answers can be taken as wrong and right already."""
        return bool(self.options) and not self.key and self.positions.keys() <= MARK_CODES

    @property
    def awaits_options(self) -> bool:
        """Whether it is as an import of right and wrong left it. Real options must not take over its codes."""
        return self.holds_marks and all(fold(option.label) in MARK_WORDS for option in self.options)

    def holds_marks_for(self, later: "Question") -> bool:
        """Whether its answers say only who got the later question right, and not which option they chose."""
        return self.holds_marks and not later.positions.keys() <= MARK_CODES

    @property
    def counts_towards(self) -> str:
        """Its subscale, if it has a say in that score."""
        return self.subscale if self.ordered and self.modelled and not self.key else ""

    @cached_property
    def label_numbers(self) -> tuple[float, ...] | None:
        return numbers_in_labels([option.label for option in self.options]) if self.ordered else None

    @cached_property
    def values(self) -> tuple[float, ...]:
        """What each option counts as in a mean: the number in its label, or else its code, or else its place."""
        places = tuple(map(float, range(1, len(self.options) + 1)))
        return self.label_numbers or numbers_in_codes(list(self.positions)) or places

    @cached_property
    def cells(self) -> dict[str | None, int]:
        return self.kind.encode(self)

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
    kind: PartKind = PartKind.SURVEY

    def __hash__(self) -> int:
        return hash(self.code)  # Caches are keyed by parts, and hashing every question would be slow.

    @property
    def is_quiz(self) -> bool:
        return self.kind == PartKind.QUIZ

    @cached_property
    def by_code(self) -> dict[str, Question]:
        return {question.code: question for question in self.questions}

    @cached_property
    def modelled(self) -> tuple[Question, ...]:
        """The questions that profiles are found in. A quiz has none."""
        return () if self.is_quiz else tuple(question for question in self.questions if question.modelled)

    @cached_property
    def keyed(self) -> tuple[Question, ...]:
        """The questions that are marked. Only a quiz has any."""
        return tuple(question for question in self.questions if question.key)

    @cached_property
    def unmarked(self) -> tuple[Question, ...]:
        """The other questions that have options."""
        return tuple(question for question in self.questions if question.options and not question.key)

    @cached_property
    def subscales(self) -> dict[str, tuple[Question, ...]]:
        """Each one's questions, by its name. A quiz can have them too, beside the questions that are marked."""
        return group_by_subscale(self.questions)


@dataclass(frozen=True)
class Definition:
    title: str
    parts: tuple[Part, ...] = ()
    introduction: str = ""
    language: str = "en"

    def __hash__(self) -> int:
        return hash(self.title)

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

    @property
    def has_subscales(self) -> bool:
        return any(part.subscales for part in self.parts)

    def find_part(self, code: str) -> Part | None:
        return next((part for part in self.parts if part.code == code), None)

    def without_empty_parts(self) -> "Definition":
        return replace(self, parts=tuple(part for part in self.parts if part.questions))


MARKS = (Option("0", "wrong"), Option("1", "right"))


def group_by_subscale(questions: Sequence[Question]) -> dict[str, tuple[Question, ...]]:
    names = dict.fromkeys(question.counts_towards for question in questions if question.counts_towards)
    return {name: tuple(question for question in questions if question.counts_towards == name) for name in names}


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


def merge_definitions(newest_first: Sequence[Definition]) -> Definition:
    """Every question that any of them has, as and where the newest has it."""
    parts: dict[str, Part] = {}
    seen: set[str] = set()
    for definition in newest_first:
        for part in definition.parts:
            known = parts.get(part.code, replace(part, questions=()))
            others = tuple(question for question in part.questions if question.code not in seen)
            parts[part.code] = replace(known, questions=known.questions + others)
            seen.update(part.by_code)
    return replace(newest_first[0], parts=tuple(parts.values()))
