from itertools import pairwise
from math import lgamma, log, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiles.engine.mixture.components import Mixture
from profiles.engine.mixture.finding import em, search
from profiles.engine.mixture.finding.candidates import find_flaw
from profiles.engine.mixture.finding.categorical import CategoricalLikelihood
from tests.factories import low_and_high, random_mixture

seeds = st.integers(0, 10_000)


def search_profiles(answers, sizes, **options):
    return search.search_profiles(answers, sizes, sizes > 2, mixture="categorical", **options)


def gappy_sample(seed, rows=60, sizes=(2, 3, 5, 4), profiles=3):
    rng = np.random.default_rng(seed)
    mixture = random_mixture(rng, profiles, sizes)
    answers = mixture.sample(rows, rng)[0]
    answers[rng.random(answers.shape) < 0.2] = -1
    return answers, mixture


def naive_joint(mixture, row):
    return [
        weight * prod(table[j][answer] for j, answer in enumerate(row) if answer >= 0)
        for weight, table in zip(mixture.weights, mixture.table, strict=True)
    ]


@given(seeds, st.sampled_from([0, 0.5, 1]))
def test_a_step_equals_the_textbook_one(seed, prior):
    answers, mixture = gappy_sample(seed)
    logs = np.log([[*table[table > 0], weight] for weight, table in zip(mixture.weights, mixture.table, strict=True)])
    stepped, objective = em.em_step(CategoricalLikelihood(answers, mixture.sizes, prior), logs[None])

    joint = np.array([naive_joint(mixture, row) for row in answers])
    shares = joint / joint.sum(axis=1, keepdims=True)
    expected = []
    for k in range(3):
        for j, size in enumerate(mixture.sizes):
            counts = np.array([shares[answers[:, j] == option, k].sum() + prior for option in range(size)])
            expected.extend(counts / counts.sum())
        expected.append((shares[:, k].sum() + prior) / (len(answers) + 3 * prior))
    np.testing.assert_allclose(np.exp(stepped).ravel(), expected, atol=1e-8)
    assert objective[0] == pytest.approx(np.log(joint.sum(axis=1)).sum() + prior * logs.sum())


@given(seeds, st.sampled_from([0, 1]))
def test_the_objective_never_falls(seed, prior):
    answers, mixture = gappy_sample(seed)
    likelihood = CategoricalLikelihood(answers, mixture.sizes, prior)
    start = likelihood.random_starts(4, 3, np.random.default_rng(seed))
    objectives = [em.climb(likelihood, start, cycles).objectives for cycles in range(1, 7)]
    assert all((later >= earlier - 1e-8).all() for earlier, later in pairwise(objectives))


@given(seeds)
def test_the_reported_likelihood_is_that_of_the_model(seed):
    answers, truth = gappy_sample(seed)
    found = search_profiles(answers, truth.sizes, profiles=[2], starts=2)
    assert found.chosen.log_likelihood == pytest.approx(sum(log(sum(naive_joint(found.mixture, r))) for r in answers))


def test_one_profile_is_scored_by_its_exact_marginal_likelihood():
    answers, truth = gappy_sample(3)
    exact = 0
    for j, size in enumerate(truth.sizes):
        counts = [int((answers[:, j] == option).sum()) for option in range(size)]
        exact += lgamma(size) - lgamma(size + sum(counts)) + sum(lgamma(1 + count) for count in counts)
    assert search_profiles(answers, truth.sizes, profiles=[1], prior=1).chosen.score == pytest.approx(exact)


@pytest.mark.parametrize(("profiles", "rows"), [(1, 400), (2, 400), (3, 400), (5, 3000)])
def test_the_true_number_of_profiles_is_chosen(profiles, rows):
    answers, truth = gappy_sample(profiles, rows, sizes=[2, 3, 4, 5] * 5, profiles=profiles)
    found = search_profiles(answers, truth.sizes, starts=10)
    assert found.mixture.profiles == profiles
    np.testing.assert_allclose(found.mixture.weights, np.sort(truth.weights)[::-1], atol=0.06)


def test_reruns_give_the_profiles_in_the_same_order():
    answers, truth = gappy_sample(5, 600, sizes=[4] * 15)
    first, again, other = (search_profiles(answers, truth.sizes, profiles=[3], seed=s).mixture for s in (0, 0, 1))
    np.testing.assert_array_equal(first.table, again.table)
    np.testing.assert_allclose(first.table, other.table, atol=0.01)


def test_no_complete_row_is_needed_and_long_forms_do_not_underflow():
    answers, truth = gappy_sample(2, 80, sizes=[9] * 500, profiles=2)
    assert (answers < 0).any(axis=1).all()
    found = search_profiles(answers, truth.sizes, profiles=[2], prior=0, starts=4)
    assert np.isfinite(found.chosen.log_likelihood)
    assert found.chosen.entropy > 0.99


def test_parameters_are_counted_per_question():
    answers, truth = gappy_sample(1, sizes=(2, 3, 5))
    assert search_profiles(answers, truth.sizes, profiles=[2], starts=1).chosen.parameters == 2 * (1 + 2 + 4) + 1


def test_no_option_has_probability_zero_under_the_default_prior():
    answers = np.zeros((30, 3), dtype=np.int8)
    assert search_profiles(answers, np.array([2, 2, 2])).mixture.table.min() > 0


def test_twins_and_tiny_profiles_are_passed_over():
    base = low_and_high()
    answers = base.sample(500, np.random.default_rng(0))[0]
    twins = Mixture(np.array([0.3, 0.3, 0.4]), base.table[[0, 0, 1]], base.sizes)
    tiny = Mixture(np.array([0.99, 0.01]), base.table, base.sizes)
    small = Mixture(np.array([0.5, 0.46, 0.04]), np.vstack([base.table, base.table[:1, :, [1, 0, 2]]]), base.sizes)
    answers = small.sample(500, np.random.default_rng(0))[0]
    assert [find_flaw(each, each.posterior(answers)) for each in (base, twins, tiny, small)] == [
        "",
        "twins",
        "tiny",
        "small",
    ]


def test_an_answer_outside_its_options_is_named():
    with pytest.raises(ValueError, match="Row 1, question 0 holds 2"):
        search_profiles(np.array([[0], [2]]), np.array([2]))
