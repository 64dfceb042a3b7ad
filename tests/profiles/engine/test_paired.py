from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy import optimize, stats

from benchmarks.change import FORMS, Population, fit_survey, simulate_quiz, simulate_survey
from profiles.engine.mixture.moves import (
    PairedEvidence,
    SteadyBelief,
    believe_steadily,
    estimate_moves,
    weigh_rounds,
    weigh_sameness,
)
from profiles.engine.quiz.fitted import QuizSettings, fit_quiz
from profiles.engine.scores.figures import ClassFigures
from profiles.engine.scores.normal import Normal
from profiles.engine.scores.paired import Occasion, are_clear, find_change, mark_noise, score_noise
from profiles.engine.scores.subscales import Subscales
from tests.factories import random_mixture


@cache
def survey():
    return fit_survey(np.random.default_rng(0))


@cache
def people(kind, rise):
    rng = np.random.default_rng(1)
    if kind == "quiz":
        quiz = fit_quiz(simulate_quiz(300, rng)[0], QuizSettings())
        return Population.asked_by(quiz, simulate_quiz(1000, rng, rise=rise))
    return Population.asked_by(survey(), simulate_survey(1500, rng, rise=rise))


def change_between(before, after):
    return find_change(
        *(Occasion.measured(np.array(each, dtype=float)[:, None]) for each in (before, after)), 0, (1, 5)
    )


def test_on_full_forms_it_is_the_paired_t_interval_of_those_who_have_both():
    rng = np.random.default_rng(0)
    before = rng.normal(3, 0.8, 40)
    after = before + rng.normal(0.3, 0.5, 40)
    before[0], after[1] = np.nan, np.nan
    change, both = change_between(before, after), (after[2:], before[2:])
    assert change.pairs == 38
    assert change.interval == pytest.approx(tuple(stats.ttest_rel(*both).confidence_interval()), abs=2e-3)
    assert change.effect == pytest.approx(np.subtract(*both).mean() / np.var(both, axis=1, ddof=1).mean() ** 0.5)


def test_a_few_who_all_changed_alike_prove_little_and_fewer_than_five_nothing():
    change = change_between([3] * 5, [3.25] * 5)
    assert change.interval[0] < 0 and change.effect is None
    assert are_clear([change], leading=True) == [False]
    assert change_between([1] * 4, [5] * 4) is None


def test_a_students_influence_is_what_leaving_them_out_does_to_the_mean():
    fitted, answers = survey(), people("survey", 0).short[0][:300]

    def figures(rows):
        return ClassFigures(fitted.reference, fitted.subscales, rows, rows < 0)

    influences = Occasion.of_scores(figures(answers)).influences[:, 0]
    whole = figures(answers).scores.values[0]
    left_out = [299 * (whole - figures(np.delete(answers, row, axis=0)).scores.values[0]) for row in range(25)]
    assert influences[:25] - influences.mean() == pytest.approx(left_out, abs=0.3)


@pytest.mark.parametrize(("kind", "rise"), [("survey", 0), ("survey", 0.6), ("quiz", 0.6)])
def test_short_forms_neither_shrink_a_change_nor_make_one_up_and_the_intervals_hold(kind, rise):
    for forms in FORMS.values():
        bias, holds, effect_holds = people(kind, rise).cover(60, forms, classes=60)
        assert abs(bias) < (0.3 if kind == "quiz" else 0.08)
        assert min(holds, effect_holds) >= 0.88


def test_a_scores_noise_is_its_variance_times_one_less_alpha():
    covariance = np.full((4, 4), 0.5) + 0.5 * np.eye(4)
    noise = score_noise(Normal(np.zeros(4), covariance), Subscales.plain(np.full(4, 5), [0, 0, 0, 1]))
    assert noise[0] == pytest.approx(0.5 / 3) and np.isnan(noise[1])
    assert mark_noise(10, np.ones(20)) == pytest.approx(5) and mark_noise(20, np.ones(20)) > 0


def test_steady_chances_are_those_of_drawing_the_factors_one_row_at_a_time():
    forecast, answers = survey().predictor.forecast, people("survey", 0).short[0][:8]
    factors, mixture, rng = forecast.factors, forecast.mixture, np.random.default_rng(0)
    for row, found in zip(answers, believe_steadily(forecast, answers, 512).chances, strict=True):
        covariance = np.linalg.inv(factors.precision(row[None] >= 0))
        drawn = rng.multivariate_normal(factors.mean(row[None], covariance)[0], covariance[0], 3000)
        expected = factors.marginals + np.einsum("jcd,nd->njc", factors.loadings, drawn)
        scores = np.einsum("njc,ksjc->nks", expected, np.log(mixture.tables))
        scores += np.log(np.outer(mixture.weights, mixture.style_weights))
        assert found == pytest.approx(np.bincount(scores.max(axis=2).argmax(axis=1), minlength=3) / 3000, abs=0.06)


def test_the_odds_of_sameness_are_an_integral_over_the_steady_score():
    shapes = (1.0, 0.5), (2.0, 0.8), (0.3, 1.5)
    beliefs = [SteadyBelief(np.ones(1), np.full((1, 1), mean), np.full((1, 1, 1), sd**2)) for mean, sd in shapes]
    grid = np.linspace(-8, 8, 1601)
    before, after, prior = (stats.norm(*each).pdf(grid) for each in shapes)
    assert weigh_sameness(*beliefs) == pytest.approx([(before * after / prior).sum() * 0.01])


def test_the_table_of_moves_is_the_likeliest_and_finds_the_true_one():
    rng = np.random.default_rng(3)
    mixture, truth = random_mixture(rng, 2, [3] * 4), np.array([[0.4, 0.2], [0.05, 0.35]])
    profiles = np.divmod(rng.choice(4, 4000, p=truth.ravel()), 2)
    given = [(rng.random((4000, 4, 1)) > mixture.table.cumsum(axis=2)[each]).sum(axis=2) for each in profiles]
    before, after = (mixture.posterior(each.clip(0, 2)) / mixture.weights for each in given)
    moves = estimate_moves(PairedEvidence(before, after, before * after))

    def misfit(logits):
        shares = np.exp(logits) / np.exp(logits).sum()
        cells = product(range(2), repeat=2)
        return -np.log(sum(shares[2 * a + b] * before[:, a] * after[:, b] for a, b in cells)).sum()

    best = np.exp(optimize.minimize(misfit, np.zeros(4)).x)
    assert moves.shares.ravel() == pytest.approx(best / best.sum(), abs=2e-3)
    assert moves.shares == pytest.approx(truth, abs=0.03)
    assert moves.least < moves.moved < moves.apparent
    assert moves.chances_of_moving.mean() == pytest.approx(moves.moved, abs=1e-3)


def test_a_class_in_which_nobody_changed_is_not_told_that_a_quarter_moved():
    unchanged = Population.asked_by(survey(), simulate_survey(300, np.random.default_rng(4), drift=0))
    for rounds in (unchanged.full, unchanged.short):
        moves = estimate_moves(weigh_rounds(survey(), *rounds))
        assert moves.apparent > 0.12 and moves.moved < 0.03 and moves.least == 0
        assert (moves.chances_of_moving > 0.5).sum() <= 1
