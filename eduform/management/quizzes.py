"""What `fit` and `replay` do for a quiz."""

import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from profiles.engine.core.arrays import Progress
from profiles.engine.core.questioning import NO_QUESTION
from profiles.engine.core.replay import replay
from profiles.engine.quiz.poks import LinkTests
from profiles.engine.quiz.scoring import RULE
from profiles.families import quiz_data as quizfile
from profiles.families.quiz import Quiz, QuizSettings, fit_quiz
from questionnaires.reading.columns import Reading
from questionnaires.schema.responses import Responses

from ..exports.writing import defuse
from .base import bounded, write_rows
from .marks import add_quiz_arguments, mark, read_qmatrix

QUIZ_METHODS = {"poks": "poks", "best": "best", "quiz": ""}


def add_fit_arguments(parser: ArgumentParser) -> None:
    add_quiz_arguments(parser)
    parser.add_argument("--precision", type=bounded(float, 0.5, 250), help="of a quiz's score, in points either way")
    parser.add_argument("--variety", type=bounded(int, 1, 20), default=1, help="draw each question from this many")
    for name, default in asdict(LinkTests()).items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=bounded(float, 0, 1), default=default, help="of POKS links"
        )


def fit_file(responses: Responses, options: dict[str, Any], progress: Progress) -> dict[str, Any]:
    questions, marks = mark(responses.unbiased, options["key"])
    if options["qmatrix"]:
        names, skills = read_qmatrix(options["qmatrix"], questions)
        questions = tuple(
            replace(q, skills=tuple(np.array(names)[own].tolist())) for q, own in zip(questions, skills, strict=True)
        )
    settings = QuizSettings(options["precision"], QUIZ_METHODS[options["method"]], options["variety"])
    tests = LinkTests(**{name: options[name] for name in asdict(LinkTests())})
    quiz = fit_quiz(questions, marks, settings, tests=tests, seed=options["seed"], progress=progress)
    options["out"].write_text(json.dumps(quizfile.to_data(quiz)), encoding="utf-8")
    return {
        "predictor": quiz.predictor,
        "rows": quiz.rows,
        "questions": len(questions),
        "gain": quiz.gains,
        "links": [[questions[a].code, questions[b].code] for a, b in np.argwhere(quiz.poks.links)],
        "precision": quiz.scorer.precision,
        "dry_run": quiz.stops and asdict(quiz.stops),
        "summary": f"{int(quiz.poks.links.sum())} POKS links; predictor: {quiz.predictor}. {quiz.summary}",
    }


def replay_file(quiz: Quiz, reading: Reading, options: dict[str, Any]) -> dict[str, Any]:
    responses = reading.responses()
    recorded, columns = (
        responses.marks(quiz.questions),
        [quiz.columns[question.code] for question in responses.questions],
    )
    rule = replace(RULE, threshold=options["threshold"] or RULE.threshold, stops_early=not quiz.missing_rows)
    result = replay(quiz.scorer, rule, recorded)
    belief, complete = quiz.scorer.believe(result.answers), recorded.min(axis=1) >= 0
    (low, high), full = belief.interval, (recorded == 1).sum(axis=1)
    if options["out"]:
        numbers = {question: str(number) for number, question in enumerate(columns, 1)}
        table = {
            "asked": result.asked.tolist(),
            "pages": result.pages.tolist(),
            "order": [" ".join(numbers[j] for j in order if j != NO_QUESTION) for order in result.order.tolist()],
            "right": (result.answers == 1).sum(axis=1).tolist(),
            "predicted_score": belief.score.round(3).tolist(),
            "score_low": low.tolist(),
            "score_high": high.tolist(),
            "full_score": [score if known else None for score, known in zip(full.tolist(), complete, strict=True)],
        }
        write_rows(options["out"], [list(table), *zip(*table.values(), strict=True)])
    if options["predictions"]:
        expected = 1 + np.where(result.answers >= 0, result.answers, quiz.scorer.knowledge.chances(result.answers))
        write_rows(
            options["predictions"],
            [[defuse(u.column.header) for u in reading.used], *expected[:, columns].round(4).tolist()],
        )
    figures = {"asked": result.asked, "coverage": (low <= full) & (full <= high), "width": high - low}
    means = {name: float(values[complete].mean()) if complete.any() else None for name, values in figures.items()}
    text = (
        "{asked:.1f} questions on average; an interval {width:.1f} points wide held the full score for {coverage:.1%}."
    )
    summary = text.format(**means) if complete.any() else "No row has a full score to compare with."
    return {"rows": int(responses.answered.sum()), "full_rows": int(complete.sum()), **means, "summary": summary}
