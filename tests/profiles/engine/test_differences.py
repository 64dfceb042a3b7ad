import numpy as np
import pytest
from scipy import stats

from profiles.engine.scores.differences import Estimate, Measure, count_share, find_differences


def estimate(values):
    return Estimate(values.mean(), 0, values.var(ddof=1), len(values), len(values), 1, (1, 5))


def test_one_measure_has_welchs_interval():
    rng = np.random.default_rng(0)
    first, second = rng.integers(2, 6, 30), rng.integers(1, 5, 18)
    (found,) = find_differences([Measure({0: estimate(first), 1: estimate(second)}, leads=True)])
    assert (found.higher, found.lower) == (0, 1)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    )
    assert estimate(first).wider_interval == pytest.approx(stats.t.interval(0.95, 29, first.mean(), stats.sem(first)))


@pytest.mark.parametrize(("groups", "size"), [(2, 5), (2, 30), (6, 12)])
def test_identical_groups_rarely_differ_anywhere_on_a_page(groups, size):
    rng, false = np.random.default_rng(groups * size), 0
    for _ in range(100):
        answers = rng.choice([1, 2, 3, 4, 5], (20, groups, size), p=[0.03, 0.07, 0.15, 0.3, 0.45])
        measures = [Measure(dict(enumerate(map(estimate, each))), leads=n < 4) for n, each in enumerate(answers)]
        shares = {side: count_share(int(rng.binomial(size, 0.3)), size) for side in range(groups)}
        false += any(each.is_clear for each in find_differences([*measures, Measure(shares, leads=True)]))
    assert false <= 6


def test_a_few_who_agree_prove_nothing():
    sides = {0: estimate(np.array([4, 4])), 1: estimate(np.array([3, 3]))}
    assert not find_differences([Measure(sides, leads=True)])[0].is_clear
