"""How many profiles are there? The table of fits, and the bootstrap test of one number against the next."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from profiles.engine.core.arrays import Ints, Progress, ignore_progress
from profiles.engine.inference.held_out import FOLDS, Prediction, cross_validate
from profiles.engine.inference.likelihood_ratio import RatioTest, bootstrap_ratio
from profiles.engine.mixture.finding.candidates import Candidate
from profiles.engine.mixture.finding.search import DEFAULT_PRIOR
from profiles.families.mixture_data import LARGEST_SEED, MOST_PROFILES
from questionnaires.errors import InputError

from .exhibits import Analysis, Diagram, Exhibit, Quantity, Series, Value
from .fit_figures import FIT_FIGURES, PROFILES, count_of, is_own_sample, list_weights, require_answers
from .solution import Solution

TITLE = "Choosing the number"
CRITERIA = {"bic": "BIC", "adjusted_bic": "Adjusted BIC", "aic": "AIC"}
FLAWS = {"tiny": "a tiny profile", "twins": "twin profiles", "small": "a small profile", "unstable": "unstable"}
SCORE = Quantity("score", "Bayesian score", ".1f")
HELD_OUT = (
    PROFILES,
    Quantity("held_out", "Held-out log-likelihood", ".3f"),
    Quantity("standard_error", "SE", ".3f"),
    Quantity("shortfall", "Short of the best", ".3f"),
    Quantity("shortfall_error", "SE of that", ".3f"),
)
LEVEL, MOST_REPLICATES = 0.05, 10_000
FEWEST_ROWS, ROWS_PER_PROFILE = 10, 2
LIMITS_OF_TEST = (
    "The test asks only whether a further profile fits better than chance would. Where answers go together within "
    "profiles (local dependence), as on most long questionnaires, it rejects one number after another for as long "
    "as the sample allows. A rejection does not show that the further profile is a real group."
)


def compare_numbers(
    solution: Solution, *, held_out: bool = True, seed: int = 0, progress: Progress = ignore_progress
) -> Analysis:
    """The fits that the model was chosen from. With `held_out`, each number is also cross-validated on these rows."""
    seed = _whole_number("The seed", seed, 0, LARGEST_SEED)
    if not (candidates := sorted(solution.fitted.candidates, key=lambda each: each.profiles)):
        return Analysis("number", TITLE, ["These profiles were defined from theory, so no numbers were compared."])
    findings = _describe_criteria(solution, candidates)
    tables, figures = [_tabulate_fits(solution, candidates)], [_draw_elbow(candidates)]
    methods = "AIC, BIC and the sample-size-adjusted BIC (Sclove, 1987) were computed for each number of profiles."
    numbers = [candidate.profiles for candidate in candidates]
    needed = max(FEWEST_ROWS, ROWS_PER_PROFILE * numbers[-1])
    if held_out and np.count_nonzero(solution.counted) and np.count_nonzero(list_weights(solution)) >= needed:
        # Maximum likelihood gives an option that a profile has not yet chosen no chance at all.
        prior = solution.fitted.prior or DEFAULT_PRIOR
        predictions = cross_validate(
            solution.mixture,
            solution.answers,
            numbers,
            prior=prior,
            weights=solution.weights,
            seed=seed,
            progress=progress,
        )
        findings += _describe_predictions(predictions)
        tables.append(_tabulate_predictions(solution, predictions))
        figures.append(_draw_predictions(predictions))
        methods += (
            f" The held-out log-likelihood came from {FOLDS}-fold cross-validation (seed {seed}), with each fold "
            f"searched afresh under a prior of {prior:g}{_same_styles(solution)}."
        )
    elif held_out:
        findings.append(f"There is no held-out log-likelihood: it takes {needed} respondents.")
    progress(1)
    return Analysis("number", TITLE, findings, tables, figures if len(numbers) > 1 else (), methods)


def _describe_criteria(solution: Solution, candidates: Sequence[Candidate]) -> list[str]:
    fitted = solution.fitted
    if len(candidates) == 1:
        findings = [f"Only {count_of(fitted.profiles, 'profile')} had a fit. Fit a range of numbers to compare them."]
    else:
        best = {name: min(candidates, key=lambda each: getattr(each, name)).profiles for name in CRITERIA}
        findings = [
            f"The model has {count_of(fitted.profiles, 'profile')}. BIC is lowest at {best['bic']}, "
            f"adjusted BIC at {best['adjusted_bic']} and AIC at {best['aic']}."
        ]
        if best["bic"] == candidates[-1].profiles:
            findings.append(
                "BIC is still falling at the most profiles tried. There may be more groups, or people may differ by "
                "degrees: look for the elbow, and for profiles that are stable and that mean something."
            )
    if not len(solution.answers) or not is_own_sample(solution):
        findings.append(
            f"The table of fits is of the {count_of(fitted.rows, 'respondent')} that the model was fitted to. "
            "The rows given here, or their weights, are different."
        )
    elif solution.weights is not None:
        findings.append(
            "With survey weights these are pseudo-likelihoods. The criteria allow nothing for the design, "
            "and tend to ask for too many profiles."
        )
    return findings


def _tabulate_fits(solution: Solution, candidates: Sequence[Candidate]) -> Exhibit:
    fitted = solution.fitted
    figures = [PROFILES, *FIT_FIGURES, *([SCORE] if fitted.prior else []), Quantity("stability", "Stability", ".2f")]
    rows = [
        [*(getattr(each, figure.name) for figure in figures), _remark(each, fitted.profiles)] for each in candidates
    ]
    note = f"n = {fitted.rows:,}. Lower is better for AIC and both BICs. Adjusted BIC has (n + 2) / 24 in place of n."
    if fitted.prior:
        note += " Log-likelihoods are at the posterior mode. Higher is better for the Bayesian score (Cheeseman–Stutz)."
    note += " Stability is that of the least stable profile, where the choice depended on it."
    return Exhibit("fits", "Fit by number of profiles", [*figures, Quantity("note", "Note")], rows, note)


def _remark(candidate: Candidate, chosen: int) -> str:
    remarks = ["chosen" if candidate.profiles == chosen else "", FLAWS.get(candidate.flaw, "")]
    return "; ".join(filter(None, remarks))


def _draw_elbow(candidates: Sequence[Candidate]) -> Diagram:
    return Diagram(
        name="elbow",
        title="Information criteria by number of profiles",
        steps=[str(each.profiles) for each in candidates],
        step_label="Profiles",
        value_label="Criterion",
        series=[Series(label, [getattr(each, name) for each in candidates]) for name, label in CRITERIA.items()],
        note="Lower is better. The elbow is where a further profile stops gaining much.",
    )


def _describe_predictions(predictions: Sequence[Prediction]) -> list[str]:
    if len(predictions) == 1:
        return []
    best = min(predictions, key=lambda each: each.shortfall).profiles
    enough = next(each.profiles for each in predictions if each.shortfall <= each.shortfall_error)
    finding = f"Held-out respondents are predicted best with {count_of(best, 'profile')}"
    if enough < best:
        return [f"{finding}, and within one standard error of that with {enough}."]
    return [f"{finding}, the most that were tried." if best == predictions[-1].profiles else f"{finding}."]


def _tabulate_predictions(solution: Solution, predictions: Sequence[Prediction]) -> Exhibit:
    rows = [
        [each.profiles, each.log_likelihood, each.error, each.shortfall, each.shortfall_error] for each in predictions
    ]
    note = (
        f"The {'' if solution.weights is None else 'weighted '}mean of {count_of(len(solution.answers), 'respondent')} "
        f"in {FOLDS} folds; higher is better. Compare numbers by the last two columns, which pair each respondent "
        "with themselves. The standard errors leave out how the fits vary, so they are somewhat small."
    )
    if not solution.fitted.prior:
        note += " The folds have a prior, since without one a single unseen answer has no likelihood at all."
    return Exhibit("held_out", "Cross-validated log-likelihood for each respondent", HELD_OUT, rows, note)


def _draw_predictions(predictions: Sequence[Prediction]) -> Diagram:
    means = [each.log_likelihood for each in predictions]
    bars = [
        (each.log_likelihood - each.shortfall_error, each.log_likelihood + each.shortfall_error) for each in predictions
    ]
    return Diagram(
        name="held_out",
        title="Held-out log-likelihood by number of profiles",
        steps=[str(each.profiles) for each in predictions],
        step_label="Profiles",
        value_label="Log-likelihood for each respondent",
        series=[Series("Held-out", means, bars)],
        note="Higher is better. Bars are one standard error of the difference from the best.",
    )


def bootstrap_test(
    solution: Solution,
    *,
    profiles: int | None = None,
    replicates: int = 100,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Analysis:
    """The bootstrap likelihood ratio test of `profiles - 1` against `profiles`, by default the solution's. Both are
    fitted to these rows, with the solution's kind of mixture, number of styles and prior."""
    if profiles is None and solution.mixture.profiles == 1:
        raise InputError("The model has one profile, so there is no smaller one to test. Ask for 2 profiles.")
    profiles = solution.mixture.profiles if profiles is None else profiles
    profiles = _whole_number("The number of profiles", profiles, 2, MOST_PROFILES)
    replicates = _whole_number("The number of replicates", replicates, 1, MOST_REPLICATES)
    seed = _whole_number("The seed", seed, 0, LARGEST_SEED)
    answers, prior = _testable_answers(solution, profiles), solution.fitted.prior
    test = bootstrap_ratio(
        solution.mixture, answers, profiles, prior=prior, replicates=replicates, seed=seed, progress=progress
    )
    findings = [_describe_test(test, profiles), LIMITS_OF_TEST]
    if left_out := int(solution.adaptive.sum()):
        findings.append(f"It leaves out {count_of(left_out, 'adaptive attempt')}, whose gaps depend on the answers.")
    fewer = count_of(profiles - 1, "profile")
    methods = (
        f"A parametric bootstrap likelihood ratio test (McLachlan, 1987) compared {fewer} with {profiles}, on "
        f"{count_of(len(answers), 'respondent')}{' whose forms were not adaptive' if left_out else ''}. "
        f"It drew {count_of(replicates, 'sample')} (seed {seed}) from the fit with {fewer}, with the observed pattern "
        "of missing answers. The observed and the simulated samples went through the same search"
        f"{f', for the posterior mode under a prior of {prior:g}' if prior else ''}{_same_styles(solution)}."
    )
    table = _tabulate_test(test, profiles, len(answers))
    return Analysis("bootstrap_test", "The bootstrap likelihood ratio test", findings, [table], methods=methods)


