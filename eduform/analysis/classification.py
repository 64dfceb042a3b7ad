"""How surely a solution assigns its respondents, and where another solution puts them."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan, log

import numpy as np

from profiles.engine.core.arrays import Floats
from profiles.engine.inference.assignment import (
    adjusted_rand,
    average_posteriors,
    cross_tabulate,
    match_profiles,
    odds_of_correct,
    relative_entropy,
)
from questionnaires.errors import InputError

from .exhibits import Analysis, Exhibit, Quantity, Value
from .fit_figures import FIT_FIGURES, PROFILES, count_of, is_own_sample, list_weights, require_answers
from .solution import Solution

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
        *_by_profile(solution, ".3f"),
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


def _name_those(names: Sequence[str], chosen: np.ndarray) -> str:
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


def compare_solutions(first: Solution, second: Solution) -> Analysis:
    """Two models of the same rows. Both are taken with the first's weights or, if it has none, the second's."""
    is_own = is_own_sample(first) and is_own_sample(second)
    cautions = _compare_weights(first, second)
    first, second = _on_shared_rows(first, second)
    weights, shape = list_weights(first), (first.mixture.profiles, second.mixture.profiles)
    moves = cross_tabulate(first.posterior.argmax(axis=1), second.posterior.argmax(axis=1), shape, weights)
    pairs, rand = match_profiles(moves), adjusted_rand(moves, weights)
    kept = float(sum(moves[pair] for pair in pairs) / moves.sum())
    finding = f"Of {count_of(len(weights), 'respondent')}, {kept:.1%} stay in matched profiles."
    if rand is not None:
        finding += f" The adjusted Rand index is {rand:.2f}, where 1 is the same grouping and 0 is chance."
    findings = [finding, *_describe_unmatched(first, second, moves, pairs), *cautions]
    fits = [_measure_fit("First", first), _measure_fit("Second", second)]
    if _list_options(first) != _list_options(second):
        findings.append("The models have different questions or options, so their fit figures cannot be compared.")
    elif not is_own:
        findings.append(
            "The fit figures are of these rows. One model or both were not fitted to just these, "
            "so AIC and the BICs do not have their usual meaning."
        )
    if adaptive := int((first.adaptive | second.adaptive).sum()):
        findings.append(f"This includes {count_of(adaptive, 'adaptive attempt')}, assigned from the answers given.")
    labels = [Quantity("solution", "Solution"), Quantity("mixture", "Mixture"), Quantity("styles", "Styles", "d")]
    agreement = [
        Quantity("respondents", "Respondents", ",d"),
        Quantity("kept", "In matched profiles", ".1%"),
        Quantity("adjusted_rand", "Adjusted Rand index", ".3f"),
    ]
    tables = [
        Exhibit("solutions", "The fit of each solution", [*labels, PROFILES, *FIT_FIGURES], fits),
        _tabulate_matches(first, second, moves, pairs),
        _tabulate_moves(first, second, moves),
        Exhibit("agreement", "Agreement between the solutions", agreement, [[len(weights), kept, rand]]),
    ]
    methods = (
        "Two solutions were compared by assigning each respondent to their most probable profile in each, matching "
        "profiles one to one so that the most stayed together, and the adjusted Rand index (Hubert and Arabie, 1985)."
    )
    return Analysis("comparison", "Two solutions side by side", findings, tables, methods=methods)


def _compare_weights(first: Solution, second: Solution) -> list[str]:
    ones, others = first.responses.weights, second.responses.weights
    if ones is None and others is None:
        return []
    if ones is not None and others is not None and np.array_equal(ones, others):
        return ["All figures are weighted."]
    return [f"The solutions' weights differ. Both are shown with those of the {'second' if ones is None else 'first'}."]


def _on_shared_rows(first: Solution, second: Solution) -> tuple[Solution, Solution]:
    """Both, with the same weights and only the rows that each can assign."""
    ones, others = first.responses, second.responses
    if len(ones.answers) != len(others.answers):
        raise InputError(
            "Two solutions can be compared only on the same rows. "
            f"The first has {len(ones.answers):,} and the second {len(others.answers):,}."
        )
    options = {question.code: question.positions.keys() for question in others.questions}
    shared = [question for question in ones.questions if options.get(question.code) == question.positions.keys()]
    if (differing := (ones.positions(shared) != others.positions(shared)).any(axis=1)).any():
        raise InputError(
            "Two solutions can be compared only on the same rows, in the same order. "
            f"Their answers differ in {count_of(int(differing.sum()), 'row')}, first in row {differing.argmax() + 1}."
        )
    weights, rows = others.weights if ones.weights is None else ones.weights, first.counted & second.counted
    if not rows.any():
        raise InputError("No respondent answered questions of both models.")
    ones, others = (replace(each, weights=weights).taking(rows) for each in (ones, others))
    return replace(first, responses=ones), replace(second, responses=others)


def _list_options(solution: Solution) -> dict[str, set[str]]:
    return {question.code: set(question.positions) for question in solution.model.questions}


def _measure_fit(label: str, solution: Solution) -> list[Value]:
    mixture, weights = solution.mixture, list_weights(solution)
    total, rows = float(weights @ mixture.log_likelihoods(solution.answers)), len(weights)
    criteria = [cost * mixture.parameters - 2 * total for cost in (2, log(rows), log((rows + 2) / 24))]
    described: list[Value] = [label, mixture.kind, len(mixture.style_weights), mixture.profiles]
    entropy = relative_entropy(solution.posterior, weights)
    return [*described, total, mixture.parameters, *criteria, entropy, float(mixture.weights.min())]


def _describe_unmatched(first: Solution, second: Solution, moves: Floats, pairs: list[tuple[int, int]]) -> list[str]:
    """Of the solution with more profiles: where the members of its spare ones are in the other."""
    is_first = first.mixture.profiles > second.mixture.profiles
    larger, smaller, table = (first, second, moves) if is_first else (second, first, moves.T)
    own, other = ("first", "second") if is_first else ("second", "first")
    matched = {pair[0 if is_first else 1] for pair in pairs}
    sources = [
        f"{name} ({row.max() / row.sum():.0%} from the {other}'s {smaller.names[row.argmax()]})"
        for index, (name, row) in enumerate(zip(larger.names, table, strict=True))
        if index not in matched and row.any()
    ]
    return [f"Only the {own} solution has {', '.join(sources)}."] if sources else []


def _tabulate_matches(first: Solution, second: Solution, moves: Floats, pairs: list[tuple[int, int]]) -> Exhibit:
    ones, others = moves.sum(axis=1) / moves.sum(), moves.sum(axis=0) / moves.sum()
    partners, rows = dict(pairs), list[list[Value]]()
    for one, name in enumerate(first.names):
        if (other := partners.get(one)) is None:
            rows.append([name, None, float(ones[one]), None, None])
            continue
        both = moves[one, other] / moves.sum()
        overlap = both / (ones[one] + others[other] - both)
        rows.append([name, second.names[other], float(ones[one]), float(others[other]), float(overlap)])
    for other, name in enumerate(second.names):
        if other not in partners.values():
            rows.append([None, name, None, float(others[other]), None])
    columns = [
        Quantity("first", "First"),
        Quantity("second", "Second"),
        Quantity("first_share", "Share in the first", ".1%"),
        Quantity("second_share", "Share in the second", ".1%"),
        Quantity("overlap", "Overlap", ".2f"),
    ]
    note = "Overlap is Jaccard's: those assigned to both, as a share of those assigned to either."
    return Exhibit("matches", "Matched profiles", columns, rows, note)


def _tabulate_moves(first: Solution, second: Solution, moves: Floats) -> Exhibit:
    is_weighted = first.weights is not None
    cells = (moves if is_weighted else moves.round().astype(int)).tolist()
    columns = [Quantity("first", "First \\ second"), *_by_profile(second, ",.1f" if is_weighted else ",d")]
    rows = [[name, *row] for name, row in zip(first.names, cells, strict=True)]
    note = "Respondents by their profile in the first solution (rows) and in the second (columns)."
    return Exhibit("moves", "Who moves where", columns, rows, note + " The weights have a mean of 1." * is_weighted)


def _by_profile(solution: Solution, form: str) -> list[Quantity]:
    return [Quantity(f"profile_{index + 1}", name, form) for index, name in enumerate(solution.names)]


def _plain(values: Floats) -> list[Value]:
    return [None if isnan(value) else value for value in values.tolist()]
