"""The public functions on arrays, whether options count from 0 or from 1."""

import numpy as np
import pandas as pd
import pytest

from profiles.engine import api
from tests.factories import low_and_high

pytestmark = pytest.mark.filterwarnings("error")
POSITIONS = low_and_high(6).sample(90, np.random.default_rng(0))[0]
POSITIONS[0, :2] = -1
CODES = np.where(POSITIONS < 0, np.nan, POSITIONS + 1)
OPTIONS = {"profiles": 2, "starts": 2, "mixture": "categorical"}


@pytest.fixture(scope="module")
def fits():
    return api.fit(POSITIONS, **OPTIONS), api.fit(CODES, **OPTIONS)


def test_codes_from_one_give_the_same_fit_and_no_further_option(fits):
    from_zero, from_one = fits
    assert from_one.mixture.parameters == 25
    assert np.array_equal(from_one.mixture.table, from_zero.mixture.table)
    assert from_one.validation.dry_run == from_zero.validation.dry_run
    assert np.array_equal(api.fit(CODES, [3] * 6, check=False, **OPTIONS).mixture.table, from_zero.mixture.table)


def test_tune_replay_and_simulate_count_as_the_fit_did(fits):
    stopping = api.Stopping(confidence="posterior")
    from_zero, from_one = api.tune(fits[0], POSITIONS, stopping), api.tune(fits[1], CODES, stopping)
    zeros, ones = api.replay(from_zero, POSITIONS), api.replay(from_one, CODES)
    assert np.array_equal(ones.probabilities, zeros.probabilities)
    assert np.array_equal(ones.answers, np.where(zeros.answers < 0, -1, zeros.answers + 1))
    assert np.array_equal(api.simulate(from_one, 50)[0], api.simulate(from_zero, 50)[0] + 1)
    high = (POSITIONS > 0).all(axis=1)
    assert api.replay(from_zero, POSITIONS[high]).answers.max() == 2
    with pytest.raises(ValueError, match=r"holds 0; expected -1 for missing or 1 to 3"):
        api.replay(from_one, POSITIONS)


def test_an_option_that_nobody_chose_is_never_added_silently():
    answers = np.column_stack([POSITIONS[:, :5], np.maximum(POSITIONS[:, 5], 1)])
    with pytest.warns(UserWarning, match="Question 5 is given the options 0 to 2, though only 2 were chosen"):
        api.fit(answers, check=False, **OPTIONS)
    assert api.fit(np.maximum(answers, 1), [3] * 6, check=False, **OPTIONS).first_code == 0


def test_results_print_short(fits):
    fitted = fits[0]
    results = fitted, fitted.mixture, fitted.validation, api.replay(fitted, POSITIONS), fitted.judge(POSITIONS)
    assert max(len(repr(each)) for each in results) < 200
    assert "categorical, 6 questions" in repr(fitted)


def test_a_frame_of_nullable_integers_and_a_list_of_flags_are_read():
    gaps = np.eye(*CODES.shape, dtype=bool)
    frame = pd.DataFrame(CODES).astype("Int64").mask(gaps)
    fitted = api.fit(frame, adaptive=[False] * len(frame), check=False, **OPTIONS)
    plain = api.fit(np.where(gaps, -1, CODES), check=False, **OPTIONS)
    assert np.array_equal(fitted.mixture.table, plain.mixture.table)
