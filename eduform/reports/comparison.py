"""Groups side by side: by a background question, or two rounds or samples."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from django.utils.html import format_html
from django.utils.translation import gettext as _

from profiles.engine import api
from profiles.engine.core.arrays import Ints
from profiles.engine.scores.differences import (
    FEWEST_ASKED,
    Difference,
    Estimate,
    Measure,
    find_differences,
    measure_share,
)
from profiles.families.mixture import MixtureModel
from profiles.models import StoredModel
from questionnaires.filters import as_written, wording
from questionnaires.schema.definition import Part, Question
from questionnaires.schema.kinds import NUMBER, TICKS

from .groups import Side
from .measures import measure_numbers, measure_ticks
from .questions import option_shares, question_mean
from .quizzes import measure_quiz
from .respondents import OTHER_MODEL, UNCLEAR, PartAnswers, Respondents
from .results import class_means
from .routing import answers_to

# A short form tells nearly everyone a profile, and a full one does not. So where one side had mostly the one and
# another mostly the other, up to this many of the full forms are run through the short form first.
MOST_SHORTENED, UNLIKE = 150, 0.25


@dataclass(frozen=True)
class Heading:
    section: str
    title: str  # a name, or a question's texts as HTML
    leads: bool = False
    in_percent: bool = False
    question: Question | None = None  # whose wording, and perhaps option, the title is
    profile: int | None = None  # its number, if the figure is a profile's share
    is_open_ended: bool = False  # its scale is only the range of the answers


@dataclass
class Comparison:
    heading: Heading
    sides: Sequence[Side]
    estimates: dict[int, Estimate | None] = field(default_factory=dict)  # by side; None where too few were asked
    difference: Difference | None = None

    @property
    def known(self) -> dict[int, Estimate]:
        return {side: estimate for side, estimate in self.estimates.items() if estimate}

    @property
    def lanes(self) -> list[tuple[int, Side, Estimate | None]]:
        """With each side's number from 1."""
        return [(side + 1, self.sides[side], estimate) for side, estimate in self.estimates.items()]

    @property
    def fewest(self) -> float:
        return min((estimate.count for estimate in self.known.values()), default=np.inf)

    @property
    def span(self) -> tuple[float, float]:
        return next(iter(self.known.values())).span

    @property
    def higher(self) -> str:
        return self.sides[self.difference.higher].name if self.difference else ""

    @property
    def lower(self) -> str:
        return self.sides[self.difference.lower].name if self.difference else ""


@dataclass(frozen=True)
class Compared:
    shown: list[Comparison]
    unmatched: list[Heading]  # what would lead, but only the first side has
    held_back: list[Heading]


Found = Iterator[tuple[Hashable, Heading, Estimate | None]]


def compare(sides: Sequence[Side], parts: Sequence[Part], *, fewest: int = 1, only_leading: bool = False) -> Compared:
    """Whatever of these parts at least two sides share. Subscales, marks and profiles come before questions."""
    found: dict[Hashable, Comparison] = {}
    for part in parts:
        answered = [(n, each) for n, side in enumerate(sides) for each in _counterparts(side.for_part(part), part)]
        adaptive = [float(answers.adaptive.mean()) for _number, answers in answered]
        for (number, answers), share in zip(answered, adaptive, strict=True):
            shortened = max(adaptive) - share > UNLIKE
            measured = measure_leading(answers, part, shortened=shortened)
            for key, heading, estimate in chain(measured, () if only_leading else _measure_questions(answers, part)):
                found.setdefault(key, Comparison(heading, sides)).estimates[number] = estimate
        if not only_leading:
            found |= _ticks_and_numbers(sides, part)

    # If one side's figure rests on too few, the others' would give it away too.
    shared = [each for each in found.values() if len(each.estimates) > 1]
    shown = [each for each in shared if each.fewest >= fewest]
    for each in (each for each in shown if each.heading.is_open_ended):
        # A range is cut off at the scale's ends, so that of so few numbers would look far too narrow.
        each.estimates |= {side: None for side, estimate in each.known.items() if estimate.size < FEWEST_ASKED}
    tested = [each for each in shown if len(each.known) > 1]
    differences = find_differences([Measure(each.known, each.heading.leads) for each in tested])
    for comparison, difference in zip(tested, differences, strict=True):
        comparison.difference = difference
    codes = [question.code for part in parts for question in part.questions]
    return Compared(
        shown=sorted(shown, key=lambda each: _place(each.heading, codes)),
        unmatched=[each.heading for each in found.values() if each.heading.leads and list(each.estimates) == [0]],
        held_back=[each.heading for each in shared if each.fewest < fewest],
    )


def _place(heading: Heading, codes: Sequence[str]) -> tuple[bool, int]:
    code = heading.question.code if heading.question else None
    return not heading.leads, codes.index(code) if code in codes else len(codes)


def _counterparts(respondents: Respondents, part: Part) -> list[PartAnswers]:
    """The part's questions may stand in other parts in the side's own version."""
    own = [each for each in respondents.definition.parts if each.by_code.keys() & part.by_code.keys()]
    return [respondents.of(each).among_met for each in own if respondents.of(each).met.any()]


