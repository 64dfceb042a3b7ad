"""EDUFORM's mixture search beside poLCA and StepMix: the same data, profiles and 20 starts, maximum
likelihood, one thread each. Then the whole default job.

Run as: python -m benchmarks.fitting FOLDER [--rscript RSCRIPT] [--stepmix PYTHON]
RSCRIPT needs the poLCA package, and PYTHON the stepmix and pandas packages. A peer is left out where it is
not given, or where one start shows that twenty would take over five minutes.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from .common import data_parser, generate_answers, in_parallel, judged, load, measure, print_table, write_answers

PROFILES = {"sasr": 4, "young_people": 5, "ipip_big5": 6}
GENERATED = ((200, 20), (2000, 40), (20_000, 60), (100_000, 120))
STARTS, LONGEST, SEEDS = 20, 300, range(3)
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


def compare(path: Path, profiles: int, rscript: str, python: str) -> tuple[list[str], float | None]:
    options = "--profiles", profiles, "--starts", STARTS, "--prior", 0, "--confidence", "posterior", "--json"
    runs = [
        json.loads(measure("fit", path, "--out", os.devnull, "--seed", seed, *options, **ONE_THREAD)[2])
        for seed in SEEDS
    ]
    seconds, likelihood = (float(np.median([run[key] for run in runs])) for key in ("search_seconds", "log_likelihood"))
    cells, ratios = [f"{path.stem}, {profiles}", f"{seconds:.3f} s", f"{likelihood:.1f}"], []
    for found in (peer([rscript, "-e"], POLCA, path, profiles), peer([python, "-c"], STEPMIX, path, profiles)):
        ratios.append(found[0] / seconds if found else None)
        lead = likelihood - found[1] if found else 0
        cells += (
            [f"{found[0]:.1f} s, {found[0] / seconds:.0f}×", judged(f"{lead:+.1f}", lead > -0.05)]
            if found
            else ["–"] * 2
        )
    whole, memory, _output = measure("fit", path, "--out", os.devnull)
    return [*cells, f"{whole:.1f} s, {memory:.0f} MB"], ratios[0]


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
        "Log-likelihood",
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


if __name__ == "__main__":
    main()
