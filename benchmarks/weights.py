"""Whether survey weights mend a biased sample, and whether the intervals then hold, on simulated students.
Run as: python -m benchmarks.weights"""

import argparse
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from profiles.engine import api
from profiles.engine.core.arrays import Floats, Ints, softmax
from profiles.engine.mixture.components import Mixture
from profiles.engine.mixture.finding.search import search_profiles
from profiles.engine.mixture.fitted import FittedMixture
from profiles.engine.scores.differences import Estimate, Measure, find_differences, measure_share, pick
from profiles.engine.scores.figures import ClassFigures

from .common import print_table

QUESTIONS, POPULATION = 12, 20_000
SIZES, SUBSCALES = np.full(QUESTIONS, 5), (np.arange(QUESTIONS) % 2).tolist()
SHARES = np.array([0.5, 0.3, 0.2])


@dataclass(frozen=True)
class Population:
    answers: Ints
    willingness: Floats  # to answer; a weight is its inverse

    @classmethod
    def simulate(cls, rng: np.random.Generator) -> "Population":
        """Those of the largest profile, who answer low, are a quarter as willing, and everyone differs by chance."""
        leanings = np.array([[-0.7, -0.7], [0.7, -0.4], [0.5, 0.9]])[:, SUBSCALES]
        table = softmax(leanings[:, :, None] * np.arange(5) - 0.2 * (np.arange(5) - 2) ** 2)
        answers, profiles = Mixture(SHARES, table, SIZES).sample(POPULATION, rng)
        return cls(answers, np.where(profiles == 0, 0.25, 1) * rng.lognormal(0, 0.4, POPULATION))

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
        rows = rng.choice(POPULATION, count, p=self.willingness / self.willingness.sum())
        return rows, 1 / self.willingness[rows]


def measure(fitted: FittedMixture, shown: Ints, profiles: Ints, weights: Floats | None) -> dict[str, Estimate]:
    figures = ClassFigures(fitted.reference, fitted.subscales, shown, shown < 0, weights)
    found = {
        "A profile's share": measure_share(profiles == 0, weights),
        "A subscale's mean": pick(figures.scores, 0, (1, 5)),
        "A question's mean": pick(figures.questions, 0, (1, 5)),
        "An option's share": pick(figures.options, (0, 0), (0, 1), is_share=True),
    }
    return {name: estimate for name, estimate in found.items() if estimate}


def check_figures(population: Population, samples: int, rng: np.random.Generator) -> None:
    rows, weights = population.draw(1500, rng)
    fitted = api.fit(population.answers[rows], SIZES, profiles=3, subscales=SUBSCALES, weights=weights)
    print(f"{fitted.weighting}\n")
    table, forms = [], {"full": population.answers, "short": api.replay(fitted, population.answers).answers}
    in_full = measure(fitted, population.answers, fitted.mixture.classify(population.answers), None)
    for form, count in (("full", 100), ("full", 500), ("short", 500)):
        shown, profiles = forms[form], fitted.mixture.classify(forms[form])
        truth = in_full | {"A profile's share": measure_share(profiles == 0, None)}
        draws = [population.draw(count, rng) for _ in range(samples)]
        plain = [measure(fitted, shown[rows], profiles[rows], None) for rows, _ in draws]
        weighted = [measure(fitted, shown[rows], profiles[rows], weights) for rows, weights in draws]
        kish = [weights.sum() ** 2 / np.square(weights).sum() for _, weights in draws]
        for name, true in truth.items():
            own = [each[name] for each in weighted]
            by_kish = [replace(each, effective=size) for each, size in zip(own, kish, strict=True)]
            biases = [np.mean([each[name].value for each in all_]) - true.value for all_ in (plain, weighted)]
            covered = [np.mean([e.interval[0] <= true.value <= e.interval[1] for e in all_]) for all_ in (own, by_kish)]
            pairs = zip(own[::2], own[1::2], strict=False)
            false = np.mean([find_differences([Measure(dict(enumerate(pair)), True)])[0].is_clear for pair in pairs])
            rates = [f"{rate:.1%}" for rate in (*covered, false)]
            table.append([f"{count}, {form}", name, *(f"{bias:+.3f}" for bias in biases), *rates])
    header = [
        "Rows, form",
        "Figure",
        "Bias unweighted",
        "Bias weighted",
        "Covered",
        "By Kish's size",
        "False differences",
    ]
    print_table(header, table)


def check_fits(population: Population, samples: int, rng: np.random.Generator) -> None:
    """The largest profile is the one that answers lowest."""
    errors: dict[str, list[float]] = {"Unweighted": [], "Weighted": []}
    chosen: dict[str, Counter[int]] = {name: Counter() for name in errors}
    for _ in range(samples):
        rows, weights = population.draw(800, rng)
        for name, own in zip(errors, (None, weights), strict=True):
            search = search_profiles(population.answers[rows], SIZES, SIZES > 2, profiles=range(2, 6), weights=own)
            lowest = (search.mixture.table @ np.arange(5)).sum(axis=1).argmin()
            errors[name].append(search.mixture.weights[lowest] - SHARES[0])
            chosen[name][search.mixture.profiles] += 1
    print_table(
        ["Fit", "Bias of the largest share", "Its standard error", "Three profiles chosen"],
        [
            [name, f"{np.mean(own):+.3f}", f"{np.std(own) / samples**0.5:.3f}", f"{chosen[name][3]} of {samples}"]
            for name, own in errors.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--fits", type=int, default=20)
    options, rng = parser.parse_args(), np.random.default_rng(0)
    population = Population.simulate(rng)
    check_figures(population, options.samples, rng)
    check_fits(population, options.fits, rng)


if __name__ == "__main__":
    main()
