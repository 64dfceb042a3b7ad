"""What the benchmarks share: reading data, two worker processes and printing tables."""

import argparse
import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from threadpoolctl import threadpool_limits

from questionnaires.importing.reading import read_responses
from questionnaires.importing.tables import read_table
from questionnaires.responses import Responses

if not settings.configured and "DJANGO_SETTINGS_MODULE" not in os.environ:
    settings.configure(USE_I18N=False)


def load(path: Path) -> Responses:
    responses = read_responses(read_table(path.read_bytes())).responses()
    return Responses(responses.questions, responses.answers[responses.answered])


def data_parser(description: str | None, default_sets: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds NAME.csv for each data set")
    parser.add_argument("--sets", nargs="+", default=default_sets.split(), metavar="NAME")
    return parser


def in_parallel(function: Callable[..., Any], jobs: Iterable[tuple[Any, ...]]) -> list[Any]:
    with multiprocessing.Pool(initializer=threadpool_limits, initargs=(1,)) as pool:
        return pool.starmap(function, jobs, chunksize=1)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def judged(text: str, met: bool) -> str:
    return text if met else f"**{text}** (missed)"
