"""EDUFORM's mixture search beside poLCA and StepMix: the same data, profiles and 20 starts, maximum
likelihood, one thread each. Then the whole default job, and the default search on three hard cases.

Run as: python -m benchmarks.fitting FOLDER [--rscript RSCRIPT] [--stepmix PYTHON]
RSCRIPT needs the poLCA package, and PYTHON the stepmix and pandas packages. A peer is left out where it is
not given, or where one start shows that twenty would take over 200 seconds.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

from profiles.engine.mixture.finding.search import search_profiles

from .common import data_parser, generate_answers, in_parallel, judged, load, measure, print_table, write_answers

PROFILES = {"sasr": 4, "young_people": 5, "ipip_big5": 6}
GENERATED = ((200, 20), (2000, 40), (20_000, 60), (100_000, 120))
STARTS, LONGEST, SEEDS = 20, 200, range(10)
# The data, the profiles, and the best log-likelihood that any search has found.
HARD = (("sasr", 7, -43244.70), ("mslq_lbls", 4, -25366.84), ("young_people", 5, -189406.60))
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Each prints its seconds and its log-likelihood. Their own stopping rules are left at their defaults.
POLCA = """suppressMessages(library(poLCA)); d <- read.csv("{path}"); set.seed(0)
f <- as.formula(paste0("cbind(", paste(names(d), collapse=","), ") ~ 1"))
t <- system.time(m <- poLCA(f, d, nclass={profiles}, nrep={starts}, na.rm=FALSE, calc.se=FALSE, verbose=FALSE))
cat(t[["elapsed"]], sprintf("%.3f", m$llik))"""
STEPMIX = """import time, pandas; from stepmix.stepmix import StepMix
d = pandas.read_csv("{path}") - 1
m = StepMix({profiles}, measurement="categorical_nan", n_init={starts}, random_state=0, progress_bar=0)
t = time.perf_counter(); m.fit(d); print(time.perf_counter() - t, m.score(d) * len(d))"""


def peer(program: list[str], script: str, path: Path, profiles: int) -> tuple[float, float] | None:
    try:
        for starts in (1, STARTS) if program[0] else ():
            line = [*program, script.format(path=path, profiles=profiles, starts=starts)]
            limit = LONGEST if starts == STARTS else 3 + LONGEST / STARTS
            done = subprocess.run(
                line, env=os.environ | ONE_THREAD, capture_output=True, text=True, timeout=limit, check=True
            )
    except subprocess.TimeoutExpired:
        return None
    return (float(done.stdout.split()[-2]), float(done.stdout.split()[-1])) if program[0] else None


def prepare(source: Path | tuple[int, int], path: Path) -> Path:
    return write_answers(path, load(source).answers if isinstance(source, Path) else generate_answers(*source))


def search(path: Path, profiles: int, starts: int | None) -> tuple[float, list[float]]:
    """The median of the seconds, and each seed's log-likelihood."""
    responses = load(path)
    seeds = SEEDS if len(responses.answers) < 10_000 else SEEDS[:3]
    no_scales = np.zeros(len(responses.sizes), dtype=bool)
    with threadpool_limits(1):
        runs = [
            search_profiles(
                responses.answers, responses.sizes, no_scales, profiles=[profiles], starts=starts, prior=0, seed=seed
            )
            for seed in seeds
        ]
    return float(np.median([run.seconds for run in runs])), [run.chosen.log_likelihood for run in runs]


def compare(path: Path, profiles: int, rscript: str, python: str) -> tuple[list[str], float | None]:
    seconds, likelihoods = search(path, profiles, STARTS)
    cells, ratios = [f"{path.stem}, {profiles}", f"{seconds:.3f} s", f"{min(likelihoods):.1f}"], []
    for found in (peer([rscript, "-e"], POLCA, path, profiles), peer([python, "-c"], STEPMIX, path, profiles)):
        ratios.append(found[0] / seconds if found else None)
        lead = min(likelihoods) - found[1] if found else 0
        cells += (
            [f"{found[0]:.1f} s, {found[0] / seconds:.0f}×", judged(f"{lead:+.1f}", lead > -0.05)]
            if found
            else ["–"] * 2
        )
    whole, memory, _output = measure("fit", path, "--out", os.devnull)
    return [*cells, f"{whole:.1f} s, {memory:.0f} MB"], ratios[0]


def hard_case(path: Path, profiles: int, best: float) -> list[str]:
    seconds, likelihoods = search(path, profiles, None)
    median, worst = best - np.median(likelihoods), best - min(likelihoods)
    return [
        f"{path.stem}, {profiles}",
        f"{best:.2f}",
        judged(f"{median:.1f}", bool(median <= 1)),
        f"{worst:.1f}",
        f"{seconds:.2f} s",
    ]


def main() -> None:
    parser = data_parser(__doc__, " ".join(PROFILES))
    parser.add_argument("--rscript", default="")
    parser.add_argument("--stepmix", default="")
    arguments = parser.parse_args()
    sources = {name: arguments.folder / f"{name}.csv" for name in arguments.sets}
    sources |= {f"simulated {rows} x {questions}": (rows, questions) for rows, questions in GENERATED}
    with tempfile.TemporaryDirectory() as folder:
        paths = in_parallel(prepare, [(source, Path(folder) / f"{name}.csv") for name, source in sources.items()])
        results = [compare(path, PROFILES.get(path.stem, 5), arguments.rscript, arguments.stepmix) for path in paths]
    header = [
        "Data, profiles",
        "EDUFORM",
        "Worst log-likelihood",
        "poLCA",
        "Our lead",
        "StepMix",
        "Our lead",
        "Whole default job",
    ]
    print_table(header, [cells for cells, _ratio in results])
    if ratios := [ratio for _cells, ratio in results if ratio]:
        mean = geometric_mean(ratios)
        print(f"Against poLCA, as a geometric mean: {judged(f'{mean:.0f} times', mean >= 150)}.")
    hard = [hard_case(arguments.folder / f"{name}.csv", profiles, best) for name, profiles, best in HARD]
    print_table(["Data, profiles", "Best known", "Median shortfall", "Worst", "Time"], hard)


if __name__ == "__main__":
    main()
