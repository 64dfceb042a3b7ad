"""The guide: whatever decides which questions a respondent gets next and when they may stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Any, Literal, Protocol

from .schema.attempts import Asking, QuizResult, ScoreResult
from .schema.cells import Answers
from .schema.definition import Definition, Part, Question, split_into_grids
from .schema.passages import Passage

LONGEST_CHUNK = 4
MOST_ROWS = 12  # on a page of a part that is asked in full
NormSource = Literal["sample", "simulated", "class"]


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
class Standing:
    """What is known of a respondent."""

    chances: tuple[ProfileChance, ...]  # empty where the profiles carry no probabilities
    profile: int | None  # the number of the profile that stands out, if one does
    name: str
    explanation: str
    # The form is full, so the chances say how much it resembles each profile, and not what it would become.
    full: bool
    confirmed: bool  # whether the teacher has confirmed the words
    quiz: QuizResult | None = None


@dataclass(frozen=True)
class Norm:
    """The mean that a student's score is set beside."""

    mean: float
    source: NormSource


class Guide(Protocol):
    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        """For someone who is `leaving` by the way out, only what may not be bypassed."""

    def describe(self, answers: Answers) -> Standing | None: ...

    def score(self, answers: Answers) -> list[ScoreResult]: ...


class Guides(Protocol):
    """The source of guides that the GUIDES setting names."""

    def plan(
        self, questionnaire_id: int, definition: Definition, *, version_id: int | None = None
    ) -> dict[str, Asking]:
        """How each part is asked in an attempt that begins now, by its code. A draft has no version."""

    def load(self, asking: Asking, part: Part, *, seed: int = 0) -> Guide:
        """The same for as long as the attempt exists. The seed is its own, for a guide that varies its choices."""

    def norms(self, round_: Any, asking: Asking, part: Part) -> dict[str, Norm]:
        """By subscale, where there is one."""

    def list_words(self, questionnaire: Any) -> list[Passage]:
        """The names and explanations of the profiles that students are told, or are about to be."""


@dataclass(frozen=True)
class OrderedGuide:
    """Asks everything, in order. A grid counts as one of a page's questions, as long as its rows fit."""

    questions: Sequence[Question]
    most_rows: int = LONGEST_CHUNK

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        unasked = [question for question in self.questions if question.code not in answers]
        chunk = _up_to_undecided(self._fill_page(unasked))
        return Advice(chunk, may_stop=False, left=len(unasked), is_last=len(chunk) == len(unasked))

    def _fill_page(self, unasked: Sequence[Question]) -> list[Question]:
        page: list[Question] = []
        for grid in islice(split_into_grids(unasked), LONGEST_CHUNK):
            if len(page) + len(grid) > self.most_rows:
                pages_needed = ceil(len(grid) / self.most_rows)
                return page or grid[: ceil(len(grid) / pages_needed)]
            page += grid
        return page


def _up_to_undecided(page: Sequence[Question]) -> tuple[str, ...]:
    """A question cannot share a page with the one that decides whether it is asked."""
    codes: list[str] = []
    for question in page:
        if question.condition and question.condition.question in codes:
            break
        codes.append(question.code)
    return tuple(codes)
