"""The quiz predictors' gains, the score's interval on held-out students, and the faithfulness study.
Run as: python -m benchmarks.quizzes FOLDER"""

from itertools import product
from pathlib import Path
from time import perf_counter

import numpy as np

from eduform.management.reading import named_file
from profiles.engine.core.arrays import Ints
from profiles.engine.core.replay import replay
from profiles.engine.quiz import study
from profiles.engine.quiz.fitted import FittedQuiz, QuizSettings, fit_quiz
from profiles.engine.quiz.shift import ClassMarks, share_right
from profiles.engine.simulation.faithfulness import run_study
from profiles.engine.simulation.methods import METHODS
from questionnaires.reading.marks import mark, read_qmatrix

from .common import data_parser, in_parallel, judged, load, print_table


def measure_classes(fitted: FittedQuiz, test: Ints) -> list[tuple[float, float]]:
    """Classes of 60 in which half of one skill's marks have become right, or wrong: that skill's squared error,
    and the share of the skills' 95% intervals that hold."""
    if fitted.skills is None:
        return []
    rng, found = np.random.default_rng(0), []
    for (skill, members), mark_ in product(enumerate(fitted.skills), (0, 1)):
        marks = rng.choice(test, 60)
        marks[(rng.random(marks.shape) < 0.5) & members] = mark_
        shown = replay(fitted.scorer, fitted.rule, marks, seed=int(rng.integers(2**31))).answers
        means = ClassMarks(fitted.estimates.irt, fitted.skills, shown).means(fitted.skills)
        errors = means.values - share_right(marks.astype(float), fitted.skills).mean(axis=0)
        found.append((errors[skill] ** 2, (np.abs(errors) <= means.half_widths + 1e-9).mean()))
    return found


def run(path: Path) -> tuple[list[str], list[str], float]:
    responses, qmatrix = load(path), path.with_suffix(".qmatrix.csv")
    skills = named_file(qmatrix) if qmatrix.exists() else None
    marked = mark(responses, named_file(path.with_suffix(".items.csv")) if responses.sizes.max() > 2 else None)
    questions, marks = marked.questions, marked.marks(marked.questions)
    members = np.array(read_qmatrix(skills, questions)[1], dtype=bool).T if skills else None
    held_out, classes = [], []
    for train, test in study.split(marks, seed=1):
        fitted = fit_quiz(train[(train >= 0).any(axis=1)], QuizSettings(), skills=members)
        scorer, test = fitted.scorer, test[(test >= 0).all(axis=1)]
        result = replay(scorer, fitted.rule, test)
        classes += measure_classes(fitted, test)
        (low, high), full = scorer.believe(result.answers).interval, test.sum(axis=1)
        held_out.append(np.column_stack([result.asked, high - low, (low <= full) & (full <= high)]))
    asked, width, coverage = np.vstack(held_out).mean(axis=0)
    started = perf_counter()
    gain = run_study(marks, read_qmatrix(skills, questions)[1] if skills else None).gain
    real = gain["real"]
    return (
        [
            path.stem,
            *(f"{real[key]:.3f}" for key in real),
            f"{asked:.1f} of {len(questions)}",
            f"±{scorer.precision:g}",
            f"{width:.1f}",
            judged(f"{coverage:.1%}", coverage >= 0.87),
            "{:.3f}, {:.1%}".format(*np.mean(classes, axis=0) ** [0.5, 1]) if classes else "–",
        ],
        [
            path.stem,
            *(f"{gain[key]['poks']:.2f}" if key in gain else "–" for key in ("real", *METHODS, "noise")),
            f"{perf_counter() - started:.0f} s",
        ],
        real["best"] - real["poks"],
    )


if __name__ == "__main__":
    arguments = data_parser(__doc__, "fraction ecpe timss07_g4 probability iqitems").parse_args()
    results = in_parallel(run, [(arguments.folder / f"{name}.csv",) for name in arguments.sets])
    header = [
        "Data",
        "No inference",
        "POKS",
        "Best",
        "Asked",
        "Precision",
        "Interval's width",
        "Coverage",
        "A class's skills",
    ]
    print_table(header, [result[0] for result in results])
    print(f"The best predictor's mean lead over POKS: {np.mean([result[2] for result in results]):.3f}.\n")
    print_table(["POKS gain on", "Real", *METHODS, "noise", "The study took"], [result[1] for result in results])
