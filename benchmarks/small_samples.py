"""How few responses are enough? The default job on small samples, with only its least number of rows lifted, and
tested on the other rows. Run as: python -m benchmarks.small_samples FOLDER"""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from profiles.engine import api
from profiles.engine.mixture import validation

from .common import data_parser, in_parallel, load, print_table

SETS, MOST_TESTED = "sasr mslq_lbls ipip_big5 young_people turkiye fraction ecpe iqitems", 400
CASES = ((40, 0.8), (60, 0.8), (120, 0.8), (120, 0.9))


@dataclass(frozen=True)
class Outcome:
    profiles: int
    asked: float  # as a share of the form
    agreement: float
    claimed: float


def try_sample(path: Path, rows: int, threshold: float, repeat: int) -> Outcome | None:
    """None where the stop would not be offered."""
    responses = load(path)
    full = np.random.default_rng([rows, repeat]).permutation(responses.answers[validation.is_full(responses.answers)])
    with patch.object(validation, "rows_needed", return_value=rows):
        model = api.fit(full[:rows], responses.sizes, threshold=threshold)
    if not model.rule.stops_early:
        return None
    result = api.replay(model, test := full[rows : rows + MOST_TESTED])
    agreement = (result.profile == model.mixture.classify(test)).mean()
    return Outcome(model.profiles, result.asked.mean() / test.shape[1], agreement, result.confidence.mean())


def main() -> None:
    parser = data_parser(__doc__, SETS)
    parser.add_argument("--repeats", type=int, default=4)
    arguments = parser.parse_args()
    table = []
    for rows, threshold in CASES:
        paths = [arguments.folder / f"{name}.csv" for name in arguments.sets]
        outcomes = in_parallel(try_sample, product(paths, [rows], [threshold], range(arguments.repeats)))
        passed = [vars(outcome) for outcome in outcomes if outcome]
        profiles, asked, agreement, claimed = np.array([list(each.values()) for each in passed]).T
        cells = [f"{len(passed)} of {len(outcomes)}", f"{profiles.mean():.1f}", f"{asked.mean():.0%}"]
        cells += [f"{agreement.mean():.3f}", f"{agreement.min():.3f}", f"{(claimed - agreement).mean():+.3f}"]
        table.append([f"{rows}, {threshold}", *cells, f"{(claimed - agreement).max():+.3f}"])
    header = [
        "Rows, threshold",
        "Stop offered",
        "Profiles",
        "Asked",
        "Agreement",
        "lowest",
        "Claim − agreement",
        "highest",
    ]
    print_table(header, table)


if __name__ == "__main__":
    main()
