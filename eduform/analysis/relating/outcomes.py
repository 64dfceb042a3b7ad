"""What follows from each profile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine.inference.three_step.intervals import LEVEL
from profiles.engine.inference.three_step.outcomes import ProfileMeans, estimate_means
from questionnaires.errors import InputError

from ..exhibits import HOLM_P_VALUE, P_VALUE, Analysis, Diagram, Exhibit, Quantity, Series, Value
from ..solution import Solution
from ..variables import Variable, take_variables
from .assigning import NO_CAUSE, adjust, plain, quote_names, spell_p, take_second_step

MOST_FINDINGS = 5
METHOD = (
    "outcomes were compared between the profiles with the weights of Bolck, Croon and Hagenaars (2004), which "
    "correct for errors of assignment"
)
TESTS = [
    Quantity("variable", "Outcome"),
    Quantity("rows", "Rows", ",d"),
    Quantity("statistic", "Wald χ²", ".2f"),
    Quantity("df", "df", "d"),
    P_VALUE,
    HOLM_P_VALUE,
]
MEANS = [
    Quantity("variable", "Outcome"),
    Quantity("category", "Category"),
    Quantity("profile", "Profile"),
    Quantity("mean", "Mean or share", ".3f"),
    Quantity("se", "SE", ".3f"),
    Quantity("low", "95% from", ".3f"),
    Quantity("high", "to", ".3f"),
    Quantity("uncorrected", "Uncorrected", ".3f"),
]
DIFFERENCES = [
    Quantity("variable", "Outcome"),
    Quantity("category", "Category"),
    Quantity("profile", "Profile"),
    Quantity("other", "Less"),
    Quantity("difference", "Difference", ".3f"),
    Quantity("se", "SE", ".3f"),
    Quantity("low", "95% from", ".3f"),
    Quantity("high", "to", ".3f"),
    P_VALUE,
    HOLM_P_VALUE,
    Quantity("uncorrected", "Uncorrected", ".3f"),
]


@dataclass(frozen=True, eq=False)
class OutcomeMeans:
    variable: Variable
    means: ProfileMeans
    uncorrected: ProfileMeans

    @property
    def labels(self) -> Sequence[str]:
        return self.variable.categories or [""]


def relate_outcomes(solution: Solution, variables: Sequence[Variable], *, seed: int = 0) -> Analysis:
    """Each outcome by itself, among the rows that have it."""
    names, variables = solution.names, take_variables(variables, solution.counted)
    step = take_second_step(solution, seed)
    constant = [each.name for each in variables if not each.varies]
    if len(constant) == len(variables):
        raise InputError(f"No outcome has two different values: {quote_names(constant)}.")
    both = step.used, step.assignment.uncorrected
    outcomes = [
        OutcomeMeans(each, *(estimate_means(assignment, each.values, len(each.categories)) for assignment in both))
        for each in variables
        if each.varies
    ]
    tests = _tabulate_tests(outcomes)
    ps = {str(row[0]): row[-1] for row in tests.rows if isinstance(row[-1], float)}
    note = "Holm's p allows for all the differences in that outcome. The intervals are each for one."
    differences = [row for each in outcomes for row in _list_differences(each, names)]
    return Analysis(
        name="outcomes",
        title="What follows from each profile",
        findings=[*_find(outcomes, ps, names), *_warn(outcomes, constant), *step.warnings, NO_CAUSE],
        tables=[
            tests,
            Exhibit("means", "Outcomes by profile", MEANS, [row for o in outcomes for row in _list_means(o, names)]),
            Exhibit("differences", "Differences between profiles", DIFFERENCES, differences, note),
            *([step.table] if step.is_corrected else []),
        ],
        figures=[_draw(number, each, names) for number, each in enumerate(outcomes, 1)],
        methods=f"{step.describe(METHOD)} Each outcome was analysed among the rows that had it.",
    )


def _tabulate_tests(outcomes: Sequence[OutcomeMeans]) -> Exhibit:
    tests = [each.means.test for each in outcomes]
    adjusted, rows = iter(adjust([test[1] for test in tests if test])), list[list[Value]]()
    for each, test in zip(outcomes, tests, strict=True):
        figures: list[Value] = [test[0].statistic, test[0].freedom, test[1], next(adjusted)] if test else [None] * 4
        rows.append([each.variable.name, int(each.variable.known.sum()), *figures])
    note = "That the outcome is the same in all profiles. The p-value has Welch's allowance for small profiles."
    return Exhibit("tests", "Tests of the outcomes", TESTS, rows, note)


def _list_means(outcome: OutcomeMeans, names: list[str]) -> list[list[Value]]:
    means = outcome.means
    figures = means.values, means.errors, *means.intervals, outcome.uncorrected.values
    return [
        [outcome.variable.name, label, name, *(plain(each[profile, column]) for each in figures)]
        for column, label in enumerate(outcome.labels)
        for profile, name in enumerate(names)
    ]


def _list_differences(outcome: OutcomeMeans, names: list[str]) -> list[list[Value]]:
    contrasts, naive = outcome.means.contrasts, outcome.uncorrected.values
    rows: list[list[Value]] = []
    for each, adjusted in zip(contrasts, adjust([each.p for each in contrasts]), strict=True):
        uncorrected = naive[each.first, each.column] - naive[each.second, each.column]
        figures = map(plain, (each.size, each.error, *each.interval(), each.p, adjusted, uncorrected))
        rows.append(
            [outcome.variable.name, outcome.labels[each.column], names[each.first], names[each.second], *figures]
        )
    return rows


def _draw(number: int, outcome: OutcomeMeans, names: list[str]) -> Diagram:
    variable, means, series = outcome.variable, outcome.means, []
    for profile, (name, lows, highs) in enumerate(zip(names, *means.intervals, strict=True)):
        intervals = [
            None if np.isnan(low) else (float(low), float(high)) for low, high in zip(lows, highs, strict=True)
        ]
        series.append(Series(name, [plain(value) for value in means.values[profile]], intervals, profile + 1))
    return Diagram(
        name=f"means_{number}",
        title=f"{variable.name} by profile",
        steps=variable.categories or [variable.name],
        step_label=variable.name if variable.categories else "",
        value_label="Share" if variable.categories else "Mean",
        series=series,
        is_joined=False,
        note="With 95% intervals.",
    )


def _find(outcomes: Sequence[OutcomeMeans], ps: dict[str, float], names: list[str]) -> list[str]:
    by_name, findings = {each.variable.name: each for each in outcomes}, []
    clear = sorted((name for name, p in ps.items() if p < LEVEL), key=ps.__getitem__)
    adjusted = ", adjusted" if len(ps) > 1 else ""
    for name in clear[:MOST_FINDINGS]:
        means = by_name[name].means
        column = max(means.contrasts, key=lambda each: abs(each.size)).column
        own = means.values[:, column]
        lowest, highest = int(np.nanargmin(own)), int(np.nanargmax(own))
        what, form = (
            (f"The share of “{by_name[name].labels[column]}”", ".0%") if means.are_shares else ("Its mean", ".4g")
        )
        findings.append(
            f"“{name}” differs between the profiles ({spell_p(ps[name])}{adjusted}). {what} runs from "
            f"{own[lowest]:{form}} in “{names[lowest]}” to {own[highest]:{form}} in “{names[highest]}”."
        )
    if more := clear[MOST_FINDINGS:]:
        findings.append(f"They also differ in {quote_names(more)}.")
    if unclear := [name for name in ps if name not in clear]:
        findings.append(f"No difference in {quote_names(unclear)} is more than chance could give; there may be one.")
    return findings


def _warn(outcomes: Sequence[OutcomeMeans], constant: list[str]) -> list[str]:
    cases = {
        "Left out, without two different values: {}.": constant,
        "Each is of the rows that have it, who may be unlike the rest. Missing for some: {}.": [
            each.variable.name for each in outcomes if not each.variable.known.all()
        ],
        "Some profile has too few rows for a figure of {}, and is left out of the test.": [
            each.variable.name for each in outcomes if not each.means.known.all()
        ],
        "The correction took a figure of {} beyond the values that were seen, so it is given at that limit.": [
            each.variable.name for each in outcomes if each.means.is_clipped
        ],
    }
    return [words.format(quote_names(names)) for words, names in cases.items() if names]
