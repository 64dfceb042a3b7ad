"""Two solutions of the same rows: how each fits, and who moves where."""

from dataclasses import replace

import numpy as np

from profiles.engine.core.arrays import Floats
from profiles.engine.core.weights import design_effect
from profiles.engine.inference.assignment import (
    adjusted_rand,
    cross_tabulate,
    match_profiles,
    relative_entropy,
)
from profiles.engine.mixture.finding.candidates import adjust_bic, find_criteria
from questionnaires.errors import InputError

from .exhibits import Analysis, Exhibit, Quantity, Value
from .fit_figures import FIT_FIGURES, PROFILES, by_profile, count_of, is_own_sample, list_weights
from .solution import Solution


def compare_solutions(first: Solution, second: Solution) -> Analysis:
    """Two models of the same rows. Both are taken with the first's weights or, if it has none, the second's."""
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
    elif not (is_own_sample(first) and is_own_sample(second)):
        findings.append(
            "The fit figures are of these rows and weights. One model or both were fitted to others, "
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
    total = float(weights @ mixture.log_likelihoods(solution.answers))
    aic, bic = find_criteria(total, mixture.parameters, len(weights), design_effect(weights))
    described: list[Value] = [label, mixture.kind, len(mixture.style_weights), mixture.profiles]
    entropy = relative_entropy(solution.posterior, weights)
    criteria = aic, bic, adjust_bic(total, aic, bic)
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
    columns = [Quantity("first", "First \\ second"), *by_profile(second, ",.1f" if is_weighted else ",d")]
    rows = [[name, *row] for name, row in zip(first.names, cells, strict=True)]
    note = "Respondents by their profile in the first solution (rows) and in the second (columns)."
    return Exhibit("moves", "Who moves where", columns, rows, note + " The weights have a mean of 1." * is_weighted)
