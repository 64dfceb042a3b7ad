"""Is the confidence true, and what does adaptation save? Five-fold: nothing of a test fold is used in
fitting or calibration. Run as: python -m benchmarks.confidence FOLDER"""

from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

from profiles.engine import api
from profiles.engine.core.arrays import MISSING, Floats, Ints, entropy, join_records, wilson_interval
from profiles.engine.core.questioning import Rule, assess, choose_chunks
from profiles.engine.core.replay import replay
from profiles.engine.mixture.calibrating import explore
from profiles.engine.mixture.components import Mixture
from profiles.engine.mixture.dryrun import Trial, adaptive_curve, form_curve, serve
from profiles.engine.mixture.finding.categorical import CategoricalLikelihood
from profiles.engine.mixture.finding.optimum import estimate
from profiles.engine.mixture.finding.search import DEFAULT_PROFILES, search_profiles
from profiles.engine.mixture.fitted import FittedMixture
from profiles.engine.mixture.validation import is_full

from .common import data_parser, in_parallel, judged, load, print_table

SETS = "sasr mslq_lbls ipip_big5 young_people turkiye fraction"
FEWER_THAN_RAW = {"ipip_big5": 0.75}
FOLDS, MOST_TESTED, GOAL, FEWEST_MEMBERS = 5, 600, 0.8, 100


@dataclass(frozen=True, eq=False)
class Stops:
    asked: Ints
    pages: Ints
    claimed: Floats
    agreed: Floats
    groups: Ints  # the profile told, as the whole sample's profile that shares most members with it


@dataclass(frozen=True, eq=False)
class Fold:
    profiles: int
    chunks: Stops
    single: Stops
    ours: Trial
    raw: Trial
    paper: Trial  # the raw posterior of a categorical mixture with as many profiles
    squared_errors: Floats  # of our predictions, the mixture's and each question's mean
    progress_errors: Floats
    kl_shares: Floats


def run_fold(path: Path, profiles: int | None, whole: Mixture, repeat: int, fold: int) -> Fold:
    responses, rng = load(path), np.random.default_rng([repeat, fold])
    order = np.random.default_rng(repeat).permutation(len(responses.answers))
    test = responses.answers[order[fold::FOLDS][:MOST_TESTED]]
    test = test[is_full(test)]
    train = responses.answers[rng.permutation(np.delete(order, slice(fold, None, FOLDS)))]
    model = api.fit(train, responses.sizes, profiles=profiles or DEFAULT_PROFILES)
    categorical = estimate(CategoricalLikelihood(train, responses.sizes, 1), model.profiles, starts=20, seed=0).mixture
    ours, raw, paper = (
        Trial(p, m, test, explore(p, test, m.classify(test), Rule(GOAL)), train[:0], model.reference.normal)
        for p, m in ((model.predictor, model.mixture), (model.mixture,) * 2, (categorical,) * 2)
    )
    groups = (model.mixture.posterior(train).T @ whole.posterior(train)).argmax(axis=1)
    pages = serve(ours, model.rule)[1]
    return Fold(
        profiles=model.profiles,
        chunks=stops(model, model.rule, test, groups),
        single=stops(model, replace(model.rule, longest_chunk=1), test, groups),
        ours=ours,
        raw=raw,
        paper=paper,
        squared_errors=prediction_errors(model, train, test),
        progress_errors=pages.estimate - pages.left,
        kl_shares=kl_shares(model, test[:12], rng),
    )


def stops(model: FittedMixture, rule: Rule, test: Ints, groups: Ints) -> Stops:
    result = replay(model.predictor, rule, test)
    agreed = 1.0 * (result.profile == model.mixture.classify(test))
    return Stops(result.asked, result.pages, result.confidence, agreed, groups[result.profile])


