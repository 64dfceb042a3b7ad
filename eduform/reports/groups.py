"""The ways in which respondents divide: by group, by language or by a background question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.html import format_html
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Ints
from questionnaires.filters import as_written, figure, plain_text, plain_wording
from questionnaires.models import Round
from questionnaires.running.filtering import rows_in_view
from questionnaires.schema.anonymising import safe_groups
from questionnaires.schema.cells import NO_ANSWER, ROUTED_OUT, WITHHELD
from questionnaires.schema.definition import LANGUAGES, Definition, Option, Part, Question
from questionnaires.schema.kinds import NUMBER, TICKS
from questionnaires.schema.kinds.distribution import as_values
from questionnaires.schema.texts import TextColumn

from .respondents import Respondents
from .routing import answers_to, choosing


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    respondents: Respondents
    group_id: int | None = None
    # Where each part has rows of its own. Then neither `respondents` nor their number may be shown.
    by_part: Mapping[str, Respondents] | None = None

    @property
    def count(self) -> int | None:
        return len(self.respondents) if self.by_part is None else None

    def for_part(self, part: Part) -> Respondents:
        return self.respondents if self.by_part is None else self.by_part[part.code]


@dataclass(frozen=True)
class Grouping:
    """Nobody may be on two sides, so ticks divide by one option at a time."""

    question: Question
    option: Option | None = None

    @property
    def title(self) -> str:
        title = plain_wording(self.question)
        return f"{title} — {plain_text(self.option.label, self.question)}" if self.option else title


def name_groups(round_: Round) -> dict[int | None, str]:
    """By their ids."""
    return {group.pk: group.name for group in round_.group_filter.offered}


def read_shown(round_: Round, respondents: Respondents, field: str) -> list[Any]:
    """Each row's `shown_group` or `shown_language`."""
    found = dict(rows_in_view(round_).finished().values_list("pk", field))
    return [found.get(pk) for pk in respondents.ids]


def split_by_group(round_: Round, respondents: Respondents) -> list[Side]:
    """Of the groups in which somebody has finished."""
    groups = np.array([group or 0 for group in read_shown(round_, respondents, "shown_group")], dtype=int)
    names = name_groups(round_) | {None: _("No group") if round_.named else _("Pooled, or no group")}
    sides = (Side(name, respondents.taking(groups == (pk or 0)), pk) for pk, name in names.items())
    return [side for side in sides if side.count]


def split_by_language(round_: Round, respondents: Respondents) -> list[Side]:
    languages = np.array(read_shown(round_, respondents, "shown_language"), dtype=object)
    names = LANGUAGES | {"": _("Language withheld")}
    sides = (Side(name, respondents.taking(languages == code)) for code, name in names.items())
    return [side for side in sides if side.count]


def list_groupings(definition: Definition) -> dict[str, Grouping]:
    groupings = {}
    for question in (question for question in definition.questions if question.background):
        if question.picks_one or question.kind == NUMBER:
            groupings[question.code] = Grouping(question)
        elif question.kind == TICKS:
            for number, option in enumerate(question.options, 1):
                groupings[f"{question.code}__{number}"] = Grouping(question, option)
    return groupings


def split_respondents(respondents: Respondents, grouping: Grouping, *, named: bool) -> tuple[list[Side], bool]:
    """The sides, and whether any was held back for being too small."""
    groups, names = divide_respondents(respondents, grouping)
    present = set(groups.tolist())
    shown = (present if named else safe_groups(groups.tolist())) - {WITHHELD}
    sides = [Side(name, respondents.taking(groups == group)) for group, name in names.items() if group in shown]
    return sides, shown != present


def divide_respondents(respondents: Respondents, grouping: Grouping) -> tuple[Ints, dict[int, str]]:
    """Each row's group, and the names of all groups but that of the withheld."""
    column = answers_to(grouping.question, respondents.given)
    groups, labels = _divide(grouping, column)
    states = np.where(np.isin(column.cells, (WITHHELD, ROUTED_OUT)), column.cells, NO_ANSWER)
    names = {**dict(enumerate(labels)), NO_ANSWER: _("No answer"), ROUTED_OUT: _("Routed out")}
    return np.where(column.cells >= 0, groups, states), names


def _divide(grouping: Grouping, column: TextColumn) -> tuple[Ints, list[str]]:
    """Each answering row's group, and the groups' names."""
    question = grouping.question
    if grouping.option:
        label = as_written(grouping.option.label, question)
        names: list[str] = [format_html(words, label) for words in (_("Ticked {}"), _("Did not tick {}"))]
        return (~choosing(column, {grouping.option.code})).astype(int), names
    if question.kind == NUMBER:
        return _halve(column)
    positions = np.array([*(question.positions.get(answer, NO_ANSWER) for answer in column.answers), NO_ANSWER])
    return positions[column.cells.clip(NO_ANSWER)], [as_written(option.label, question) for option in question.options]


def _halve(column: TextColumn) -> tuple[Ints, list[str]]:
    """Equal numbers stay together, so it is cut where the halves come out most alike in size."""
    values = np.append(as_values(column.answers), np.nan)[column.cells.clip(NO_ANSWER)]
    different, counts = np.unique(values[column.cells >= 0], return_counts=True)
    if not len(different):
        return column.cells, []
    cut = float(different[np.abs(counts.cumsum() - counts.sum() / 2).argmin()])
    names = [words % {"number": figure(cut)} for words in (_("Up to %(number)s"), _("Over %(number)s"))]
    return (values > cut).astype(int), names
