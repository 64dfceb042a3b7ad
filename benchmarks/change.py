"""Whether the intervals of a change hold, and how many are said to move between profiles, on simulated students.
Run as: python -m benchmarks.change"""

import argparse
import csv
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import expit

from profiles.engine import api
from profiles.engine.core.arrays import Floats, Ints
from profiles.engine.core.replay import replay
from profiles.engine.mixture.fitted import FittedMixture
from profiles.engine.mixture.moves import estimate_moves, weigh_rounds
from profiles.engine.quiz.fitted import FittedQuiz, QuizSettings, fit_quiz
from profiles.engine.quiz.paired import occasion_of_marks
from profiles.engine.quiz.shift import ClassMarks
from profiles.engine.scores.figures import ClassFigures
from profiles.engine.scores.paired import Occasion, PairedChange, find_change

from .common import load, print_table

QUESTIONS, TRAITS, TASKS, POPULATION = 36, 4, 24, 12_000
FORMS = {"full, full": (False, False), "full, short": (False, True), "short, short": (True, True)}
HEADER = ["Measure", "True change", "Asked", "Forms", "25 students", "100", "1,500"]
SUBSCALE = np.arange(QUESTIONS) % TRAITS


def answer(traits: Floats, quirks: Floats, rng: np.random.Generator) -> Ints:
    """On five steps. A quirk is a student's lasting view of one question."""
    leaning = traits[:, SUBSCALE] * np.linspace(0.6, 1.1, QUESTIONS) + quirks + rng.normal(0, 0.8, quirks.shape)
    return np.digitize(leaning + np.sin(np.arange(QUESTIONS)) / 2, [-1.8, -0.8, 0.2, 1.3]).astype(np.int8)


def simulate_survey(rows: int, rng: np.random.Generator, *, rise: float = 0, drift: float = 0.5) -> tuple[Ints, Ints]:
    """Two rounds. Every trait drifts, and the first also rises, by more in some students than in others."""
    traits = 0.5 * rng.normal(size=(rows, 1)) + 0.85 * rng.normal(size=(rows, TRAITS))
    later = (1 - drift**2) ** 0.5 * traits + drift * rng.normal(size=traits.shape)
    later[:, 0] += rise * rng.uniform(0, 2, rows)
    quirks = rng.normal(0, 0.5, (rows, QUESTIONS))
    return answer(traits, quirks, rng), answer(later, quirks, rng)


def simulate_quiz(rows: int, rng: np.random.Generator, *, rise: float = 0) -> tuple[Ints, Ints]:
    ability, difficulty = rng.normal(size=(rows, 1)), np.linspace(-1.5, 1.5, TASKS)
    later = 0.87 * ability + 0.5 * rng.normal(size=ability.shape) + rise * rng.uniform(0, 2, ability.shape)
    first, second = (rng.random((rows, TASKS)) < expit(1.5 * (each - difficulty)) for each in (ability, later))
    return first.astype(np.int8), second.astype(np.int8)


def fit_survey(rng: np.random.Generator) -> FittedMixture:
    sample = simulate_survey(600, rng)[0]
    return api.fit(sample, profiles=3, choose=3, starts=4, subscales=SUBSCALE.tolist())


def change_of_scores(fitted: FittedMixture, rounds: list[Ints], subscale: int = 0) -> PairedChange | None:
    figures = (ClassFigures(fitted.reference, fitted.subscales, each, each < 0) for each in rounds)
    before, after = map(Occasion.of_scores, figures)
    return find_change(before, after, subscale, (1, 5))


def change_of_marks(fitted: FittedQuiz, rounds: list[Ints]) -> PairedChange | None:
    marks = (ClassMarks(fitted.estimates.irt, np.zeros((0, TASKS), dtype=bool), each) for each in rounds)
    before, after = (occasion_of_marks(each, np.ones(TASKS)) for each in marks)
    return find_change(before, after, 0, (0, TASKS))


@dataclass(frozen=True, eq=False)
class Population:
    """Classes are drawn from it, so its own full-form change is the truth."""

    fitted: FittedMixture | FittedQuiz
    full: tuple[Ints, Ints]
    short: list[Ints]

    @classmethod
    def asked_by(cls, fitted: FittedMixture | FittedQuiz, full: tuple[Ints, Ints]) -> "Population":
        predictor = fitted.scorer if isinstance(fitted, FittedQuiz) else fitted.predictor
        return cls(fitted, full, [replay(predictor, fitted.rule, each, seed=n).answers for n, each in enumerate(full)])

    def draw(self, size: int, forms: tuple[bool, bool], rng: np.random.Generator) -> list[Ints]:
        rows = rng.integers(len(self.full[0]), size=size)
        return [(self.short if is_short else self.full)[n][rows] for n, is_short in enumerate(forms)]

    def change(self, rounds: list[Ints]) -> PairedChange:
        fitted = self.fitted
        found = change_of_marks(fitted, rounds) if isinstance(fitted, FittedQuiz) else change_of_scores(fitted, rounds)
        assert found
        return found

    def cover(self, size: int, forms: tuple[bool, bool], classes: int) -> tuple[float, float, float]:
        """The bias, and how often the change's interval and the effect's hold."""
        rng, truth, found = np.random.default_rng(size), self.change(list(self.full)), []
        for _ in range(classes):
            change = self.change(self.draw(size, forms, rng))
            (low, high), (least, most) = change.interval, change.effect_interval or (0, 0)
            found.append((change.size - truth.size, low <= truth.size <= high, least <= (truth.effect or 0) <= most))
        bias, holds, effect_holds = np.mean(found, axis=0).tolist()
        return bias, holds, effect_holds

    def describe(self, name: str, title: str, classes: int) -> list[str]:
        truth, asked = self.change(list(self.full)).size, (self.short[1] >= 0).sum(axis=1).mean()
        found = [self.cover(size, FORMS[title], classes) for size in (25, 100, 1500)]
        cells = [f"{bias:+.2f}, {holds:.0%}, {effect:.0%}" for bias, holds, effect in found]
        return [name, f"{truth:+.2f}", f"{asked:.0f}" if any(FORMS[title]) else "all", title, *cells]


