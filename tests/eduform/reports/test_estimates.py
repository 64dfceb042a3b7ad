from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from eduform.reports.comparison import compare, split_respondents
from eduform.reports.questions import examine_questions, summarise_questions
from eduform.reports.respondents import load_respondents
from eduform.reports.savings import tabulate_savings
from eduform.reports.subscales import find_subscales, measure_reliability, score
from questionnaires.schema.definition import Question
from tests import factories
from tests.factories import OPTIONS
from tests.student import Page, Student


@pytest.fixture
def small(owner):
    """Twelve students and no model. Those of year 1 like it; the second question is reverse-keyed."""
    questions = (
        Question("x", "Liked it", OPTIONS, subscale="Joy", may_not_apply=True),
        Question("y", "Bored", OPTIONS, subscale="Joy", reversed=True),
    )
    round_ = factories.open_round(
        factories.with_questions(owner.user, Question("year", "Year", OPTIONS, background=True), *questions),
        group_size=24,
    )
    for year, x, y in ["131", "131", "132", "121", "131", "131", "213", "213", "223", "212", "213", ("2", "n/a", "")]:
        Student(round_).send(choose={"year": year, "x": x, "y": y})
    return round_


def test_without_a_model_a_round_opens_on_the_rate_the_bars_and_the_means(owner, small):
    text = Page(owner.get(small.get_absolute_url()), "").text
    assert "Response rate 50%" in text
    assert (
        "Liked it Mean 2.1 on 1 to 3 · 12 asked · 1 does not apply Never 4 · 36% Sometimes 2 · 18% Always 5 · 45%"
        in text
    )
    assert "12 of about 120 responses" in text


def test_scores_reliability_and_intervals_equal_the_textbook(small):
    group, (subscale,) = load_respondents(small), find_subscales(small.definition)
    items = np.array([[3, 3], [3, 3], [3, 2], [2, 3], [3, 3], [3, 3], [1, 1], [1, 1], [2, 1], [1, 2], [1, 1]])
    mean, (reliability,) = score(group, [subscale])[0].mean(), measure_reliability(group, [subscale], None)
    means = items.mean(axis=1)
    assert mean.interval == pytest.approx(stats.t.interval(0.95, 10, means.mean(), stats.sem(means)))
    assert reliability.alpha == pytest.approx(2 * (1 - items.var(axis=0, ddof=1).sum() / items.sum(axis=1).var(ddof=1)))
    assert not mean.predicted


def test_a_comparison_finds_a_real_difference(small):
    group = load_respondents(small)
    measures = compare(split_respondents(group, small.definition.by_code["year"], named=True)[0])
    assert [(measure.title, measure.differs) for measure in measures] == [
        ("Joy", True),
        ("Liked it", True),
        ("Bored", True),
    ]


def test_the_estimate_for_the_whole_group_is_nearer_the_truth_than_the_average_of_those_asked(owner):
    rng = np.random.default_rng(5)
    sample = factories.as_responses(factories.correlated_answers(1500, rng, questions=18))
    questionnaire = factories.with_questions(owner.user, *sample.questions)
    factories.add_sample(questionnaire, sample.answers)
    factories.fit(questionnaire, profiles=(4,))
    round_, truth = factories.open_round(questionnaire), factories.correlated_answers(80, rng, questions=18) + 1
    for number, row in enumerate(truth):
        Student(round_, name=number).finish(lambda code, row=row: str(row[int(code[1:])]))

    group = load_respondents(round_)
    truth = truth[[int(name) for name in round_.attempts.order_by("pk").values_list("name", flat=True)]]
    summaries = [each for each in summarise_questions(group)[0][1] if 0 < each.asked < 80]
    real = np.array([truth[:, int(each.question.code[1:])].mean() for each in summaries])
    plain = [np.average(range(1, 6), weights=[bar["count"] for bar in each.shown]) for each in summaries]
    assert np.abs([each.mean.value for each in summaries] - real).mean() < 0.6 * np.abs(plain - real).mean()
    assert all(each.asked + each.predicted == 80 for each in summaries)

    scores = score(group, find_subscales(round_.definition))[0]
    covered = [
        scores.of(row).low - 1e-6 <= real <= scores.of(row).high + 1e-6
        for row, real in enumerate(truth[:, ::3].mean(axis=1))
    ]
    assert np.mean(covered) > 0.87
    assert scores.mean().predicted


def test_those_who_stopped_are_set_against_those_who_went_on(adaptive_round):
    for go_on in (False, False, True):
        Student(adaptive_round).finish("1", go_on=go_on)
    rows = tabulate_savings(load_respondents(adaptive_round), named=True)[0][1]
    assert [(row.way, row.count, row.questions[:1]) for row in rows] == [
        ("stopped", 2, (3,)),
        ("went_on", 1, (12,)),
        ("no_stop", 0, ()),
    ]


def test_an_often_skipped_question_is_marked(small):
    for _ in range(3):
        Student(small).send(choose={"year": "1", "x": "1"}, comments={"x": "Hm"})
    rows = [replace(row, question=None, seconds=0) for row in examine_questions(load_respondents(small))]
    assert (rows[2].skipped, rows[1].comments, [row.flagged for row in rows]) == (
        pytest.approx(4 / 15),
        3,
        [False, True, True],
    )
