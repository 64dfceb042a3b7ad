"""How surely a solution assigns its respondents, and where another solution puts them."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from profiles.engine.core.arrays import Floats, Mask
from profiles.engine.inference.assignment import (
    average_posteriors,
    odds_of_correct,
    relative_entropy,
)

from .exhibits import Analysis, Exhibit, Quantity, Value
from .fit_figures import by_profile, count_of, list_weights, require_answers
from .side_by_side import compare_solutions
from .solution import Solution

__all__ = ["compare_solutions", "tabulate_classification"]

# Nagin's marks for a profile that is told apart well.
LEAST_AVERAGE, LEAST_ODDS = 0.7, 5


def tabulate_classification(solution: Solution) -> Analysis:
    """Each respondent is assigned to the profile with their highest posterior."""
    require_answers(solution)
    posterior, weights, shares = solution.posterior, list_weights(solution), solution.mixture.weights
    assigned, averages = posterior.argmax(axis=1), average_posteriors(posterior, weights)
    odds, entropy = odds_of_correct(averages, shares), relative_entropy(posterior, weights)
    right = float(np.average(posterior.max(axis=1), weights=weights))
    counts = np.bincount(assigned, minlength=len(shares))
    assigned_shares = np.bincount(assigned, weights, len(shares)) / weights.sum()
    columns = [
        Quantity("assigned", "Assigned to"),
        Quantity("count", "n", ",d"),
        Quantity("share", "Share", ".1%"),
        Quantity("model_share", "Model's share", ".1%"),
        *by_profile(solution, ".3f"),
        Quantity("odds", "OCC", ",.1f"),
    ]
    figures = np.column_stack([assigned_shares, shares, averages, odds])
    rows = [[name, int(n), *_plain(row)] for name, n, row in zip(solution.names, counts, figures, strict=True)]
    note = (
        "Under each profile's name is its average posterior among those assigned to the row's. OCC, the odds of "
        "correct classification, is against a guess by the model's shares; it is left out above an average of 0.999999."
        f"{'' if solution.weights is None else ' All but n are weighted.'}"
    )
    overall = [
        Quantity("respondents", "Respondents", ",d"),
        Quantity("entropy", "Entropy", ".3f"),
        Quantity("correct", "Expected to be assigned rightly", ".1%"),
    ]
    tables = [
        Exhibit("classification", "Average posterior probabilities by assigned profile", columns, rows, note),
        Exhibit("separation", "Classification over all profiles", overall, [[len(posterior), entropy, right]]),
    ]
    if entropy is None:
        return Analysis("classification", "Classification", ["With one profile, everyone is assigned to it."], tables)
    findings = [
        f"Entropy is {entropy:.2f}, and the model expects {right:.1%} of respondents to be assigned rightly.",
        *_describe_separation(solution.names, np.diag(averages), odds),
        *_list_cautions(solution),
    ]
    methods = (
        "Respondents were assigned to the profile with the highest posterior probability. Classification was judged "
        "by relative entropy, average posterior probabilities and the odds of correct classification (Nagin, 2005)."
    )
    return Analysis("classification", "Classification", findings, tables, methods=methods)


def _describe_separation(names: Sequence[str], averages: Floats, odds: Floats) -> list[str]:
    marks = f"an average posterior of {LEAST_AVERAGE} and odds of correct classification of {LEAST_ODDS}"
    findings = []
    if empty := _name_those(names, np.isnan(averages)):
        findings.append(f"Nobody is assigned to {empty}.")
    if weak := _name_those(names, (averages < LEAST_AVERAGE) | (odds < LEAST_ODDS)):
        findings.append(f"The usual marks are {marks}. Short of one or both: {weak}.")
    return findings or [f"Every profile reaches the usual marks: {marks}."]


def _name_those(names: Sequence[str], chosen: Mask) -> str:
    return ", ".join(name for name, is_chosen in zip(names, chosen, strict=True) if is_chosen)


def _list_cautions(solution: Solution) -> list[str]:
    cautions = [
        "These figures take the model as true. They overstate where answers go together within profiles, "
        "and are no guide to the number of profiles."
    ]
    if solution.fitted.from_theory:
        cautions.append("The probabilities of profiles from theory are conventions, so these figures are too.")
    if adaptive := int(solution.adaptive.sum()):
        caution = (
            f"This includes {count_of(adaptive, 'adaptive attempt')}, assigned by the posterior of the answers given. "
            "That can differ from the profile told at the stop."
        )
        weights = list_weights(solution) * ~solution.adaptive
        if weights.any():
            caution += f" Without them, entropy is {relative_entropy(solution.posterior, weights):.2f}."
        cautions.append(caution)
    return cautions


def _plain(values: Floats) -> list[Value]:
    return [None if isnan(value) else value for value in values.tolist()]
