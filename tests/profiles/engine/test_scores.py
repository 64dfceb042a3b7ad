"""Scores and class figures, against plain linear algebra and against simulated classes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiles.engine import api
from profiles.engine.core.replay import replay
from profiles.engine.scores.figures import ClassFigures
from profiles.engine.scores.goal import ScoreGoal
from profiles.engine.scores.items import analyse_items
from profiles.engine.scores.normal import Conditioned, Normal, fit_normal
from profiles.engine.scores.students import Completion, are_within
from profiles.engine.scores.subscales import Subscales
from tests.factories import correlated_answers

QUESTIONS = 24
SUBSCALES = Subscales.plain(np.full(QUESTIONS, 5), [j % 3 for j in range(QUESTIONS)])
SEEDS = st.integers(0, 10**6)


@pytest.fixture(scope="module")
def sample():
    return correlated_answers(800, np.random.default_rng(1))


@pytest.fixture(scope="module")
def fitted(sample):
    return api.fit(sample, profiles=3, starts=4, subscales=SUBSCALES)


@pytest.fixture(scope="module")
def fresh():
    return correlated_answers(1200, np.random.default_rng(2))


def random_normal(rng, size):
    loadings = rng.normal(size=(size, 3))
    return Normal(rng.uniform(1, 3, size), (loadings @ loadings.T + np.eye(size)) / 4)


def short_and_full(fitted, recorded, seed):
    shown = replay(fitted.predictor, fitted.rule, recorded, seed=seed).answers
    return [ClassFigures(fitted.reference, SUBSCALES, each, each < 0) for each in (shown, recorded)]


def lowered(rows, questions):
    return np.maximum(rows - questions, 0).astype(np.int8)


@given(SEEDS)
def test_conditioning_equals_solving_each_row_alone(seed):
    rng = np.random.default_rng(seed)
    normal, answers = random_normal(rng, 11), rng.integers(5, size=(12, 11))
    seen = rng.random(answers.shape) < np.linspace(0, 1, 12)[:, None]
    conditioned, covariance, total = Conditioned(normal, seen), normal.covariance, np.zeros((11, 11))
    expected = conditioned.expect(answers, normal.mean)
    for row, own in enumerate(seen):
        inverse = np.zeros((11, 11))
        inverse[np.ix_(own, own)] = np.linalg.inv(covariance[np.ix_(own, own)])
        total += inverse
        assert expected[row] == pytest.approx(normal.mean + covariance @ inverse @ (answers[row] - normal.mean))
        left = covariance - covariance @ inverse @ covariance
        assert conditioned.variances[row] == pytest.approx(left.diagonal(), abs=1e-9)
        assert conditioned.diagonals[row] == pytest.approx(inverse.diagonal(), abs=1e-9)
    assert conditioned.total == pytest.approx(total, abs=1e-8)


@given(SEEDS)
def test_any_pattern_of_answers_gives_scores_on_the_scale_and_shares_that_add_up(fitted, seed):
    rng = np.random.default_rng(seed)
    answers = rng.integers(rng.integers(1, 6), size=(rng.integers(1, 9), QUESTIONS))
    answers[rng.random(answers.shape) < rng.random()] = -1
    unasked = (answers < 0) & (rng.random(answers.shape) < 0.9)
    figures = ClassFigures(fitted.reference, SUBSCALES, answers, unasked)
    scores = figures.completion.scores(fitted.reference.spread)
    ordered = np.array([np.ones_like(scores.low), scores.low, scores.values, scores.high, 5 * np.ones_like(scores.low)])
    assert not (np.diff(ordered, axis=0) < -1e-9).any()
    shares = figures.distributions(figures.completion)
    assert shares.sum(axis=2) == pytest.approx(((answers >= 0) | unasked).astype(float))
    assert shares.sum(axis=0) == pytest.approx(figures.given + figures.predicted)
    assert (shares @ np.arange(5))[unasked] == pytest.approx(figures.completion.positions[unasked], abs=0.01)


def test_the_covariance_survives_empty_cells_and_constant_questions(sample):
    answers = np.where(np.random.default_rng(0).random(sample.shape) < 0.6, -1, sample)
    answers[:, 0], answers[:, 1] = 2, -1
    normal = fit_normal(answers, SUBSCALES.sizes)
    assert np.linalg.eigvalsh(normal.covariance)[0] > 0
    assert np.abs(normal.covariance - np.cov(sample.T))[2:, 2:].mean() < 0.08


def test_a_full_form_has_the_plain_means_and_no_doubt(fitted, fresh):
    full = short_and_full(fitted, fresh[:40], 0)[1]
    assert full.scores.values == pytest.approx([fresh[:40, s::3].mean() + 1 for s in range(3)])
    assert full.scores.variances == pytest.approx([fresh[:40, s::3].mean(axis=1).var(ddof=1) for s in range(3)])
    assert not full.scores.errors.any()
    assert not full.options.errors.any()


def test_a_class_that_has_moved_on_one_subscale_is_followed(fitted, fresh):
    errors = []
    for number, rows in enumerate(np.split(fresh, 20)):
        short, full = short_and_full(fitted, lowered(rows, SUBSCALES.members[number % 3]), number)
        errors.append((short.scores.values - full.scores.values)[number % 3])
    assert abs(np.mean(errors)) < 0.05
    assert np.sqrt(np.mean(np.square(errors))) < 0.1


@pytest.mark.parametrize("size", [15, 100])
def test_a_class_s_intervals_cover_its_full_forms(fitted, fresh, size):
    hits, rng = {"scores": [], "questions": [], "options": []}, np.random.default_rng(size)
    for number in range(30):
        rows = lowered(rng.choice(fresh, size), SUBSCALES.members[0] * (number % 2))
        short, full = short_and_full(fitted, rows, number)
        for name, found in hits.items():
            mine, truth = getattr(short, name), getattr(full, name)
            found += (np.abs(mine.values - truth.values) <= mine.half_widths + 1e-9)[mine.asked >= 5].tolist()
    assert {name: np.mean(found) > 0.9 for name, found in hits.items()} == dict.fromkeys(hits, True)


def test_everyone_gets_a_question_from_each_subscale_and_the_class_meets_them_all(fitted, sample, fresh):
    result = api.replay(fitted, fresh[:100])
    assert ((result.answers >= 0) @ SUBSCALES.members.T).all()
    assert (result.answers >= 0).any(axis=0).all()
    plain = api.tune(fitted, sample, api.Stopping(draws=False), subscales=SUBSCALES)
    assert result.asked.mean() <= api.replay(plain, fresh[:100]).asked.mean() + SUBSCALES.count


def test_the_papers_rule_draws_nothing(fitted, sample, fresh):
    paper = api.tune(fitted, sample, api.Stopping(confidence="posterior"), subscales=SUBSCALES)
    first, second = (replay(paper.predictor, paper.rule, fresh[:50], seed=seed).order for seed in (1, 2))
    assert (first == second).all()
    assert len(set(first[:, 0])) == 1


@pytest.mark.parametrize("aim", ["scores", "both"])
def test_aiming_at_scores_stops_when_they_are_known_and_their_intervals_hold(fitted, sample, fresh, aim):
    tuned = api.tune(fitted, sample, api.Stopping(aim=aim, precision=0.6), subscales=SUBSCALES)
    result, truth = api.replay(tuned, fresh[:300]), SUBSCALES.score(fresh[:300])
    completion = Completion(tuned.reference.normal, SUBSCALES, result.answers, result.answers < 0)
    scores = completion.scores(tuned.reference.spread)
    assert are_within(scores.low, scores.high, np.full(3, 0.6)).all()
    assert result.asked.mean() < 0.75 * QUESTIONS
    assert 0.86 < ((scores.low - 1e-9 <= truth) & (truth <= scores.high + 1e-9)).mean() < 0.96
    assert aim == "scores" or (result.confidence > 0.8)[result.asked < QUESTIONS].all()


@given(SEEDS)
def test_a_questions_gain_is_the_variance_that_it_takes_from_the_scores(seed):
    rng = np.random.default_rng(seed)
    normal, subscales = random_normal(rng, 9), Subscales.plain(np.full(9, 5), [0, 1, 2] * 3)
    goal, answers = ScoreGoal(normal, subscales, np.full(3, 1e-6), 1.6, None), np.full((1, 9), -1)
    answers[0, 0] = 2
    progress, covariance = goal.progress(answers, answers < 0), normal.covariance
    weights = progress.completion.weights()[0]

    def loss(asked):
        left = covariance - covariance[:, asked] @ np.linalg.inv(covariance[np.ix_(asked, asked)]) @ covariance[asked]
        return (weights @ left * weights).sum(axis=1) @ (1 / goal.totals)

    expected = [loss([0, 1, 2]) - loss([0, 1, 2, j]) for j in range(3, 9)]
    assert progress.gains(np.array([0]), np.array([[1, 2]]))[0, 3:] == pytest.approx(expected, abs=1e-7)


def test_item_analysis_equals_the_textbook(sample):
    def alpha(values):
        count = values.shape[1]
        return count / (count - 1) * (1 - values.var(axis=0).sum() / values.sum(axis=1).var())

    values = sample[:, ::3].astype(float)
    analysis, rests = analyse_items(values), [np.delete(values, j, axis=1) for j in range(8)]
    assert analysis.alpha == pytest.approx(alpha(values))
    assert analysis.alpha_without == pytest.approx([alpha(rest) for rest in rests])
    assert analysis.with_the_rest == pytest.approx(
        [np.corrcoef(values[:, j], rest.sum(axis=1))[0, 1] for j, rest in enumerate(rests)]
    )
    assert not analysis.looks_turned.any()


def test_missing_reversals_are_found_even_where_they_cancel_out(sample):
    is_turned = np.arange(8) >= 5
    values = np.where(is_turned, 4 - sample[:, ::3], sample[:, ::3]).astype(float)
    assert analyse_items(values).looks_turned.tolist() == is_turned.tolist()
    assert not analyse_items(np.random.default_rng(0).integers(5, size=(200, 8)).astype(float)).looks_turned.any()
