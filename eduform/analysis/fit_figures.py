"""What the analyses of fit and classification have in common."""

from math import isclose
from numbers import Integral

import numpy as np

from profiles.engine.core.arrays import Floats
from questionnaires.errors import InputError

from .exhibits import Quantity
from .solution import Solution

PROFILES = Quantity("profiles", "Profiles", "d")
# Named as a candidate's figures are.
FIT_FIGURES = (
    Quantity("log_likelihood", "Log-likelihood", ".1f"),
    Quantity("parameters", "Parameters", "d"),
    Quantity("aic", "AIC", ".1f"),
    Quantity("bic", "BIC", ".1f"),
    Quantity("adjusted_bic", "Adjusted BIC", ".1f"),
    Quantity("entropy", "Entropy", ".3f"),
    Quantity("smallest", "Smallest profile", ".1%"),
)


def require_answers(solution: Solution) -> None:
    if not len(solution.answers):
        raise InputError("None of these respondents answered any of the model's questions.")


def list_weights(solution: Solution) -> Floats:
    """(N,), all 1 where there are none."""
    return np.ones(len(solution.answers)) if solution.weights is None else solution.weights


def is_own_sample(solution: Solution) -> bool:
    """Whether the model was fitted to these rows, with these weights. No others would give its log-likelihood."""
    if not solution.fitted.candidates or not len(solution.answers):
        return False
    total = list_weights(solution) @ solution.mixture.log_likelihoods(solution.answers)
    return isclose(total, solution.fitted.chosen.log_likelihood, rel_tol=1e-7, abs_tol=1e-6)


def count_of(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def rows_needed(profiles: int) -> int:
    """To fit so many profiles again, even without a fold."""
    return max(10, 2 * profiles)


def describe_styles(solution: Solution) -> str:
    styles = len(solution.mixture.style_weights)
    return f", with {styles} styles estimated again each time" if styles > 1 else ""


def whole_number(name: str, value: int, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= value <= most:
        raise InputError(f"{name} is {value!r:.30}; it must be a whole number from {least} to {most:,}.")
    return int(value)


def by_profile(solution: Solution, form: str) -> list[Quantity]:
    return [Quantity(f"profile_{index + 1}", name, form) for index, name in enumerate(solution.names)]
