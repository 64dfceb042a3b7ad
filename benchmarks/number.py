"""The bootstrap likelihood ratio test's level and power on simulated answers, and the times of choosing a number."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from eduform.analysis.classification import compare_solutions, tabulate_classification
from eduform.analysis.number import bootstrap_test, compare_numbers
from eduform.analysis.solution import Solution
from profiles.engine.core.arrays import MISSING, softmax, wilson_interval
from profiles.engine.inference.likelihood_ratio import fit_null, search_ratios
from profiles.engine.mixture.components import Mixture, Styles
from profiles.engine.mixture.stopping import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions

from .common import data_parser, judged, load, print_table

# With 19 replicates, p is 0.05 just when none is as large. So a run can end at the first that is.
REPLICATES = 19
ROWS, QUESTIONS = 300, 8
SIDES = np.array([[1] * 8, [-1] * 8, [1, -1] * 4])


@dataclass(frozen=True)
class Case:
    kind: str
    profiles: int  # the larger number
    prior: float
    missing: float
    distance: float  # of each profile from the middle, in log odds

    def mixture(self, profiles: int) -> Mixture:
        """Categorical on yes/no questions; ordinal on five-point scales, with two styles."""
        is_ordinal = self.kind == "ordinal"
        values = np.linspace(-1, 1, 5 if is_ordinal else 2)
        table = softmax(self.distance / 2 * SIDES[:profiles, :, None] * values)
        shares, sizes = np.array([5, 3, 2][:profiles]), np.full(QUESTIONS, len(values))
        if not is_ordinal:
            return Mixture(shares / shares.sum(), table, sizes)
        tilts = np.outer([-1, 1], values**2)[:, None].repeat(QUESTIONS, axis=1)
        return Mixture.ordinal(shares / shares.sum(), Styles(sizes > 2, np.array([0.6, 0.4]), table, tilts), sizes)

    def rejects(self, true_profiles: int, run: int) -> bool:
        rng = np.random.default_rng([run, true_profiles, 1 + CASES.index(self)])
        answers = self.mixture(true_profiles).sample(ROWS, rng)[0]
        answers[rng.random(answers.shape) < self.missing] = MISSING
        null = fit_null(self.mixture(self.profiles), answers, self.profiles - 1, self.prior, run)
        ratios = search_ratios(null, answers, self.prior, run)
        observed = next(ratios)
        return not any(each.reaches(observed) for each in islice(ratios, REPLICATES))


CASES = (
    Case("categorical", 3, prior=0, missing=0, distance=1.2),
    Case("categorical", 3, prior=1, missing=0.15, distance=1.2),
    Case("ordinal", 2, prior=1, missing=0, distance=0.8),
    Case("ordinal", 3, prior=1, missing=0.15, distance=1.8),
)


def measure_rates(case: Case, runs: int, power_runs: int) -> list[object]:
    wrongly = sum(case.rejects(case.profiles - 1, run) for run in range(runs))
    rightly = sum(case.rejects(case.profiles, run) for run in range(power_runs))
    low, high = wilson_interval(wrongly / runs, runs)
    return [
        f"{case.kind}, prior {case.prior:g}, {case.missing:.0%} missing",
        f"{case.profiles - 1} against {case.profiles}",
        judged(f"{wrongly} of {runs}, {wrongly / runs:.1%}", 0.03 <= wrongly / runs <= 0.08),
        f"{low:.1%} to {high:.1%}",
        f"{rightly} of {power_runs}",
    ]


def measure_times(path: Path, mixture: str, replicates: int) -> list[object]:
    responses = load(path)
    options = FitOptions(mixture=mixture, profiles=range(1, 6), starts=4, keep_unstable=True)
    model = MixtureModel.fit(responses.questions, [responses], options, Stopping(confidence="posterior"))
    solution = Solution(model, responses)
    test = _seconds(partial(bootstrap_test, solution, profiles=4, replicates=replicates))
    return [
        f"{path.stem}, {model.fitted.mixture.kind}",
        judged(f"{test:.1f} s", test < 15 or path.stem != "sasr"),
        f"{_seconds(partial(compare_numbers, solution)):.1f} s",
        f"{_seconds(partial(tabulate_classification, solution)):.3f} s",
        f"{_seconds(partial(compare_solutions, solution, solution)):.3f} s",
    ]


def _seconds(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return time.process_time() - started


def main() -> None:
    parser = data_parser(__doc__, "carcinoma sasr")
    parser.add_argument("--runs", type=int, default=300, help="of each true model; 0 leaves out the simulation")
    parser.add_argument("--power-runs", type=int, default=20)
    parser.add_argument("--replicates", type=int, default=100, help="of the timed test")
    options = parser.parse_args()
    threadpool_limits(1)
    times = (
        measure_times(options.folder / f"{name}.csv", mixture, options.replicates)
        for name in options.sets
        for mixture in ("categorical", "auto")
    )
    print_table(["Data, mixture", "3 against 4", "Held-out, 1 to 5", "Classification", "Side by side"], times)
    if options.runs:
        rates = (measure_rates(case, options.runs, options.power_runs) for case in CASES)
        print_table(["Model", "Test", "A true model rejected", "95% interval", "A false one rejected"], rates)


if __name__ == "__main__":
    main()
