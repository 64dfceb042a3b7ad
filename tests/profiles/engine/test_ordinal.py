"""The ordinal mixture, against naive references and on simulated data whose truth is known."""

from itertools import pairwise, product
from math import exp, log, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from profiles.engine import api
from profiles.engine.mixture.factors import fit_factors
from profiles.engine.mixture.finding import em
from profiles.engine.mixture.finding.ordinal import likelihood_like
from profiles.engine.mixture.finding.pilot import fit_pilot
from profiles.engine.mixture.finding.search import search_profiles
from profiles.engine.mixture.forecast import Forecast
from profiles.engine.mixture.style import check_style
from tests.factories import ordinal_mixture, random_mixture

seeds = st.integers(0, 10_000)
MIXED, ARE_SCALES = (5, 2, 7, 4, 5, 3, 4), (True, False, True, False, True, True, True)


def mixed_sample(seed, rows=60):
    rng = np.random.default_rng(seed)
    truth = ordinal_mixture(rng, 3, [-1, 1.5], MIXED, ARE_SCALES)
    answers = truth.sample(rows, rng)[0]
    answers[:, 1:][rng.random((rows, 6)) < 0.2] = -1
    return answers, truth


def naive_joint(mixture, row):
    def chance(k, s, j):
        odds = [mixture.styles.neutral[k, j, c] * exp(mixture.styles.tilts[s, j, c]) for c in range(mixture.sizes[j])]
        return odds[row[j]] / sum(odds)

    return np.array(
        [
            [
                w * v * prod(chance(k, s, j) for j in np.flatnonzero(row >= 0))
                for s, v in enumerate(mixture.style_weights)
            ]
            for k, w in enumerate(mixture.weights)
        ]
    )


def search(answers, truth, **options):
    return search_profiles(answers, truth.sizes, truth.styles.scales if truth.styles else truth.sizes > 2, **options)


def same_groups(found, true):
    shared = np.eye(found.max() + 1)[found].T @ np.eye(true.max() + 1)[true]
    return min(shared.max(axis=0).sum(), shared.max(axis=1).sum()) / len(true)


@given(seeds)
def test_the_posterior_and_the_searchs_likelihood_are_the_naive_ones(seed):
    answers, truth = mixed_sample(seed, 12)
    joint = np.array([naive_joint(truth, row) for row in answers])
    totals = joint.sum(axis=(1, 2))
    np.testing.assert_allclose(truth.posterior(answers), joint.sum(axis=2) / totals[:, None])
    likelihood = likelihood_like(truth, answers, 0)
    logs = likelihood.from_mixture(truth)
    assert em.expect(likelihood, logs)[1][0] == pytest.approx(np.log(totals).sum(), abs=0.02)
    np.testing.assert_allclose(likelihood.to_mixture(logs[0]).tables, truth.tables, atol=1e-9)


@given(seeds, st.sampled_from([0, 1]))
def test_the_objective_never_falls(seed, prior):
    answers, truth = mixed_sample(seed)
    likelihood = likelihood_like(truth, answers, prior)
    start = likelihood.random_starts(2, 3, np.random.default_rng(seed))
    objectives = [em.climb(likelihood, start, cycles).objectives for cycles in range(1, 5)]
    assert all((later >= earlier - 1e-6).all() for earlier, later in pairwise(objectives))


def test_a_general_optimiser_cannot_improve_on_em():
    answers, truth = mixed_sample(1, 200)
    likelihood = likelihood_like(truth, answers, 1)
    found = em.climb(likelihood, likelihood.from_mixture(truth))
    directions = np.diff(likelihood.random_starts(13, 3, np.random.default_rng(0)), axis=0)
    directions[:6] = np.diff([em.em_step(likelihood, found.logs + each)[0][0] for each in directions[:7]], axis=0)

    def loss(steps):
        return -em.expect(likelihood, likelihood.leap(found.logs, found.logs + np.tensordot(steps, directions, 1)))[1][
            0
        ]

    assert -minimize(loss, np.zeros(12)).fun < found.objectives[0] + 0.01


def test_the_expected_divergence_is_about_the_profile_alone():
    answers, truth = mixed_sample(2, 1)
    answers[0, 1:] = -1

    def information(questions):
        total, before = 0, naive_joint(truth, answers[0]).sum(axis=1)
        for options in product(*(range(MIXED[j]) for j in questions)):
            row = answers[0].copy()
            row[questions] = options
            after = naive_joint(truth, row).sum(axis=1)
            total += sum(a * log(a / after.sum() / (b / before.sum())) for a, b in zip(after, before, strict=True))
        return total / before.sum()

    gains = truth.believe(answers).gains(np.array([0]), np.array([[4]]))[0]
    np.testing.assert_allclose(gains[[1, 2, 6]], [information([4, j]) - information([4]) for j in (1, 2, 6)])


