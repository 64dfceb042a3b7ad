"""What a teacher reads from a short form: a class's means, students' scores, and differences between groups.

Everything is measured on rows that the model has not seen. Subscales come from NAME.items.csv. Those files have no
reversals, so a question is reversed where it runs against its subscale's first principal component in the
training rows. Run as: python -m benchmarks.subscales FOLDER [--rscript RSCRIPT], where RSCRIPT has mirtCAT.
"""

import csv
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from profiles.engine import api
from profiles.engine.core.arrays import Floats, Ints
from profiles.engine.core.replay import replay
from profiles.engine.scores.differences import FEWEST_ASKED, Estimate, Measure, count_share, find_differences, pick
from profiles.engine.scores.figures import ClassFigures, Means
from profiles.engine.scores.subscales import Subscales

from .common import data_parser, in_parallel, judged, load, print_table, write_answers

Cell = Callable[[dict[str, Floats]], str]

FOLDS, MOST_TESTED, CLASSES, PAGES = 4, 1500, 5, 30
SIZES, GROUPS = (15, 60, 200), (2, 4, 6)
LENGTH, MIRT_ROWS, MIRT_TESTED = 15, 2000, 500
MIRT = """suppressMessages(library(mirtCAT)); set.seed(0)
train <- read.csv("{folder}/train.csv"); test <- read.csv("{folder}/test.csv"); groups <- c({groups})
loadings <- sapply(sort(unique(groups)), function(g) as.integer(groups == g)); n <- ncol(loadings)
colnames(loadings) <- paste0("F", 1:n); free <- matrix(TRUE, n, n); diag(free) <- FALSE
model <- mirt(train, mirt.model(loadings, COV = free), itemtype = "graded", method = "MHRM", verbose = FALSE)
run <- mirtCAT(mo = model, local_pattern = as.matrix(test), method = "MAP", criteria = "APrule", start_item = "APrule",
  design = list(min_items = {length}, max_items = {length}))
expected <- t(sapply(seq_along(run), function(i) {{
  values <- sapply(seq_along(groups), function(j) expected.item(extract.item(model, j), run[[i]]$thetas, min = 1))
  values[run[[i]]$items_answered] <- unlist(test[i, run[[i]]$items_answered]); values }}))
write.table(expected, row.names = FALSE, col.names = FALSE)"""


@dataclass(frozen=True)
class Split:
    train: Ints
    test: Ints
    subscales: Subscales

    def fit(self, **settings: object) -> api.FittedMixture:
        stopping = api.Stopping(**settings)  # type: ignore[arg-type]
        return api.fit(self.train, self.subscales.sizes, stopping=stopping, subscales=self.subscales)

    def moved(self, rows: Ints, questions: np.ndarray) -> Ints:
        """A step lower on the score, as far as the scale goes."""
        step = np.sign(self.subscales.slopes).astype(np.int8) * questions
        return np.where(rows < 0, rows, np.clip(rows - step, 0, self.subscales.sizes - 1)).astype(np.int8)


def split(path: Path, fold: int) -> Split:
    responses = load(path)
    with path.with_suffix(".items.csv").open(encoding="utf-8") as file:
        names = {row["code"]: row["scale"] for row in csv.DictReader(file)}
    index = np.unique([names[question.code] for question in responses.questions], return_inverse=True)[1]
    rows = np.random.default_rng(0).permutation(responses.answers)
    tested = np.arange(len(rows))[fold::FOLDS][:MOST_TESTED]
    train, subscales = np.delete(rows, tested, axis=0), Subscales.plain(responses.sizes, index.tolist())
    for members in subscales.members:
        own = train[:, members]
        loadings = np.linalg.eigh(np.atleast_2d(np.cov(own[(own >= 0).all(axis=1)].T)))[1][:, -1]
        for column in np.flatnonzero(members)[loadings * np.sign(loadings.sum()) < 0]:
            size = responses.sizes[column]
            subscales.values[column, :size] = subscales.values[column, :size][::-1].copy()
    return Split(train, rows[tested], subscales)


def figures_of(fitted: api.FittedMixture, recorded: Ints, seed: int) -> tuple[ClassFigures, ClassFigures]:
    """From the short form, and from the full one."""
    shown = replay(fitted.predictor, fitted.rule, recorded, seed=seed).answers
    short = ClassFigures(fitted.reference, fitted.subscales, shown, (shown < 0) & (recorded >= 0))
    return short, ClassFigures(fitted.reference, fitted.subscales, recorded, np.zeros(recorded.shape, dtype=bool))


def covered(short: Means, full: Means) -> list[bool]:
    """Of the figures that the pages would show, and that rest on predictions."""
    shown = (short.asked >= FEWEST_ASKED) & (short.errors > 0)
    return (np.abs(short.values - full.values) <= short.half_widths)[shown].tolist()


