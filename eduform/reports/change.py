"""How one part's subscales, marks and questions changed between two named rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.quiz.paired import occasion_of_marks
from profiles.engine.scores.differences import Difference, Estimate, Measure, find_differences, pick
from profiles.engine.scores.paired import FEWEST_PAIRS, Occasion, PairedChange, are_clear, find_change
from questionnaires.filters import wording
from questionnaires.schema.definition import Definition, Part

from .change_moves import ProfileMoves, follow_profiles
from .change_pairs import Pairing, find_counterpart, is_asked_alike, is_marked_alike, is_scored_alike
from .respondents import PartAnswers

STAYED, DROPPED = 0, 1


@dataclass(frozen=True)
class Gauge:
    """A subscale or the marks, for some students in one round."""

    title: str
    occasion: Occasion
    index: int
    span: tuple[float, float]

    @property
    def mean(self) -> Estimate | None:
        return pick(self.occasion.means, self.index, self.span)


@dataclass
class ChangeRow:
    title: str  # a name, or a question's wording as HTML
    span: tuple[float, float]
    change: PairedChange | None  # None where there are too few
    is_selected: bool = False  # of a question: a short form chose who was asked it
    is_clear: bool = False

    @property
    def axis(self) -> tuple[float, float]:
        """Of its chart: a quarter of the scale either way, or more if the interval needs it."""
        reach = max([(self.span[1] - self.span[0]) / 4, *map(abs, self.change.interval if self.change else ())])
        return -reach, reach


@dataclass
class DropoutRow:
    """In the first round."""

    title: str
    stayed: Estimate
    dropped: Estimate
    difference: Difference | None = None

    @property
    def gap(self) -> float:
        return self.dropped.value - self.stayed.value

    @property
    def interval(self) -> tuple[float, float]:
        assert self.difference
        low, high = self.difference.low, self.difference.high
        return (low, high) if self.difference.higher == DROPPED else (-high, -low)


@dataclass(frozen=True)
class PartChange:
    part: Part
    pairs: int = 0
    rows: list[ChangeRow] = field(default_factory=list)
    questions: list[ChangeRow] = field(default_factory=list)
    dropouts: list[DropoutRow] = field(default_factory=list)
    moves: ProfileMoves | None = None
    left_out: list[str] = field(default_factory=list)
    rescored: list[str] = field(default_factory=list)  # subscales that the first round scored otherwise

    @property
    def has_selected(self) -> bool:
        return any(row.is_selected for row in self.questions)


def measure_change(pairing: Pairing, parts: Sequence[Part]) -> list[PartChange]:
    """The parts are the second round's, and both rounds are scored by their subscales."""
    found = [_measure_part(pairing, part) for part in parts]
    _mark_clear([row for each in found for row in each.rows], leading=True)
    _mark_clear([row for each in found for row in each.questions if not row.is_selected], leading=False)
    dropouts = [row for each in found for row in each.dropouts]
    measures = [Measure({STAYED: row.stayed, DROPPED: row.dropped}, leads=True) for row in dropouts]
    for row, difference in zip(dropouts, find_differences(measures), strict=True):
        row.difference = difference
    return found


def _mark_clear(rows: list[ChangeRow], *, leading: bool) -> None:
    verdicts = are_clear([row.change for row in rows if row.change], leading=leading)
    for row, is_clear in zip((row for row in rows if row.change), verdicts, strict=True):
        row.is_clear = is_clear


def parts_only_in(first: Definition, second: Definition) -> list[Part]:
    return [part for part in first.parts if part.questions and not find_counterpart(part, second)]


