"""What `score` reports: each respondent's posteriors, from all of their answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from profiles.engine.mixture.validation import is_full

from ..analysis.fit_figures import list_weights
from ..analysis.solution import Solution
from .writing import Cell, Rows, defuse, numbers


def posterior_rows(solution: Solution, lines: Sequence[int], keys: Sequence[str]) -> Rows:
    """A row without answers keeps its place, and has no profile."""
    encoded = solution.model.encode(solution.responses)
    has_answers, posterior = (encoded >= 0).any(axis=1), solution.mixture.posterior(encoded)
    table: dict[str, Sequence[Cell]] = {
        "row": lines,
        "key": [defuse(key) for key in keys],
        "answered": (encoded >= 0).sum(axis=1).tolist(),
        "profile": np.where(has_answers, (posterior.argmax(axis=1) + 1).astype(object), np.array(None)).tolist(),
    }
    for number, column in enumerate(posterior.T, 1):
        table[f"posterior{number}"] = numbers(np.where(has_answers, column, np.nan))
    yield list(table)
    yield from zip(*table.values(), strict=True)


def summarise_posteriors(solution: Solution) -> dict[str, Any]:
    posterior, profiles = solution.posterior, solution.mixture.profiles
    return {
        "rows": len(posterior),
        "full_rows": int(is_full(solution.answers).sum()),
        "profiles": profiles,
        "assigned": np.bincount(posterior.argmax(axis=1), minlength=profiles).tolist(),
        "shares": np.average(posterior, axis=0, weights=list_weights(solution)).tolist(),
    }