def test_parameters_are_counted_by_what_is_free():
    shared, of_profile, of_style = 4 + 1 + 6 + 3 + 4 + 2 + 3, 1 + 5 + 1 + 3, 1 + 1 + 1 + 2 + 3
    assert mixed_sample(0)[1].parameters == shared + 2 * of_profile + of_style


@pytest.mark.parametrize(("profiles", "tastes"), [(3, [0]), (4, [-1.5, 1.5]), (2, [-2.5, 0, 2.5]), (1, [-1.5, 1.5])])
def test_known_profiles_and_styles_are_recovered_and_none_is_invented(profiles, tastes):
    rng = np.random.default_rng(profiles)
    truth = ordinal_mixture(rng, profiles, tastes, [5] * 20 + [7] * 6 + [2] * 2)
    answers, members = truth.sample(700, rng)
    found = search(answers, truth, profiles=range(1, 6), starts=6).mixture
    assert (found.kind, found.profiles, len(found.style_weights)) == ("ordinal", profiles, len(tastes))
    assert same_groups(found.classify(answers), members) > 0.95
    styles = [each.joint_posterior(answers).sum(axis=1).argmax(axis=1) for each in (found, truth)]
    assert (styles[0] == styles[1]).mean() > 0.93


@pytest.mark.parametrize(("traits", "style"), [(1, 0), (2, 0), (5, 0), (5, 0.35)])
def test_strong_opinions_are_not_taken_for_a_style(traits, style):
    rng = np.random.default_rng(traits)
    opinions = 1.5 * rng.normal(size=(500, traits))[:, np.arange(25) % traits] + rng.normal(size=(500, 25))
    answers = np.digitize(opinions * np.exp(style * rng.choice([-1, 1], (500, 1))), [-1.6, -0.6, 0.4, 1.5])
    pilot = fit_pilot(answers.astype(np.int8), np.full(25, 5), np.ones(25, dtype=bool), 3, 1)
    assert (len(pilot.style_weights) > 1) == (style > 0)


def test_options_that_are_in_no_real_order_get_the_categorical_mixture():
    rng = np.random.default_rng(0)
    truth = random_mixture(rng, 3, [5] * 10)
    found = search(truth.sample(500, rng)[0], truth, profiles=range(1, 5), starts=4)
    assert (found.mixture.kind, found.mixture.profiles, found.held_out.better) == ("categorical", 3, "categorical")


def test_the_categorical_mixture_is_shown_to_have_found_styles():
    rng = np.random.default_rng(0)
    truth = ordinal_mixture(rng, 2, [-2.5, 2.5], [5] * 30, spread=0.6)
    answers = truth.sample(500, rng)[0]
    ordinal, categorical = (
        check_style(search(answers, truth, mixture=kind, profiles=[2], starts=6).mixture, answers, truth.sizes > 2)
        for kind in ("ordinal", "categorical")
    )
    assert (ordinal.kept > 0.9, ordinal.extremeness < 0.05, ordinal.is_much_style) == (True, True, False)
    assert (categorical.kept < 0.6, categorical.extremeness > 0.8, categorical.is_much_style) == (True, True, True)


def test_replicating_others_keeps_the_categorical_mixture_unless_the_ordinal_is_asked_for():
    answers, truth = mixed_sample(0, 20)
    options = [{"prior": 0}, {"calibrate": False}, {"prior": 0, "mixture": "ordinal"}]
    kinds = [api.fit(answers, truth.sizes, profiles=2, starts=2, **each).mixture.kind for each in options]
    assert kinds == ["categorical", "categorical", "ordinal"]


@pytest.mark.parametrize("questions", [12, 150])
def test_the_forecast_comes_to_the_full_forms_profile_however_strong_the_styles(questions):
    rng = np.random.default_rng(0)
    truth = ordinal_mixture(rng, 4, [-3, 0, 3], [5] * questions, spread=1.5)
    answers = truth.sample(600, rng)[0]
    forecast, shown = Forecast(truth, fit_factors(answers, truth.sizes)), answers.copy()
    for hidden, least in ((0, 0.995), (questions // 3, 0.8)):
        shown[:, :hidden] = -1
        believed = forecast.outlook(shown, truth.joint_scores(shown)).probabilities
        assert (believed.argmax(axis=1) == truth.classify(answers)).mean() >= least
