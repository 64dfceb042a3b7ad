from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from eduform.exports.replays import REPLAYS, ReplayedMixture
from profiles.engine.core.weights import Weighting
from profiles.families.mixture import MixtureModel
from profiles.families.weighting import describe_weighting
from questionnaires.errors import InputError
from questionnaires.schema.definition import group_by_subscale

from ..base import bounded, check_outputs, write_rows
from ..model_files import open_model
from ..reading import FileCommand

LONGEST_CHUNK = {"1": 1, "1-2": 2, "1-3": 3, "1-4": 4}


class Command(FileCommand):
    help = "Run recorded responses through the adaptive questioning, to see what it would save and cost."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path, help="a model file that `fit` wrote")
        self.add_file_arguments(parser)
        parser.add_argument("--threshold", type=bounded(float, 0.01, 1), help="default: the model's, 0.8")
        parser.add_argument("--chunk", choices=LONGEST_CHUNK, default="1-4", help="questions on a page")
        parser.add_argument("--out", type=Path, metavar="ROWS.csv", help="write a row for each respondent")
        parser.add_argument(
            "--predictions",
            type=Path,
            metavar="P.csv",
            help="write each expected option position at the stop",
        )
        parser.add_argument("--scores", type=Path, metavar="S.csv", help="write each subscale's score and interval")
        parser.add_argument("--seed", type=bounded(int, 0, 2**63 - 1), default=0, help="of the drawn questions")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["out"], options["predictions"], options["scores"]], [options["model"], options["file"]])
        model = open_model(options["model"])
        if options["scores"] and not (isinstance(model, MixtureModel) and group_by_subscale(model.questions)):
            raise InputError("--scores needs a model with subscales. Give them to `fit` with --questions.")
        if isinstance(model, MixtureModel):
            self.warn(model, options["threshold"])
        reading = self.read(options, onto=model.questions)
        if reading.weight_column and not isinstance(model, MixtureModel):
            self.note("A quiz's replay uses no weights: every row counts once.")
        replayed = REPLAYS[type(model)](
            model,
            reading.responses(),
            threshold=options["threshold"],
            longest_chunk=LONGEST_CHUNK[options["chunk"]],
            seed=options["seed"],
        )
        if options["out"]:
            write_rows(options["out"], replayed.rows())
        if options["predictions"]:
            write_rows(options["predictions"], replayed.predictions(reading.headers))
        if options["scores"] and isinstance(replayed, ReplayedMixture):
            write_rows(options["scores"], replayed.scores())
        return replayed.figures()

    def warn(self, model: MixtureModel, threshold: float | None) -> None:
        if not model.rule.stops_early:
            self.note(model.summary)
        if threshold not in (None, model.rule.threshold) and model.fitted.confidence_kind == "calibrated":
            self.note(f"The model was calibrated for {model.rule.threshold}; `fit --threshold` calibrates for another.")

    def describe(self, result: dict[str, Any]) -> str:
        if "summary" in result:
            return result["summary"]
        text = "{rows} respondents got {asked:.1f} of {questions} questions on {pages:.1f} pages, on average."
        if result["full_rows"]:
            text += "\nFor the {full_rows} full forms: mean confidence {confidence:.3f}, agreement {agreement:.3f}."
        lines = [text.format(**result)]
        for name, each in result["subscales"].items():
            figures = (
                "too few were asked" if each["mean"] is None else "{mean:.2f} ({low:.2f} to {high:.2f})".format(**each)
            )
            lines.append(f"{name}: {figures}")
        if result["weighting"]:
            lines.append("Only the subscales' means are weighted. Their intervals are for the population.")
            lines += describe_weighting(Weighting(**result["weighting"]))
        return "\n".join(lines)
