"""The analyses that a report usually has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from profiles.engine.core.arrays import Progress, ignore_progress, stage
from questionnaires.errors import InputError

from .bootstrap import bootstrap_test
from .classification import tabulate_classification
from .dependence import check_dependence
from .exhibits import Analysis
from .fit_figures import is_own_sample, require_answers
from .number import compare_numbers
from .profiles import describe_profiles
from .relating import relate_covariates, relate_outcomes
from .side_by_side import compare_solutions
from .solution import Solution
from .standard_errors import estimate_errors
from .variables import Variable


@dataclass(frozen=True)
class _Step:
    place: int  # in the report
    effort: float  # roughly, for the progress
    run: Callable[[Progress], Analysis]


def list_analyses(
    solution: Solution,
    *,
    covariates: Sequence[Variable] = (),
    outcomes: Sequence[Variable] = (),
    replicates: int = 0,
    other: Solution | None = None,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> list[Analysis]:
    """What was asked for is done first, so that a refusal comes soon. Of the rest, what cannot be had says why."""
    require_answers(solution)
    steps = []
    if other:
        steps.append(_Step(3, 0.1, lambda _: compare_solutions(solution, other)))
    if covariates:
        steps.append(_Step(8, 0.3, lambda _: relate_covariates(solution, covariates, seed=seed)))
    if outcomes:
        steps.append(_Step(9, 0.3, lambda _: relate_outcomes(solution, outcomes, seed=seed)))
    if replicates:
        steps.append(
            _Step(
                2,
                replicates / 20,
                lambda told: bootstrap_test(solution, replicates=replicates, seed=seed, progress=told),
            )
        )
    steps += [
        _Step(1, 3, lambda told: compare_numbers(solution, held_out=is_own_sample(solution), seed=seed, progress=told)),
        _Step(4, 0.1, lambda _: describe_profiles(solution)),
        _Step(5, 0.1, lambda _: tabulate_classification(solution)),
        _Step(6, 1, lambda told: _check_dependence(solution, seed, told)),
        _Step(7, 1, lambda told: _estimate_errors(solution, told)),
    ]
    ends = list(accumulate((step.effort for step in steps), initial=0.0))
    done = {}
    for step, start, end in zip(steps, ends, ends[1:], strict=False):
        done[step.place] = step.run(stage(progress, start / ends[-1], end / ends[-1]))
        progress(end / ends[-1])
    return [done[place] for place in sorted(done)]


def _check_dependence(solution: Solution, seed: int, progress: Progress) -> Analysis:
    try:
        return check_dependence(solution, seed=seed, progress=progress)
    except InputError as error:
        return Analysis("dependence", "Local dependence", [f"Left out. {error}"])


def _estimate_errors(solution: Solution, progress: Progress) -> Analysis:
    reason = "They hold only for the responses that a model was fitted to."
    if is_own_sample(solution):
        try:
            return estimate_errors(solution, progress=progress)
        except InputError as error:
            reason = str(error)
    return Analysis("standard_errors", "Standard errors", [f"Left out. {reason}"])
