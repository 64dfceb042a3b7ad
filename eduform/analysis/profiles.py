"""What the profiles are: their sizes, and how each answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine.core.arrays import Floats
from profiles.families.scoring import describe_subscales
from questionnaires.schema.definition import Question, group_by_subscale

from .exhibits import Analysis, Diagram, Exhibit, Quantity, Series, Value
from .solution import Solution

MADE_UP_CODE = re.compile(r"Q\d+b*")
MOST_NAMED, LONGEST_NAME = 3, 60
# A profile is said to differ from everyone only by this share of a scale or more.
LEAST_DIFFERENCE = 0.05


@dataclass(frozen=True, eq=False)
class AnswerLevel:
    """One figure of each profile's answers to a question: a scale's mean, or an option's probability."""

    question: str
    option: str | None  # None for a mean
    values: Floats  # (K,)
    ends: tuple[float, float] = (0, 1)

    @property
    def label(self) -> str:
        return self.question if self.option is None else f"{self.question}: {self.option}"

    @property
    def heights(self) -> Floats:
        """(K,): from 0 at the one end to 1 at the other."""
        low, high = self.ends
        return (self.values - low) / ((high - low) or 1)


def describe_profiles(solution: Solution) -> Analysis:
    levels = _find_levels(solution)
    tables = [_tabulate_sizes(solution), _tabulate_levels(solution, levels), _tabulate_probabilities(solution)]
    figures = [_draw_levels(solution, levels)]
    if scores := _find_scores(solution):
        tables.insert(1, _tabulate_scores(solution, scores))
        figures.append(_draw(solution, "subscales", "The profiles’ mean scores", "Subscale", "Mean score", scores))
    findings = [_tell_sizes(solution), *_tell_differences(solution)]
    return Analysis("profiles", "The profiles", findings, tables, figures)


def name_questions(questions: Sequence[Question]) -> list[str]:
    """As their user knows them: by their codes, but by their wording where a code is only a number."""
    names = [each.wording if MADE_UP_CODE.fullmatch(each.code) else each.code for each in questions]
    uses = Counter(names)
    return [
        name if uses[name] == 1 or name == each.code else f"{name} ({each.code})"
        for name, each in zip(names, questions, strict=True)
    ]


def _has_mean(question: Question, solution: Solution) -> bool:
    """Three bare codes are as often a choice as a scale, so they are averaged only if the mixture orders them."""
    if not question.ordered or len(question.options) < 3:
        return False
    is_in_doubt = len(question.options) == 3 and all(label.isdigit() for label in question.labels)
    return not is_in_doubt or bool(question.subscale) or solution.mixture.styles is not None


def _find_levels(solution: Solution, *, both_of_two: bool = False) -> list[AnswerLevel]:
    questions, levels = solution.model.questions, []
    for column, (name, question) in enumerate(zip(name_questions(questions), questions, strict=True)):
        chances, labels = solution.mixture.table[:, column, : len(question.options)], question.labels
        if _has_mean(question, solution):
            ends = min(question.values), max(question.values)
            levels.append(AnswerLevel(name, None, chances @ np.array(question.values), ends))
        else:
            told = [1] if len(labels) == 2 and not both_of_two else range(len(labels))
            levels += [AnswerLevel(name, labels[option], chances[:, option]) for option in told]
    return levels


def _find_scores(solution: Solution) -> list[AnswerLevel]:
    subscales = describe_subscales(solution.model.questions)
    means = (solution.mixture.table * subscales.values).sum(axis=2)
    return [
        AnswerLevel(name, None, means[:, members].mean(axis=1))
        for name, members in zip(group_by_subscale(solution.model.questions), subscales.members, strict=True)
    ]


def _tell_sizes(solution: Solution) -> str:
    mixture = solution.mixture
    if mixture.profiles == 1:
        return "There is one profile, so the tables describe everyone."
    shares = [f"{share:.0%}" for share in mixture.weights]
    sentence = f"There are {mixture.profiles} profiles, of {', '.join(shares[:-1])} and {shares[-1]}."
    if solution.fitted.from_theory:
        sentence += " They were defined by their typical answers, so their shares and probabilities are not estimates."
    return sentence


def _tell_differences(solution: Solution) -> list[str]:
    levels, shares = _find_levels(solution, both_of_two=True), solution.mixture.weights
    sentences = []
    for profile, name in enumerate(solution.names):
        clauses = [_tell_level(level, profile, shares) for level in _find_marks(levels, profile, shares)]
        if clauses:
            sentences.append(f"{name} differs most from the whole sample in {'; '.join(clauses)}.")
    return sentences


def _find_marks(levels: Sequence[AnswerLevel], profile: int, shares: Floats) -> list[AnswerLevel]:
    """What sets a profile apart: a mean that is higher or lower, or the option that it favours. One to a question."""

    def measure(level: AnswerLevel) -> float:
        difference = float(level.heights[profile] - level.heights @ shares)
        return abs(difference) if level.option is None else difference

    marks: dict[str, AnswerLevel] = {}
    for level in sorted(levels, key=measure, reverse=True):
        if measure(level) >= LEAST_DIFFERENCE:
            marks.setdefault(level.question, level)
    return list(marks.values())[:MOST_NAMED]