def _testable_answers(solution: Solution, profiles: int) -> Ints:
    require_answers(solution)
    if solution.fitted.from_theory:
        raise InputError("The bootstrap test is for profiles that were found in responses. These come from theory.")
    if not np.allclose(list_weights(solution), 1):
        raise InputError(
            "The bootstrap test cannot be used with survey weights: its simulated samples would not follow the "
            "survey's design. Compare the held-out log-likelihoods, or test a fit without weights."
        )
    answers, needed = solution.answers[~solution.adaptive], max(FEWEST_ROWS, ROWS_PER_PROFILE * profiles)
    if len(answers) < needed:
        whose = " whose forms were not adaptive" if solution.adaptive.any() else ""
        raise InputError(f"The bootstrap test needs {needed} respondents{whose}; there are {len(answers)}.")
    return answers


def _describe_test(test: RatioTest, profiles: int) -> str:
    replicates, fewer = len(test.simulated), count_of(profiles - 1, "profile")
    evidence = (
        f"{test.exceedances:,} of {count_of(replicates, 'simulated sample')} gained as much from a further profile "
        f"(p = {test.p:.{_decimals(test)}f}{'' if test.exceedances else ', the least that so many can give'})."
    )
    if 1 / (1 + replicates) > LEVEL:
        return f"The test takes at least {round(1 / LEVEL) - 1} replicates to reject at the 5% level. {evidence}"
    if test.p <= LEVEL:
        return f"At the 5% level, {profiles} profiles fit better than {profiles - 1}: {evidence}"
    return f"At the 5% level, the test does not reject {fewer} for {profiles}: {evidence}"


