"""Does one more profile fit better than chance would?"""

import numpy as np

from profiles.engine.core.arrays import Ints, Progress, ignore_progress
from profiles.engine.inference.likelihood_ratio import RatioTest, bootstrap_ratio
from profiles.families.mixture_data import LARGEST_SEED, MOST_PROFILES
from questionnaires.errors import InputError

from .exhibits import Analysis, Exhibit, Quantity, Value
from .fit_figures import (
    count_of,
    describe_styles,
    list_weights,
    require_answers,
    rows_needed,
    whole_number,
)
from .solution import Solution

LEVEL, MOST_REPLICATES = 0.05, 10_000
LIMITS_OF_TEST = (
    "The test asks only whether a further profile fits better than chance would. Where answers go together within "
    "profiles (local dependence), as on most long questionnaires, it rejects one number after another for as long "
    "as the sample allows. A rejection does not show that the further profile is a real group."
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
    profiles = whole_number("The number of profiles", profiles, 2, MOST_PROFILES)
    replicates = whole_number("The number of replicates", replicates, 1, MOST_REPLICATES)
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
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
        f"{f', for the posterior mode under a prior of {prior:g}' if prior else ''}{describe_styles(solution)}."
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
    answers, needed = solution.answers[~solution.adaptive], rows_needed(profiles)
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