def measure_classes(data: Split, fitted: api.FittedMixture, rng: np.random.Generator) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for subscale, _repeat in product(range(data.subscales.count), range(CLASSES)):
        moved = data.moved(rng.choice(data.test, 60, replace=False), data.subscales.members[subscale])
        short, full = figures_of(fitted, moved, int(rng.integers(2**31)))
        found.setdefault("error", []).append(float((short.scores.values - full.scores.values)[subscale]))
        found.setdefault("met", []).append(float((short.questions.asked > 0).mean()))

    for size, kind, _repeat in product(
        SIZES, ("as it is", "a subscale moved", "a question moved", "subgroup"), range(CLASSES)
    ):
        pool, column = data.test, rng.integers(data.test.shape[1])
        if kind == "subgroup":
            # The half who stand higher, or lower, on one question, with ties broken at random.
            pool = pool[np.argsort(rng.choice([-1, 1]) * (pool[:, column] + rng.random(len(pool))))[: len(pool) // 2]]
        rows = rng.choice(pool, size, replace=size > len(pool))
        one_question = np.arange(rows.shape[1]) == column
        if kind.endswith("moved"):
            rows = data.moved(
                rows, data.subscales.members[data.subscales.index[column]] if "subscale" in kind else one_question
            )
        short, full = figures_of(fitted, rows, int(rng.integers(2**31)))
        for name in ("scores", "questions", "options"):
            hits = covered(getattr(short, name), getattr(full, name))
            found.setdefault(f"class {name}: {kind}", []).extend(hits)
            found.setdefault(f"class {name}: {size}", []).extend(hits)
    return found


def measure_pages(data: Split, fitted: api.FittedMixture, rng: np.random.Generator) -> dict[str, list[float]]:
    """Groups that differ only by chance, on the short form and on the full one."""
    found: dict[str, list[float]] = {}
    for groups, page in product(GROUPS, range(PAGES)):
        measures: dict[tuple[str, int], Measure] = {}
        for side in range(groups):
            rows = rng.choice(data.test, (10, 25, 60)[page % 3])
            figures = figures_of(fitted, rows, int(rng.integers(2**31)))[page % 2]
            for key, estimate in list_estimates(fitted, figures).items():
                measure = measures.setdefault(key, Measure({}, leads=key[0] != "question"))
                if estimate:
                    measure.estimates[side] = estimate
        differences = find_differences([each for each in measures.values() if len(each.estimates) > 1])
        found.setdefault(f"false: {groups}", []).append(any(each.is_clear for each in differences))
    return found


def list_estimates(fitted: api.FittedMixture, figures: ClassFigures) -> dict[tuple[str, int], Estimate | None]:
    """What Compare sets side by side."""
    verdicts, subscales = fitted.judge(figures.answers), fitted.subscales
    counts = np.bincount((verdicts.profile + 1) * verdicts.clear, minlength=fitted.profiles + 1)
    return {
        **{("profile", k): count_share(int(count), int(counts.sum())) for k, count in enumerate(counts)},
        **{("score", s): pick(figures.scores, s, subscales.spans[:, s]) for s in range(subscales.count)},
        **{("question", j): pick(figures.questions, j, subscales.ends[:, j]) for j in range(len(subscales.sizes))},
    }


def measure_students(data: Split, fitted: api.FittedMixture, name: str) -> dict[str, list[float]]:
    result = api.replay(fitted, data.test)
    figures = ClassFigures(fitted.reference, fitted.subscales, result.answers, (result.answers < 0) & (data.test >= 0))
    scores, truth = figures.completion.scores(fitted.reference.spread), data.subscales.score(data.test)
    inside = (scores.low - 1e-9 <= truth) & (truth <= scores.high + 1e-9)
    told = result.confidence > fitted.rule.threshold
    return {
        f"{name}: asked": result.asked.tolist(),
        f"{name}: covered": inside[np.nan_to_num(scores.deviations) > 1e-6].tolist(),
        f"{name}: agreed": (result.profile == fitted.mixture.classify(data.test))[told].tolist(),
        f"{name}: claimed": result.confidence[told].tolist(),
        f"{name}: mean": [explained(scores.values, truth).mean()],
        f"{name}: worst": [explained(scores.values, truth).min()],
    }


def explained(predicted: Floats, truth: Floats) -> Floats:
    return 1 - np.nanmean((predicted - truth) ** 2, axis=0) / np.nanvar(truth, axis=0)


def run_fold(path: Path, fold: int) -> dict[str, list[float]]:
    data, rng = split(path, fold), np.random.default_rng(fold)
    fitted = data.fit()
    found = measure_classes(data, fitted, rng) | measure_pages(data, fitted, rng)
    found |= measure_students(data, fitted, "profile")
    others = {
        "no draws": api.Stopping(draws=False),
        "scores": api.Stopping(aim="scores"),
        "both": api.Stopping(aim="both"),
        "capped": api.Stopping(aim="scores", maximum=LENGTH),
    }
    for name, stopping in others.items():
        found |= measure_students(data, api.tune(fitted, data.train, stopping, subscales=data.subscales), name)
    return found | {"subscales": [data.subscales.count]}


def against_mirt(path: Path, rscript: str) -> list[list[str]]:
    """Both learn from the same complete rows, and are tested on the same others."""
    data = split(path, 0)
    train, test = (rows[(rows >= 0).all(axis=1)] for rows in (data.train, data.test))
    data = replace(data, train=train[:MIRT_ROWS], test=test[:MIRT_TESTED])
    ours = measure_students(data, data.fit(aim="scores", maximum=LENGTH), "ours")
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in (("train", data.train), ("test", data.test)):
            write_answers(Path(folder) / f"{name}.csv", data.subscales.count_as(rows).astype(int) - 1)
        script = MIRT.format(folder=folder, groups=", ".join(map(str, data.subscales.index)), length=LENGTH)
        output = subprocess.run([rscript, "-e", script], capture_output=True, text=True, check=True).stdout
    values = np.loadtxt(output.splitlines())
    theirs = explained(data.subscales.average(values, values > 0), data.subscales.score(data.test))
    lead = ours["ours: mean"][0] - theirs.mean()
    return [
        [
            "EDUFORM",
            f"{ours['ours: mean'][0]:.3f}",
            f"{ours['ours: worst'][0]:.3f}",
            judged(f"{lead:+.3f}", lead >= 0.05),
        ],
        ["mirtCAT", f"{theirs.mean():.3f}", f"{theirs.min():.3f}", ""],
    ]


def report(results: dict[str, dict[str, Floats]]) -> None:
    def row(title: str, cell: Cell) -> list[str]:
        return [title, *map(cell, results.values())]

    def share(key: str, low: float, high: float = 1) -> Cell:
        return lambda found: judged(f"{found[key].mean():.1%}", low <= found[key].mean() <= high)

    def error(found: dict[str, Floats]) -> str:
        bias, rms = found["error"].mean(), np.sqrt((found["error"] ** 2).mean())
        return judged(f"{bias:+.3f}, {rms:.3f}", abs(bias) < 0.05 and rms <= 0.1)

    def cost(found: dict[str, Floats]) -> str:
        with_draws, without = found["profile: asked"].mean(), found["no draws: asked"].mean()
        subscales = int(found["subscales"][0])
        return judged(f"{with_draws:.1f}, {without:.1f}; {subscales}", with_draws - without <= subscales)

    def lowest(name: str) -> Cell:
        def cell(found: dict[str, Floats]) -> str:
            shares = [hits.mean() for key, hits in found.items() if key.startswith(f"class {name}: ") and len(hits)]
            return judged(f"{min(shares):.1%} to {max(shares):.1%}", min(shares) >= 0.92)

        return cell

    def aim(name: str) -> Cell:
        return lambda found: "; ".join(
            [
                f"{found[f'{name}: asked'].mean():.1f}",
                *(f"{found[f'{name}: {key}'].mean():.3f}" for key in ("mean", "worst")),
            ]
        )

    def agreement(name: str) -> Cell:
        return lambda found: f"{found[f'{name}: agreed'].mean():.3f}, {found[f'{name}: claimed'].mean():.3f}"

    aims = {
        "profile": "Aim: profile",
        "scores": "Aim: scores",
        "both": "Aim: both",
        "capped": f"Scores, at most {LENGTH}",
    }
    rows = [
        row("A moved subscale's mean, class of 60: bias, RMS error", error),
        row("Questions that a class of 60 meets", share("met", 0)),
        row("Questions with and without draws; subscales", cost),
        row("Agreement and claim, with draws", agreement("profile")),
        row("The same without", agreement("no draws")),
        *(row(f"95% intervals of {name}", lowest(name)) for name in ("scores", "questions", "options")),
        *(row(f"False clear differences, {groups} groups", share(f"false: {groups}", 0, 0.06)) for groups in GROUPS),
        *(row(f"{title}: questions; R², worst R²", aim(name)) for name, title in aims.items()),
        *(
            row(f"{title}: students' 90% intervals", share(f"{name}: covered", 0.87, 0.95))
            for name, title in aims.items()
        ),
    ]
    print_table(["Figure", *results], rows)


def main() -> None:
    parser = data_parser(__doc__, "sasr mslq_lbls ipip_big5")
    parser.add_argument("--rscript", default="")
    arguments, results = parser.parse_args(), {}
    for name in arguments.sets:
        folds = in_parallel(run_fold, product([arguments.folder / f"{name}.csv"], range(FOLDS)))
        results[name] = {key: np.concatenate([fold[key] for fold in folds]) for key in folds[0]}
    report(results)
    if arguments.rscript:
        rows = against_mirt(arguments.folder / f"{arguments.sets[-1]}.csv", arguments.rscript)
        print_table([f"{arguments.sets[-1]}, {LENGTH} questions", "R²", "Worst R²", "Lead"], rows)


if __name__ == "__main__":
    main()