def _measure_part(pairing: Pairing, part: Part) -> PartChange:
    earlier = find_counterpart(part, pairing.before.round.definition)
    if earlier is None:
        return PartChange(part, left_out=[_("The whole part: only the second round asked it.")])
    participants, first, second = pairing.sides(earlier, part)
    if not participants:
        return PartChange(part, left_out=[_("The whole part: nobody was given it in both rounds.")])
    before, after = first.of(earlier), second.of(part)
    at_first = _gauges(before, earlier, part)
    rows = [
        ChangeRow(new.title, new.span, find_change(old.occasion, new.occasion, new.index, new.span))
        for old, new in zip(at_first, _gauges(after, earlier, part), strict=True)
    ]
    moves = follow_profiles(participants, before, after)
    left_out = list(_left_out(earlier, part))
    if moves is None and (before.profiled or after.profiled):
        left_out.append(_("Profiles: no model with probabilities has at least half of its questions in both rounds."))
    return PartChange(
        part=part,
        pairs=len(participants),
        rows=rows,
        questions=_change_questions(before, after),
        dropouts=_compare_dropouts(pairing, at_first, earlier, part),
        moves=moves,
        left_out=left_out,
        rescored=[name for name in _shared_subscales(earlier, part) if not is_scored_alike(name, earlier, part)],
    )


def _shared_subscales(earlier: Part, part: Part) -> list[str]:
    return [name for name, own in part.subscales.items() if all(is_asked_alike(each, earlier) for each in own)]


def _gauges(answers: PartAnswers, earlier: Part, part: Part) -> list[Gauge]:
    """These students are a class of their own, so that their predictions follow from their own answers."""
    gauges = []
    if names := _shared_subscales(earlier, part):
        scoring = answers.scoring_for(part)
        scores = Occasion.of_scores(scoring.figures(answers.respondents.given))
        gauges += [Gauge(name, scores, s, scoring.span(s)) for s, name in enumerate(scoring.names) if name in names]
    if shared := {each.code for each in part.keyed if is_marked_alike(each, earlier)}:
        points = np.array([each.points * (each.code in shared) for each in answers.marker.questions], dtype=float)
        total = float(points.sum())
        gauges.append(Gauge(_("Marks"), occasion_of_marks(answers.marks, points), 0, (0, total)))
    return gauges


def _left_out(earlier: Part, part: Part) -> Iterator[str]:
    names = _shared_subscales(earlier, part)
    if unmatched := [name for name in part.subscales if name not in names]:
        yield _("Subscales with questions that the first round did not ask alike: %s.") % ", ".join(unmatched)
    if gone := [name for name in earlier.subscales if name not in part.subscales]:
        yield _("Subscales that only the first round had: %s.") % ", ".join(gone)
    sides = (part, earlier), (earlier, part)
    if unlike := {each.code for own, other in sides for each in own.keyed if not is_marked_alike(each, other)}:
        message = _("The marks of questions that only one round had, or that have other keys or points: %s.")
        yield message % ", ".join(sorted(unlike))
    scales = {
        each.code for own, other in sides for each in own.unmarked if each.ordered and not is_asked_alike(each, other)
    }
    if scales:
        yield _("Questions that only one round had, or that have other options: %s.") % ", ".join(sorted(scales))


def _change_questions(before: PartAnswers, after: PartAnswers) -> list[ChangeRow]:
    """From real answers alone."""
    questions = [
        each
        for each in after.part.unmarked
        if each.ordered and not each.background and is_asked_alike(each, before.part)
    ]
    if not questions:
        return []
    occasions = []
    for answers in (before, after):
        positions = answers.respondents.given.positions(questions)
        columns = [np.array([*each.values, np.nan])[own] for each, own in zip(questions, positions.T, strict=True)]
        occasions.append(Occasion.measured(np.array(columns).T))
    is_short, rows = bool(before.adaptive.any() or after.adaptive.any()), []
    for index, question in enumerate(questions):
        span = min(question.values), max(question.values)
        change = find_change(occasions[0], occasions[1], index, span)
        is_selected = is_short and (change is None or change.pairs < len(after.respondents))
        rows.append(ChangeRow(wording(question), span, change, is_selected))
    return rows


def _compare_dropouts(pairing: Pairing, stayed: list[Gauge], earlier: Part, part: Part) -> list[DropoutRow]:
    dropped = pairing.before.taking(pairing.dropped).of(earlier).among_met
    if len(dropped.respondents) < FEWEST_PAIRS:
        return []
    means = (
        (old.title, old.mean, gone.mean) for old, gone in zip(stayed, _gauges(dropped, earlier, part), strict=True)
    )
    return [DropoutRow(title, kept, lost) for title, kept, lost in means if kept and lost]
