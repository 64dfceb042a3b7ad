from dataclasses import replace
from itertools import combinations
from math import log

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from profiles.engine.inference import assignment, likelihood_ratio
from profiles.engine.inference.held_out import FOLDS, cross_validate, mean_with_error
from profiles.engine.inference.likelihood_ratio import Ratio, RatioTest, bootstrap_ratio
from profiles.engine.mixture.finding.candidates import Candidate
from profiles.engine.mixture.finding.optimum import estimate
from profiles.engine.mixture.finding.ordinal import likelihood_like
from tests import factories


def simulate(kind, profiles, rows=300):
    rng, sizes = np.random.default_rng(3), [5, 5, 5, 4, 4, 2, 3, 5, 5, 5]
    if kind == "ordinal":
        mixture = factories.ordinal_mixture(rng, profiles, [-1.5, 1.5], sizes, spread=1.5)
    else:
        mixture = factories.random_mixture(rng, profiles, sizes)
    answers = mixture.sample(rows, rng)[0]
    answers[rng.random(answers.shape) < 0.1] = -1
    return mixture, answers


@pytest.mark.parametrize(("rows", "charged"), [(1, 7), (725, 7), (310.5, 11.2), (10**6, 7)])
def test_adjusted_bic_follows_from_the_stored_criteria(rows, charged):
    candidate = Candidate(2, -500, 7, None, 1000 + 2 * charged, 1000 + log(rows) * charged, 0.9, 0.4, 1, 1, "")
    assert candidate.adjusted_bic == pytest.approx(1000 + charged * log((rows + 2) / 24))
    assert np.isfinite(replace(candidate, bic=1e200, aic=1000).adjusted_bic)


@pytest.mark.parametrize("weights", [None, np.linspace(0.2, 1.8, 60)])
def test_held_out_likelihood_of_one_profile_is_that_of_the_other_folds_shares(weights):
    mixture, answers = simulate("categorical", 1, 60)
    folds, scores = np.random.default_rng(4).permutation(60) % FOLDS, np.zeros(60)
    for row, question in np.argwhere(answers >= 0):
        others = folds != folds[row]
        own = np.ones(others.sum()) if weights is None else weights[others] / weights[others].mean()
        column = answers[others, question]
        chosen, answered = own[column == answers[row, question]].sum(), own[column >= 0].sum()
        scores[row] += log((chosen + 1) / (answered + mixture.sizes[question]))
    [found] = cross_validate(mixture, answers, [1], prior=1, weights=weights, seed=4)
    assert found.log_likelihood == pytest.approx(np.average(scores, weights=weights))
    if weights is None:
        assert found.error == pytest.approx(scores.std(ddof=1) / 60**0.5)


def test_a_weighted_mean_varies_as_its_standard_error_says():
    rng = np.random.default_rng(0)
    means, errors = np.transpose([mean_with_error(rng.normal(5, 1, 200), rng.gamma(1, size=200)) for _ in range(800)])
    assert errors.mean() == pytest.approx(means.std(), rel=0.08)


@pytest.mark.parametrize("kind", ["categorical", "ordinal"])
def test_held_out_likelihood_stops_gaining_at_the_true_number(kind):
    mixture, answers = simulate(kind, 2)
    one, two, _four = cross_validate(mixture, answers, [1, 2, 4], prior=1)
    assert one.shortfall > 5 * one.shortfall_error
    assert two.shortfall <= two.shortfall_error


@pytest.mark.parametrize(("kind", "prior"), [("categorical", 0), ("categorical", 1), ("ordinal", 0), ("ordinal", 1)])
def test_the_ratio_test_finds_a_true_profile_and_no_spare_one(kind, prior):
    mixture, answers = simulate(kind, 2)
    true, spare = (bootstrap_ratio(mixture, answers, number, prior=prior, replicates=9) for number in (2, 3))
    assert true.p == 0.1
    assert spare.observed.statistic < 1.5 * max(each.statistic for each in spare.simulated)
    best = estimate(likelihood_like(mixture, answers, prior), 2, starts=12, seed=0).mixture
    assert true.observed.more == pytest.approx(best.log_likelihoods(answers).sum(), abs=0.2)


def test_observed_and_simulated_answers_get_one_search_and_the_same_gaps(monkeypatch):
    mixture, answers = simulate("ordinal", 2)
    searched = []

    def record(null, rows, prior, rng):
        searched.append((null, rows, prior))
        return Ratio(0, len(searched))

    monkeypatch.setattr(likelihood_ratio, "search_ratio", record)
    test = bootstrap_ratio(mixture, answers, 3, prior=2, replicates=3)
    nulls, samples, priors = zip(*searched, strict=True)
    assert test == RatioTest(Ratio(0, 1), (Ratio(0, 2), Ratio(0, 3), Ratio(0, 4)))
    assert (len(set(nulls)), nulls[0].profiles, len(nulls[0].style_weights), set(priors)) == (1, 2, 2, {2})
    assert (samples[0] == answers).all()
    assert all(((rows < 0) == (answers < 0)).all() for rows in samples)
    assert len({rows.tobytes() for rows in samples}) == 4


def test_p_counts_the_observed_sample_and_ties():
    assert RatioTest(Ratio(0, 2), (Ratio(0, 1), Ratio(5, 7 - 1e-9), Ratio(0, 3), Ratio(0, -1))).p == 3 / 5


def test_adjusted_rand_agrees_with_scikit_learn_and_with_weighted_pairs():
    rng = np.random.default_rng(0)
    first, weights = rng.integers(3, size=60), rng.gamma(2, size=60)
    second = np.where(rng.random(60) < 0.6, first, rng.integers(4, size=60))

    def index(weights):
        return assignment.adjusted_rand(assignment.cross_tabulate(first, second, (3, 4), weights), weights)

    assert index(np.ones(60)) == pytest.approx(adjusted_rand_score(first, second))
    pairs = np.array(list(combinations(range(60), 2))).T
    together = [labels[pairs[0]] == labels[pairs[1]] for labels in (first, second)]
    one, other, both = np.average([*together, together[0] & together[1]], axis=1, weights=weights[pairs].prod(axis=0))
    assert index(weights) == pytest.approx((both - one * other) / ((one + other) / 2 - one * other))


def test_matching_keeps_the_most_together_and_not_the_largest_cell():
    assert assignment.match_profiles(np.array([[10.0, 9, 0], [8, 0, 0], [0, 0, 0]])) == [(0, 1), (1, 0)]


def test_average_posteriors_and_odds_by_hand():
    posterior = np.array([[0.9, 0.1, 0], [0.6, 0.3, 0.1], [0, 1, 0]])
    averages = assignment.average_posteriors(posterior, np.array([2.0, 1, 1]))
    np.testing.assert_allclose(averages, [[0.8, 0.5 / 3, 0.1 / 3], [0, 1, 0], [np.nan] * 3])
    np.testing.assert_allclose(assignment.odds_of_correct(averages, np.array([0.4, 0.5, 0.1])), [6, np.nan, np.nan])
