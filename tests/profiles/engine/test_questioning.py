from itertools import product
from math import log, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiles.engine.core.questioning import NO_QUESTION, Rule, assess, choose_chunks
from profiles.engine.core.replay import replay
from profiles.engine.mixture.components import Mixture
from tests.factories import low_and_high, random_mixture

seeds = st.integers(0, 10_000)
shapes = st.lists(st.integers(2, 4), min_size=5, max_size=7)


def joint(mixture, known):
    return np.array(
        [w * prod(t[j][c] for j, c in known.items()) for w, t in zip(mixture.weights, mixture.table, strict=True)]
    )


def brute_force_gain(mixture, known, chunk, question):
    """Each possible answer's KL divergence from the distribution before it, weighted by its probability."""
    total = 0
    for earlier in product(*(range(mixture.sizes[j]) for j in chunk)):
        supposed = known | dict(zip(chunk, earlier, strict=True))
        before = joint(mixture, supposed)
        for option in range(mixture.sizes[question]):
            after = joint(mixture, supposed | {question: option})
            pairs = zip(after / after.sum(), before / before.sum(), strict=True)
            total += after.sum() / joint(mixture, known).sum() * sum(p * log(p / q) for p, q in pairs)
    return total


def partly_answered(seed, sizes, profiles):
    rng = np.random.default_rng(seed)
    mixture = random_mixture(rng, profiles, sizes, concentration=3)
    answers = mixture.sample(1, rng)[0]
    answers[0, rng.permutation(len(sizes))[rng.integers(3) :]] = -1
    return mixture, answers, {j: int(c) for j, c in enumerate(answers[0]) if c >= 0}


@given(seeds, shapes, st.integers(2, 4), st.integers(0, 2))
def test_gains_equal_the_brute_force_expected_kl(seed, sizes, profiles, length):
    mixture, answers, known = partly_answered(seed, sizes, profiles)
    free = [j for j in range(len(sizes)) if j not in known]
    chunk, rest = free[:length], free[length:]
    gains = mixture.believe(answers).gains(np.array([0]), np.array([chunk], dtype=int))[0]
    assert gains[rest] == pytest.approx([brute_force_gain(mixture, known, chunk, j) for j in rest], abs=1e-9)


@given(seeds, shapes, st.integers(2, 4))
def test_each_question_of_a_chunk_is_the_brute_force_best(seed, sizes, profiles):
    mixture, answers, known = partly_answered(seed, sizes, profiles)
    chosen = choose_chunks(assess(mixture, Rule(), answers, answers < 0, np.zeros(1)), np.array([0]))[0]
    chunk = [int(j) for j in chosen if j != NO_QUESTION]
    assert 1 <= len(chunk) <= 4
    for slot, question in enumerate(chunk):
        free = [j for j in range(len(sizes)) if j not in known and j not in chunk[:slot]]
        assert question == max(free, key=lambda j: brute_force_gain(mixture, known, chunk[:slot], j))


def test_near_duplicates_do_not_share_a_page():
    first, second = [0.97, 0.97, 0.03, 0.03], [0.85, 0.15, 0.85, 0.15]
    yes = np.array([first, first, second, *[[0.5] * 4] * 5]).T
    mixture = Mixture(np.full(4, 0.25), np.stack([yes, 1 - yes], axis=2), np.full(8, 2))
    answers = np.full((1, 8), -1)
    chunk = choose_chunks(
        assess(mixture, Rule(0.95, longest_chunk=2), answers, answers < 0, np.zeros(1)), np.array([0])
    )
    assert chunk.tolist() == [[0, 2]]


def test_nobody_is_stopped_before_answering():
    mixture = low_and_high(weights=(0.9, 0.1))
    result = replay(mixture, Rule(), mixture.sample(50, np.random.default_rng(0))[0])
    assert result.asked.min() >= 1


def test_one_profile_is_asked_in_full():
    mixture = random_mixture(np.random.default_rng(0), 1, [3] * 9)
    result = replay(mixture, Rule(), mixture.sample(5, np.random.default_rng(0))[0])
    assert (result.asked.tolist(), result.pages.tolist(), result.passed.any()) == ([9] * 5, [3] * 5, False)


@given(seeds, st.sampled_from([1, 4]))
def test_a_replay_stops_past_the_threshold_or_at_the_end(seed, longest):
    rng = np.random.default_rng(seed)
    mixture = random_mixture(rng, 3, [2, 3, 5] * 4, concentration=4)
    recorded = mixture.sample(20, rng)[0]
    recorded[rng.random(recorded.shape) < 0.2] = -1
    result = replay(mixture, Rule(longest_chunk=longest), recorded)

    np.testing.assert_allclose(result.probabilities, mixture.posterior(result.answers))
    assert (result.passed == (result.confidence > 0.8)).all()
    assert (result.answers == recorded)[~result.passed].all()
    assert ((result.pages <= result.asked) & (result.asked <= longest * result.pages)).all()
    for row, order in enumerate(result.order):
        assert sorted(order[order >= 0]) == np.flatnonzero(result.answers[row] >= 0).tolist()
        alone = replay(mixture, Rule(longest_chunk=longest), recorded[row : row + 1])
        assert alone.order[0].tolist() == order.tolist()
