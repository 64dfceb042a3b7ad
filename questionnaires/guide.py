"""The guide: whatever decides which questions a respondent gets next and when they may stop."""

from dataclasses import dataclass
from functools import cache
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from .schema.cells import Answers
from .schema.definition import Definition, Part

LONGEST_CHUNK = 4


@dataclass(frozen=True)
class Advice:
    chunk: tuple[str, ...]  # empty once the part has no more questions
    may_stop: bool
    left: int  # the estimated questions to the stop or, once past it, to the end; the chunk included
    is_last: bool  # whether no question will follow this chunk
    closing: int = 0  # the questions that come after the stop; `left` counts them


@dataclass(frozen=True)
class ProfileChance:
    number: int
    name: str
    probability: float


@dataclass(frozen=True)
class QuizResult:
    """A quiz's result. What was really answered is always kept apart from what is predicted."""

    right: int
    asked: int
    total: int
    predicted: float | None  # for the whole quiz; None once nothing is left to predict, or without a model
    low: int
    high: int
    skills: tuple[tuple[str, float, int], ...]  # each one's name, its mastery, and how many of its questions were asked


@dataclass(frozen=True)
class Standing:
    """What is known of a respondent."""

    shares: tuple[ProfileChance, ...]  # empty where the profiles carry no probabilities
    profile: int | None  # the number of the profile that stands out, if one does
    name: str
    explanation: str
    # The form is full, so the shares say how much it resembles each profile, and not what it would become.
    full: bool
    confirmed: bool  # whether the teacher has confirmed the words
    score: QuizResult | None = None


class Guide(Protocol):
    @property
    def adapts(self) -> bool:
        """Whether it chooses questions by the answers, and so has a confidence to show on the way."""

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        """For someone who is `leaving` by the way out, only what may not be bypassed."""

    def describe(self, answers: Answers) -> Standing | None: ...


class Guides(Protocol):
    """The source of guides that the GUIDES setting names."""

    def pin(self, questionnaire_id: int, definition: Definition) -> str:
        """An opaque reference that gives the same guides for as long as an attempt exists."""

    def load(self, reference: str, part: Part, *, in_full: bool, seed: int = 0) -> Guide:
        """The seed is the attempt's own, for a guide that varies its choices."""


@dataclass(frozen=True)
class OrderedGuide:
    """Asks everything, in order."""

    codes: tuple[str, ...]
    adapts = False

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        unasked = tuple(code for code in self.codes if code not in answers)
        return Advice(unasked[:LONGEST_CHUNK], may_stop=False, left=len(unasked), is_last=len(unasked) <= LONGEST_CHUNK)

    def describe(self, answers: Answers) -> Standing | None:
        return None


@cache
def guides() -> Guides:
    return import_string(settings.GUIDES)()
