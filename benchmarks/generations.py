"""Does collecting adaptively and refitting, again and again, wear the model down?

A simulation on recorded rows. Each generation's students answer adaptively under the latest model, a
random share of them in full, and only what they were asked joins the next fit. Every model is tested
on rows that no generation saw. Run as: python -m benchmarks.generations FOLDER
"""

from itertools import product
from pathlib import Path

import numpy as np

from profiles.engine import api
from profiles.engine.core.arrays import Floats
from profiles.engine.core.replay import replay
from questionnaires.schema.responses import Responses

from .common import data_parser, in_parallel, load, print_table

GENERATIONS, PROFILES, REPEATS = 5, 5, 4
# The first sample, each generation's group and the test rows, as shares of at most MOST_ROWS.
FIRST, GROUP, MOST_ROWS = 0.25, 0.1, 4000


def simulate(responses: Responses, full_form_share: float, seed: int, profiles: int = PROFILES) -> Floats:
    """A row for the first model and each refit: questions asked, agreement, and mean claimed confidence."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(responses.answers)[:MOST_ROWS]
    ends = (len(rows) * (FIRST + GROUP * np.arange(GENERATIONS + 1))).astype(int)
    known, *groups, test = np.split(rows, ends)
    adaptive, figures = np.zeros(len(known), dtype=bool), []
    for group in (*groups, None):
        model = api.fit(known, responses.sizes, profiles=profiles, starts=10, seed=seed, adaptive=adaptive)
        result = replay(model.predictor, model.rule, test)
        agreed = result.profile == model.mixture.classify(test)
        figures.append([result.asked.mean(), agreed.mean(), result.confidence.mean()])
        if group is not None:
            short = (rng.random(len(group)) >= full_form_share) & model.rule.stops_early
            collected = np.where(short[:, None], replay(model.predictor, model.rule, group).answers, group)
            known, adaptive = np.vstack([known, collected]), np.append(adaptive, short)
    return np.array(figures)


def simulate_file(path: Path, full_form_share: float, seed: int) -> Floats:
    return simulate(load(path), full_form_share, seed)


def main() -> None:
    arguments = data_parser(__doc__, "sasr ipip_big5 young_people ecpe").parse_args()
    rows = []
    for name, share in product(arguments.sets, (0, 0.1)):
        runs = in_parallel(simulate_file, product([arguments.folder / f"{name}.csv"], [share], range(REPEATS)))
        cells = [f"{asked:.1f}, {agreed:.2f}, {claim - agreed:+.2f}" for asked, agreed, claim in np.mean(runs, axis=0)]
        rows.append([name, f"{share:.0%}", *cells])
    print("Questions asked, agreement, and claim − agreement:")
    print_table(["Data", "In full", "First fit", *(f"Refit {n}" for n in range(1, GENERATIONS + 1))], rows)


if __name__ == "__main__":
    main()