def prediction_errors(model: FittedMixture, train: Ints, test: Ints) -> Floats:
    """After the third of the form that the adaptive questioning asks first."""
    third = test.shape[1] // 3
    shown = replay(model.predictor, Rule(minimum=third, maximum=third), test).answers
    hidden, positions = (shown < 0) & (test >= 0), np.arange(model.mixture.table.shape[2])
    means = np.where(train >= 0, train, 0).sum(axis=0) / (train >= 0).sum(axis=0)
    guesses = model.predictor.predict(shown) @ positions, model.mixture.predict(shown) @ positions, means
    return np.array([((guess - test)[hidden] ** 2).sum() for guess in guesses])


def kl_shares(model: FittedMixture, test: Ints, rng: np.random.Generator) -> Floats:
    """Somewhere on each way to the stop: the exact expected KL of the chosen question, and of the best one.

    The exact one tries every option of every question, and asks the predictor what it would then believe.
    """
    found = []
    for row, order in zip(test, replay(model.predictor, Rule(longest_chunk=1), test).order, strict=True):
        step = rng.integers((order >= 0).sum())
        answers = np.where(np.isin(np.arange(len(row)), order[:step]), row, MISSING)
        chances = model.predictor.predict(answers[None])[0]
        questions, width = chances.shape
        supposed = np.tile(answers, (questions, width, 1))
        supposed[np.arange(questions), :, np.arange(questions)] = np.minimum(
            np.arange(width), model.mixture.sizes[:, None] - 1
        )
        after = model.predictor.believe(supposed.reshape(-1, questions)).probabilities.reshape(questions, width, -1)
        exact = entropy(np.einsum("jc,jck->jk", chances, after)) - (chances * entropy(after)).sum(axis=1)
        found.append([exact[order[step]], exact[(answers < 0) & (row >= 0)].max()])
    return np.array(found)


def needed(curve: object) -> float:
    """The questions at which a curve of questions against agreement reaches the goal."""
    questions, agreement = np.array(curve).T
    return float(np.interp(GOAL, np.maximum.accumulate(agreement), questions, right=np.nan))


def calibration_cells(found: Stops, rows: int) -> list[str]:
    agreement, gap = found.agreed.mean(), found.claimed.mean() - found.agreed.mean()
    within_error = wilson_interval(agreement, min(rows, len(found.agreed)))[1] >= GOAL
    return [
        f"{found.asked.mean():.1f}",
        judged(f"{agreement:.3f}", within_error),
        judged(f"{gap:+.3f}", abs(gap) <= (0.03 if rows >= 700 else 0.05)),
        worst_profile(found),
    ]


def worst_profile(found: Stops) -> str:
    """Its claim less its agreement, with the standard error."""
    members = [rows for group in np.unique(found.groups) if (rows := found.groups == group).sum() >= FEWEST_MEMBERS]
    misses = [(found.claimed - found.agreed)[rows] for rows in members]
    gaps = [(miss.mean(), miss.std() / len(miss) ** 0.5) for miss in misses]
    if not gaps:
        return "–"
    gap, error = max(gaps, key=lambda each: abs(each[0]))
    return judged(f"{gap:+.3f} ± {error:.3f}", all(abs(gap) <= 0.05 + 1.96 * error for gap, error in gaps))


