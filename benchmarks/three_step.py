"""The three-step methods: their coverage by simulation, their agreement with StepMix, and their speed.

Run as: python -m benchmarks.three_step coverage|speed, … real FOLDER or … stepmix FOLDER.
For the last, the folder holds the classic sets with their covariates, from poLCA's own copies:
for (n in c("cheating", "election"))
  write.csv(data.matrix(get(data(list = n, package = "poLCA"))), paste0(n, ".csv"), row.names = FALSE)
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from eduform.analysis.relating import relate_covariates, relate_outcomes
from eduform.analysis.solution import Solution
from eduform.analysis.variables import Variable
from profiles.engine import api
from profiles.engine.core.arrays import softmax
from profiles.engine.inference.three_step.assignment import Assignment, assign
from profiles.engine.inference.three_step.categories import share_by_category
from profiles.engine.inference.three_step.covariates import regress
from profiles.engine.inference.three_step.outcomes import estimate_means
from profiles.engine.inference.three_step.short_forms import tabulate_short_form
from profiles.engine.mixture.components import Mixture, Styles
from profiles.engine.mixture.finding.optimum import estimate
from profiles.engine.mixture.finding.ordinal import likelihood_like
from profiles.engine.mixture.fitted import FittedMixture
from profiles.engine.mixture.validation import Validation, is_full
from profiles.engine.scores.subscales import Subscales
from profiles.families.mixture import MixtureModel
from questionnaires.schema.definition import Question, number_options
from questionnaires.schema.responses import Responses
from tests.stepmix_peer import third_step

from .common import generate_answers, judged, load, print_table

COEFFICIENTS = np.array([[0, 0, 0], [-0.3, 0.7, 0.5], [-0.2, -0.5, -0.6]])  # constant, a number, a yes or no
MEANS = np.array([0, 0.8, -0.5])
CLASSIC = {"cheating": (4, 2, ["GPA"]), "election": (12, 3, ["PARTY", "AGE", "EDUC", "GENDER"])}


def make_categorical() -> Mixture:
    high = np.array([[1] * 8, [1] * 4 + [0] * 4, [0] * 8]) * 0.6 + 0.2
    return Mixture(np.full(3, 1 / 3), np.stack([1 - high, high], axis=2), np.full(8, 2))


def make_ordinal(questions: int = 18) -> Mixture:
    values, leanings = np.linspace(-1, 1, 5), 1.1 * (np.arange(questions) % 3 == np.arange(3)[:, None]) - 0.4
    tilts = np.array([-1, 1])[:, None, None] * (values**2 - 0.5) * np.ones((questions, 1))
    styles = Styles(np.ones(questions, dtype=bool), np.full(2, 0.5), softmax(leanings[..., None] * values), tilts)
    return Mixture.ordinal(np.full(3, 1 / 3), styles, np.full(questions, 5))


def draw(truth: Mixture, rows: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Answers, a design and an outcome."""
    design = np.column_stack([np.ones(rows), rng.normal(size=rows), rng.random(rows) < 0.5])
    profiles = (design @ COEFFICIENTS.T + rng.gumbel(size=(rows, 3))).argmax(axis=1)
    each = np.array([replace(truth, weights=weights).sample(rows, rng)[0] for weights in np.eye(3)])
    return each[profiles, np.arange(rows)], design, MEANS[profiles] + rng.normal(size=rows)


def fit_afresh(
    like: Mixture, answers: np.ndarray, prior: float, profiles: int = 3, weights: np.ndarray | None = None
) -> FittedMixture:
    mixture = estimate(likelihood_like(like, answers, prior, weights), profiles, starts=6, seed=0).mixture
    return FittedMixture(
        mixture=mixture,
        validation=Validation(mixture, None, 0),
        subscales=Subscales.plain(mixture.sizes, ()),
        rows=len(answers),
        prior=prior,
    )


def true_shares() -> np.ndarray:
    points, weights = np.polynomial.hermite_e.hermegauss(30)
    designs = (np.column_stack([np.ones(30), points, np.full(30, side)]) for side in (0, 1))
    return np.array([weights @ softmax(design @ COEFFICIENTS.T) / weights.sum() for design in designs])


def cover(assignment: Assignment, order: np.ndarray, design: np.ndarray, outcome: np.ndarray) -> dict[str, np.ndarray]:
    fit, means = regress(assignment, design, order[0]), estimate_means(assignment, outcome)
    slopes = (np.abs(fit.coefficients[order] - COEFFICIENTS) <= 1.96 * fit.errors[order]) & ~fit.unbounded[order]
    low, high = (each[:, order] for each in share_by_category(fit, np.array([2]), design[:, 2]).intervals())
    lowest, highest = (each[order, 0] for each in means.intervals)
    truth = MEANS[np.argsort(order)]
    differences = [(each.interval(), truth[each.first] - truth[each.second]) for each in means.contrasts]
    return {
        "Slopes": slopes[1:, 1:].ravel(),
        "Shares": ((low <= true_shares()) & (true_shares() <= high)).ravel(),
        "Means": (lowest <= MEANS) & (highest >= MEANS),
        "Differences": np.array([start <= size <= end for (start, end), size in differences]),
    }


