"""Bivariate residuals and their tests, against naive references and on simulated answers."""

from itertools import combinations

import numpy as np
import pytest

from profiles.engine.core.questioning import Rule
from profiles.engine.core.replay import replay
from profiles.engine.inference import dependence
from profiles.engine.inference.contrasts import POSITION, Contrasts, sum_leftovers
from profiles.engine.inference.dependence import find_dependence
from profiles.engine.mixture.components import Mixture
from tests.factories import ordinal_mixture, random_mixture
from tests.profiles.engine.test_standard_errors import fit_near, small_mixture, with_gaps


@pytest.fixture(params=["adjusted", "bounded"])
def either_variance(request, monkeypatch):
    if request.param == "bounded":
        monkeypatch.setattr(dependence, "MOST_ADJUSTED_PARAMETERS", 0)


def check(truth, answers, weights=None):
    return find_dependence(fit_near(truth, answers, 1, weights), answers, truth.sizes > 2, weights)


def test_on_complete_forms_the_residual_is_pearsons_statistic_over_its_degrees_of_freedom():
    truth = small_mixture("categorical")
    answers = truth.sample(500, np.random.default_rng(0))[0]
    mixture = fit_near(truth, answers, 0)
    pairs = find_dependence(mixture, answers, truth.sizes > 2)
    assert sorted(map(tuple, pairs.questions)) == list(combinations(range(5), 2))
    for (a, b), residual in zip(pairs.questions, pairs.residuals, strict=True):
        expected = 500 * (mixture.table[:, a, : truth.sizes[a]].T * mixture.weights) @ mixture.table[:, b]
        expected = expected[:, : truth.sizes[b]]
        observed = np.zeros_like(expected)
        np.add.at(observed, (answers[:, a], answers[:, b]), 1)
        freedom = (truth.sizes[a] - 1) * (truth.sizes[b] - 1)
        assert residual == pytest.approx(((observed - expected) ** 2 / expected).sum() / freedom, rel=1e-2, abs=1e-3)


def test_a_residual_is_the_numerical_derivative_of_the_likelihood_by_an_association():
    rng, mixture = np.random.default_rng(0), small_mixture("ordinal")
    answers, weights = with_gaps(mixture, 60, rng), rng.random(60)
    contrasts, posterior = Contrasts(mixture, mixture.sizes > 2), mixture.joint_posterior(answers).reshape(60, -1)
    sums = sum_leftovers(contrasts, answers, posterior, weights)
    tables = mixture.tables.reshape(4, 6, 5)
    # The position on question 4, with option 1 of question 2.
    position, option = contrasts.rising[4], mixture.sizes[:2].sum() + 1
    centred = np.arange(5) - (tables[:, 4] @ np.arange(5))[:, None], (np.arange(5) == 1) - tables[:, 2, [1]]

    def log_likelihoods(association):
        joint = tables[:, 4, :, None] * tables[:, 2, None] * np.exp(association * np.einsum("ma,mb->mab", *centred))
        joint /= joint.sum(axis=(1, 2), keepdims=True)
        for row in answers:
            seen = [np.ones(5) if answer < 0 else np.eye(5)[answer] for answer in row]
            rest = np.prod([tables[:, j] @ seen[j] for j in (0, 1, 3, 5)], axis=0)
            yield np.log(
                np.outer(mixture.weights, mixture.style_weights).ravel() @ (rest * (seen[4] @ joint @ seen[2]))
            )

    numerical = (np.array([*log_likelihoods(1e-5)]) - [*log_likelihoods(-1e-5)]) / 2e-5
    assert contrasts.residuals(answers, posterior, [position], [option])[:, 0] == pytest.approx(numerical, abs=1e-6)
    assert sums.residuals[position, option] == pytest.approx(weights @ numerical)
    assert sums.variances[position, option] >= weights**2 @ numerical**2
    assert sums.rows[4, 2] == ((answers[:, 4] >= 0) & (answers[:, 2] >= 0)).sum()


@pytest.mark.usefixtures("either_variance")
@pytest.mark.parametrize("sign", [1, -1])
def test_a_planted_pair_comes_first_with_its_direction(sign):
    rng = np.random.default_rng(1)
    truth = ordinal_mixture(rng, 2, [-1, 1], (5,) * 12)
    answers = with_gaps(truth, 800, rng)
    copies = (rng.random(800) < 0.5) & (answers[:, 3] >= 0)
    answers[copies, 8] = 2 + sign * (answers[copies, 3] - 2)
    pairs = check(truth, answers)
    assert pairs.questions[pairs.adjusted < 0.01].tolist() == [[3, 8]]
    assert pairs.options[0].tolist() == [POSITION, POSITION]
    assert sign * pairs.z[0] > 4 and 0.2 < sign * pairs.correlations[0] < 0.6


def test_dependence_that_has_no_trend_is_found_by_its_options():
    rng = np.random.default_rng(2)
    truth = random_mixture(rng, 2, (5,) * 10, 4)
    answers = truth.sample(1000, rng)[0]
    answers[(answers[:, 0] == 2) & (rng.random(1000) < 0.6), 1] = 2
    pairs = check(truth, answers)
    assert (pairs.questions[0].tolist(), pairs.options[0].tolist()) == ([0, 1], [2, 2]) and pairs.adjusted[0] < 0.001


@pytest.mark.usefixtures("either_variance")
@pytest.mark.parametrize("cause", ["adaptive", "routed", "weighted"])
def test_selection_makes_up_no_dependence_even_in_a_large_sample(cause):
    rng = np.random.default_rng(3)
    truth = ordinal_mixture(rng, 3, [-1, 1], (4,) * 9)
    answers, weights = truth.sample(8000, rng)[0], None
    if cause == "adaptive":
        answers[500:] = replay(truth, Rule(threshold=0.9, longest_chunk=1), answers[500:]).answers
    elif cause == "routed":
        answers[answers[:, 0] != answers[:, 1], 2] = -1
        answers[answers[:, 3] < 3, 4:7] = -1
    else:
        chances = np.where(answers[:, 0] == answers[:, 1], 1, 0.25)
        kept = rng.random(8000) < chances
        answers, weights = answers[kept], 1 / chances[kept] / (1 / chances[kept]).mean()
        assert check(truth, answers).adjusted[0] < 1e-6
    pairs = check(truth, answers, weights)
    assert pairs.adjusted[0] > 0.05 and pairs.residuals.max() < 5


def test_on_a_short_form_the_statistic_is_standard_normal_though_the_plain_residual_is_far_too_small():
    rng = np.random.default_rng(4)
    truth = Mixture(np.array([0.6, 0.4]), np.array([[[0.8, 0.2]] * 4, [[0.25, 0.75]] * 4]), np.full(4, 2))
    results = [check(truth, truth.sample(600, rng)[0]) for _ in range(50)]
    assert 0.85 < np.std([pairs.z for pairs in results]) < 1.12
    assert np.mean([pairs.residuals for pairs in results]) < 0.4
