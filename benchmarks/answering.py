"""Whole adaptive attempts against the real server, beside a bare Django view under the same server.
Run as: python -m benchmarks.answering"""

import gzip
import re
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np

from eduform.site.server import allow_many_connections, listen, web_command

from .common import judged, print_table
from .crowd import Crowd, stalled_connections
from .site import running, seed, shell, site_environment

BUSY_STUDENTS, BUSY_SECONDS, TURNS = 16, 5, 3
CLASS, THINKING, CLASS_SECONDS = 1000, (5, 10), 30
# The server drops stalled connections after 30 s, so this measurement ends sooner.
STALLED, STUDENTS_BESIDE, STALLED_SECONDS = 500, 100, 15
LONG_FIT = """
from profiles import jobs
from profiles.families.protocol import FitOptions
jobs.start_fit(Questionnaire.objects.get(), FitOptions(profiles=list(range(8, 21)), starts=1000, choose=8))
"""


def rate(port: int, path: str) -> float:
    (crowd := Crowd([port], path)).run(BUSY_STUDENTS, BUSY_SECONDS)
    return len(crowd.waits) / BUSY_SECONDS


def classroom(port: int, path: str) -> tuple[float, float, int]:
    (crowd := Crowd([port], path, THINKING)).run(CLASS, CLASS_SECONDS)
    return summarise(crowd)


def beside_stalled(port: int, path: str) -> tuple[float, float, int]:
    with stalled_connections(port, path, STALLED):
        (crowd := Crowd([port], path, (1, 3))).run(STUDENTS_BESIDE, STALLED_SECONDS)
    return summarise(crowd)


def summarise(crowd: Crowd) -> tuple[float, float, int]:
    return 1000 * float(np.median(crowd.waits)), 1000 * float(np.percentile(crowd.waits, 95)), crowd.errors


def first_page_bytes(address: str, path: str) -> int:
    def fetch(target: str) -> bytes:
        with urlopen(Request(address + target, headers={"Accept-Encoding": "gzip"})) as response:
            return response.read()

    page = fetch(path)
    return len(gzip.compress(page)) + sum(
        len(fetch(asset)) for asset in re.findall(r'"(/static/[^"]+)"', page.decode())
    )


def main() -> None:
    allow_many_connections()
    with tempfile.TemporaryDirectory() as name, listen("127.0.0.1", 0) as listener:
        folder, bare_port = Path(name) / "site", listener.getsockname()[1]
        path, line = seed(folder), web_command(listener, "benchmarks.bare")
        variables = site_environment(Path(name) / "bare")
        bare = subprocess.Popen(line, env=variables, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
        try:
            with running(folder, "serve") as site:
                size = first_page_bytes(site.address, path)
                rates = [(rate(bare_port, "/page/"), rate(site.port, path)) for _ in range(TURNS)]
                quiet = classroom(site.port, path)
                stalled = beside_stalled(site.port, path)
                shell(folder, LONG_FIT)
                time.sleep(1)
                fitting = classroom(site.port, path)
                if shell(folder, "print(Fit.objects.latest('pk').status)") != "running":
                    raise RuntimeError("The fit did not last through the measurement.")
        finally:
            bare.terminate()
    theirs, ours = np.median(rates, axis=0)
    waits = "median {:.0f} ms, 95th percentile {:.0f} ms, {} errors"
    rows = [
        ["Pages a second: bare view, EDUFORM", f"{theirs:.0f}, {ours:.0f}"],
        ["EDUFORM ÷ bare view", judged(f"{ours / theirs:.2f}", ours / theirs >= 0.6)],
        [f"{CLASS:,} students at once", judged(waits.format(*quiet), quiet[1] < 100 and not quiet[2])],
        [
            "The same, during a fit",
            judged(waits.format(*fitting), fitting[0] < 2 * quiet[0] and fitting[1] < 2 * quiet[1]),
        ],
        [
            f"{STUDENTS_BESIDE} students beside {STALLED} stalled connections",
            judged(waits.format(*stalled), stalled[1] < 100 and not stalled[2]),
        ],
        ["The first page with its assets, compressed", judged(f"{size / 1000:.0f} KB", size < 40_000)],
    ]
    print_table(["Figure", "Measured"], rows)


if __name__ == "__main__":
    main()
