from dataclasses import replace

import numpy as np
import pytest

from profiles.engine import api
from profiles.engine.core.weights import Weighting
from profiles.engine.mixture.finding import likelihood
from profiles.engine.mixture.finding.candidates import find_flaw
from profiles.engine.mixture.finding.categorical import CategoricalLikelihood
from profiles.engine.mixture.finding.search import search_profiles
from profiles.engine.mixture.style import check_style
from profiles.engine.quiz.shift import ClassMarks
from profiles.engine.scores.differences import Measure, find_differences, measure_share, pick
from profiles.engine.scores.figures import ClassFigures, Reference
from profiles.engine.scores.normal import fit_normal
from profiles.engine.scores.subscales import Subscales
from profiles.families.mixture_data import write_fitted
from tests.factories import correlated_answers, ladder_marks, low_and_high, ordinal_mixture, small_quiz

QUICK = {"profiles": 2, "starts": 4, "calibrate": False}


def biased(rows, rng, questions=8):
    """Profile 1 is 60% of the population, and a quarter as likely to answer."""
    answers, profiles = low_and_high(questions, (0.15 / 0.55, 0.4 / 0.55)).sample(rows, rng)
    return answers, profiles, np.where(profiles == 0, 4.0, 1)


@pytest.mark.parametrize("kind", ["categorical", "ordinal"])
def test_whole_weights_give_the_estimates_of_repeated_rows(kind):
    rng = np.random.default_rng(0)
    answers, _, weights = biased(200, rng)
    answers[rng.random(answers.shape) < 0.1] = -1
    counts = weights.astype(int) * rng.integers(0, 3, 200)
    weighted = api.fit(answers, weights=counts, prior=0, mixture=kind, **QUICK)
    repeated = api.fit(answers.repeat(counts, axis=0), prior=0, mixture=kind, **QUICK)
    np.testing.assert_allclose(weighted.mixture.weights, repeated.mixture.weights, atol=1e-4)
    np.testing.assert_allclose(weighted.mixture.table, repeated.mixture.table, atol=1e-4)
    assert weighted.rows == (counts > 0).sum()
    assert weighted.chosen.log_likelihood / weighted.rows == pytest.approx(
        repeated.chosen.log_likelihood / repeated.rows
    )
    assert weighted.chosen.entropy == pytest.approx(repeated.chosen.entropy, abs=1e-4)


def test_equal_weights_are_no_weights_and_a_row_of_weight_0_was_never_there():
    answers = biased(120, np.random.default_rng(0))[0]
    weighted = api.fit(answers, weights=np.where(np.arange(120) < 100, 0.3, 0), profiles=[1, 2], starts=4)
    assert write_fitted(weighted) == write_fitted(api.fit(answers[:100], profiles=[1, 2], starts=4))
    assert weighted.weighting is None


@pytest.mark.parametrize("factor", [1e-300, 1000, 1e300])
def test_the_scale_of_the_weights_does_not_matter(factor):
    answers, _, weights = biased(100, np.random.default_rng(0))
    first, second = (api.fit(answers, weights=each, **QUICK) for each in (weights, weights * factor))
    np.testing.assert_allclose(first.mixture.table, second.mixture.table, atol=1e-9)
    assert first.chosen.score == pytest.approx(second.chosen.score)


def test_a_biased_sample_gives_the_populations_shares_and_means():
    answers, _, weights = biased(1000, np.random.default_rng(1))
    fitted = api.fit(answers, weights=weights, profiles=[1, 2, 3], starts=4)
    assert fitted.mixture.weights == pytest.approx([0.6, 0.4], abs=0.04)
    assert fitted.reference.normal.mean == pytest.approx(np.average(answers, axis=0, weights=weights), abs=0.002)
    effective = weights.sum() ** 2 / (weights**2).sum()
    assert fitted.weighting.effective_rows == pytest.approx(effective)
    chosen, effect = fitted.chosen, 1000 / effective
    total = fitted.mixture.log_likelihoods(answers) @ weights / weights.mean()
    assert chosen.log_likelihood == pytest.approx(total)
    assert chosen.aic == pytest.approx(2 * effect * chosen.parameters - 2 * total)
    assert chosen.bic == pytest.approx(np.log(effective) * effect * chosen.parameters - 2 * total)
    assert (fitted.validation.dry_run.rows, fitted.rule.stops_early) == (1000, True)


@pytest.mark.parametrize("prior", [0, 1])
def test_uneven_weights_do_not_pass_for_more_profiles(prior):
    rng = np.random.default_rng(2)
    answers, sizes = low_and_high().sample(600, rng)[0], np.full(12, 3)
    options = {"mixture": "categorical", "profiles": [2, 3, 4], "starts": 4, "keep_unstable": True, "prior": prior}
    search = search_profiles(answers, sizes, sizes > 2, weights=rng.lognormal(0, 1.4, 600), **options)
    assert max(search.candidates, key=lambda each: each.merit).profiles == 2


def test_a_profile_of_a_few_heavy_rows_is_tiny():
    posterior, weights = np.eye(2)[(np.arange(100) < 3).astype(int)], np.where(np.arange(100) < 3, 20.0, 1)
    assert (find_flaw(low_and_high(), posterior), find_flaw(low_and_high(), posterior, weights)) == ("", "tiny")


