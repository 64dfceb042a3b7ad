import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from profiles.families import mixture_data as modelfile
from profiles.families.mixture import CONFIDENCES, MOST_PROFILES, MOST_STARTS, FitOptions, Stopping, fit_model
from profiles.families.sentences import summary
from questionnaires.errors import InputError

from ..base import bounded, check_outputs, span
from ..marks import quiz_inputs
from ..quizzes import QUIZ_METHODS, add_fit_arguments, fit_file
from ..reading import FileCommand

TABLE_COLUMNS = {
    "profiles": "d",
    "log_likelihood": ".3f",
    "parameters": "d",
    "score": ".1f",
    "aic": ".1f",
    "bic": ".1f",
    "entropy": ".3f",
    "smallest": ".3f",
    "best_starts": "d",
    "flaw": "s",
}


class Command(FileCommand):
    help = "Find the profiles in a file of responses, and write them as a model file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        defaults = FitOptions()
        self.add_file_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="MODEL.json")
        parser.add_argument(
            "--profiles",
            type=span(MOST_PROFILES),
            default=defaults.profiles,
            help="a number to fit as asked, or a range to choose from (default: 1-8)",
        )
        parser.add_argument("--starts", type=bounded(int, 1, MOST_STARTS), help="random starts for each number")
        parser.add_argument("--seed", type=bounded(int, 0, 2**63 - 1), default=defaults.seed)
        parser.add_argument(
            "--prior",
            type=bounded(float, 0, 1000),
            default=defaults.prior,
            help="a pseudo-count for each option; 0 is maximum likelihood, scored by BIC (default: %(default)s)",
        )
        parser.add_argument(
            "--method",
            choices=["mixture", *QUIZ_METHODS],
            default="mixture",
            help="mixture finds profiles; the others fit a quiz, and quiz picks between poks and best",
        )
        add_fit_arguments(parser)
        parser.add_argument(
            "--confidence",
            choices=CONFIDENCES,
            default=CONFIDENCES[0],
            help="posterior is the mixture's own, which overstates; it is for replicating the paper",
        )
        parser.add_argument("--threshold", type=bounded(float, 0.5, 0.99), default=Stopping().threshold)
        parser.add_argument("--minimum", type=bounded(int, 1, 10_000), default=1, help="answers before the stop")
        parser.add_argument("--maximum", type=bounded(int, 1, 10_000), help="questions that anyone is asked")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["out"]], quiz_inputs(options))
        stopping = Stopping(**{key: options[key] for key in ("threshold", "minimum", "maximum", "confidence")})
        if stopping.minimum > (stopping.maximum or stopping.minimum):
            raise InputError(f"--minimum is {stopping.minimum}, which is above --maximum, {stopping.maximum}.")
        search = FitOptions(**{key: options[key] for key in ("profiles", "starts", "prior", "seed")})
        if options["method"] in QUIZ_METHODS and (stopping, search) != (Stopping(), FitOptions(seed=search.seed)):
            raise InputError(f"--method {options['method']} fits a quiz, which takes no options about profiles.")
        responses = self.read(options).responses()
        responses = responses.aligned([question for question in responses.questions if question.modelled])
        if options["method"] in QUIZ_METHODS:
            return fit_file(responses, options, self.progress("Fitting"))
        if stopping.minimum > len(responses.questions):
            raise InputError(f"--minimum is {stopping.minimum}, but there are {len(responses.questions)} questions.")
        self.note(f"Fitting {responses.answered.sum()} respondents and {len(responses.questions)} questions.")
        fitted = fit_model(responses, search, stopping, self.progress("Fitting"))
        model = fitted.model
        options["out"].write_text(json.dumps(modelfile.to_data(model)), encoding="utf-8")
        return {
            "profiles": model.profiles,
            "log_likelihood": model.chosen.log_likelihood,
            "search_seconds": fitted.search_seconds,
            "rows": model.rows,
            "questions": len(model.questions),
            "weights": model.mixture.weights.tolist(),
            "stability": model.stability,
            "candidates": [asdict(candidate) for candidate in model.candidates],
            "confidence": stopping.confidence,
            "stops_early": model.rule.stops_early,
            "missing_rows": model.validation.missing_rows,
            "dry_run": model.validation.dry_run and asdict(model.validation.dry_run),
            "summary": summary(model),
        }

    def describe(self, result: dict[str, Any]) -> str:
        if "candidates" not in result:
            return result["summary"]
        rows = [list(TABLE_COLUMNS)] + [
            ["-" if candidate[key] is None else format(candidate[key], form) for key, form in TABLE_COLUMNS.items()]
            for candidate in result["candidates"]
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]
        sizes = ", ".join(f"{weight:.0%}" for weight in result["weights"])
        return "\n".join([*lines, f"Profiles chosen: {result['profiles']} ({sizes}).", result["summary"]])
