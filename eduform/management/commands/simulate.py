from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from eduform.exports.writing import defuse
from profiles.engine.simulation.methods import METHODS, TRUTHS, prepare
from questionnaires.errors import InputError
from questionnaires.reading.values import read_value

from ..base import bounded, check_outputs, write_rows
from ..marks import RIGHT, add_quiz_arguments, mark, quiz_inputs, read_qmatrix
from ..reading import FileCommand


class Command(FileCommand):
    help = "Write simulated respondents like those of a file, in its own coding."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_file_arguments(parser)
        add_quiz_arguments(parser)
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
        responses = reading.responses()
        questions, answers = responses.questions, responses.answers
        spellings = [[option.label for option in question.options] for question in questions]
        if method != "mixture" or options["key"]:
            questions, answers = mark(responses, options["key"])
            spellings = [["0", "1"] if options["key"] else _spell_marks(labels) for labels in spellings]
        names, skills = read_qmatrix(options["qmatrix"], questions) if method == "qmatrix" else ([TRUTHS[method]], None)
        generate = prepare(method, answers, np.array(list(map(len, spellings))), skills, options["seed"])
        simulated = generate(np.random.default_rng(options["seed"]))
        columns = [
            np.array([*map(defuse, own), ""])[column]
            for own, column in zip(spellings, simulated.answers.T, strict=True)
        ]
        header = [defuse(used.column.header or used.column.name) for used in reading.used] + ["origin"] * options[
            "label"
        ]
        write_rows(
            options["out"],
            chain([header], zip(*columns, *[["simulated"] * len(answers)] * options["label"], strict=True)),
        )
        if options["truth"]:
            truth = simulated.truth.astype(int) if method == "mixture" else simulated.truth.round(6)
            write_rows(options["truth"], chain([list(map(defuse, names))], truth.tolist()))
        if method in ("marginal", "qmatrix", "irt"):
            self.note("Each row mirrors one real respondent's score, so these data are not anonymous.")
        return {"method": method, "rows": len(answers), "questions": len(questions), "origin": "simulated"}

    def describe(self, result: dict[str, Any]) -> str:
        return "{rows} simulated respondents, {questions} questions, by the {method} method.".format(**result)


def _spell_marks(labels: list[str]) -> list[str]:
    """The file's own words for wrong and right, or 0 and 1 where it lacks one."""
    return sorted(labels, key=lambda label: read_value(label) in RIGHT) if len(labels) == 2 else ["0", "1"]