def _decimals(test: RatioTest) -> int:
    """Enough that the least p is not shown as 0."""
    return max(3, len(str(len(test.simulated))))


def _tabulate_test(test: RatioTest, profiles: int, rows: int) -> Exhibit:
    simulated = [each.statistic for each in test.simulated]
    cells: dict[Quantity, Value] = {
        Quantity("test", "Profiles"): f"{profiles - 1} against {profiles}",
        Quantity("log_likelihood_fewer", "Log-likelihood, fewer", ".1f"): test.observed.fewer,
        Quantity("log_likelihood_more", "Log-likelihood, more", ".1f"): test.observed.more,
        Quantity("statistic", "2 × difference", ".2f"): test.observed.statistic,
        Quantity("simulated_95", "Simulated 95th percentile", ".2f"): float(np.quantile(simulated, 1 - LEVEL)),
        Quantity("exceedances", "As large", "d"): test.exceedances,
        Quantity("replicates", "Replicates", "d"): len(simulated),
        Quantity("p", "p", f".{_decimals(test)}f"): test.p,
    }
    note = (
        f"n = {rows:,}. p = (1 + as large) / (1 + replicates). The observed sample got the same short search as each "
        "simulated one, so these log-likelihoods can differ from those in the table of fits."
    )
    return Exhibit("bootstrap_test", "Bootstrap likelihood ratio test", list(cells), [list(cells.values())], note)


def _same_styles(solution: Solution) -> str:
    styles = len(solution.mixture.style_weights)
    return f", with {styles} styles estimated again each time" if styles > 1 else ""


def _whole_number(name: str, value: int, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= value <= most:
        raise InputError(f"{name} is {value!r:.30}; it must be a whole number from {least} to {most:,}.")
    return int(value)
