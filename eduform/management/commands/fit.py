import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from eduform.exports.fits import report_mixture, report_quiz, tabulate_candidates
from profiles.engine.core.questioning import LONGEST_FORM
from profiles.engine.mixture.finding.kinds import MIXTURES
from profiles.engine.mixture.stopping import AIMS, CONFIDENCES, Stopping
from profiles.engine.quiz.fitted import QuizSettings
from profiles.engine.quiz.poks import LinkTests
from profiles.families.mixture import MixtureModel
from profiles.families.mixture_data import MOST_PRIOR, MOST_PROFILES
from profiles.families.protocol import FitOptions
from profiles.families.quiz import QuizModel
from profiles.families.registry import write_model
from questionnaires.errors import InputError
from questionnaires.reading.marks import mark, with_skills
from questionnaires.schema.definition import group_by_subscale
from questionnaires.schema.responses import Responses

from ..base import bounded, check_outputs, span
from ..reading import FileCommand, named_file, quiz_inputs

MOST_STARTS, LEAST_QUIZ_PRECISION = 1000, 0.5
SEARCH_OPTIONS = ("mixture", "profiles", "keep_unstable", "starts", "prior", "seed")
STOPPING_OPTIONS = ("threshold", "minimum", "maximum", "confidence", "aim", "draws")
# Each method's predictor; with none, cross-validation picks.
QUIZ_METHODS = {"poks": "poks", "best": "best", "quiz": ""}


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
        parser.add_argument(
            "--mixture",
            choices=MIXTURES,
            help="ordinal keeps styles of answering out of the profiles; categorical is the latent class model; "
            "auto takes the one that predicts held-out rows better "
            "(default: auto, but categorical with --prior 0 or --confidence posterior)",
        )
        parser.add_argument(
            "--keep-unstable",
            action="store_true",
            help="choose the number by its score, even if a profile is small or does not replicate",
        )
        parser.add_argument("--starts", type=bounded(int, 1, MOST_STARTS), help="random starts for each number")
        parser.add_argument("--seed", type=bounded(int, 0, 2**63 - 1), default=defaults.seed)
        parser.add_argument(
            "--prior",
            type=bounded(float, 0, MOST_PRIOR),
            default=defaults.prior,
            help="a pseudo-count for each option; 0 is maximum likelihood, scored by BIC (default: %(default)s)",
        )
        parser.add_argument(
            "--method",
            choices=["mixture", *QUIZ_METHODS],
            default="mixture",
            help="mixture finds profiles; the others fit a quiz, and quiz picks between poks and best",
        )
        self.add_quiz_arguments(parser)
        parser.add_argument(
            "--precision", type=bounded(float, 0.01, 250), help="of a score, in points either way (default: a tenth)"
        )
        parser.add_argument("--variety", type=bounded(int, 1, 20), default=1, help="draw each question from this many")
        for name, default in asdict(LinkTests()).items():
            option = f"--{name.replace('_', '-')}"
            parser.add_argument(option, type=bounded(float, 0, 1), default=default, help="of POKS links")
        parser.add_argument(
            "--confidence",
            choices=CONFIDENCES,
            default=CONFIDENCES[0],
            help="posterior is the mixture's own, which overstates; it is for replicating the paper",
        )
        parser.add_argument(
            "--questions", type=Path, metavar="Q", help="a survey's definition, or questions with subscales or keys"
        )
        parser.add_argument("--aim", choices=AIMS, default=AIMS[0], help="what selection and the stop serve")
        parser.add_argument(
            "--no-draws",
            dest="draws",
            action="store_false",
            help="ask no question at random from each subscale or skill",
        )
        parser.add_argument("--threshold", type=bounded(float, 0.5, 0.99), default=Stopping().threshold)
        parser.add_argument("--minimum", type=bounded(int, 1, LONGEST_FORM), default=1, help="answers before the stop")
        parser.add_argument("--maximum", type=bounded(int, 1, LONGEST_FORM), help="questions that anyone is asked")

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["out"]], quiz_inputs(options))
        if options["minimum"] > (options["maximum"] or options["minimum"]):
            raise InputError(f"--minimum is {options['minimum']}, which is above --maximum, {options['maximum']}.")
        stopping = Stopping(**{key: options[key] for key in STOPPING_OPTIONS})
        search = FitOptions(**{key: options[key] for key in SEARCH_OPTIONS})
        if options["method"] in QUIZ_METHODS and (stopping, search) != (
            Stopping(draws=stopping.draws),
            FitOptions(seed=search.seed),
        ):
            raise InputError(f"--method {options['method']} fits a quiz, which takes no options about profiles.")
        responses = self.read(options).responses()
        responses = responses.aligned([question for question in responses.questions if question.modelled])
        model: MixtureModel | QuizModel
        if options["method"] in QUIZ_METHODS:
            result = report_quiz(model := self.fit_quiz(responses, search, options))
        else:
            result = report_mixture(
                model := self.fit_mixture(responses, search, replace(stopping, precision=options["precision"]))
            )
        options["out"].write_text(json.dumps(write_model(model)), encoding="utf-8")
        return result

    def fit_mixture(self, responses: Responses, search: FitOptions, stopping: Stopping) -> MixtureModel:
        questions = responses.questions
        if stopping.minimum > len(questions):
            raise InputError(f"--minimum is {stopping.minimum}, but there are {len(questions)} questions.")
        if stopping.aim != "profile" and not group_by_subscale(questions):
            raise InputError(f"--aim {stopping.aim} needs subscales. Give them with --questions.")
        if stopping.precision and not group_by_subscale(questions):
            raise InputError("--precision is of subscales' scores. Give them with --questions.")
        self.note(f"Fitting {responses.weighed_in.answered.sum()} respondents and {len(questions)} questions.")
        return MixtureModel.fit(questions, [responses], search, stopping, self.progress("Fitting"))

    def fit_quiz(self, responses: Responses, search: FitOptions, options: dict[str, Any]) -> QuizModel:
        if (options["precision"] or LEAST_QUIZ_PRECISION) < LEAST_QUIZ_PRECISION:
            raise InputError(f"A quiz's --precision must be at least {LEAST_QUIZ_PRECISION}.")
        if responses.weights is not None:
            self.note("A quiz's model uses no weights: every row counts once.")
        responses = mark(responses, named_file(options["key"]))
        if qmatrix := named_file(options["qmatrix"]):
            responses = with_skills(responses, qmatrix)
        search = replace(search, link_tests=LinkTests(**{name: options[name] for name in asdict(LinkTests())}))
        settings = QuizSettings(
            options["precision"], QUIZ_METHODS[options["method"]], options["variety"], options["draws"]
        )
        return QuizModel.fit(responses.questions, [responses], search, settings, self.progress("Fitting"))

    def describe(self, result: dict[str, Any]) -> str:
        if "candidates" not in result:
            return result["summary"]
        sizes = ", ".join(f"{weight:.0%}" for weight in result["weights"])
        chosen = f"Profiles chosen: {result['profiles']} ({sizes})."
        return "\n".join([*tabulate_candidates(result["candidates"]), chosen, *result["notes"], result["summary"]])
