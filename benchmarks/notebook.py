"""The processor time of each call of the Python interface, on simulated answers with four profiles fitted."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from sklearn.model_selection import cross_val_score

from eduform import ProfileModel, load, read_responses

from .common import generate_answers, print_table, write_answers

IMPORTS = ("import eduform", "from eduform import ProfileModel")


def time_import(statement: str) -> float:
    code = f"import time; started = time.process_time(); {statement}; print(time.process_time() - started)"
    return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


def time_calls(rows: int, questions: int, folder: Path) -> dict[str, float]:
    seconds = {}

    def timed(name: str, call: Callable[[], Any]) -> Any:
        started = time.process_time()
        result = call()
        seconds[name] = time.process_time() - started
        return result

    path = write_answers(folder / "responses.csv", generate_answers(rows, questions))
    frame = timed("read_responses", lambda: read_responses(path, quiet=True))
    model = timed("fit", lambda: ProfileModel(4).fit(frame))
    other = np.random.default_rng(0).normal(size=(rows, 2))
    timed("predict_proba", lambda: model.predict_proba(frame))
    timed("score", lambda: model.score(frame))
    timed("summary", lambda: repr(model.summary()))
    timed("plot", lambda: model.plot().figure.savefig(folder / "plot.png"))
    timed("save, which calibrates", lambda: model.save(folder / "model.json"))
    loaded = timed("load", lambda: load(folder / "model.json"))
    timed("replay", model.replay)
    timed("compare_numbers", model.compare_numbers)
    timed("bootstrap_test, 10 replicates", lambda: model.bootstrap_test(replicates=10))
    timed("tabulate_classification", model.tabulate_classification)
    timed("compare_solutions", lambda: model.compare_solutions(loaded, frame))
    timed("check_dependence", model.check_dependence)
    timed("estimate_errors", model.estimate_errors)
    timed("relate_covariates", lambda: model.relate_covariates(other))
    timed("relate_outcomes", lambda: model.relate_outcomes(other))
    timed("report", lambda: model.report(folder / "report.html"))
    timed("cross_val_score, 3 folds", lambda: cross_val_score(ProfileModel(4), frame, cv=3))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=["200x20", "10000x60"], metavar="ROWSxQUESTIONS")
    sizes = parser.parse_args().sizes
    matplotlib.use("agg")
    print_table(["Statement", "Seconds"], [[f"`{each}`", f"{time_import(each):.3f}"] for each in IMPORTS])
    with tempfile.TemporaryDirectory() as folder:
        times = [time_calls(int(size.split("x")[0]), int(size.split("x")[1]), Path(folder)) for size in sizes]
    print_table(["Call", *sizes], [[name, *(f"{each[name]:.2f} s" for each in times)] for name in times[0]])


if __name__ == "__main__":
    main()
