"""How many profiles are there? The table of fits, and the bootstrap test of one number against the next."""

from collections.abc import Sequence

from profiles.engine.core.arrays import Progress, ignore_progress
from profiles.engine.inference.held_out import FOLDS, Prediction, cross_validate
from profiles.engine.mixture.finding.candidates import Candidate
from profiles.engine.mixture.finding.search import DEFAULT_PRIOR
from profiles.families.mixture_data import LARGEST_SEED

from .bootstrap import bootstrap_test
from .exhibits import Analysis, Diagram, Exhibit, Quantity, Series
from .fit_figures import (
    FIT_FIGURES,
    PROFILES,
    count_of,
    describe_styles,
    is_own_sample,
    rows_needed,
    whole_number,
)
from .solution import Solution

__all__ = ["bootstrap_test", "compare_numbers"]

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


def compare_numbers(
    solution: Solution, *, held_out: bool = True, seed: int = 0, progress: Progress = ignore_progress
) -> Analysis:
    """The fits that the model was chosen from. With `held_out`, each number is also cross-validated on these rows."""
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
    if not (candidates := sorted(solution.fitted.candidates, key=lambda each: each.profiles)):
        return Analysis("number", TITLE, ["These profiles were defined from theory, so no numbers were compared."])
    findings = _describe_criteria(solution, candidates)
    tables, figures = [_tabulate_fits(solution, candidates)], [draw_elbow(candidates)]
    methods = "AIC, BIC and the sample-size-adjusted BIC (Sclove, 1987) were computed for each number of profiles."
    numbers = [candidate.profiles for candidate in candidates]
    needed = rows_needed(numbers[-1])
    if held_out and len(solution.answers) >= needed:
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
            f"searched afresh under a prior of {prior:g}{describe_styles(solution)}."
        )
    elif held_out:
        findings.append(f"There is no held-out log-likelihood: it takes {needed} respondents.")
    progress(1)
    return Analysis("number", TITLE, findings, tables, figures if len(numbers) > 1 else (), methods)


def _describe_criteria(solution: Solution, candidates: Sequence[Candidate]) -> list[str]:
    fitted = solution.fitted
    if len(candidates) == 1:
        findings = [f"Only one number of profiles was fitted: {fitted.profiles}. Fit a range to compare them."]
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
    if len(solution.answers) and not is_own_sample(solution):
        findings.append(
            f"The table of fits is of the {count_of(fitted.rows, 'respondent')} that the model was fitted to. "
            "The rows given here, or their weights, are different."
        )
    if fitted.weighting:
        findings.append(
            "With survey weights these are pseudo-likelihoods. The criteria allow for unequal weights, "
            "but not for clusters or strata."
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


def draw_elbow(candidates: Sequence[Candidate]) -> Diagram:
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
