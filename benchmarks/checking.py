"""Standard errors beside poLCA's; then, on simulated answers, their coverage, the tests of dependence, and times.

Run as: python -m benchmarks.checking FOLDER [--rscript RSCRIPT] [--parts polca coverage dependence times]
RSCRIPT needs the poLCA package. Each simulation's truth is a mixture fitted to a real set.
"""

import argparse
import subprocess
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from threadpoolctl import threadpool_limits

from profiles.engine.core.arrays import Floats, Ints, option_mask
from profiles.engine.core.questioning import Rule
from profiles.engine.core.replay import replay
from profiles.engine.inference.dependence import find_dependence
from profiles.engine.inference.standard_errors import Obstacle, standard_errors
from profiles.engine.mixture.components import Mixture
from profiles.engine.mixture.finding.categorical import CategoricalLikelihood
from profiles.engine.mixture.finding.em import climb
from profiles.engine.mixture.finding.optimum import estimate
from profiles.engine.mixture.finding.ordinal import OrdinalLikelihood, likelihood_like

from .common import judged, load, print_table, write_answers

PARTS = ("polca", "coverage", "dependence", "times")
CLASSICS = {"carcinoma": (2, 3, 4), "values": (2, 3), "gss82": (2, 3, 4), "cheating": (2,), "election": (2, 3)}
# It starts from our estimates, so that it comes to the same optimum in the same order.
POLCA = """suppressMessages(library(poLCA)); d <- read.csv("{answers}"); p <- as.matrix(read.table("{start}"))
f <- as.formula(paste0("cbind(", paste(names(d), collapse=","), ") ~ 1")); sizes <- sapply(d, max, na.rm=TRUE)
start <- lapply(split(seq_len(ncol(p)), rep(seq_along(sizes), sizes)), function(at) p[, at])
m <- poLCA(f, d, nclass=nrow(p), probs.start=unname(start), na.rm=FALSE, maxiter=50000, verbose=FALSE)
cat(sprintf("%.8f", c(m$llik, m$P.se, t(do.call(cbind, m$probs.se)))))"""
INSIDE, STYLES, COPIED = 0.02, 3, 0.25


@dataclass(frozen=True)
class Design:
    source: str
    profiles: int
    kind: str
    prior: float
    rows: int
    samples: int
    twist: str = ""

    @property
    def cells(self) -> list[object]:
        return [f"{self.source}, {self.profiles}, {self.kind}", self.prior, f"{self.rows:,} {self.twist}".strip()]


COVERAGE = (
    Design("election", 3, "categorical", 0, 1785, 100),
    Design("election", 3, "ordinal", 1, 1785, 60),
    Design("election", 3, "categorical", 1, 1785, 60, "weighted"),
    Design("sasr", 3, "categorical", 0, 725, 60),
    Design("sasr", 3, "categorical", 1, 725, 60),
    Design("sasr", 3, "ordinal", 0, 725, 40),
    Design("sasr", 3, "ordinal", 1, 200, 60),
    Design("sasr", 3, "ordinal", 1, 725, 40, "weighted"),
    Design("sasr", 3, "ordinal", 1, 725, 30, "adaptive"),
    Design("young_people", 5, "ordinal", 1, 1010, 10),
)
DEPENDENCE = (
    Design("values", 2, "categorical", 0, 216, 200),
    Design("gss82", 3, "categorical", 1, 1202, 100),
    Design("election", 3, "ordinal", 1, 1785, 40, "routed"),
    Design("sasr", 3, "categorical", 0, 725, 60),
    Design("sasr", 5, "ordinal", 1, 725, 24, "weighted"),
    Design("sasr", 3, "categorical", 1, 725, 60, "routed"),
    Design("sasr", 3, "categorical", 1, 2000, 32, "adaptive"),
    Design("young_people", 5, "ordinal", 1, 1010, 20),
)


