from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eduform.analysis.bootstrap import MOST_REPLICATES
from eduform.analysis.exhibits import Analysis
from eduform.analysis.fit_figures import is_own_sample, require_answers
from eduform.analysis.printing import print_analysis
from eduform.analysis.report import Provenance, find_version, list_cautions, list_methods, write_report
from eduform.analysis.report_contents import list_analyses
from eduform.analysis.solution import Solution
from eduform.analysis.variables import Variable
from profiles.engine.core.arrays import Mask
from profiles.families.methods import RowOrigins
from profiles.families.mixture import MixtureModel
from profiles.families.mixture_data import LARGEST_SEED
from questionnaires.errors import InputError
from questionnaires.reading.columns.reader import Reading, read_responses
from questionnaires.reading.values import as_number
from questionnaires.schema.responses import ORIGINS, Responses

from ..base import bounded, check_outputs, write_bytes
from ..model_files import open_mixture
from ..reading import FileCommand
from ..variables import describe_variable, find_named, read_variable


class Command(FileCommand):
    help = "Write a model's tables, figures and methods for a paper, as one HTML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path, help="a model file that `fit` wrote")
        self.add_file_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="REPORT.html")
        for option, purpose in (("--covariate", "it may predict the profile"), ("--outcome", "it may follow from it")):
            parser.add_argument(option, action="append", default=[], metavar="COLUMN", help=f"{purpose}; repeatable")
        parser.add_argument(
            "--bootstrap",
            type=bounded(int, 0, MOST_REPLICATES),
            default=0,
            metavar="N",
            help="test one profile fewer against the model's number, with N replicates",
        )
        parser.add_argument("--compare", type=Path, metavar="OTHER.json", help="another model, to show beside it")
        parser.add_argument("--seed", type=bounded(int, 0, LARGEST_SEED), default=0, help="of the analyses")
        parser.add_argument("--simulated", action="store_true", help="say that the respondents were simulated")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["out"]], filter(None, [options["model"], options["file"], options["compare"]]))
        model, rival = open_mixture(options["model"]), options["compare"] and open_mixture(options["compare"])
        named = [*options["covariate"], *options["outcome"]]
        reading = self.read(options, onto=model.questions, also_used=named)
        responses = self.weigh(model, reading.responses(), is_asked_for=bool(options["weight"]))
        weights = None if responses.weights is None else reading.weight_column
        if weights and weights in find_named(reading, named):
            raise InputError(
                f"“{weights.column.name}” is read as the survey weights, so it cannot be a covariate or an outcome "
                "too. If it holds none, give --no-weights here and to `fit`."
            )
        rows = np.ones(len(responses.answers), dtype=bool) if responses.weights is None else responses.weights > 0
        require_answers(solution := Solution(model, responses.taking(rows)))
        analyses = list_analyses(
            solution,
            covariates=self.read_variables(reading, options["covariate"], rows),
            outcomes=self.read_variables(reading, options["outcome"], rows),
            replicates=options["bootstrap"],
            other=_solve_other(rival, options["compare"], reading, responses, rows) if rival else None,
            seed=options["seed"],
            progress=self.progress("Analysing"),
        )
        provenance = _trace(reading, _read_part_origins(reading)[rows][solution.counted], options)
        write_bytes(options["out"], [write_report(solution, analyses, provenance).encode()])
        return {
            "version": find_version(),
            "seed": options["seed"],
            "rows": len(solution.answers),
            "own_sample": is_own_sample(solution),
            "simulated": provenance.simulated,
            "cautions": list_cautions(solution, provenance),
            "methods": " ".join(list_methods(solution, analyses, provenance)),
            "analyses": {analysis.name: _as_data(analysis) for analysis in analyses},
        }

    def weigh(self, model: MixtureModel, responses: Responses, *, is_asked_for: bool) -> Responses:
        """A column of weights that the reader found by itself is not held against a model that did without it."""
        if model.fitted.weighting and responses.weights is None:
            self.note("The model was fitted with survey weights, and these rows have none. --weight names a column.")
        if responses.weights is None or is_asked_for or is_own_sample(Solution(model, responses.weighed_in)):
            return responses
        if not is_own_sample(Solution(model, plain := replace(responses, weights=None))):
            return responses
        self.note("The model was fitted to these rows without their weights, so the report does without them too.")
        return plain

    def read_variables(self, reading: Reading, names: list[str], rows: Mask) -> list[Variable]:
        variables = []
        for column in find_named(reading, names):
            variable = read_variable(reading, column)
            self.note(describe_variable(reading, column, variable))
            variables.append(replace(variable, values=variable.values[rows]))
        return variables

    def describe(self, result: dict[str, Any]) -> str:
        analyses = (Analysis(name, each["title"], each["findings"]) for name, each in result["analyses"].items())
        return "\n\n".join([*result["cautions"], *map(print_analysis, analyses)])


def _solve_other(model: MixtureModel, path: Path, reading: Reading, responses: Responses, rows: Mask) -> Solution:
    """Its questions find their own columns, in the same rows."""
    if model.questions != responses.questions:
        try:
            own = read_responses(reading.table, replace(reading.corrections, drop=()), onto=model.questions).responses()
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        responses = replace(own.taking(reading.kept), weights=responses.weights)
    return Solution(model, responses.taking(rows))


def _read_part_origins(reading: Reading) -> np.ndarray:
    """A download calls a row adaptive if any part was, and that need not be the one with the model's questions."""
    table, origins, in_full = reading.table, reading.origins, []
    codes = {each.column.header for each in reading.columns if each.question}
    for order in (column for column in table.columns if column.header.endswith("__order")):
        flags = table.named(order.header.removesuffix("order") + "adaptive")
        if flags and any(codes.intersection(asked.split()) for asked in order.values):
            in_full.append(flags.where(lambda flag: as_number(flag) == 0)[reading.kept])
    is_other_part = (origins == ORIGINS.index("adaptive")) & (np.all(in_full, axis=0) if in_full else False)
    return np.where(is_other_part, ORIGINS.index("full_form"), origins)


def _trace(reading: Reading, origins: np.ndarray, options: dict[str, Any]) -> Provenance:
    """Only EDUFORM's own files say where their rows came from."""
    counts = dict(zip(ORIGINS, np.bincount(origins, minlength=len(ORIGINS)).tolist(), strict=True))
    known = Provenance(source=options["file"].name, seed=options["seed"])
    if options["simulated"] or counts["simulated"] == len(origins):
        return replace(known, simulated=True)
    if counts["imported"] == len(origins):
        return known
    known = replace(known, origins=RowOrigins(counts["imported"], counts["full_form"], counts["adaptive"]))
    if counts["simulated"]:
        return replace(known, cautions=[f"{counts['simulated']:,} of these respondents were simulated."])
    return replace(known, simulated=False)


def _as_data(analysis: Analysis) -> dict[str, Any]:
    return {
        "title": analysis.title,
        "findings": list(analysis.findings),
        "tables": {
            table.name: {
                "title": table.title,
                "headings": {column.name: column.heading for column in table.columns},
                "rows": table.records,
                "note": table.note,
            }
            for table in analysis.tables
        },
    }
