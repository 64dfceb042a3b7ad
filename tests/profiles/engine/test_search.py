"""The best fit on every seed, and a number of profiles that replicates."""

import numpy as np
import pytest

from profiles.engine import api
from profiles.engine.mixture.finding import em, likelihood
from profiles.engine.mixture.finding.categorical import CategoricalLikelihood
from profiles.engine.mixture.finding.optimum import estimate
from profiles.engine.mixture.finding.search import search_profiles
from tests.factories import correlated_answers, random_mixture


def test_every_seed_beats_the_best_of_many_plain_starts_on_a_long_form():
    answers = correlated_answers(200, np.random.default_rng(0), questions=40)
    coded = CategoricalLikelihood(answers, np.full(40, 5), 0)
    plain = em.climb(coded, coded.random_starts(40, 4, np.random.default_rng(0)), slack=100).objectives.max()
    assert min(estimate(coded, 4, starts=20, seed=seed).objective for seed in range(5)) > plain


def test_a_move_is_worth_what_estimating_again_would_gain():
    rng = np.random.default_rng(0)
    coded = CategoricalLikelihood(rng.integers(3, size=(60, 12)), np.full(12, 3), 1)
    groups = np.arange(60) % 2

    def counts(groups):
        return (np.eye(2)[groups].T @ coded.design)[None, :, None]

    def objective(groups):
        return ((counts(groups)[:, :, 0] + 1) * coded.maximise(None, counts(groups))).sum()

    joining, own = coded.moves(None, counts(groups))
    for row in range(0, 20, 2):
        worth = (joining[0, 1, 0] - joining[0, 0, 0] + own[0, 0]) @ coded.design[row]
        assert worth == pytest.approx(objective(np.where(np.arange(60) == row, 1, groups)) - objective(groups), abs=0.1)


def test_a_search_that_begins_on_a_sample_ends_at_the_same_fit(monkeypatch):
    rng = np.random.default_rng(0)
    truth = random_mixture(rng, 5, [4] * 12)
    answers = truth.sample(3000, rng)[0]
    whole = estimate(CategoricalLikelihood(answers, truth.sizes, 1), 5, starts=12, seed=0)
    monkeypatch.setattr(likelihood, "MOST_SEARCHED", 400)
    sampled = CategoricalLikelihood(answers, truth.sizes, 1)
    assert estimate(sampled, 5, starts=12, seed=0).objective == pytest.approx(whole.objective, abs=0.02)
    assert len(sampled.smaller.smaller.answers) <= 200


def test_smooth_traits_are_cut_only_as_finely_as_replicates_and_alike_on_every_seed():
    answers, sizes = correlated_answers(400, np.random.default_rng(1), questions=36, traits=4), np.full(36, 5)
    first, second = (search_profiles(answers, sizes, sizes > 2, seed=seed) for seed in (0, 1))
    assert (first.mixture.classify(answers) == second.mixture.classify(answers)).mean() > 0.97
    assert (min(first.stability) >= 0.6, first.mixture.weights.min() >= 0.05) == (True, True)
    better = [each for each in first.candidates if each.score > first.chosen.score]
    assert better
    assert {each.flaw for each in better} <= {"unstable", "small"}


def test_the_score_alone_decides_if_asked_and_says_that_it_is_still_rising():
    answers = correlated_answers(300, np.random.default_rng(1), questions=36, traits=6)
    fitted = api.fit(answers, profiles=range(1, 5), mixture="ordinal", starts=4, keep_unstable=True, calibrate=False)
    assert (fitted.profiles, fitted.chosen.flaw, fitted.is_still_rising) == (4, "unstable", True)