def _tell_level(level: AnswerLevel, profile: int, shares: Floats) -> str:
    own, overall = level.values[profile], level.values @ shares
    if level.option is None:
        return f"{_quote(level.question)} (a mean of {own:.2f}, against {overall:.2f})"
    return f"{_quote(level.question)} ({own:.0%} answer {_quote(level.option)}, against {overall:.0%})"


def _quote(label: str) -> str:
    half = LONGEST_NAME // 2
    return f"“{label}”" if len(label) <= LONGEST_NAME else f"“{label[:half]}…{label[-half:]}”"


def _tabulate_sizes(solution: Solution) -> Exhibit:
    mixture = solution.mixture
    assigned = solution.posterior.argmax(axis=1)
    counts = np.bincount(assigned, minlength=mixture.profiles).tolist() if len(assigned) else None
    columns = [Quantity("profile", "Profile"), Quantity("share", "Share", ".1%")]
    cells: list[Sequence[Value]] = [solution.names, mixture.weights.tolist()]
    note = "The share is the model’s, in the sample that it was fitted to."
    if counts:
        columns.append(Quantity("assigned", "Assigned", ",d"))
        cells.append(counts)
        note += " Assigned counts the respondents for whom the profile is the likeliest"
        note += "." if solution.weights is None else ", without their weights."
    if solution.fitted.stability and mixture.profiles > 1:
        columns.append(Quantity("stability", "Stability", ".2f"))
        cells.append(solution.fitted.stability)
        note += " Stability is its mean Jaccard similarity to its best match in refits to resamples."
    return Exhibit("sizes", "The profiles’ sizes", columns, list(zip(*cells, strict=True)), note)


def _for_each_profile(solution: Solution, form: str) -> list[Quantity]:
    return [Quantity(f"profile_{number}", name, form) for number, name in enumerate(solution.names, 1)]


def _tabulate_scores(solution: Solution, scores: Sequence[AnswerLevel]) -> Exhibit:
    columns = [Quantity("subscale", "Subscale"), *_for_each_profile(solution, ".2f")]
    rows = [(score.label, *score.values.tolist()) for score in scores]
    note = "The model’s means, with reversed questions turned."
    return Exhibit("subscales", "Each profile’s mean scores", columns, rows, note)


def _tabulate_levels(solution: Solution, levels: Sequence[AnswerLevel]) -> Exhibit:
    columns = [Quantity("question", "Question"), *_for_each_profile(solution, ".2f")]
    rows = [(level.label, *level.values.tolist()) for level in levels]
    ends = {level.ends for level in levels if level.option is None}
    scale = "from {:g} to {:g}".format(*min(ends)) if len(ends) == 1 else "on its own scale"
    notes = [f"The model’s mean answer to each question, {scale}."] if ends else []
    if any(level.option is not None for level in levels):
        notes.append("Where an option is named, the figure is its probability.")
    return Exhibit("answers", "Each profile’s answers", columns, rows, " ".join(notes))


def _tabulate_probabilities(solution: Solution) -> Exhibit:
    questions, table = solution.model.questions, solution.mixture.table
    columns = [Quantity("question", "Question"), Quantity("option", "Option"), *_for_each_profile(solution, ".3f")]
    rows = [
        (name, label, *table[:, column, option].tolist())
        for column, name in enumerate(name_questions(questions))
        for option, label in enumerate(questions[column].labels)
    ]
    note = "Averaged over the styles of answering." if len(solution.mixture.style_weights) > 1 else ""
    return Exhibit("probabilities", "The probability of each option in each profile", columns, rows, note)


def _draw_levels(solution: Solution, levels: Sequence[AnswerLevel]) -> Diagram:
    """Questions share an axis, so those of different scales are brought to one."""
    kinds = {(level.ends, level.option is None) for level in levels}
    if len(kinds) > 1:
        levels = [AnswerLevel(level.question, level.option, level.heights) for level in levels]
        value_label = "Mean answer (0 = lowest, 1 = highest)"
        if any(level.option is not None for level in levels):
            value_label = "Probability, or mean answer from 0 to 1"
    else:
        value_label = "Mean answer" if levels[0].option is None else "Probability"
    return _draw(solution, "profiles", "The profiles’ answers", "Question", value_label, levels)


def _draw(
    solution: Solution, name: str, title: str, step_label: str, value_label: str, levels: Sequence[AnswerLevel]
) -> Diagram:
    values = np.array([level.values for level in levels]).T.tolist()
    series = [
        Series(f"{solution.names[index]} ({share:.0%})", values[index], profile=index + 1)
        for index, share in enumerate(solution.mixture.weights)
    ]
    return Diagram(name, title, [level.label for level in levels], step_label, value_label, series)