def report(name: str, rows: int, folds: list[Fold]) -> tuple[list[str], list[str], list[str], float]:
    counts = sorted({fold.profiles for fold in folds})
    label = f"{name}, {counts[0]}" + (f"–{counts[-1]}" if len(counts) > 1 else "")
    chunks, single = (join_records([getattr(fold, kind) for fold in folds]) for kind in ("chunks", "single"))
    trials, questions = [fold.ours for fold in folds], folds[0].ours.recorded.shape[1]
    ours, raw, paper = (
        needed(adaptive_curve([getattr(fold, kind) for fold in folds], GOAL)) for kind in ("ours", "raw", "paper")
    )
    orders = [np.random.default_rng(i).random(trial.recorded.shape).argsort(axis=1) for i, trial in enumerate(trials)]
    random = needed(form_curve(trials, orders, np.unique(np.geomspace(1, questions, 20).round().astype(int))))
    errors = sum(fold.squared_errors for fold in folds) * np.ones(3)
    r2, mixture_r2 = 1 - errors[:2] / errors[2]
    extra, pages = chunks.asked.mean() - single.asked.mean(), chunks.pages.mean() / single.pages.mean()
    progress, kl = (np.concatenate([getattr(f, kind) for f in folds]) for kind in ("progress_errors", "kl_shares"))
    return (
        [label, str(questions), *calibration_cells(chunks, rows)],
        [
            label,
            f"{ours:.1f}",
            judged(f"{ours / raw:.2f}", ours / raw <= FEWER_THAN_RAW.get(name, 1.05)),
            judged(f"{ours / paper:.2f}", ours / paper <= 0.75 or name != "ipip_big5"),
            judged(f"{ours / random:.2f}", ours / random <= 0.5),
            judged(f"{extra:+.1f}", extra <= max(2, 0.15 * single.asked.mean())),
            judged(f"{pages:.2f}", pages <= 0.6),
        ],
        [
            label,
            f"{r2:.3f}",
            judged(f"{r2 / mixture_r2:.2f}", round(r2 / mixture_r2, 2) >= 1),
            f"{np.abs(progress).mean():.1f}",
            f"{progress.mean():+.1f}",
            f"{kl[:, 0].sum() / kl[:, 1].sum():.2f}",
        ],
        r2 / mixture_r2,
    )


def time_chunks(path: Path) -> str:
    """Every page of some attempts, one respondent at a time, as the web page does it."""
    responses = load(path)
    model, times = api.fit(responses.answers, responses.sizes, profiles=8), []
    for row in responses.answers[:40]:
        answers, asked = np.full((1, len(row)), MISSING, dtype=np.int8), np.zeros((1, len(row)), dtype=bool)
        while True:
            started = perf_counter()
            situation = assess(model.predictor, model.rule, answers, ~asked, asked.sum(axis=1))
            chunk = choose_chunks(situation, np.array([0]))[0]
            times.append(1000 * (perf_counter() - started))
            if situation.passed[0] or not situation.room[0]:
                break
            chunk = chunk[chunk >= 0]
            answers[0, chunk], asked[0, chunk] = row[chunk], True
    figures = f"median {np.median(times):.2f} ms, 95th percentile {np.percentile(times, 95):.2f} ms"
    return f"Choosing a chunk, {len(row)} questions and 8 profiles: {judged(figures, bool(np.median(times) < 1))}."


def main() -> None:
    parser = data_parser(__doc__, SETS)
    parser.add_argument("--repeats", type=int, default=1, help="of the five folds, on sets under 2,000 rows")
    arguments = parser.parse_args()
    paths, results = {name: arguments.folder / f"{name}.csv" for name in arguments.sets}, []
    for (name, path), profiles in product(paths.items(), (None, 5)):
        responses = load(path)
        rows, counts = len(responses.answers), [profiles] if profiles else DEFAULT_PROFILES
        whole = search_profiles(responses.answers, responses.sizes, responses.sizes > 2, profiles=counts).mixture
        jobs = product([path], [profiles], [whole], range(arguments.repeats if rows < 2000 else 1), range(FOLDS))
        results.append(report(name, rows, in_parallel(run_fold, jobs)))
    headers = (
        ["Questions", "Asked", "Agreement", "Claim − agreement", "The same, worst profile"],
        [
            "Needed for 0.80",
            "÷ raw posterior",
            "÷ the paper’s",
            "÷ random form",
            "Chunks: extra questions",
            "Chunks: share of pages",
        ],
        ["R² after a third", "÷ mixture", "Progress: mean error", "Progress: bias", "Share of the best exact KL"],
    )
    for index, header in enumerate(headers):
        print_table(["Data, profiles", *header], [result[:3][index] for result in results])
    for offset, which in enumerate(("the chosen number of", "5")):
        mean = geometric_mean([result[3] for result in results[offset:8:2]])
        print(f"R² against the mixture's, first four sets, {which} profiles: {judged(f'{mean:.2f} times', mean >= 2)}.")
    with threadpool_limits(1):
        print(time_chunks(max(paths.values(), key=lambda path: len(load(path).questions))))


if __name__ == "__main__":
    main()
