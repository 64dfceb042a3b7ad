from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from eduform.exports.simulated import simulate_like
from profiles.engine.simulation.methods import METHODS
from questionnaires.errors import InputError

from ..base import bounded, check_outputs, write_rows
from ..reading import FileCommand, named_file, quiz_inputs


class Command(FileCommand):
    help = "Write simulated respondents like those of a file, in its own coding."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_file_arguments(parser)
        self.add_quiz_arguments(parser)
        parser.add_argument("--method", choices=METHODS, required=True, help="only mixture takes scale questions")
        parser.add_argument("--seed", type=bounded(int, 0, 2**63 - 1), default=0)
        parser.add_argument("--out", type=Path, required=True, metavar="SIM.csv")
        parser.add_argument("--truth", type=Path, metavar="TRUTH.csv", help="write what lies behind each row")
        parser.add_argument("--label", action="store_true", help="add a column `origin` that says `simulated`")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        method = options["method"]
        check_outputs([options["out"], options["truth"]], quiz_inputs(options))
        if method == "qmatrix" and not options["qmatrix"]:
            raise InputError("The qmatrix method needs --qmatrix.")
        reading = self.read(options)
        key, qmatrix = named_file(options["key"]), named_file(options["qmatrix"])
        file = simulate_like(reading.responses(), method, key=key, qmatrix=qmatrix, seed=options["seed"])
        write_rows(options["out"], file.rows(reading.headers, labelled=options["label"]))
        if options["truth"]:
            write_rows(options["truth"], file.truth_rows())
        if method in ("marginal", "qmatrix", "irt"):
            self.note("Each row mirrors one real respondent's score, so these data are not anonymous.")
        rows, questions = file.simulated.answers.shape
        return {"method": method, "rows": rows, "questions": questions, "origin": "simulated"}

    def describe(self, result: dict[str, Any]) -> str:
        return "{rows} simulated respondents, {questions} questions, by the {method} method.".format(**result)
