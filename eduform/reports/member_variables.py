"""What profiles can be set against: the ways in which students divide, and the numbers that each has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from django.utils.translation import gettext as _

from profiles.engine.core.arrays import Floats, Ints
from questionnaires.filters import plain_wording
from questionnaires.models import Round
from questionnaires.schema.cells import NO_ANSWER, WITHHELD
from questionnaires.schema.definition import LANGUAGES, Definition, Part, Question
from questionnaires.schema.kinds import NUMBER
from questionnaires.schema.kinds.distribution import as_values

from .groups import name_groups, read_shown
from .marks import MarkColumn
from .respondents import Respondents
from .routing import answers_to


@dataclass(frozen=True, eq=False)
class Division:
    keys: Ints  # (N,)
    names: Mapping[int, str]  # of the keys that may be shown


@dataclass(frozen=True, eq=False)
class OutcomeValues:
    values: Floats  # (N,), with NaN where there is none
    is_predicted: bool = False  # in part, for some
    is_open_ended: bool = False


@dataclass(frozen=True)
class OutcomeChoice:
    title: str
    measure: Callable[[Respondents], OutcomeValues]


def divide_by_group(round_: Round, respondents: Respondents) -> Division:
    keys = np.array([group or 0 for group in read_shown(round_, respondents, "shown_group")], dtype=int)
    names = {pk or 0: name for pk, name in name_groups(round_).items()}
    return Division(keys, names | {0: _("No group") if round_.named else _("Pooled, or no group")})


def divide_by_language(round_: Round, respondents: Respondents) -> Division:
    places = {code: place for place, code in enumerate(LANGUAGES)}
    keys = [places.get(code, WITHHELD) for code in read_shown(round_, respondents, "shown_language")]
    return Division(np.array(keys, dtype=int), dict(enumerate(LANGUAGES.values())))


def list_outcomes(definition: Definition, profiled: Part) -> dict[str, OutcomeChoice]:
    """None comes from the answers that decide the profiles. No question's code has a slash."""
    outcomes = {}
    for part in (part for part in definition.parts if part.keyed):
        title = _("Marks: %(part)s") % {"part": part.title}
        outcomes[f"mark/{part.code}"] = OutcomeChoice(title, partial(_measure_marks, part))
    for question in (question for question in definition.questions if _is_a_number(question)):
        outcomes[f"number/{question.code}"] = OutcomeChoice(plain_wording(question), partial(_read_numbers, question))
    for part in (part for part in definition.parts if part.code != profiled.code):
        for index, name in enumerate(part.subscales):
            measure = partial(_measure_scores, part, name)
            outcomes[f"score/{part.code}/{index}"] = OutcomeChoice(f"{part.title}: {name}", measure)
    return outcomes


def _is_a_number(question: Question) -> bool:
    """A column of grades from 1 to 5 is imported as a scale."""
    return not question.key and (question.kind == NUMBER or (question.background and _has_numerals(question)))


def _has_numerals(question: Question) -> bool:
    return question.picks_one and all(label.isascii() and label.isdigit() for label in question.labels)


def _read_numbers(question: Question, respondents: Respondents) -> OutcomeValues:
    column = answers_to(question, respondents.given)
    numbers = as_values(question.labels if question.picks_one else column.answers)
    return OutcomeValues(np.append(numbers, np.nan)[column.cells.clip(NO_ANSWER)], is_open_ended=not question.picks_one)


def _measure_marks(part: Part, respondents: Respondents) -> OutcomeValues:
    answers = respondents.of(part)
    marked = [cohort.verdicts for cohort in answers.marked]
    is_predicted = any(((each.marks < 0).any(axis=1) & ~np.isnan(each.predicted)).any() for each in marked)
    return OutcomeValues(MarkColumn(answers).ranks(), is_predicted)


def _measure_scores(part: Part, name: str, respondents: Respondents) -> OutcomeValues:
    answers, values = respondents.of(part), np.full(len(respondents), np.nan)
    if not answers.met.any():
        return OutcomeValues(values)
    completion, index = answers.among_met.figures.completion, answers.among_met.scoring.names.index(name)
    values[answers.met] = completion.values[:, index]
    return OutcomeValues(values, bool(completion.unasked[:, completion.subscales.members[index]].any()))
