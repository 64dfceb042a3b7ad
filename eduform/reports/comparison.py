"""Groups side by side: by a background question, or two rounds."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Mask
from questionnaires.anonymity import safe_groups
from questionnaires.schema.definition import Question

from .estimates import Mean
from .questions import question_mean
from .respondents import Respondents
from .spread import spread_profiles
from .subscales import Scores, find_subscales, score


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    respondents: Respondents
    rows: Mask

    @property
    def count(self) -> int:
        return int(self.rows.sum())


@dataclass(frozen=True)
class Measure:
    section: str
    title: str
    is_share: bool
    means: list[tuple[int, Side, Mean]] = field(default_factory=list)  # with each side's number from 1

    @property
    def differs(self) -> bool:
        """Intervals that do not overlap: a cautious test, as suits looking at many measures at once."""
        return max(mean.low for *_, mean in self.means) > min(mean.high for *_, mean in self.means)


def split_respondents(respondents: Respondents, question: Question, *, named: bool) -> tuple[list[Side], bool]:
    """The sides, and whether any was held back for being too small."""
    cells = np.maximum(respondents.cells[:, respondents.columns[question.code]], -1)
    present = set(cells.tolist())
    shown = present if named else safe_groups(cells.tolist())
    names = [*(option.label for option in question.options), _("No answer")]
    order = [*range(len(question.options)), -1]
    return [
        Side(names[position], respondents, cells == position) for position in order if position in shown
    ], shown != present


def whole(respondents: Respondents, name: str) -> Side:
    return Side(name, respondents, np.ones(len(respondents), dtype=bool))


def compare(sides: list[Side], *, fewest: int = 1) -> list[Measure]:
    """Whatever at least two sides share: profiles from one search, subscales and questions of the same codes."""
    scores = {each: score(each, find_subscales(each.definition)) for each in {side.respondents for side in sides}}
    measures: dict[Hashable, Measure] = {}
    for number, side in enumerate(sides, 1):
        for key, measure, mean in _measure(side, scores[side.respondents]):
            if mean:
                measures.setdefault(key, measure).means.append((number, side, mean))
    # If one side's figure rests on too few, the others' would give it away too.
    return [m for m in measures.values() if len(m.means) > 1 and all(mean.count >= fewest for *_, mean in m.means)]


def _measure(side: Side, scores: list[Scores]) -> Iterator[tuple[Hashable, Measure, Mean | None]]:
    for spread in spread_profiles(side.respondents, side.rows):
        section = _("Profiles: %(part)s") % {"part": spread.part.title}
        for bar in spread.bars:
            mean = Mean(bar.share, *bar.interval, spread.total, False, (0, 1))
            yield (spread.stored.pk, bar.number), Measure(section, bar.name or _("No clear profile"), True), mean
    for each in scores:
        key = frozenset((question.code, question.reversed) for question in each.subscale.questions)
        yield key, Measure(_("Subscales"), each.subscale.name, False), each.mean(side.rows)
    for column, question in enumerate(side.respondents.questions):
        if question.modelled:
            yield (
                question.code,
                Measure(_("Questions"), question.text, False),
                question_mean(side.respondents, column, side.rows),
            )