def measure_leading(answers: PartAnswers, wanted: Part, *, shortened: bool = False) -> Found:
    """Subscales, marks and profiles."""
    part = answers.part
    section = _("Subscales: %(part)s") % {"part": wanted.title}
    for name, mean in _means_as_in(wanted, answers).items():
        yield (wanted.code, name), Heading(section, name, leads=True), mean
    if part.keyed:
        yield from _marks(answers, wanted)
    section = _("Profiles: %(part)s") % {"part": wanted.title}
    for stored, numbers in answers.profiles.items():
        rows: Ints = np.flatnonzero(numbers != OTHER_MODEL)
        rows, numbers = _as_short_forms(answers, stored) if shortened else (rows, numbers[rows])
        for number, name in [*enumerate(stored.names, 1), (UNCLEAR, _("No clear profile"))]:
            share = measure_share(numbers == number, answers.respondents.weights_of(rows))
            yield (stored.pk, number), Heading(section, name, leads=True, in_percent=True, profile=number), share


def _means_as_in(wanted: Part, answers: PartAnswers) -> dict[str, Estimate | None]:
    """Every side is scored by the wanted part's subscales and reversals, as far as it was asked their questions."""
    own = answers.part.by_code.keys()
    names = [name for name, questions in wanted.subscales.items() if {each.code for each in questions} <= own]
    if not names:
        return {}
    if answers.part.subscales == wanted.subscales:
        return class_means(answers)
    scoring = answers.scoring_for(wanted)
    means = scoring.class_means(scoring.figures(answers.respondents.given))
    return {name: means[name] for name in names}


def _marks(answers: PartAnswers, wanted: Part) -> Found:
    figures, keyed = measure_quiz(answers, with_questions=False), answers.part.keyed
    section = _("Marks: %(part)s") % {"part": wanted.title}
    yield (
        frozenset((each.code, each.marking, each.points) for each in keyed),
        Heading(section, _("Mean mark"), leads=True),
        figures.mark,
    )
    for skill, mastery in figures.skills.items():
        key = frozenset((each.code, each.marking, each.points) for each in keyed if skill in each.skills)
        yield (skill, key), Heading(section, skill, leads=True, in_percent=True), mastery


def _measure_questions(answers: PartAnswers, wanted: Part) -> Found:
    if answers.part.keyed:
        yield from _right_answers(answers, wanted)
    yield from _questions(answers, wanted)


def _right_answers(answers: PartAnswers, wanted: Part) -> Found:
    section = _("Right answers: %(part)s") % {"part": wanted.title}
    for question, right in measure_quiz(answers).right.items():
        heading = Heading(section, wording(question), in_percent=True, question=question)
        yield (question.code, question.marking, "right"), heading, right


def _questions(answers: PartAnswers, wanted: Part) -> Found:
    section = _("Questions: %(part)s") % {"part": wanted.title}
    for question in (each for each in answers.part.unmarked if not each.background and each.code in wanted.by_code):
        if question.ordered:
            heading = Heading(section, wording(question), question=question)
            yield (question.code, question.values), heading, question_mean(answers, question)
            continue
        for option, share in zip(question.options, option_shares(answers, question), strict=True):
            title = format_html("{} — {}", wording(question), as_written(option.label, question))
            heading = Heading(section, title, in_percent=True, question=question)
            yield (question.code, option.code), heading, share


def _ticks_and_numbers(sides: Sequence[Side], part: Part) -> dict[Hashable, Comparison]:
    section = _("Questions: %(part)s") % {"part": part.title}
    found: dict[Hashable, Comparison] = {}
    for question in part.questions:
        if question.kind not in (TICKS, NUMBER) or question.background or question.key:
            continue
        columns = {
            number: answers_to(question, side.respondents.given)
            for number, side in enumerate(sides)
            if (own := side.respondents.definition.by_code.get(question.code)) and own.kind == question.kind
        }
        if len(columns) < 2:
            continue
        weights = {number: sides[number].respondents.given.weights for number in columns}
        is_ticks = question.kind == TICKS
        measured = measure_ticks(question, columns, weights) if is_ticks else measure_numbers(columns, weights)
        for place, (name, is_share, estimates) in enumerate(measured):
            title = format_html("{} — {}", wording(question), name)
            heading = Heading(section, title, in_percent=is_share, question=question, is_open_ended=not is_share)
            found[question.code, question.kind, place] = Comparison(heading, sides, estimates)
    return found


def _as_short_forms(answers: PartAnswers, stored: StoredModel) -> tuple[Ints, Ints]:
    """Some rows, and their profiles' numbers."""
    numbers = answers.profiles[stored]
    members = np.flatnonzero(numbers != OTHER_MODEL)
    model = stored.model.worded(answers.part)
    if not isinstance(model, MixtureModel) or not model.rule.stops_early:
        return members, numbers[members]
    rows = np.random.default_rng(0).permutation(members)[:MOST_SHORTENED]
    verdicts = model.judge(api.replay(model.fitted, model.encode(answers.respondents.given.taking(rows))).answers)
    told = np.where(verdicts.clear, verdicts.profile + 1, UNCLEAR)
    return rows, np.where(answers.adaptive[rows], numbers[rows], told)
