import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiles.engine.core.arrays import entropy, one_hot
from profiles.engine.mixture.calibrated import Calibrated, Calibration
from profiles.engine.mixture.factors import fit_factors
from profiles.engine.mixture.finding.search import search_profiles
from profiles.engine.mixture.forecast import Forecast
from tests.factories import correlated_answers, random_mixture

SIZES = np.array([5, 3, 2, 5, 4, 5, 2, 5, 5, 3, 5, 5])
seeds = st.integers(0, 10_000)


@pytest.fixture(scope="module")
def answers():
    return np.minimum(correlated_answers(3000, np.random.default_rng(0), questions=12), SIZES - 1).astype(np.int8)


@pytest.fixture(scope="module")
def forecast(answers):
    return Forecast(
        search_profiles(answers, SIZES, SIZES > 2, mixture="categorical", profiles=[4], starts=4).mixture,
        fit_factors(answers, SIZES),
    )


def partly(answers, seed, most=9):
    rng = np.random.default_rng(seed)
    row = answers[rng.integers(len(answers))].copy()
    row[rng.permutation(len(row))[rng.integers(most) :]] = -1
    return row


def dense_conditional(factors, row):
    """The textbook conditioning of one Gaussian over all one-hot cells."""
    questions, width = factors.marginals.shape
    mean, loadings = factors.marginals.ravel(), factors.loadings.reshape(questions * width, -1)
    covariance = loadings @ loadings.T
    for j, shares in enumerate(factors.marginals):
        covariance[j * width : (j + 1) * width, j * width : (j + 1) * width] = np.diag(shares) - np.outer(
            shares, shares
        )
    known = np.repeat(row >= 0, width)
    gain = covariance[:, known] @ np.linalg.pinv(covariance[np.ix_(known, known)], rcond=1e-10)
    cells = one_hot(row[None], width).ravel()
    return mean + gain @ (cells - mean)[known], covariance - gain @ covariance[known]


@given(seed=seeds)
def test_the_forecast_equals_sampling_the_dense_gaussian(answers, forecast, seed):
    row, mixture = partly(answers, seed), forecast.mixture
    mean, covariance = dense_conditional(forecast.factors, row)
    logs = np.log(np.where(mixture.table > 0, mixture.table, 1)).reshape(4, -1).T
    scores = np.random.default_rng(seed).multivariate_normal(
        mean @ logs + np.log(mixture.weights), logs.T @ covariance @ logs, size=20_000
    )
    found = forecast.outlook(row[None], mixture.joint_scores(row[None])).probabilities[0]
    np.testing.assert_allclose(found, np.bincount(scores.argmax(axis=1), minlength=4) / 20_000, atol=0.04)


@given(seed=seeds)
def test_predictions_are_the_conditional_means_as_distributions(answers, forecast, seed):
    row = partly(answers, seed, most=4)
    predicted = forecast.factors.predict(row[None])[0]
    expected = dense_conditional(forecast.factors, row)[0].reshape(predicted.shape)
    plain = (row < 0) & (expected >= 0.03 * forecast.factors.marginals - 1e-12).all(axis=1)
    np.testing.assert_allclose(predicted[plain], expected[plain], atol=1e-6)
    np.testing.assert_allclose(predicted.sum(axis=1), 1)
    assert ((predicted > 0) == (np.arange(5) < SIZES[:, None])).all()


def test_the_approximate_choice_gains_nearly_as_much_as_the_exact_best(answers, forecast):
    predictor, chosen, best = Calibrated(forecast, Calibration()), 0, 0
    for seed in range(30):
        row = partly(answers, seed)
        chances, exact = predictor.predict(row[None])[0], np.zeros(len(row))
        for j in np.flatnonzero(row < 0):
            supposed = np.tile(row, (SIZES[j], 1))
            supposed[:, j] = np.arange(SIZES[j])
            after, weights = predictor.believe(supposed).probabilities, chances[j, : SIZES[j]]
            exact[j] = entropy(weights @ after) - weights @ entropy(after)
        gains = predictor.believe(row[None]).gains(np.array([0]), np.empty((1, 0), dtype=int))[0]
        chosen, best = chosen + exact[np.where(row < 0, gains, -1).argmax()], best + exact.max()
    assert chosen > 0.9 * best


def test_a_full_form_is_certain_and_a_skipped_question_stays_unknown(answers, forecast):
    predictor, full = Calibrated(forecast, Calibration()), answers[:200]
    assert (predictor.believe(full).probabilities == np.eye(4)[forecast.mixture.classify(full)]).all()
    gappy = np.where(np.arange(12) < 3, full, -1)
    assert predictor.believe(gappy).probabilities.max() < 1


def test_independent_answers_get_next_to_no_loadings():
    rng = np.random.default_rng(0)
    answers = random_mixture(rng, 1, [4] * 20, concentration=5).sample(300, rng)[0]
    factors = fit_factors(answers, np.full(20, 4))
    shown = np.where(np.arange(20) < 10, answers, -1)
    assert np.abs(factors.predict(shown) - factors.marginals)[:, 10:].mean() < 0.02
