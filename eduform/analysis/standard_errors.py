"""How precisely the profiles' shares and probabilities are known."""

import numpy as np

from profiles.engine.core.arrays import Floats, Progress, ignore_progress, option_mask
from profiles.engine.inference.standard_errors import (
    MEMBERS_PER_PARAMETER,
    MOST_PARAMETERS,
    ErrorSource,
    MixtureErrors,
    Obstacle,
    Precision,
    standard_errors,
)

from .exhibits import Analysis, Diagram, Exhibit, Quantity, Series, Value
from .solution import Solution

NAME, TITLE = "standard_errors", "Standard errors"
BOUNDARY, UNKNOWN = "on the boundary", "not identified"
FIGURES = (
    Quantity("standard_error", "Standard error", ".3f"),
    Quantity("low", "95% from", ".3f"),
    Quantity("high", "95% to", ".3f"),
    Quantity("remark", "Remark"),
)
OBSTACLES = {
    Obstacle.TOO_LARGE: f"the model has more than {MOST_PARAMETERS:,} parameters. Fit fewer profiles or questions.",
    Obstacle.UNIDENTIFIABLE: (
        "the model is not identified. So few questions cannot determine so many profiles, however many people answer: "
        "other shares and probabilities fit just as well. Fit fewer profiles."
    ),
    Obstacle.OTHER_ROWS: (
        "the estimates are not the best fit to these responses. Use the responses and weights that the model was "
        "fitted to, or fit it again."
    ),
    Obstacle.STOPPED_SHORT: "the search stopped short of a maximum of the likelihood. Fit it again with more starts.",
    Obstacle.SINGULAR: (
        "the information matrix is not positive definite, so estimates nearby fit as well. The model may not be "
        "identified by these responses. Fit fewer profiles, or use more starts."
    ),
}


def estimate_errors(solution: Solution, *, progress: Progress = ignore_progress) -> Analysis:
    """Where no standard errors can be had, it has no tables, and its finding says why."""
    if solution.fitted.from_theory:
        return _without_errors("the profiles come from theory, and were not estimated.")
    if not len(solution.answers):
        return _without_errors("nobody has answered the model's questions.")
    errors = standard_errors(solution.mixture, solution.answers, solution.fitted.prior, solution.weights, progress)
    if isinstance(errors, Obstacle):
        return _without_errors(OBSTACLES[errors])
    tables = [_tabulate_shares(solution, errors.shares), _tabulate_probabilities(solution, errors)]
    figures = [_draw_shares(solution, errors.shares)] if solution.mixture.profiles > 1 else []
    return Analysis(NAME, TITLE, _find(solution, errors, tables), tables, figures, _describe_method(solution, errors))


def _without_errors(reason: str) -> Analysis:
    return Analysis(NAME, TITLE, [f"There are no standard errors: {reason}"])


def _figures(figures: Floats, *, is_fixed: bool, is_unknown: bool = False) -> list[Value]:
    """From the estimate, its error and its interval."""
    estimate, error, low, high = figures.tolist()
    if is_fixed:
        return [estimate, None, None, None, "fixed"]
    if is_unknown:
        return [None, None, None, None, UNKNOWN]
    return [estimate, None, None, None, BOUNDARY] if np.isnan(error) else [estimate, error, low, high, ""]


def _tabulate_shares(solution: Solution, shares: Precision) -> Exhibit:
    figures = np.column_stack([shares.estimates, shares.errors, *shares.interval])
    rows = [[name, *_figures(figures[k], is_fixed=len(figures) == 1)] for k, name in enumerate(solution.names)]
    columns = [Quantity("profile", "Profile"), Quantity("share", "Share", ".3f"), *FIGURES]
    return Exhibit("share_errors", "The profiles' shares, with standard errors", columns, rows)


def _tabulate_probabilities(solution: Solution, errors: MixtureErrors) -> Exhibit:
    table, names = errors.table, solution.names
    figures = np.stack([table.estimates, table.errors, *table.interval], axis=3)
    rows = [
        [
            question.code,
            option.label,
            name,
            *_figures(figures[k, j, c], is_fixed=len(question.options) == 1, is_unknown=errors.is_unknown[k, j]),
        ]
        for j, question in enumerate(solution.model.questions)
        for k, name in enumerate(names)
        for c, option in enumerate(question.options)
    ]
    labels = [Quantity("question", "Question"), Quantity("option", "Option"), Quantity("profile", "Profile")]
    return Exhibit(
        "probability_errors",
        "Each option's probability in each profile, with standard errors",
        [*labels, Quantity("probability", "Probability", ".3f"), *FIGURES],
        rows,
        "Probabilities are over all styles." if len(solution.mixture.style_weights) > 1 else "",
    )


def _draw_shares(solution: Solution, shares: Precision) -> Diagram:
    intervals = [
        None if np.isnan(low) else (float(low), float(high)) for low, high in zip(*shares.interval, strict=True)
    ]
    return Diagram(
        name="share_intervals",
        title="The profiles' shares, with 95% intervals",
        steps=solution.names,
        step_label="Profile",
        value_label="Share",
        series=[Series("Share", shares.estimates.tolist(), intervals)],
        is_joined=False,
    )


def _find(solution: Solution, errors: MixtureErrors, tables: list[Exhibit]) -> list[str]:
    findings = []
    if solution.mixture.profiles > 1 and not np.isnan(errors.shares.errors).all():
        findings.append(f"The shares' standard errors are at most {np.nanmax(errors.shares.errors):.3f}.")
    of_options = errors.table.errors[:, option_mask(solution.mixture.sizes)]
    if not np.isnan(of_options).all():
        findings.append(
            f"The probabilities' standard errors have a median of {np.nanmedian(of_options):.3f}, "
            f"and are at most {np.nanmax(of_options):.3f}."
        )
    remarks = [row[-1] for table in tables for row in table.rows]
    if count := remarks.count(BOUNDARY):
        findings.append(
            f"Estimates on the boundary, at 0 or 1, have no standard error: {count:,} of {len(remarks):,}. They are "
            "not certain, but the other errors take them as known. A prior keeps estimates off the boundary."
        )
    if count := remarks.count(UNKNOWN):
        findings.append(
            "Estimates are not identified, and are left out, where next to nobody in the profile answered "
            f"the question: {count:,} of {len(remarks):,}."
        )
    findings.append(
        "The errors take the model and its number of profiles as right, and the respondents as drawn independently. "
        "They are too small if people were sampled in clusters, such as classes, and may be if answers go together "
        "within profiles."
    )
    return findings


def _describe_method(solution: Solution, errors: MixtureErrors) -> str:
    has_prior = bool(solution.fitted.prior)
    if errors.estimator == ErrorSource.SANDWICH:
        source = "the sandwich estimator with the survey weights" + (" and the prior" if has_prior else "")
    elif errors.estimator == ErrorSource.OUTER_PRODUCT:
        source = (
            f"the outer product of the scores, since each profile had at least {MEMBERS_PER_PARAMETER} members "
            "for each of its free parameters"
        )
    elif has_prior:
        source = "the observed information plus that of the prior"
    elif solution.mixture.styles:
        source = "the observed information"
    else:
        source = (
            f"the observed information, since a profile had fewer than {MEMBERS_PER_PARAMETER} members for each of "
            "its free parameters, too few for the outer product of the scores"
        )
    widened = ", and widened on one side by the prior's pull" if has_prior else ""
    return (
        f"Standard errors were taken from {source}. They were carried to shares and probabilities by the delta "
        f"method, and 95% intervals were formed on the log odds{widened}."
    )
