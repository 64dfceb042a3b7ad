"""One participant's named rounds side by side, and whether what changed is more than noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.quiz.scoring import NORMAL_90
from profiles.engine.scores.normal import fit_normal
from profiles.engine.scores.paired import least_reliable_change, mark_noise, score_noise
from questionnaires.guide import Standing
from questionnaires.models import Attempt
from questionnaires.schema.attempts import ScoreResult
from questionnaires.schema.definition import Part

from .change_moves import follow_profiles
from .change_pairs import Pairing, Wave, find_counterpart, is_asked_alike, is_marked_alike, is_scored_alike, pair_rounds
from .respondents import PartAnswers
from .students import describe_student

# Without a model, a subscale's noise is learnt from the round, if this many have finished it.
FEWEST_FOR_NOISE = 20
MOST_CLASSMATES = 300


@dataclass(frozen=True)
class Shifted:
    """Since the round before."""

    size: float
    least: float | None  # what it must exceed; None where that cannot be told

    @property
    def is_reliable(self) -> bool:
        return self.least is not None and abs(self.size) > self.least


@dataclass(frozen=True)
class PersonCell:
    standing: Standing | None = None
    score: ScoreResult | None = None
    value: float = 0
    variance: float = 0  # of all its errors; NaN where that is unknown
    shifted: Shifted | None = None
    is_unlike: bool = False  # the round before measured it otherwise
    chance_of_moving: float | None = None

    @property
    def confidence(self) -> float | None:
        return max((each.probability for each in self.standing.chances), default=None) if self.standing else None


@dataclass(frozen=True)
class PersonPart:
    part: Part
    rows: list[tuple[str, list[PersonCell | None]]]


@dataclass(frozen=True, eq=False)
class Sitting:
    """What one finished attempt shows of one part. Its cells are by their kind and title."""

    attempt: Attempt
    wave: Wave
    part: Part
    cells: dict[tuple[str, str], PersonCell]


def follow_person(attempts: Sequence[Attempt], parts: Sequence[Part]) -> list[PersonPart]:
    """The attempts are finished ones, from the oldest, and each gets a cell in every row."""
    waves, followed = [Wave(each.round) for each in attempts], []
    for part in parts:
        sittings = [_sit(attempt, wave, part) for attempt, wave in zip(attempts, waves, strict=True)]
        for earlier, later in pairwise(filter(None, sittings)):
            _note_changes(earlier, later)
        keys = dict.fromkeys(key for each in reversed(sittings) if each for key in each.cells)
        if rows := [(key[1], [each.cells.get(key) if each else None for each in sittings]) for key in keys]:
            followed.append(PersonPart(part, rows))
    return followed


def _sit(attempt: Attempt, wave: Wave, wanted: Part) -> Sitting | None:
    part = find_counterpart(wanted, attempt.round.definition)
    described = describe_student(attempt, wave.respondents, [part]) if part else []
    if part is None or not described or described[0].is_routed_out:
        return None
    standing, cells = described[0].standing, {}
    if standing and (quiz := standing.quiz):
        points = np.array([each.points for each in part.keyed], dtype=float)
        value = quiz.points.earned if quiz.predicted is None else quiz.predicted
        variance = mark_noise(value, points) + _from_interval(quiz.low, quiz.high)
        cells["marks", _("Marks")] = PersonCell(standing, value=value, variance=variance)
    elif standing:
        cells["profile", _("Profile")] = PersonCell(standing)
    noises = _find_noises(wave.respondents.of(part)) if described[0].scores else {}
    for score in described[0].scores:
        variance = noises.get(score.subscale, np.nan) + _from_interval(score.low, score.high)
        cells["score", score.subscale] = PersonCell(score=score, value=score.value, variance=variance)
    return Sitting(attempt, wave, part, cells)


def _from_interval(low: float, high: float) -> float:
    return ((high - low) / (2 * NORMAL_90)) ** 2


def _find_noises(answers: PartAnswers) -> dict[str, float]:
    scoring = answers.scoring
    if scoring.fitted and scoring.in_model[scoring.subscales.members.any(axis=0)].all():
        normal = scoring.reference.normal
    else:
        given = scoring.split(answers.respondents.given)[0][answers.met & ~answers.adaptive]
        if len(given) < FEWEST_FOR_NOISE:
            return {}
        normal = fit_normal(given, scoring.subscales.sizes)
    return dict(zip(scoring.names, score_noise(normal, scoring.subscales).tolist(), strict=True))


def _note_changes(earlier: Sitting, later: Sitting) -> None:
    for key in earlier.cells.keys() & later.cells.keys():
        old, new = earlier.cells[key], later.cells[key]
        if key[0] == "profile":
            later.cells[key] = replace(new, chance_of_moving=_chance_of_moving(earlier, later))
        elif _is_measured_alike(key, earlier.part, later.part):
            least = least_reliable_change([old.variance, new.variance])
            later.cells[key] = replace(new, shifted=Shifted(new.value - old.value, None if np.isnan(least) else least))
        else:
            later.cells[key] = replace(new, is_unlike=True)


def _is_measured_alike(key: tuple[str, str], earlier: Part, later: Part) -> bool:
    if key[0] == "marks":
        return len(earlier.keyed) == len(later.keyed) and all(is_marked_alike(each, earlier) for each in later.keyed)
    return is_scored_alike(key[1], earlier, later) and all(
        is_asked_alike(each, earlier) for each in later.subscales[key[1]]
    )


def _chance_of_moving(earlier: Sitting, later: Sitting) -> float | None:
    """As the Change page has it for their group, unless that is very large."""
    participant = later.attempt.participant_id
    everyone = pair_rounds(earlier.wave, later.wave, later.attempt.group_id).paired
    if participant is None or participant not in everyone:
        return None
    paired = sorted({participant, *everyone[:: len(everyone) // MOST_CLASSMATES + 1]})
    both, first, second = Pairing(earlier.wave, later.wave, paired, [], []).sides(earlier.part, later.part)
    moves = follow_profiles(both, first.of(earlier.part), second.of(later.part))
    return moves.chance_of_moving(participant) if moves else None
