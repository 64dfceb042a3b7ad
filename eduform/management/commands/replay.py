import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eduform.exports.writing import Rows, defuse
from profiles.engine.core.arrays import Floats, Ints, row_blocks
from profiles.engine.core.questioning import NO_QUESTION
from profiles.engine.core.replay import Replay, replay
from profiles.engine.mixture.validation import is_full
from profiles.families import mixture_data as modelfile
from profiles.families import quiz_data as quizfile
from profiles.families.mixture import Model
from profiles.families.quiz import Quiz
from profiles.families.sentences import summary
from questionnaires.errors import InputError
from questionnaires.reading.columns import Reading

from ..base import bounded, check_outputs, read_bytes, write_rows
from ..quizzes import replay_file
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

    def run(self, options: dict[str, Any]) -> dict[str, Any]:
        check_outputs([options["out"], options["predictions"]], [options["model"], options["file"]])
        model = _read_model(options["model"])
        if isinstance(model, Quiz):
            return replay_file(model, self.read(options, onto=model.questions), options)
        if not model.rule.stops_early:
            self.note(summary(model))
        reading = self.read(options, onto=model.questions)
        in_file = reading.responses()
        recorded = in_file.aligned(model.questions).answers
        threshold = options["threshold"] or model.rule.threshold
        if threshold != model.rule.threshold and model.confidence_kind == "calibrated":
            self.note(f"The model was calibrated for {model.rule.threshold}; `fit --threshold` calibrates for another.")
        rule = replace(model.rule, threshold=threshold, longest_chunk=LONGEST_CHUNK[options["chunk"]])
        result, full = replay(model.predictor, rule, recorded), model.mixture.classify(recorded)
        columns = [model.columns[question.code] for question in in_file.questions]
        if options["out"]:
            write_rows(options["out"], _rows(result, full, columns))
        if options["predictions"]:
            write_rows(options["predictions"], _predictions(model, result, reading, columns))
        # A row with many gaps has no full form to agree with.
        kept, compared = in_file.answered, is_full(recorded)
        agreed = (result.profile == full)[compared]
        return {
            "rows": int(kept.sum()),
            "questions": len(model.questions),
            "threshold": threshold,
            "confidence_kind": model.confidence_kind,
            "asked": float(result.asked[kept].mean()),
            "pages": float(result.pages[kept].mean()),
            "passed": float(result.passed[kept].mean()),
            "full_rows": len(agreed),
            "confidence": float(result.confidence[compared].mean()) if len(agreed) else None,
            "agreement": float(agreed.mean()) if len(agreed) else None,
        }

    def describe(self, result: dict[str, Any]) -> str:
        if "summary" in result:
            return result["summary"]
        text = "{rows} respondents got {asked:.1f} of {questions} questions on {pages:.1f} pages, on average."
        if result["full_rows"]:
            text += "\nFor the {full_rows} full forms: mean confidence {confidence:.3f}, agreement {agreement:.3f}."
        return text.format(**result)


def _read_model(path: Path) -> Model | Quiz:
    content = read_bytes(path)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a model file: it is not valid JSON.") from error
    is_quiz = isinstance(data, dict) and data.get("format") == quizfile.FORMAT
    return quizfile.from_data(data) if is_quiz else modelfile.from_data(data)


def _rows(result: Replay, full: Ints, columns: list[int]) -> Rows:
    """A row without answers keeps its place, and has no profile."""
    numbers = {question: str(number) for number, question in enumerate(columns, 1)}
    yield ["asked", "pages", "order", "profile", "confidence", "full_profile", "passed"]
    arrays = (result.order, result.pages, result.profile + 1, result.confidence, full + 1, result.passed)
    for order, pages, profile, confidence, full_profile, passed in zip(*(a.tolist() for a in arrays), strict=True):
        asked = [numbers[question] for question in order if question != NO_QUESTION]
        found = [profile, confidence, full_profile] if asked else [None] * 3
        yield [len(asked), pages, " ".join(asked), *found, int(passed)]


def _predictions(model: Model, result: Replay, reading: Reading, columns: list[int]) -> Rows:
    yield [defuse(used.column.header or used.column.name) for used in reading.used]
    for block in row_blocks(len(result.answers), model.mixture.table[0].size, 200_000):
        yield from _expected_positions(model, result.answers[block])[:, columns].round(4).tolist()


def _expected_positions(model: Model, answers: Ints) -> Floats:
    predicted = model.predictor.predict(answers)
    return 1 + np.where(answers >= 0, answers, predicted @ np.arange(predicted.shape[2]))
