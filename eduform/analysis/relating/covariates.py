"""Who is in each profile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr

from profiles.engine.core.arrays import Floats
from profiles.engine.inference.three_step.categories import AT_BOUND, share_by_category
from profiles.engine.inference.three_step.covariates import Regression, regress
from profiles.engine.inference.three_step.intervals import LEVEL, ChiSquare, normal_bound
from questionnaires.errors import InputError

from ..exhibits import HOLM_P_VALUE, P_VALUE, Analysis, Diagram, Exhibit, Quantity, Series, Value
from ..solution import Solution
from ..variables import Variable, take_variables
from .assigning import NO_CAUSE, adjust, plain, quote_names, spell_p, take_second_step
from .design import Covariate, Design, build_design

STEPS = 7
MOST_FINDINGS = 5
# An odds ratio for one unit of a number on a tiny scale is beyond what can be read.
LARGEST_LOG = 20
METHOD = (
    "the profiles were regressed on the covariates by multinomial logistic regression, with the maximum likelihood "
    "three-step correction for errors of assignment (Vermunt, 2010)"
)
COEFFICIENTS = [
    Quantity("profile", "Profile"),
    Quantity("variable", "Covariate"),
    Quantity("category", "Category"),
    Quantity("coefficient", "Coefficient", ".3f"),
    Quantity("se", "SE", ".3f"),
    P_VALUE,
    Quantity("odds_ratio", "Odds ratio", ".2f"),
    Quantity("low", "95% from", ".2f"),
    Quantity("high", "to", ".2f"),
    Quantity("uncorrected", "Uncorrected coefficient", ".3f"),
]
TESTS = [
    Quantity("variable", "Covariate"),
    Quantity("test", "Test"),
    Quantity("statistic", "χ²", ".2f"),
    Quantity("df", "df", "d"),
    P_VALUE,
    HOLM_P_VALUE,
]
SHARES = [
    Quantity("variable", "Covariate"),
    Quantity("value", "At"),
    Quantity("profile", "Profile"),
    Quantity("share", "Share", ".3f"),
    Quantity("low", "95% from", ".3f"),
    Quantity("high", "to", ".3f"),
    Quantity("uncorrected", "Uncorrected", ".3f"),
]


@dataclass(frozen=True, eq=False)
class TermShares:
    """Each (steps, K)."""

    term: Covariate
    steps: Sequence[str]
    values: Floats
    low: Floats
    high: Floats
    uncorrected: Floats


def relate_covariates(
    solution: Solution, variables: Sequence[Variable], *, reference: int | None = None, seed: int = 0
) -> Analysis:
    """All the covariates at once. `reference` is the number, from 1, of the profile that the others are set against;
    by default it is the one that most of the rows are assigned."""
    names, variables = solution.names, take_variables(variables, solution.counted)
    if reference is not None and reference not in range(1, len(names) + 1):
        raise InputError(f"The reference is {reference!r}; it must be a profile's number, from 1 to {len(names)}.")
    step = take_second_step(solution, seed)
    assignment = step.used
    design = build_design(variables, assignment.weights > 0, len(names))
    sizes = np.bincount(assignment.assigned[design.complete], assignment.weights[design.complete])
    base = int(sizes.argmax()) if reference is None else int(reference) - 1
    fit, naive = (regress(each, design.matrix, base) for each in (assignment, assignment.uncorrected))

    tests = {term.variable.name: test for term in design.terms if (test := fit.test(term.columns))}
    adjusted = dict(zip(tests, adjust([test.p for test in tests.values()]), strict=True))
    shares = [_share_out(term, fit, naive) for term in design.terms]
    note = "If everyone had that value, and kept their other covariates." if design.terms[1:] else ""
    return Analysis(
        name="covariates",
        title="Who is in each profile",
        findings=[*_find(shares, adjusted, names), *_warn(design, fit), *design.warnings, *step.warnings, NO_CAUSE],
        tables=[
            _tabulate_tests(tests, adjusted),
            _tabulate_coefficients(design, fit, naive, names, base),
            Exhibit("shares", "The profiles' shares", SHARES, _list_shares(shares, names), note),
            *([step.table] if step.is_corrected else []),
        ],
        figures=[_draw(number, each, names, note) for number, each in enumerate(shares, 1)],
        methods=f"{step.describe(METHOD)} The regression had the {design.complete.sum():,} rows with every covariate.",
    )


def _share_out(term: Covariate, fit: Regression, naive: Regression) -> TermShares:
    variable = term.variable
    if variable.categories:
        shares = share_by_category(fit, term.columns, variable.values)
        uncorrected = naive.shares_at(term.columns, np.eye(len(variable.categories))[:, 1:])[0]
        return TermShares(term, variable.categories, shares.values, *shares.intervals(), uncorrected)
    points = _choose_points(variable.values[variable.known])
    settings = ((points - term.centre) / term.scale)[:, None]
    values, variances = fit.shares_at(term.columns, settings)
    inside = values.clip(1e-9, 1 - 1e-9)
    half = normal_bound() * np.sqrt(variances) / (inside * (1 - inside))
    if fit.unbounded[:, term.columns].any():
        half[(np.minimum(values, 1 - values) < AT_BOUND) | fit.unbounded[:, term.columns[0]]] = np.nan
    low, high = expit(logit(inside) - half), expit(logit(inside) + half)
    steps = [f"{point:.12g}" for point in points]
    return TermShares(term, steps, values, low, high, naive.shares_at(term.columns, settings)[0])


def _choose_points(values: Floats) -> Floats:
    """Its values if they are few, or else round and even steps across the middle nine tenths."""
    if len(different := np.unique(values)) <= STEPS:
        return different
    low, high = np.quantile(values, [0.05, 0.95])
    low, high = (low, high) if high > low else (different[0], different[-1])
    power = 10 ** np.floor(np.log10((high - low) / STEPS))
    step = next(base * power for base in (1, 2, 5, 10) if base * power * STEPS >= high - low)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _tabulate_tests(tests: dict[str, ChiSquare], adjusted: dict[str, float]) -> Exhibit:
    rows: list[list[Value]] = [
        [name, "Wald" if test.is_wald else "Likelihood ratio", test.statistic, test.freedom, test.p, adjusted[name]]
        for name, test in tests.items()
    ]
    return Exhibit("tests", "Tests of the covariates", TESTS, rows, "That a covariate says nothing, given the others.")


def _in_own_units(design: Design, fit: Regression) -> tuple[Floats, Floats]:
    """The coefficients (K, Q) and their errors, with NaN for those that are not pinned down."""
    change = np.eye(design.matrix.shape[1])
    for term in design.terms:
        change[term.columns, term.columns] = 1 / term.scale
        change[0, term.columns] = -term.centre / term.scale
    variances = (change @ np.einsum("kqkr->kqr", fit.covariance) * change).sum(axis=2)
    unbounded = fit.unbounded @ (change != 0).T
    errors = np.sqrt(np.maximum(variances, 1e-300))
    return np.where(unbounded, np.nan, fit.coefficients @ change.T), np.where(unbounded, np.nan, errors)


def _tabulate_coefficients(design: Design, fit: Regression, naive: Regression, names: list[str], base: int) -> Exhibit:
    (values, errors), uncorrected = _in_own_units(design, fit), _in_own_units(design, naive)[0]
    labels = [("(Intercept)", "")]
    for variable in (term.variable for term in design.terms):
        against = [f"{each} against {variable.categories[0]}" for each in variable.categories[1:]]
        labels += [(variable.name, each) for each in against or [""]]
    rows: list[list[Value]] = []
    for profile in fit.logit.free.tolist():
        for column, label in enumerate(labels):
            value, error = values[profile, column], errors[profile, column]
            logs = value + normal_bound() * error * np.array([0, -1, 1])
            ratios = np.exp(logs) if column and np.abs(logs).max() < LARGEST_LOG else np.full(3, np.nan)
            figures = [value, error, 2 * ndtr(-abs(value) / error), *ratios, uncorrected[profile, column]]
            rows.append([names[profile], *label, *map(plain, figures)])
    note = f"Log odds of the profile against “{names[base]}”. A number's are for one unit of it."
    return Exhibit("coefficients", "Coefficients and odds ratios", COEFFICIENTS, rows, note)


def _list_shares(shares: Sequence[TermShares], names: list[str]) -> list[list[Value]]:
    return [
        [each.term.variable.name, step, name]
        + [plain(figures[place, profile]) for figures in (each.values, each.low, each.high, each.uncorrected)]
        for each in shares
        for place, step in enumerate(each.steps)
        for profile, name in enumerate(names)
    ]


def _draw(number: int, shares: TermShares, names: list[str], note: str) -> Diagram:
    variable, series = shares.term.variable, []
    for profile, name in enumerate(names):
        ends = zip(shares.low[:, profile].tolist(), shares.high[:, profile].tolist(), strict=True)
        intervals = [None if np.isnan(low) else (low, high) for low, high in ends]
        series.append(Series(name, shares.values[:, profile].tolist(), intervals, profile + 1))
    return Diagram(
        name=f"shares_{number}",
        title=f"Profiles by {variable.name}",
        steps=shares.steps,
        step_label=variable.name,
        value_label="Share",
        series=series,
        is_joined=not variable.categories,
        note=f"With 95% intervals. {note}".strip(),
    )


def _find(shares: Sequence[TermShares], ps: dict[str, float], names: list[str]) -> list[str]:
    by_name, findings = {each.term.variable.name: each for each in shares}, []
    clear = sorted((name for name, p in ps.items() if p < LEVEL), key=ps.__getitem__)
    adjusted = ", adjusted" if len(ps) > 1 else ""
    for name in clear[:MOST_FINDINGS]:
        each = by_name[name]
        profile = int(np.ptp(each.values, axis=0).argmax())
        own = each.values[:, profile]
        lowest, highest = each.steps[int(own.argmin())], each.steps[int(own.argmax())]
        findings.append(
            f"The profiles differ by “{name}” ({spell_p(ps[name])}{adjusted}). The share of “{names[profile]}” varies "
            f"most: from {own.min():.0%} at “{lowest}” to {own.max():.0%} at “{highest}”."
        )
    if more := clear[MOST_FINDINGS:]:
        findings.append(f"They also differ by {quote_names(more)}.")
    if unclear := [name for name in ps if name not in clear]:
        findings.append(f"No difference by {quote_names(unclear)} is more than chance could give; there may be one.")
    return findings


def _warn(design: Design, fit: Regression) -> list[str]:
    if not (names := [term.variable.name for term in design.terms if fit.unbounded[:, term.columns].any()]):
        return []
    return [
        f"Some coefficients of {quote_names(names)} are not given, since the data set them no bound: a profile has "
        "next to nobody at some values, or the covariates nearly repeat each other. The test is then the likelihood "
        "ratio. Merging categories, or another reference, may help."
    ]
