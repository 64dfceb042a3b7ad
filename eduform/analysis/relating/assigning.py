"""The second step, and what both kinds of analysis say of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from profiles.engine.inference.three_step.assignment import Assignment, assign
from profiles.engine.inference.three_step.short_forms import ShortTable, tabulate_short_form
from profiles.engine.mixture.validation import is_full
from questionnaires.errors import InputError

from ..exhibits import Exhibit, Quantity
from ..solution import Solution

# Where fewer are assigned rightly, the correction is known to fall short.
OFTEN_RIGHT = 0.8
# Short forms that are this many times longer or shorter than the dry run's were not made by the same rule.
UNLIKE = 1.5
MOST_NAMED = 6

SOURCES = {
    "dry run": "the model's cross-validated replay of full forms",
    "replay": "a replay of the full forms among these responses",
    "matched simulation": "a replay of simulated respondents, matched to the agreement in the model's dry run",
    "simulation": "a replay of simulated respondents",
}
SHORT_FORMS = (
    "Short forms are assigned less surely, and are corrected more. If people differ by degrees within a profile, in "
    "a way that goes with the variable, that overshoots: full forms would give a difference nearer the uncorrected one."
)
NO_CAUSE = "These are associations, and show no cause."


@dataclass(frozen=True, eq=False)
class SecondStep:
    solution: Solution
    assignment: Assignment
    short: ShortTable | None

    @property
    def is_corrected(self) -> bool:
        return self.assignment.is_correctable and not self.solution.fitted.from_theory

    @property
    def used(self) -> Assignment:
        return self.assignment if self.is_corrected else self.assignment.uncorrected

    @property
    def warnings(self) -> list[str]:
        assignment = self.assignment
        if self.solution.fitted.from_theory:
            return ["Profiles from theory have no measured rate of errors, so nothing here is corrected for them."]
        if not self.is_corrected:
            return [
                "The assigned profiles say too little of the true ones to correct for their errors: the table of "
                "errors is nearly singular. So the figures are uncorrected, and understate the differences. Try "
                "fewer profiles."
            ]
        warnings = []
        right = assignment.tables[0].diagonal()
        if (assignment.forms == 0).any() and right.min() < OFTEN_RIGHT:
            name = self.solution.names[int(right.argmin())]
            warnings.append(
                f"Only {right.min():.0%} of the members of “{name}” are assigned to it. With profiles this hard to "
                "tell apart, even corrected differences tend to be too small, most of all in a small sample."
            )
        return warnings + self._short_warnings

    @property
    def _short_warnings(self) -> list[str]:
        if self.short is None:
            return []
        warnings, run = [SHORT_FORMS], self.solution.fitted.validation.dry_run
        if self.short.source.endswith("simulation"):
            warnings.append(
                "There are too few full forms to measure the short forms' errors, so those come from simulated "
                "respondents, and the correction is rough. Tune or fit the model again with full forms."
            )
        asked = (self.solution.answers[self.assignment.forms > 0] >= 0).sum(axis=1).mean()
        if run and not 1 / UNLIKE < asked / run.asked < UNLIKE:
            warnings.append(
                f"The short forms have {asked:.0f} answers on average, and this model's have {run.asked:.0f}. If "
                "another model or other settings chose their questions, the correction does not suit them."
            )
        return warnings

    @property
    def table(self) -> Exhibit:
        names, assignment = self.solution.names, self.assignment
        columns = [Quantity(f"assigned_{number}", name, ".3f") for number, name in enumerate(names, 1)]
        rows = [
            [name, "Short" if form else "Full", *chances]
            for form in np.unique(assignment.forms).tolist()
            for name, chances in zip(names, assignment.tables[form].tolist(), strict=True)
        ]
        note = "The chance that a member of the row's profile is assigned the column's."
        first = [Quantity("profile", "Profile"), Quantity("form", "Form")]
        return Exhibit("errors", "Errors of assignment", [*first, *columns], rows, note)

    def describe(self, method: str) -> str:
        """`method` completes "…, and", where the errors were corrected for."""
        sentences = ["Respondents were assigned their most probable profile"]
        if not self.is_corrected:
            sentences[0] += ", and compared without a correction for errors of assignment. Standard errors are robust."
        else:
            sentences[0] += f", and {method}."
            if self.short:
                count, source = int((self.assignment.forms > 0).sum()), SOURCES[self.short.source]
                sentences.append(f"The {count:,} adaptive short forms had their own table of errors, from {source}.")
            how = "" if self.assignment.is_own else ", the latter by simulation from the model"
            sentences.append(
                f"Standard errors are robust, and include the uncertainty of the table of errors and of the "
                f"mixture's estimates{how}."
            )
        if self.solution.weights is not None:
            sentences.append("Survey weights were used, without strata or clusters.")
        return " ".join(sentences)


def take_second_step(solution: Solution, seed: int) -> SecondStep:
    if solution.model.profiles < 2:
        raise InputError("The model has one profile, so there are no profiles to compare. Fit two or more.")
    if not len(solution.answers):
        raise InputError("No row answers any of the model's questions.")
    answers, full = solution.answers, is_full(solution.answers)
    is_short, short = solution.adaptive & ~full, None
    if is_short.any() and not solution.fitted.from_theory:
        short = tabulate_short_form(solution.fitted, answers[full & ~solution.adaptive], seed)
    assignment = assign(solution.fitted, answers, solution.weights, [(is_short, short)] if short else [], seed=seed)
    return SecondStep(solution, assignment, short)


def plain(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def spell_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def quote_names(names: Sequence[str]) -> str:
    named = ", ".join(f"“{name}”" for name in names[:MOST_NAMED])
    return f"{named} and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else named


def adjust(ps: Sequence[float]) -> list[float]:
    """Holm's."""
    order = np.argsort(ps)
    adjusted = np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.asarray(ps)[order] * np.arange(len(ps), 0, -1))
    return [min(1.0, p) for p in adjusted.tolist()]