def simulate(case: str, seed: int) -> dict[str, dict[str, np.ndarray]]:
    rng = np.random.default_rng([seed, len(case)])
    truth, prior = (make_categorical(), 0) if case.startswith("Categorical") else (make_ordinal(), 1)
    answers, design, outcome = draw(truth, 600, rng)
    weights, short = None, []
    if "weights" in case:
        answers, design, outcome = draw(truth, 1000, rng)
        chances = np.where(outcome > 0, 0.9, 0.35)
        kept = rng.random(len(chances)) < chances
        answers, design, outcome, weights = answers[kept], design[kept], outcome[kept], 1 / chances[kept]
        weights /= weights.mean()
    fitted = fit_afresh(truth, answers, prior, weights=weights)
    if "adaptive" in case:
        fitted = api.tune(fitted, answers, api.Stopping())
        recorded, design, outcome = draw(truth, 600, rng)
        answers = api.replay(fitted, recorded).answers
        short = [(~is_full(answers), tabulate_short_form(fitted, answers[:0]))]
    order = linear_sum_assignment(((truth.table[:, None] - fitted.mixture.table) ** 2).sum(axis=(2, 3)))[1]
    whole = assign(fitted, answers, weights, short, seed=seed)
    known = replace(whole, influence=0 * whole.influence, outside=0 * whole.outside)
    ways = {"whole": whole, "known": known, "uncorrected": whole.uncorrected}
    return {name: cover(assignment, order, design, outcome) for name, assignment in ways.items()}


def measure_coverage(runs: int) -> None:
    cases = {"Categorical, no prior": runs, "Ordinal with styles": runs, "Ordinal, weights": runs // 2}
    for case, count in (cases | {"Ordinal, adaptive attempts": runs // 2}).items():
        held: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
        for seed in range(count):
            for way, kinds in simulate(case, seed).items():
                for kind, flags in kinds.items():
                    held[way][kind] += flags.tolist()
        rows = [
            [
                way,
                *(
                    judged(f"{np.mean(f):.1%} of {len(f)}", way != "whole" or sum(f) >= 0.92 * len(f))
                    for f in by.values()
                ),
            ]
            for way, by in held.items()
        ]
        print_table([f"{case}, {count} samples", *held["whole"]], rows)


def as_solution(fitted: FittedMixture, answers: np.ndarray) -> Solution:
    options = [number_options(map(str, range(size))) for size in fitted.mixture.sizes]
    questions = tuple(Question(f"q{j}", f"q{j}", own) for j, own in enumerate(options))
    return Solution(MixtureModel(questions, fitted), Responses(questions, answers))


def compare_with_stepmix(folder: Path) -> None:
    rows = []
    for name, (questions, profiles, covariates) in CLASSIC.items():
        frame = pd.read_csv(folder / f"{name}.csv").dropna(subset=covariates)
        answers = (frame.iloc[:, :questions].fillna(0) - 1).to_numpy(np.int8)
        values = frame[covariates].to_numpy(float)[(answers >= 0).any(axis=1)]
        answers = answers[(answers >= 0).any(axis=1)]
        solution = as_solution(api.fit(answers, profiles=profiles, prior=0, calibrate=False), answers)
        variables = [Variable(*each) for each in zip(covariates, values.T, strict=True)]
        ours = [row[3] for row in relate_covariates(solution, variables, reference=1).tables[1].rows]
        theirs = third_step(solution.posterior, values, "covariate", "ML")["beta"]
        means = [row[3] for row in relate_outcomes(solution, variables).tables[1].rows]
        their_means = third_step(solution.posterior, values, "gaussian_unit", "BCH")["means"]
        gaps = np.abs(ours - (theirs[1:] - theirs[0]).ravel()).max(), np.abs(means - their_means.T.ravel()).max()
        rows.append([name, len(answers), profiles, ", ".join(covariates), *(f"{gap:.0e}" for gap in gaps)])
    print_table(["Data", "Rows", "Profiles", "Variables", "Coefficients differ by", "Means differ by"], rows)


def shorten_real(folder: Path) -> None:
    """Two questions are taken out of the model to be outcomes. That breaks the methods' assumption as far as can be."""
    real = load(folder / "ipip_big5.csv").answers[:4000]
    outcomes, answers = np.where(real < 0, np.nan, real)[1000:, [0, 10]].T, np.delete(real, [0, 10], axis=1)
    fitted = api.fit(answers[:1000], profiles=4, choose=4, starts=4, mixture="ordinal")
    at_stop, rows = api.replay(fitted, answers[1000:]).answers, []
    short = [(~is_full(at_stop), tabulate_short_form(fitted, at_stop[:0]))]
    for name, assignment in {
        "Full": assign(fitted, answers[1000:]),
        "Short": assign(fitted, at_stop, None, short),
    }.items():
        ways = assignment, assignment.uncorrected
        rows.append([name, *(f"{np.ptp(estimate_means(way, y).values):.2f}" for y in outcomes for way in ways)])
    print_table(["Range of the profiles' means", "First, corrected", "uncorrected", "Second", "uncorrected"], rows)


def measure_speed() -> None:
    rows, rng = [], np.random.default_rng(0)
    for count, questions, profiles in ((300, 20, 3), (1000, 135, 8), (20_000, 50, 5)):
        answers = generate_answers(count, questions)
        solution = as_solution(fit_afresh(make_ordinal(questions), answers, 1, profiles), answers)
        variables = [Variable("x", rng.normal(size=count)), Variable("g", rng.integers(4, size=count) * 1.0, "abcd")]
        seconds = []
        for relate in (relate_covariates, relate_outcomes):
            started = time.process_time()
            relate(solution, variables)
            seconds.append(f"{time.process_time() - started:.2f} s")
        rows.append([f"{count:,} x {questions}", profiles, *seconds])
    print_table(["Simulated", "Profiles", "Covariates", "Outcomes"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["coverage", "stepmix", "real", "speed"])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    if arguments.what == "coverage":
        measure_coverage(arguments.runs)
    elif arguments.what == "stepmix":
        compare_with_stepmix(arguments.folder)
    elif arguments.what == "real":
        shorten_real(arguments.folder)
    else:
        measure_speed()
