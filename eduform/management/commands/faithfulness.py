from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings

from eduform.reports.faithfulness import write_report
from profiles.engine.simulation.faithfulness import PREDICTORS, run_study
from questionnaires.errors import InputError
from questionnaires.reading.marks import mark, read_qmatrix

from ..base import bounded, check_outputs
from ..reading import FileCommand, named_file, quiz_inputs


class Command(FileCommand):
    help = "Study how like a file's real students each kind of simulated student is."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_file_arguments(parser)
        self.add_quiz_arguments(parser)
        parser.add_argument("--seed", type=bounded(int, 0, 2**63 - 1), default=0)
        parser.add_argument("--report", type=Path, metavar="R.html", help="write the tables and figures as one file")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["report"]], quiz_inputs(options))
        responses = self.read(options).responses()
        marked = mark(responses.taking(responses.answered).unbiased, named_file(options["key"]))
        marks, qmatrix = marked.marks(marked.questions), named_file(options["qmatrix"])
        if len(marks) < 3:
            raise InputError(
                f"The study needs at least 3 students who were not questioned adaptively; there are {len(marks)}."
            )
        skills = read_qmatrix(qmatrix, marked.questions)[1] if qmatrix else None
        study = run_study(marks, skills, options["seed"], self.progress("Replaying"))
        if options["report"]:
            report = write_report(study, settings.ASSET_DIR, name=options["file"].name, shape=marks.shape)
            options["report"].write_text(report, encoding="utf-8")
        return asdict(study)

    def describe(self, result: dict[str, Any]) -> str:
        rows = [
            f"{name:<12}" + "".join(f"{gain:>7.2f}" for gain in gains.values())
            for name, gains in result["gain"].items()
        ]
        return "\n".join(["gain".ljust(12) + "".join(f"{name:>7}" for name in PREDICTORS), *rows])
