from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from eduform.analysis.fit_figures import count_of, require_answers
from eduform.analysis.solution import Solution
from eduform.exports.posteriors import posterior_rows, summarise_posteriors
from profiles.engine.mixture.validation import FULL_SHARE
from questionnaires.errors import InputError
from questionnaires.reading.columns.reader import Reading

from ..base import check_outputs, write_rows
from ..model_files import open_mixture
from ..reading import FileCommand
from ..variables import find_named


class Command(FileCommand):
    help = "Write each respondent's posterior for each profile, from all of their answers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path, help="a model file that `fit` wrote")
        self.add_file_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="ROWS.csv")
        parser.add_argument("--id", metavar="COLUMN", help="copy it as each row's key (default: a download's own)")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["out"]], [options["model"], options["file"]])
        model = open_mixture(options["model"])
        reading = self.read(options, onto=model.questions, also_used=[options["id"]] if options["id"] else [])
        keys, responses = _read_keys(reading, options["id"]), reading.responses()
        require_answers(counted := Solution(model, responses.weighed_in))
        lines = reading.table.lines[reading.kept].tolist()
        write_rows(options["out"], posterior_rows(Solution(model, responses), lines, keys))
        if model.fitted.from_theory:
            self.note("These profiles come from theory, so their probabilities are conventions, and only rank them.")
        return summarise_posteriors(counted)

    def describe(self, result: dict[str, Any]) -> str:
        assigned = ", ".join(f"{count:,} in profile {number}" for number, count in enumerate(result["assigned"], 1))
        lines = [f"Of {count_of(result['rows'], 'respondent')}, most likely: {assigned}."]
        if short := result["rows"] - result["full_rows"]:
            lines.append(f"{short:,} answered under {FULL_SHARE:.0%} of the questions. There the posterior overstates.")
        return "\n".join(lines)


def _read_keys(reading: Reading, name: str | None) -> list[str]:
    named = [each.column for each in find_named(reading, [name] if name else [])]
    if len(named) > 1:
        raise InputError(f"--id takes one column, and “{name}” is {len(named)}.")
    if (column := named[0] if named else reading.key_column) is None:
        return [""] * int(reading.kept.sum())
    return np.array(column.values, dtype=object)[column.cells[reading.kept]].tolist()
