"""A group beside the rest of its round, also for a colleague who may not see the rest."""

from collections.abc import Sequence

import numpy as np
from django.db.models import F
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Ints, Mask
from profiles.engine.quiz.shift import share_right
from profiles.families.quiz import QuizModel
from questionnaires.anonymity import released
from questionnaires.models import Round
from questionnaires.schema.anonymising import SMALLEST_GROUP
from questionnaires.schema.definition import Part

from .groups import Side
from .respondents import PartAnswers, load_respondents


def set_beside_whole(round_: Round, parts: Sequence[Part]) -> list[Side]:
    """The groups in view, and everyone else. Nothing if too few are outside a colleague's scope.

    Of those outside it, the figures grow five students at a time, so that looking again tells nothing of one. Rows
    without a group are left out: the colleague could send such by the round's link, and a pool holds their own.
    """
    unscoped = Round.objects.get(pk=round_.pk)
    everyone = load_respondents(unscoped)
    in_turn = released(unscoped).finished().order_by("finished_at" if round_.named else "released_at", "pk")
    places = {pk: row for row, pk in enumerate(everyone.ids)}
    shown = in_turn.values_list("pk", F("shown_group"))
    found = [(places[pk], group or 0) for pk, group in shown if pk in places]
    rows, groups = np.array(found, dtype=int).reshape(-1, 2).T

    is_own = np.isin(groups, [group.pk for group in round_.group_filter.shown])
    own = Side(round_.group_filter.names, everyone.taking(np.sort(rows[is_own])))
    if round_.scope.groups is None:
        return [own, Side(_("Everyone else"), everyone.taking(np.sort(rows[~is_own])))] if not is_own.all() else []

    is_seen = np.isin(groups, list(round_.scope.groups))
    seen, hidden = rows[is_seen & ~is_own], rows[~is_seen & (groups > 0)]
    if len(hidden) < SMALLEST_GROUP:
        return []
    by_part = {
        part.code: everyone.taking(np.sort(np.concatenate([seen, _in_fives(everyone.of(part), hidden)])))
        for part in parts
    }
    return [own, Side(_("The other groups"), everyone.taking(seen), by_part=by_part)]


def _in_fives(answers: PartAnswers, rows: Ints) -> Ints:
    """The earliest of these rows. Each counts in every figure of the part, and each model has whole fives of them."""
    assert answers.routes is not None
    rows = rows[_have_every_figure(answers)[rows]]
    pins = answers.routes["pin"][rows]
    alike = [rows[pins == pin] for pin in np.unique(pins)]
    return np.concatenate([rows[:0], *(each[: len(each) // SMALLEST_GROUP * SMALLEST_GROUP] for each in alike)])


def _have_every_figure(answers: PartAnswers) -> Mask:
    part, given, have = answers.part, answers.respondents.given, answers.met.copy()
    if part.subscales:
        cells, unasked = answers.scoring.split(given)
        scores = answers.scoring.subscales.average(np.zeros(cells.shape), (cells >= 0) | unasked)
        have &= ~np.isnan(scores).any(axis=1)
    if part.keyed:
        marker = answers.marker
        marks = marker.encode(given)
        have &= (marks >= 0).any(axis=1)
        if not isinstance(marker, QuizModel):  # Nothing is predicted, so a skill may have no question that was asked.
            have &= ~np.isnan(share_right(np.where(marks >= 0, 1, np.nan), marker.skill_members)).any(axis=1)
    return have
