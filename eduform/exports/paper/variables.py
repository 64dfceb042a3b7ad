"""What else a questionnaire knows of the rows that a model learnt from."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Floats, Ints, Mask
from profiles.training import Training
from questionnaires.filters import plain_text, plain_wording
from questionnaires.schema.anonymising import SMALLEST_GROUP, safe_groups
from questionnaires.schema.definition import Definition, Question
from questionnaires.schema.kinds import NUMBER
from questionnaires.schema.kinds.distribution import column_values
from questionnaires.schema.responses import Responses

from ...analysis.variables import Variable


@dataclass(frozen=True)
class OfferedVariable:
    """One question's answer, or how many of a quiz's were right."""

    name: str
    questions: tuple[Question, ...]
    is_marks: bool = False

    @property
    def categories(self) -> list[str]:
        question = self.questions[0]
        return [plain_text(label, question) for label in question.labels if question.picks_one and not self.is_marks]


def offer_covariates(definition: Definition) -> dict[str, OfferedVariable]:
    asked = (each for each in definition.questions if each.background and (each.picks_one or each.kind == NUMBER))
    return {question.code: _offer(question) for question in asked}


def offer_outcomes(definition: Definition) -> dict[str, OfferedVariable]:
    offered = {each.code: _offer(each) for each in definition.questions if each.kind == NUMBER and not each.key}
    for part in definition.parts:
        if keyed := tuple(question for question in part.questions if question.is_marked):
            name = _("%(quiz)s: right answers in the full quiz") % {"quiz": part.title}
            offered[f"{part.code}:marks"] = OfferedVariable(name, keyed, is_marks=True)
    return offered


def _offer(question: Question) -> OfferedVariable:
    return OfferedVariable(f"{plain_wording(question)} ({question.code})", (question,))


def collect_variable(
    offered: OfferedVariable, training: Training, counted: Mask, profiles: Ints | None = None
) -> Variable:
    """For each of the training's rows; it is unknown for those that are not `counted`. An outcome is averaged over
    the rows' `profiles`."""
    anonymous = [False] * len(training.samples) + [each.is_anonymous for each in training.rounds]
    found, start = list[Floats]([np.empty(0)]), 0
    for source, is_anonymous in zip(training.sources(offered.questions), anonymous, strict=True):
        rows = slice(start, start := start + len(source.answers))
        values = np.where(counted[rows], _read(offered, source), np.nan)
        if is_anonymous and profiles is not None:
            values = _without_small_profiles(values, profiles[rows])
        found.append(_without_few(offered, values) if is_anonymous else values)
    return Variable(offered.name, np.concatenate(found), offered.categories)


def _read(offered: OfferedVariable, source: Responses) -> Floats:
    question = offered.questions[0]
    if offered.is_marks:
        marks = source.marks(offered.questions)
        # Whether an adaptive quiz runs to its end depends on the marks.
        is_whole = (marks >= 0).all(axis=1) & (True if source.adaptive is None else ~source.adaptive)
        return np.where(is_whole, marks.sum(axis=1), np.nan)
    if question.picks_one:
        positions = source.positions([question])[:, 0]
        return np.where(positions >= 0, positions, np.nan)
    if (column := source.texts.get(question.code)) is None:
        return np.full(len(source.answers), np.nan)
    return column_values(column)


def _without_small_profiles(values: Floats, profiles: Ints) -> Floats:
    safe = safe_groups(profiles[~np.isnan(values)].tolist())
    return np.where(np.isin(profiles, list(safe)), values, np.nan)


def _without_few(offered: OfferedVariable, values: Floats) -> Floats:
    """A release makes groups of five, but not all five need have answered this part."""
    known = values[~np.isnan(values)]
    if len(known) < SMALLEST_GROUP:
        return np.full(len(values), np.nan)
    return (
        np.where(np.isin(values, list(safe_groups(known.tolist()))), values, np.nan) if offered.categories else values
    )