@cache
def fit_real(path: Path, profiles: int, kind: str, prior: float = 1, starts: int = 12) -> Mixture:
    responses = load(path)
    answers, sizes = np.maximum(responses.answers, -1), responses.sizes
    if kind == "ordinal":
        likelihood = OrdinalLikelihood(answers, sizes, prior, sizes > 2, STYLES)
        return estimate(likelihood, profiles, starts=starts, seed=0).mixture
    return estimate(CategoricalLikelihood(answers, sizes, prior), profiles, starts=starts, seed=0).mixture


def flatten(mixture: Mixture, shares: np.ndarray, table: np.ndarray) -> np.ndarray:
    return np.concatenate([shares, table[:, option_mask(mixture.sizes)].ravel()])


def beside_polca(rscript: str, path: Path, profiles: int) -> list[object]:
    mixture, answers = fit_real(path, profiles, "categorical", 0, 100), np.maximum(load(path).answers, -1)
    errors = standard_errors(mixture, answers, 0)
    if isinstance(errors, Obstacle):
        return [f"{path.stem}, {profiles}", errors.value, "", "", ""]
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(start := Path(folder, "start"), mixture.table[:, option_mask(mixture.sizes)])
        script = POLCA.format(answers=write_answers(Path(folder, "answers.csv"), answers), start=start)
        printed = subprocess.run([rscript, "-e", script], capture_output=True, text=True, check=True).stdout
    log_likelihood, *theirs = map(float, printed.split())
    estimates = flatten(mixture, mixture.weights, mixture.table)
    inside = np.minimum(estimates, 1 - estimates) > INSIDE
    gaps = np.abs(flatten(mixture, errors.shares.errors, errors.table.errors)[inside] / np.array(theirs)[inside] - 1)
    lead = mixture.log_likelihoods(answers).sum() - log_likelihood
    worst = judged(f"{gaps.max():.1%}", gaps.max() <= 0.1)
    return [f"{path.stem}, {profiles}", errors.estimator.value, f"{lead:+.3f}", inside.sum(), worst]


