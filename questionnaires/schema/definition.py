"""What a questionnaire asks: immutable values, stored as plain data."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from .kinds import SCALE, Kind
from .numbers import numbers_in_codes, numbers_in_labels
from .translations import Translation

MOST_QUESTIONS = 500
# A code names a column of the exports, beside these and the columns with "__" in their names.
RESERVED_CODES = frozenset({"attempt", "status", "origin", "version", "seconds", "name", "row", "key", "source"})
# These columns give way to a question of their name, and are then called row__NAME.
PERSON_COLUMNS = ("group", "language", "student_id", "participant")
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
    feedback: str = ""  # in a quiz's review, for those who chose it


@dataclass(frozen=True)
class Condition:
    """Only if the answer to that earlier question is, or ticks, one of these options."""

    question: str
    options: tuple[str, ...]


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
    key: str = ""  # the right answer, as its kind stores answers
    skills: tuple[str, ...] = ()
    image: str = ""  # its digest
    image_alt: str = ""
    is_plain: bool = False  # its wording, options and explanation are not Markdown
    stem: str = ""  # neighbours with the same stem and options are the rows of a grid
    condition: Condition | None = None
    has_other: bool = False  # its last option takes a text
    least: float | None = None  # of a number
    most: float | None = None
    shuffled: bool = False  # its options, for each student
    # With the key, these say how it is marked.
    also_right: tuple[str, ...] = ()
    tolerance: float = 0
    case_matters: bool = False
    points: float = 1  # 0 leaves it out of the marking
    explanation: str = ""
    # What its translations accept as right too. They are no part of `marking`, so they retire no model.
    translated_keys: tuple[str, ...] = ()

    @property
    def original(self) -> "Question":
        """In the questionnaire's own language."""
        return self

    @property
    def wording(self) -> str:
        """As it must be where it stands alone."""
        return f"{self.stem} — {self.text}" if self.stem else self.text

    @property
    def picks_one(self) -> bool:
        return self.kind.picks_one

    @property
    def stays_in_row(self) -> bool:
        """Whether its answers are read with a respondent's others. Else they are writings, and are read apart."""
        return bool(self.key) or not self.kind.may_identify

    @property
    def is_marked(self) -> bool:
        return bool(self.key) and self.points > 0

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, *self.also_right) if self.key else ()

    @property
    def marking(self) -> tuple[frozenset[str], float, bool]:
        """Equal where the same answers are right."""
        return frozenset(self.keys), self.tolerance, self.case_matters

    def is_right(self, answer: str | None) -> bool:
        keys = self.keys and self.keys + self.translated_keys
        return bool(answer) and any(self.kind.matches(self, answer or "", key) for key in keys)

    def shares_grid_with(self, other: "Question") -> bool:
        """Their options' codes may differ, since publishing can renumber one row's."""
        one, other = self.original, other.original
        return bool(one.stem) and (one.stem, one.kind, one.labels) == (other.stem, other.kind, other.labels)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(option.label for option in self.options)

    @property
    def ordered(self) -> bool:
        return self.kind.is_ordered

    @property
    def modelled(self) -> bool:
        return self.kind.is_modelled and not self.background and self.condition is None

    @property
    def holds_marks(self) -> bool:
        """Whether its answers can be taken as wrong and right already."""
        return self.picks_one and not self.key and self.positions.keys() <= MARK_CODES

    @property
    def awaits_options(self) -> bool:
        """Whether it is as an import of right and wrong left it. Real options must not take over its codes."""
        return self.holds_marks and all(fold(option.label) in MARK_WORDS for option in self.options)

    def holds_marks_for(self, later: "Question") -> bool:
        """Whether its answers say only who got the later question right, and not which option they chose."""
        return self.holds_marks and not (later.picks_one and later.positions.keys() <= MARK_CODES)

    @property
    def counts_towards(self) -> str:
        """Its subscale, if it has a say in that score."""
        return self.subscale if self.ordered and self.modelled and not self.key else ""

    @cached_property
    def label_numbers(self) -> tuple[float, ...] | None:
        return numbers_in_labels(self.labels) if self.ordered else None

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
    condition: Condition | None = None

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
        return tuple(question for question in self.questions if question.is_marked)

    @cached_property
    def unmarked(self) -> tuple[Question, ...]:
        """The questions without a key that are answered with one option."""
        return tuple(question for question in self.questions if question.picks_one and not question.key)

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
    translations: tuple[Translation, ...] = ()

    def __hash__(self) -> int:
        return hash(self.title)

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that students can answer in, its own first."""
        return (self.language, *(translation.language for translation in self.translations))

    def find_translation(self, language: str) -> Translation | None:
        return next((each for each in self.translations if each.language == language), None)

    def translated(self, language: str) -> "Definition":
        """For showing to a student: the same, but for its words. Subscales and skills keep their names, which are
        their keys."""
        if (translation := self.find_translation(language)) is None:
            return self
        if language not in self._translated:
            from .overlaying import translate  # It is built on these classes.

            self._translated[language] = translate(self, translation)
        return self._translated[language]

    @cached_property
    def _translated(self) -> dict[str, "Definition"]:
        return {}

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return tuple(question for part in self.parts for question in part.questions)

    @cached_property
    def by_code(self) -> dict[str, Question]:
        return {question.code: question for question in self.questions}

    @cached_property
    def picking_one(self) -> tuple[Question, ...]:
        """The questions that are answered with one option."""
        return tuple(question for question in self.questions if question.picks_one)

    @cached_property
    def with_texts(self) -> tuple[Question, ...]:
        """The other questions whose answers stay in a respondent's row."""
        return tuple(question for question in self.questions if question.stays_in_row and not question.picks_one)

    @property
    def codes(self) -> set[str]:
        """Of its parts and questions, folded."""
        return {fold(code) for code in (*self.by_code, *(part.code for part in self.parts))}

    @cached_property
    def deciding(self) -> frozenset[str]:
        """The questions that a condition names."""
        conditions = [part.condition for part in self.parts] + [question.condition for question in self.questions]
        return frozenset(condition.question for condition in conditions if condition)

    @property
    def has_subscales(self) -> bool:
        return any(part.subscales for part in self.parts)

    @property
    def has_marks(self) -> bool:
        return any(part.keyed for part in self.parts)

    def find_part(self, code: str) -> Part | None:
        return next((part for part in self.parts if part.code == code), None)

    def without_empty_parts(self) -> "Definition":
        """A part with only an introduction is a page to read."""
        return replace(self, parts=tuple(part for part in self.parts if part.questions or part.introduction))


MARKS = (Option("0", "wrong"), Option("1", "right"))


def group_by_subscale(questions: Sequence[Question]) -> dict[str, tuple[Question, ...]]:
    names = dict.fromkeys(question.counts_towards for question in questions if question.counts_towards)
    return {name: tuple(question for question in questions if question.counts_towards == name) for name in names}


def split_into_grids(questions: Iterable[Question]) -> Iterator[list[Question]]:
    """A question that is no grid's row stands alone."""
    grid: list[Question] = []
    for question in questions:
        if grid and not question.shares_grid_with(grid[-1]):
            yield grid
            grid = []
        grid.append(question)
    if grid:
        yield grid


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
