"""Are the profiles about opinions, and the same on every seed? Run as: python -m benchmarks.opinions FOLDER"""

from dataclasses import astuple
from itertools import product
from pathlib import Path

import numpy as np

from profiles.engine.core.arrays import Floats, Ints
from profiles.engine.mixture.finding.search import search_profiles
from profiles.engine.mixture.style import check_style

from .common import data_parser, in_parallel, judged, load, print_table

SETS = "sasr mslq_lbls ipip_big5 young_people"
PROFILES, FOLDS, FEW_ROWS, SEEDS = 5, 4, 100, 10
# Where styles are to be kept out most: sets whose subscales have little to do with each other.
BROAD = ("ipip_big5", "young_people")


def hold_out(path: Path, fold: int, mixture: str) -> Floats:
    """Kept, extremeness, R², and the log-likelihood of a row after learning from all rows and from few."""
    responses = load(path)
    rows, scales = np.random.default_rng(0).permutation(responses.answers), responses.sizes > 2
    test, train = (
        rows[fold::FOLDS],
        np.random.default_rng(fold).permutation(np.delete(rows, np.s_[fold::FOLDS], axis=0)),
    )
    found = [
        search_profiles(each, responses.sizes, scales, mixture=mixture, profiles=[PROFILES], starts=20).mixture
        for each in (train, train[:FEW_ROWS])
    ]
    check = check_style(found[0], test, scales)
    assert check
    return np.array([*astuple(check), *(each.log_likelihoods(test).mean() for each in found)])


def default_groups(path: Path, seed: int) -> tuple[str, Ints]:
    responses = load(path)
    found = search_profiles(responses.answers, responses.sizes, responses.sizes > 2, seed=seed)
    label = f"{found.mixture.profiles}, {found.mixture.kind}; {found.chosen.smallest:.0%}; {min(found.stability):.2f}"
    return label, found.mixture.classify(responses.answers)


def adjusted_rand(one: Ints, other: Ints) -> float:
    table = np.eye(one.max() + 1)[one].T @ np.eye(other.max() + 1)[other]
    together, ones, others, pairs = ((n * (n - 1)).sum() for n in (table, table.sum(1), table.sum(0), table.sum()))
    chance = ones * others / pairs
    return float((together - chance) / ((ones + others) / 2 - chance))


def measure(path: Path) -> list[str]:
    found = np.array(in_parallel(hold_out, product([path], range(FOLDS), ["categorical", "auto"])))
    paper, ours = found[0::2].mean(axis=0), found[1::2].mean(axis=0)
    is_broad = path.stem in BROAD
    met = [
        ours[0] >= 0.8,
        ours[1] <= 0.1 or not is_broad,
        ours[2] >= 1.3 * paper[2] or not is_broad,
        *(ours > paper)[3:],
    ]
    cells = [
        judged(f"{paper[i]:.{digits}f} → {ours[i]:.{digits}f}", met[i]) for i, digits in enumerate((2, 2, 3, 1, 1))
    ]
    runs = in_parallel(default_groups, product([path], range(SEEDS)))
    alike = [[other.max() == one.max() and adjusted_rand(one, other) >= 0.9 for _, other in runs] for _, one in runs]
    count = max(map(sum, alike))
    return [*cells, runs[0][0], judged(f"{count} of {SEEDS}", count >= SEEDS - 1)]


def main() -> None:
    arguments = data_parser(__doc__, SETS).parse_args()
    figures = [
        "Kept",
        "Extremeness",
        "R²",
        "Log-likelihood of a row",
        f"The same, from {FEW_ROWS} rows",
        "Default: profiles; smallest; least stable",
        "Seeds that agree",
    ]
    columns = [measure(arguments.folder / f"{name}.csv") for name in arguments.sets]
    print_table(["Figure", *arguments.sets], list(zip(figures, *columns, strict=True)))


if __name__ == "__main__":
    main()
