import json

import numpy as np
import pytest

from benchmarks.generations import simulate
from profiles.engine import api
from profiles.engine.core.replay import replay
from profiles.engine.mixture.monitoring import find_drift
from profiles.engine.mixture.stopping import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.registry import read_model, write_model
from profiles.families.scoring import describe_subscales
from tests.factories import as_responses, correlated_answers

OPTIONS = {"profiles": 5, "starts": 4}


@pytest.fixture(scope="module")
def sample():
    return as_responses(correlated_answers(1000, np.random.default_rng(1), questions=36))


@pytest.fixture(scope="module")
def model(sample):
    return api.fit(sample.answers, subscales=describe_subscales(sample.questions), **OPTIONS)


@pytest.fixture(scope="module")
def fresh():
    return correlated_answers(1500, np.random.default_rng(2), questions=36)


def agreement(model, result, recorded):
    return (result.profile == model.mixture.classify(recorded)).mean()


def test_confidence_is_true_for_new_respondents_where_the_raw_posterior_is_not(model, fresh):
    ours, raw = (replay(predictor, model.rule, fresh) for predictor in (model.predictor, model.mixture))
    assert agreement(model, ours, fresh) >= 0.8
    assert ours.confidence.mean() == pytest.approx(agreement(model, ours, fresh), abs=0.03)
    assert raw.confidence.mean() > agreement(model, raw, fresh) + 0.05
    assert ours.asked.mean() < 18


def test_the_dry_run_foretells_new_respondents(model, fresh):
    run, result = model.validation.dry_run, replay(model.predictor, model.rule, fresh)
    assert run.asked == pytest.approx(result.asked.mean(), rel=0.15)
    assert run.agreement == pytest.approx(agreement(model, result, fresh), abs=0.04)
    assert sum(run.histogram) == run.rows == 1000
    assert sum(run.ask_rates) == pytest.approx(run.asked, abs=0.01)
    assert abs(run.progress_bias) < 0.5
    at_eight = [np.interp(8, *np.array(c).T) for c in (run.adaptive_curve, run.fixed_curve, run.random_curve)]
    assert at_eight == sorted(at_eight, reverse=True)


def test_predictions_beat_the_mixtures(model, fresh):
    shown = np.where(np.arange(36) < 12, fresh, -1)
    ours, mixtures = (
        ((p.predict(shown) @ np.arange(5) - fresh)[:, 12:] ** 2).mean() for p in (model.predictor, model.mixture)
    )
    assert ours < 0.9 * mixtures


def test_lengths_and_subscales_are_kept_and_the_maximum_is_no_pass(model, sample, fresh):
    stopping = Stopping(threshold=0.9, minimum=7, maximum=10, per_subscale=2)
    tuned = api.tune(model, sample.answers, stopping, subscales=[j % 3 for j in range(36)])
    result = replay(tuned.predictor, tuned.rule, fresh)
    assert (result.asked.min(), result.asked.max()) == (7, 10)
    assert (result.answers >= 0).reshape(-1, 12, 3).sum(axis=1).min() == 2
    assert (result.passed == (result.confidence > 0.9)).all()
    assert not tuned.judge(result.answers).clear[~result.passed].any()
    assert tuned.validation.dry_run.capped == pytest.approx(1 - tuned.validation.dry_run.passed)


@pytest.mark.parametrize("rows", [6, 30, 50])
def test_too_few_rows_ask_in_full(sample, fresh, rows):
    model = api.fit(sample.answers[:rows], sample.sizes, profiles=2)
    result = replay(model.predictor, model.rule, fresh[:20])
    assert model.validation.missing_rows == 60 - rows
    assert (result.asked.min(), result.passed.any(), result.confidence.min()) == (36, False, 1)


def test_adaptive_rows_count_for_the_mixture_alone(sample):
    model = api.fit(sample.answers, adaptive=np.arange(1000) >= 40, **OPTIONS)
    alone = api.tune(model, sample.answers[:40], Stopping())
    assert (model.rows, model.validation.dry_run.rows, model.validation.missing_rows) == (1000, 40, 20)
    np.testing.assert_allclose(model.predictor.forecast.factors.marginals, alone.predictor.forecast.factors.marginals)


def test_awkward_questions_do_not_break_a_fit(sample):
    answers = sample.answers[:200, :8].copy()
    answers[:, 0], answers[:, 1], answers[1:, 2] = 0, answers[:, 3], -1
    model = api.fit(answers, [5] * 8, profiles=3, prior=0, starts=3)
    assert np.isfinite(replay(model.predictor, model.rule, sample.answers[:50, :8]).probabilities).all()


def test_a_stored_model_behaves_the_same(model, sample, fresh):
    again = read_model(json.loads(json.dumps(write_model(MixtureModel(sample.questions, model))))).fitted
    before, after = (replay(each.predictor, each.rule, fresh[:100]) for each in (model, again))
    assert (before.order == after.order).all(axis=1).mean() > 0.97
    assert again.validation.dry_run.agreement == model.validation.dry_run.agreement


def test_drift_is_found_only_where_there_is_some(model, fresh):
    groups = [*np.split(fresh[:1000], 10), np.random.default_rng(0).integers(5, size=(100, 36), dtype=np.int8)]
    groups.append(fresh[model.mixture.classify(fresh) == 0][:100])
    found = [
        find_drift(model.mixture, model.validation.dry_run, replay(model.predictor, model.rule, g)) for g in groups
    ]
    assert [bool(each) for each in found] == [False] * 10 + [True] * 2


def test_five_generations_of_collecting_and_refitting_keep_the_claim_true():
    figures = simulate(as_responses(correlated_answers(2400, np.random.default_rng(3))), 0, seed=0, profiles=3)
    assert figures[:, 1].min() >= 0.8
    assert (figures[:, 2] - figures[:, 1]).max() < 0.04
