from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from profiles.engine.core.replay import replay
from profiles.engine.quiz import study
from profiles.engine.quiz.fitted import QuizSettings, fit_quiz
from profiles.engine.quiz.irt import fit_irt
from profiles.engine.quiz.poks import fit_poks
from profiles.engine.quiz.scoring import RULE
from profiles.engine.simulation import generators
from profiles.engine.simulation.faithfulness import run_study
from profiles.engine.simulation.methods import METHODS, prepare
from tests.factories import ladder_marks, small_quiz

seeds = st.integers(0, 10_000)


def awkward(seed, rows=30, questions=8):
    """With constant questions, a perfect and a zero score, and missing cells."""
    rng = np.random.default_rng(seed)
    marks = ladder_marks(rows, rng, questions)
    marks[rng.random(marks.shape) < 0.15] = -1
    marks[:, 0], marks[:, 1] = 1, 0
    marks[0], marks[1] = [1, -1, *[1] * (questions - 2)], [-1, *[0] * (questions - 1)]
    return marks, rng.random((questions, 3)) < 0.4, rng


def naive_poks(marks, answered):
    def count(a, b, x, y):
        return int(((marks[:, a] == x) & (marks[:, b] == y)).sum())

    def linked(a, b):
        n11, n10, n01, n00 = (count(a, b, x, y) for x, y in ((1, 1), (1, 0), (0, 1), (0, 0)))
        z = log((n11 + 1) * (n00 + 1) / (n10 + 1) / (n01 + 1)) / sqrt(sum(1 / (n + 1) for n in (n11, n10, n01, n00)))
        return (
            a != b
            and 2 * stats.norm.sf(abs(z)) < 0.25
            and all(stats.binom.cdf(n, n + n10, 0.5) > 0.5 + 1e-12 for n in (n11, n00))
        )

    priors = [((column == 1).sum() + 1) / ((column == 0).sum() + 1) for column in marks.T]
    odds = list(priors)
    for j, mark in answered.items():
        for other in range(len(odds)):
            if mark and linked(j, other):
                odds[other] *= (count(j, other, 1, 1) + 1) / (count(j, other, 1, 0) + 1) / priors[other]
            if not mark and linked(other, j):
                odds[other] *= (count(other, j, 1, 0) + 1) / (count(other, j, 0, 0) + 1) / priors[other]
    return [each / (1 + each) for each in odds]


@pytest.mark.parametrize("seed", range(6))
def test_poks_infers_and_chooses_as_specified(seed):
    marks, _skills, rng = awkward(seed, rows=80, questions=7)
    answered = {int(j): int(rng.integers(2)) for j in rng.permutation(7)[:2]}
    row, free = np.array([[answered.get(j, -1) for j in range(7)]]), [j for j in range(7) if j not in answered]
    poks, chances = fit_poks(marks), naive_poks(marks, answered)
    np.testing.assert_allclose(poks.chances(row)[0, free], np.array(chances)[free])

    def entropy_after(j):
        after = [(chances[j] if mark else 1 - chances[j], naive_poks(marks, answered | {j: mark})) for mark in (0, 1)]
        return sum(weight * stats.bernoulli.entropy(then[k]) for weight, then in after for k in free if k != j)

    assert free[poks.gains(row)[0, free].argmax()] == min(free, key=entropy_after)


def test_the_logistic_model_recovers_its_parameters():
    fitted = fit_irt(ladder_marks(6000, np.random.default_rng(0)))
    np.testing.assert_allclose(fitted.discrimination, 2.5, atol=0.35)
    np.testing.assert_allclose(-fitted.intercept / fitted.discrimination, np.linspace(-1.5, 1.5, 16), atol=0.12)


@given(seeds, st.sampled_from(["poks", "best"]))
def test_a_wrong_answer_never_predicts_more_than_the_right_one(seed, predictor):
    rng = np.random.default_rng(seed)
    # Links and classes that say the opposite of the truth must not break the promise either.
    fitted = small_quiz().fitted
    poks = replace(fitted.estimates.poks, shifts=rng.normal(0, 2, (2, 16, 16)))
    quiz = replace(fitted, predictor=predictor, estimates=replace(fitted.estimates, poks=poks))
    wrong = rng.integers(-1, 2, (50, 16))
    right, column = wrong.copy(), rng.integers(16)
    wrong[:, column], right[:, column] = 0, 1
    assert (quiz.scorer.believe(wrong).score <= quiz.scorer.believe(right).score + 1e-9).all()