def measure_changes(survey: FittedMixture, classes: int, population: int) -> None:
    rng, rows = np.random.default_rng(1), []
    quiz = fit_quiz(simulate_quiz(600, rng)[0], QuizSettings())
    for name, rise in product(("Subscale", "Marks"), (0, 0.6)):
        if name == "Marks":
            people = Population.asked_by(quiz, simulate_quiz(population, rng, rise=rise))
        else:
            people = Population.asked_by(survey, simulate_survey(population, rng, rise=rise))
        rows += [people.describe(name, title, classes) for title in FORMS]
    print_table(HEADER, rows)


def measure_moves(fitted: FittedMixture, classes: int) -> None:
    """Some students are replaced by others, and so have moved if the two's steady profiles differ."""
    rng, rows = np.random.default_rng(2), []
    for replaced in (0, 0.4):
        traits = 0.5 * rng.normal(size=(2, 4000, 1)) + 0.85 * rng.normal(size=(2, 4000, TRAITS))
        quirks, stays = rng.normal(0, 0.5, (2, 4000, QUESTIONS)), rng.random(4000) >= replaced
        traits[1, stays], quirks[1, stays] = traits[0, stays], quirks[0, stays]
        steady = [
            sum(fitted.mixture.scores(answer(own, 0.5 * rng.normal(size=quirks[0].shape), rng)) for _ in range(20))
            for own in traits
        ]
        moved = (np.argmax(steady[0], axis=1) != np.argmax(steady[1], axis=1)) & ~stays
        people = Population.asked_by(fitted, (answer(traits[0], quirks[0], rng), answer(traits[1], quirks[1], rng)))
        for title, forms in FORMS.items():
            given = [(people.short if is_short else people.full)[n] for n, is_short in enumerate(forms)]
            labels, evidence = [fitted.judge(each) for each in given], weigh_rounds(fitted, given[0], given[1])
            found, listed = [], []
            for drawn in rng.integers(4000, size=(classes, 100)):
                moves = estimate_moves(evidence.taking(drawn))
                found.append((moves.moved, moves.least > 0, moves.least <= moved.mean()))
                listed += moved[drawn][moves.chances_of_moving > 0.5].tolist()
            figures = [moved.mean(), (labels[0].profile != labels[1].profile).mean(), *np.mean(found, axis=0)]
            named = f"{len(listed) / classes:.1f}, {sum(listed) / classes:.1f}"
            rows.append([title, *(f"{each:.0%}" for each in figures), named])
    print_table(
        ["Forms", "Moved", "By labels", "Estimate", "Called clear", "Lower bound holds", "Listed, rightly"], rows
    )


def measure_real(path: Path, classes: int) -> list[list[str]]:
    """Held-out respondents stand for both rounds. Half are others in the second, and a third may answer the first
    subscale a step lower."""
    rng, rows = np.random.default_rng(3), []
    responses = load(path)
    with path.with_suffix(".items.csv").open(encoding="utf-8") as file:
        items = list(csv.DictReader(file))
    answers = rng.permutation(responses.answers[(responses.answers >= 0).all(axis=1)])[:4000]
    names = list(dict.fromkeys(item["scale"] for item in items))
    index = np.array([names.index(item["scale"]) for item in items])
    leaders = [index.tolist().index(own) for own in index]
    runs_against = np.corrcoef(answers.T)[np.arange(len(index)), leaders] < 0
    answers = np.where(runs_against, responses.sizes - 1 - answers, answers)
    train, test = np.array_split(answers.astype(np.int8), 2)
    fitted = api.fit(train, responses.sizes, profiles=3, choose=3, starts=4, subscales=index.tolist())
    for lowered in (0, 1 / 3):
        first = test[rng.integers(len(test), size=6000)]
        second = np.where(rng.random((6000, 1)) < 0.5, first, rng.permutation(first))
        second = (second - ((rng.random((6000, 1)) < lowered) & (index == 0))).clip(0).astype(np.int8)
        people = Population.asked_by(fitted, (first, second))
        rows += [people.describe(path.stem, title, classes) for title in FORMS]
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=400)
    parser.add_argument("--population", type=int, default=POPULATION)
    parser.add_argument("--real", type=Path, nargs="+", help="instead, NAME.csv files with NAME.items.csv beside them")
    options = parser.parse_args()
    if options.real:
        print_table(HEADER, [row for path in options.real for row in measure_real(path, options.classes)])
    else:
        model = fit_survey(np.random.default_rng(0))
        measure_moves(model, options.classes)
        measure_changes(model, options.classes, options.population)
