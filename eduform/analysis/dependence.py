"""Whether any two questions still go together within the profiles."""

from dataclasses import replace

import numpy as np

from profiles.engine.core.arrays import Progress, ignore_progress
from profiles.engine.inference.contrasts import POSITION
from profiles.engine.inference.dependence import FEWEST_ROWS, MOST_OPTIONS, PairResiduals, find_dependence
from questionnaires.schema.definition import Question

from .exhibits import P_VALUE, Analysis, Exhibit, Quantity, Value
from .solution import Solution

NAME, TITLE = "dependence", "Local dependence"
LEVEL, LISTED, NAMED = 0.05, 15, 3
COLUMNS = (
    Quantity("first", "Question"),
    Quantity("second", "With"),
    Quantity("respondents", "Answered both", ",d"),
    Quantity("residual", "Bivariate residual", ".2f"),
    Quantity("correlation", "Correlation left", "+.2f"),
    Quantity("direction", "Direction"),
    Quantity("z", "z", "+.1f"),
    P_VALUE,
    replace(P_VALUE, name="adjusted_p", heading="Adjusted p"),
)
NOTE = (
    "The bivariate residual is Pearson's statistic over its degrees of freedom. It has no chi-square distribution, so "
    "judge by the adjusted p, which allows for all the pairs. The correlation is that within profiles, where options "
    "have an order. The direction and z are those of the trend along both scales if that is clear, and otherwise of "
    "the pair's strongest contrast."
)


def check_dependence(solution: Solution, *, seed: int = 0, progress: Progress = ignore_progress) -> Analysis:
    """Where no pair can be checked, it has no tables, and its finding says why."""
    if solution.mixture.sizes.sum() > MOST_OPTIONS:
        return _unchecked(f"the questions have more than {MOST_OPTIONS:,} options in all.")
    if not ((solution.answers[:, solution.mixture.sizes > 1] >= 0).sum(axis=1) > 1).any():
        return _unchecked("nobody has answered two of the model's questions.")
    pairs = find_dependence(
        solution.mixture,
        solution.answers,
        solution.fitted.subscales.ordered,
        solution.weights,
        is_estimated=not solution.fitted.from_theory,
        seed=seed,
        progress=progress,
    )
    rows = [_describe_pair(solution, pairs, index) for index in range(len(pairs.rows))]
    tables = [
        Exhibit("worst_pairs", "The pairs of questions that the model fits worst", COLUMNS, rows[:LISTED], NOTE),
        Exhibit("pairs", "Every pair of questions, the worst first", COLUMNS, rows, NOTE),
    ]
    return Analysis(NAME, TITLE, _find(solution, pairs, rows), tables, methods=_describe_method(solution, pairs))


def _unchecked(reason: str) -> Analysis:
    return Analysis(NAME, TITLE, [f"Local dependence was not checked: {reason}"])


def _describe_pair(solution: Solution, pairs: PairResiduals, index: int) -> list[Value]:
    first, second = (solution.model.questions[question] for question in pairs.questions[index])
    residual, correlation, z, p, adjusted = (
        None if np.isnan(figures[index]) else float(figures[index])
        for figures in (pairs.residuals, pairs.correlations, pairs.z, pairs.p, pairs.adjusted)
    )
    direction = None if z is None else _describe_direction(first, second, *pairs.options[index], is_positive=z > 0)
    return [first.code, second.code, int(pairs.rows[index]), residual, correlation, direction, z, p, adjusted]


def _describe_direction(first: Question, second: Question, one: int, other: int, *, is_positive: bool) -> str:
    way = "higher" if is_positive else "lower"
    if one == other == POSITION:
        return f"higher with {way}"
    if one == POSITION:
        return f"{way} with “{second.options[other].label}”"
    if other == POSITION:
        return f"“{first.options[one].label}” with {way}"
    often = "more" if is_positive else "less"
    return f"“{first.options[one].label}” {often} often with “{second.options[other].label}”"


def _find(solution: Solution, pairs: PairResiduals, rows: list[list[Value]]) -> list[str]:
    tested, flagged = int(np.isfinite(pairs.p).sum()), int((pairs.adjusted < LEVEL).sum())
    findings = []
    if flagged:
        worst = "; ".join(f"{row[0]} and {row[1]} ({row[5]})" for row in rows[: min(flagged, NAMED)])
        findings += [
            f"Pairs of questions that the profiles do not explain: {flagged:,} of {tested:,}, with a chance of at "
            f"most 5% of naming any wrongly. The worst: {worst}.",
            "Such pairs count the same evidence twice, which overstates clarity and can add profiles. Consider "
            "dropping or joining questions that nearly repeat each other. One strong pair can distort the fit and "
            "bring others with it, and a large sample shows even slight dependence, so look at the correlations left.",
        ]
    elif tested:
        findings.append(
            f"No pair of questions shows dependence within the profiles beyond chance, of {tested:,} tested. That "
            "does not prove independence: slight dependence takes many respondents to show, and the profiles may "
            "have formed around a strong pair."
        )
    count = len(solution.model.questions)
    if untested := count * (count - 1) // 2 - tested:
        findings.append(
            f"Pairs that could not be tested: {untested:,}. Fewer than {FEWEST_ROWS} answered both, an answer never "
            "varies, or the model has parameters enough to fit them whatever the answers."
        )
    if solution.fitted.from_theory:
        findings.append("The profiles come from theory, so a residual may also mean that its probabilities are off.")
    if solution.adaptive.any():
        findings.append("Adaptive attempts count for the pairs that they answered; the tests allow for the selection.")
    return findings


def _describe_method(solution: Solution, pairs: PairResiduals) -> str:
    described = "Bivariate residuals were computed for each pair of questions from those who answered both"
    if solution.weights is not None:
        described += ", with the survey weights"
    if np.isnan(pairs.p).all():
        return f"{described}."
    variances = "allowed for the estimated parameters" if pairs.is_adjusted_for_fit else "were upper bounds"
    return (
        f"{described}. Local independence was tested by score tests of each pair's options and scale positions, whose "
        f"variances {variances}, with Bonferroni's correction within a pair and Holm's across pairs."
    )
