"""Covariates as the columns of a regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine.core.arrays import Floats, Ints, Mask
from profiles.engine.inference.three_step.categories import encode_categories
from questionnaires.errors import InputError

from ..variables import Variable
from .assigning import quote_names

MOST_COEFFICIENTS, ROWS_PER_COEFFICIENT = 600, 3
# Of a column's length, what must be left when those before it are taken out.
LEAST_NEW = 1e-4


@dataclass(frozen=True, eq=False)
class Covariate:
    variable: Variable
    columns: Ints
    # A number's column is standardised.
    centre: float = 0
    scale: float = 1


@dataclass(frozen=True, eq=False)
class Design:
    matrix: Floats  # (N, Q), with NaN in the rows that are left out
    terms: list[Covariate]
    complete: Mask
    warnings: list[str]


def build_design(variables: Sequence[Variable], counted: Mask, profiles: int) -> Design:
    """Of the `counted` rows that have every covariate. One that adds nothing to those before it is left out."""
    constant = [each.name for each in variables if not each.among(counted).varies]
    variables = [each for each in variables if each.name not in constant]
    complete = np.all([counted, *(each.known for each in variables)], axis=0)
    if not complete.any():
        raise InputError("No row has a value for every covariate. Leave out those that are most often missing.")
    variables = [each.among(complete) for each in variables]
    _check_size(variables, int(complete.sum()), profiles)
    matrix, terms, collinear = np.where(complete, 1.0, np.nan)[:, None], [], []
    for variable in variables:
        if not variable.varies:
            constant.append(variable.name)
            continue
        term, columns = _encode(variable, matrix.shape[1])
        if _has_full_rank((wider := np.hstack([matrix, columns]))[complete]):
            matrix = wider
            terms.append(term)
        else:
            collinear.append(variable.name)
    if not terms:
        raise InputError(f"No covariate varies among the rows that have them all: {quote_names(constant)}.")
    reasons = {"without two different values": constant, "as following from the covariates before": collinear}
    warnings = [f"Left out, {reason}: {quote_names(names)}." for reason, names in reasons.items() if names]
    if missing := int(counted.sum() - complete.sum()):
        warnings.append(f"{missing:,} of {counted.sum():,} rows lack a covariate, and are left out of the regression.")
    return Design(matrix, terms, complete, warnings)


def _check_size(variables: Sequence[Variable], rows: int, profiles: int) -> None:
    count = (profiles - 1) * (1 + sum(len(each.categories) - 1 if each.categories else 1 for each in variables))
    if count > (most := min(MOST_COEFFICIENTS, rows // ROWS_PER_COEFFICIENT)):
        raise InputError(
            f"These covariates take {count:,} coefficients, and {rows:,} complete rows allow at most {most}. "
            "Use fewer covariates, or merge categories."
        )


def _encode(variable: Variable, first: int) -> tuple[Covariate, Floats]:
    if count := len(variable.categories):
        return Covariate(variable, first + np.arange(count - 1)), encode_categories(variable.values, count)
    centre, scale = float(np.nanmean(variable.values)), float(np.nanstd(variable.values))
    return Covariate(variable, np.array([first]), centre, scale), ((variable.values - centre) / scale)[:, None]


def _has_full_rank(matrix: Floats) -> bool:
    products = matrix.T @ matrix
    lengths = np.sqrt(products.diagonal())
    return bool(np.linalg.eigvalsh(products / np.outer(lengths, lengths))[0] > LEAST_NEW**2)