def draw(
    truth: Mixture, design: Design, rng: np.random.Generator, planted: tuple[int, int] | None = None
) -> tuple[Ints, Floats | None]:
    """Answers and survey weights. In a planted pair, some of the second's answers are copies of the first's."""
    answers, weights = truth.sample(design.rows * (4 if design.twist == "weighted" else 1), rng)[0], None
    if planted:
        copies = rng.random(len(answers)) < COPIED
        answers[copies, planted[1]] = answers[copies, planted[0]]
    is_high = answers > truth.moments()[0]
    if design.twist == "weighted":
        chances = np.where(is_high[:, 0], 0.9, 0.3)
        kept = np.flatnonzero(rng.random(len(answers)) < chances)[: design.rows]
        answers, weights = answers[kept], 1 / chances[kept] / (1 / chances[kept]).mean()
    if design.twist == "routed":
        answers[:, 2::3][~is_high[:, 1:-1:3]] = -1
    if design.twist == "adaptive":
        short = slice(design.rows // 4, None)
        answers[short] = replay(truth.without_styles, Rule(threshold=0.99), answers[short]).answers
    return answers, weights


def fit_again(truth: Mixture, answers: np.ndarray, prior: float, weights: np.ndarray | None) -> Mixture:
    """The better of a short search and a climb from the truth."""
    likelihood = likelihood_like(truth, answers, prior, weights)
    searched = estimate(likelihood, truth.profiles, starts=2, seed=0)
    near = climb(likelihood, likelihood.from_mixture(truth))
    return searched.mixture if searched.objective > near.objectives[0] else likelihood.to_mixture(near.logs[0])


def cover(folder: Path, design: Design) -> list[object]:
    truth, rng = fit_real(folder / f"{design.source}.csv", design.profiles, design.kind), np.random.default_rng(1)
    held, ways = [], Counter[str]()
    for _ in range(design.samples):
        answers, weights = draw(truth, design, rng)
        mixture = fit_again(truth, answers, design.prior, weights)
        errors = standard_errors(mixture, answers, design.prior, weights)
        ways[errors.value if isinstance(errors, Obstacle) else errors.estimator.value] += 1
        if isinstance(errors, Obstacle):
            continue
        order = linear_sum_assignment(np.square(mixture.table[:, None] - truth.table).sum(axis=(2, 3)))[1]
        true = flatten(truth, truth.weights[order], truth.table[order])
        low, high = (flatten(truth, *ends) for ends in zip(errors.shares.interval, errors.table.interval, strict=True))
        held.append(np.where(np.isnan(low), np.nan, (low <= true) & (true <= high)))
    parts = np.split(np.array(held), [truth.profiles], axis=1)
    rates = [f"{np.nanmean(part):.1%} of {np.isfinite(part).sum():,}" for part in parts]
    used = ", ".join(f"{way} {count}" for way, count in ways.most_common())
    return [*design.cells, truth.parameters, used, *rates, f"{np.isnan(parts[1]).mean():.0%}"]


def flag(folder: Path, design: Design) -> list[object]:
    truth, rng = fit_real(folder / f"{design.source}.csv", design.profiles, design.kind), np.random.default_rng(2)
    planted = (0, int(np.flatnonzero(truth.sizes == truth.sizes[0])[1]))

    def test(pair: tuple[int, int] | None) -> Any:
        answers, weights = draw(truth, design, rng, pair)
        return find_dependence(fit_again(truth, answers, design.prior, weights), answers, truth.sizes > 2, weights)

    true, false = [test(None) for _ in range(design.samples)], [test(planted) for _ in range(design.samples // 4)]
    flagged = sum(bool(pairs.adjusted[0] < 0.05) for pairs in true)
    p = np.concatenate([pairs.p for pairs in true])
    found = sum(list(planted) in pairs.questions[pairs.adjusted < 0.05].tolist() for pairs in false)
    small = f"{(p < 0.05).sum() / np.isfinite(p).sum():.1%} of {np.isfinite(p).sum():,}"
    return [*design.cells, f"{flagged} of {len(true)}", small, f"{found} of {len(false)}"]


def clock(folder: Path, source: str, profiles: int, kind: str, rows: int) -> list[object]:
    truth = fit_real(folder / f"{source}.csv", profiles, kind)
    answers = truth.sample(rows, np.random.default_rng(3))[0]
    likelihood = likelihood_like(truth, answers, 1)
    mixture = likelihood.to_mixture(climb(likelihood, likelihood.from_mixture(truth)).logs[0])
    cells: list[object] = [f"{rows:,} x {len(truth.sizes)}, {profiles}, {kind}", truth.parameters]
    calls: list[Callable[[], Any]] = [
        lambda: standard_errors(mixture, answers, 1),
        lambda: find_dependence(mixture, answers, truth.sizes > 2),
    ]
    for call in calls:
        tracemalloc.start()
        started = time.process_time()
        result = call()
        seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        cells.append(result.value if isinstance(result, Obstacle) else f"{seconds:.1f} s, {peak / 2**20:.0f} MB")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.csv for each data set")
    parser.add_argument("--rscript")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    folder, design = options.folder, ["Truth", "Prior", "Rows"]
    threadpool_limits(1)
    if "polca" in options.parts and options.rscript:
        fits = [(folder / f"{name}.csv", count) for name, counts in CLASSICS.items() for count in counts]
        header = ["Data, profiles", "Estimator", "Our lead", "Compared", "Largest difference"]
        print_table(header, [beside_polca(options.rscript, *each) for each in fits])
    if "coverage" in options.parts:
        header = [*design, "Parameters", "Estimator, samples", "Shares", "Probabilities", "No interval"]
        print_table(header, [cover(folder, each) for each in COVERAGE])
    if "dependence" in options.parts:
        header = [*design, "True models flagged", "Pairs with p < 0.05", "Planted pairs found"]
        print_table(header, [flag(folder, each) for each in DEPENDENCE])
    if "times" in options.parts:
        sizes = [("sasr", 3, "ordinal", 725), ("election", 3, "ordinal", 100_000)]
        sizes += [("young_people", 8, kind, rows) for rows in (1010, 100_000) for kind in ("ordinal", "categorical")]
        header = ["Rows x questions, profiles", "Parameters", "Standard errors", "Dependence"]
        print_table(header, [clock(folder, *each) for each in sizes])


if __name__ == "__main__":
    main()