def test_the_smaller_sample_keeps_each_rows_weight(monkeypatch):
    monkeypatch.setattr(likelihood, "MOST_SEARCHED", 600)
    answers, _, weights = biased(3000, np.random.default_rng(0))
    whole = CategoricalLikelihood(answers, np.full(8, 3), 1, weights / weights.mean())
    assert whole.smaller.repeats.sum() == pytest.approx(len(whole.smaller.weights))
    assert whole.smaller.overall == pytest.approx(whole.overall, abs=0.08)


def test_the_style_check_and_the_covariance_are_those_of_repeated_rows():
    rng = np.random.default_rng(0)
    mixture = ordinal_mixture(rng, 2, [-1, 1], [5] * 6)
    answers = mixture.sample(1500, rng)[0]
    counts = np.where(answers[:, 0] < 2, 4, 1)
    repeated, sizes = answers.repeat(counts, axis=0), mixture.sizes
    weighted, wanted = check_style(mixture, answers, sizes > 2, counts), check_style(mixture, repeated, sizes > 2)
    assert vars(weighted) == pytest.approx(vars(wanted), abs=0.003)
    assert fit_normal(answers, sizes, counts).covariance == pytest.approx(
        fit_normal(repeated, sizes).covariance, abs=0.01
    )


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], r"shape \(2,\); expected \(3,\)"),
        ([1, -2, 1], "Row 1 has the weight -2"),
        ([1, 1, np.nan], "Row 2 has the weight nan"),
        ([np.inf, 1, 1], "Row 0 has the weight inf"),
        ([0, 0, 0], "Every weight is 0"),
        (["a", 1, 1], "must be numbers"),
        ([1000, 1, 1], "so uneven that the rows count as 1.0"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        api.fit([[0, 1], [1, 0], [1, 1]], weights=weights, **QUICK)


def test_weights_that_are_next_to_nothing_break_nothing():
    answers = correlated_answers(1000, np.random.default_rng(0))
    weights = np.where(np.arange(1000) < 200, 1, 1e-200)
    fitted, wanted = api.fit(answers, weights=weights, prior=0, **QUICK), api.fit(answers[:200], prior=0, **QUICK)
    assert fitted.chosen.log_likelihood / 5 == pytest.approx(wanted.chosen.log_likelihood, abs=3)
    assert Weighting.of(weights).is_very_uneven


def figures_of(answers, weights, reference=None):
    subscales = Subscales.plain(np.full(answers.shape[1], 3), [0] * answers.shape[1])
    return ClassFigures(reference or Reference.vague(subscales.sizes), subscales, answers, answers < 0, weights)


def test_weighted_figures_are_unbiased_and_their_intervals_cover():
    rng, truth, found = np.random.default_rng(0), [0.6, 1.89, 0.43], []
    for _ in range(400):
        answers, profiles, weights = biased(200, rng)
        figures = figures_of(answers, weights)
        option = pick(figures.options, (0, 0), (0, 1), is_share=True)
        found.append([measure_share(profiles == 0, weights), pick(figures.scores, 0, (1, 3)), option])
    for true, estimates in zip(truth, zip(*found, strict=True), strict=True):
        assert np.mean([each.value for each in estimates]) == pytest.approx(true, abs=0.01)
        assert np.mean([each.interval[0] < true < each.interval[1] for each in estimates]) > 0.92
        assert {(each.count, each.asked) for each in estimates} == {(200, 200)}


def test_a_difference_goes_by_the_effective_size():
    members = np.arange(200) % 10
    sides = [measure_share(members < 4, None), measure_share(members < 6, None)]
    fewer = [replace(each, effective=20) for each in sides]
    assert [find_differences([Measure(dict(enumerate(each)), True)])[0].is_clear for each in (sides, fewer)] == [
        True,
        False,
    ]


def test_unasked_answers_are_predicted_for_the_weighted_class():
    rng = np.random.default_rng(0)
    answers, _, weights = biased(2000, rng)
    reference = api.fit(answers[:300], **QUICK).reference
    shown = np.where(rng.random(answers.shape) < 0.4, answers, -1)
    shown[:, 0] = answers[:, 0]
    short, full = figures_of(shown, weights, reference), figures_of(answers, weights)
    assert short.scores.values == pytest.approx(full.scores.values, abs=0.02)
    assert short.options.values == pytest.approx(full.options.values, abs=0.05)
    assert (short.options.counts[1, 0], short.options.asked[1, 0]) == (2000, (shown[:, 1] >= 0).sum())


def test_a_weighted_classs_marks_from_a_short_quiz():
    rng, fitted = np.random.default_rng(0), small_quiz().fitted
    marks = ladder_marks(900, rng)
    weights, shown = np.where(marks.mean(axis=1) < 0.4, 5.0, 1), np.where(rng.random(marks.shape) < 0.5, marks, -1)
    means = ClassMarks(fitted.estimates.irt, fitted.skills, shown, weights).means(np.ones((1, 16)))
    assert means.values[0] == pytest.approx(np.average(marks.mean(axis=1), weights=weights), abs=0.02)
    assert means.effective[0] < 650