def test_the_interval_covers_new_students_and_the_better_predictor_is_picked():
    quiz, fresh = small_quiz().fitted, ladder_marks(2000, np.random.default_rng(9))
    result = replay(quiz.scorer, RULE, fresh)
    low, high = quiz.scorer.believe(result.answers).interval
    assert ((low <= fresh.sum(axis=1)) & (fresh.sum(axis=1) <= high)).mean() > 0.87
    assert (high - low).max() <= 2 * quiz.scorer.precision
    assert result.asked.mean() == pytest.approx(quiz.stops.asked, rel=0.2)
    assert quiz.gains[quiz.predictor] == max(quiz.gains.values())


def test_the_gain_is_nothing_for_the_straight_line_and_everything_for_no_errors():
    assert study.accuracy_gain(np.linspace(0.6, 1, 51)) == pytest.approx(1 / 50)
    assert study.accuracy_gain(np.array([0.6, *[1] * 50])) == study.accuracy_gain(np.ones(51)) == pytest.approx(1)


@given(seeds, st.sampled_from(["marginal", "qmatrix"]))
def test_marginal_and_qmatrix_rows_keep_their_scores(seed, method):
    marks, skills, rng = awkward(seed)
    simulated = prepare(method, marks, np.full(8, 2), skills, 0)(rng).answers
    assert ((simulated == 1).sum(axis=1) == (marks == 1).sum(axis=1)).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("rows", "questions"), [(30, 8), (4, 20)])
def test_every_generator_takes_awkward_data_and_repeats_with_its_seed(method, rows, questions):
    marks, skills, _rng = awkward(0, rows, questions)
    one, again = (prepare(method, marks, np.full(questions, 2), skills, 0)(np.random.default_rng(1)) for _ in range(2))
    assert ((one.answers < 0) == (marks < 0)).all()
    assert (one.answers.max(), np.isfinite(one.truth).all(), (one.answers == again.answers).all()) == (1, True, True)


@given(seeds)
def test_a_marginal_draw_is_weighted_by_the_success_rate(seed):
    marks = np.eye(3, dtype=np.int8)[np.repeat([0, 1, 2], [1200, 600, 200])]
    np.testing.assert_allclose(
        generators.marginal(marks, np.random.default_rng(seed)).answers.mean(axis=0), [0.6, 0.3, 0.1], atol=0.05
    )


@given(seeds)
def test_qmatrix_rows_are_right_where_the_student_has_the_skill(seed):
    skills = np.repeat(np.eye(2, dtype=bool), 6, axis=0)
    marks = np.repeat(skills.T.astype(np.int8), 100, axis=0)
    assert (generators.qmatrix(marks, skills, np.random.default_rng(seed)).answers == marks).mean() > 0.8


@given(seeds)
def test_covariance_rows_are_the_cut_gaussian_of_the_real_covariance(seed):
    rng = np.random.default_rng(seed)
    marks = ladder_marks(4000, rng, 5)
    textbook = rng.standard_normal((20_000, 5)) @ np.linalg.cholesky(np.cov(marks.T)).T + marks.mean(axis=0) > 0.5
    np.testing.assert_allclose(np.cov(generators.covariance(marks, rng).answers.T), np.cov(textbook.T), atol=0.02)


@given(seeds)
def test_2pl_rows_follow_the_logistic_curve_of_each_students_own_score(seed):
    rng = np.random.default_rng(seed)
    marks = ladder_marks(1000, rng, 8)
    simulated, rates = generators.irt(marks, rng), marks.mean(axis=0)
    np.testing.assert_allclose(1 / (1 + np.exp(-simulated.truth[:, 0])), marks.mean(axis=1).clip(1 / 16, 15 / 16))
    expected = 1 / (1 + np.exp(-fit_irt(marks).discrimination * (simulated.truth + np.log(rates / (1 - rates)))))
    np.testing.assert_allclose(simulated.answers.mean(axis=0), expected.mean(axis=0), atol=0.05)


def test_a_fit_and_the_study_take_more_questions_than_students():
    marks, skills, _rng = awkward(0, rows=5, questions=9)
    assert fit_quiz(marks, QuizSettings()).missing_rows == 100 - (marks >= 0).all(axis=1).sum()
    assert all(np.isfinite(list(gains.values())).all() for gains in run_study(marks, skills).gain.values())
