"""Covariates and outcomes, on simulated respondents."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.three_step import COEFFICIENTS, as_solution, draw, fit_afresh, make_categorical, make_ordinal
from eduform.analysis.relating import relate_covariates, relate_outcomes
from eduform.analysis.variables import Variable
from profiles.engine import api
from profiles.engine.inference.three_step.assignment import Assignment, assign
from profiles.engine.inference.three_step.covariates import regress
from profiles.engine.inference.three_step.outcomes import estimate_means
from profiles.engine.mixture.finding.em import climb
from profiles.engine.mixture.finding.ordinal import likelihood_like
from profiles.families.mixture import MixtureModel
from questionnaires.errors import InputError
from tests.stepmix_peer import third_step

ROWS = 600


class Study:
    def __init__(self, truth, prior):
        self.truth = truth
        self.answers, self.design, self.outcome = draw(truth, ROWS, np.random.default_rng(0))
        self.fitted = fit_afresh(truth, self.answers, prior)
        self.solution = as_solution(self.fitted, self.answers)
        self.age, self.side = Variable("age", 20 + 3 * self.design[:, 1]), Variable("side", self.design[:, 2], "LR")
        self.grade = Variable("grade", self.outcome)


@pytest.fixture(scope="module")
def ordinal():
    return Study(make_ordinal(), 1)


@pytest.fixture(scope="module", params=["categorical", "ordinal"])
def study(request, ordinal):
    return ordinal if request.param == "ordinal" else Study(make_categorical(), 0)


def column(analysis, table, name):
    return [row[name] for each in analysis.tables if each.name == table for row in each.records]


def is_tame(analysis):
    values = [value for table in analysis.tables for row in table.rows for value in row]
    plain = all(type(value) in (str, int, float, type(None)) for value in values)
    return plain and all(abs(value) < 1e4 for value in values if isinstance(value, float))


def test_the_estimates_are_stepmixs_on_the_same_posteriors(study):
    posterior, values = study.solution.posterior, np.column_stack([study.age.values, study.side.values])
    ours = relate_covariates(study.solution, [study.age, study.side], reference=1)
    theirs = third_step(posterior, values, "covariate", "ML")["beta"]
    assert column(ours, "coefficients", "coefficient") == pytest.approx((theirs[1:] - theirs[0]).ravel(), abs=1e-3)
    means = column(relate_outcomes(study.solution, [study.grade, study.side]), "means", "mean")
    theirs = third_step(posterior, np.column_stack([study.outcome, values[:, 1]]), "gaussian_unit", "BCH")["means"]
    assert means[:3] + means[6:] == pytest.approx(theirs.T.ravel())


def test_the_standard_errors_are_those_of_changing_the_rows_weights_and_fitting_again(study):
    """Under random small changes of the weights, the estimates vary as the sandwich says."""
    rng, whole, mixture = np.random.default_rng(1), assign(study.fitted, study.answers), study.fitted.mixture

    def estimate(assignment):
        fit, means = regress(assignment, study.design), estimate_means(assignment, study.outcome)
        return np.r_[fit.coefficients[1:].ravel(), means.values[:, 0]], np.r_[
            fit.errors[1:].ravel(), means.errors[:, 0]
        ]

    def refit(weights):
        likelihood = likelihood_like(mixture, study.answers, study.fitted.prior, weights)
        logs = climb(likelihood, likelihood.from_mixture(mixture), slack=0.05).logs[0]
        counts = likelihood.to_mixture(logs).posterior(study.answers).T * weights @ np.eye(3)[whole.assigned]
        return replace(whole, weights=weights, tables=(counts / counts.sum(axis=1, keepdims=True))[None])

    changes = 0.2 * rng.choice([-1, 1], (100, ROWS))
    refits = [refit(1 + change) for change in changes]
    moves = np.array([(each.tables - whole.tables).ravel() for each in refits])
    assert np.linalg.norm(moves - changes @ whole.influence) < 0.2 * np.linalg.norm(moves)
    assert estimate(whole)[1] == pytest.approx(np.std([estimate(each)[0] for each in refits], axis=0) / 0.2, rel=0.3)


def test_short_forms_are_corrected_by_their_own_table_whatever_is_at_hand(ordinal):
    fitted = api.fit(ordinal.answers, profiles=3, starts=4, mixture="ordinal", keep_unstable=True)
    recorded, design, _outcome = draw(ordinal.truth, 2000, np.random.default_rng(2))
    adaptive, number = np.arange(2000) >= 200, Variable("x", design[:, 1])
    answers = np.where(adaptive[:, None], api.replay(fitted, recorded).answers, recorded)
    model, run = as_solution(fitted, answers).model, fitted.validation.dry_run
    data = model.write()
    assert np.array_equal(MixtureModel.read(data).fitted.validation.dry_run.stop_table, run.stop_table)
    del data["dry_run"]["stop_table"]
    older, untried = MixtureModel.read(data).fitted, MixtureModel.read(data | {"dry_run": None}).fitted
    cases = [
        (fitted, 0, "cross-validated"),
        (older, 0, "among these"),
        (older, 200, "matched"),
        (untried, 200, "simul"),
    ]
    for own, first, source in cases:
        solution = as_solution(own, answers[first:])
        solution = replace(solution, responses=replace(solution.responses, adaptive=adaptive[first:]))
        analysis = relate_covariates(solution, [replace(number, values=number.values[first:])])
        assert source in analysis.methods
        assert any("simulated respondents" in each for each in analysis.findings) == bool(first)
        spans = [np.ptp([0, *column(analysis, "coefficients", name)[1::2]]) for name in ("coefficient", "uncorrected")]
        assert spans[0] == pytest.approx(np.ptp(COEFFICIENTS[:, 1]), rel=0.22)
        assert spans[1] < 0.75 * np.ptp(COEFFICIENTS[:, 1])


def test_another_groups_shares_do_not_bend_the_table(ordinal):
    answers, profiles = replace(ordinal.fitted.mixture, weights=np.array([0.85, 0.1, 0.05])).sample(
        5000, np.random.default_rng(3)
    )
    assignment = assign(ordinal.fitted, answers, is_given=True)
    real = [(assignment.assigned[profiles == k] == k).mean() for k in range(3)]
    assert assignment.tables[0].diagonal() == pytest.approx(real, abs=0.05)


def test_a_weight_of_two_counts_as_two_rows(ordinal):
    rows = np.r_[np.arange(ROWS), np.flatnonzero(ordinal.outcome > 0)]
    twice = as_solution(ordinal.fitted, ordinal.answers[rows])
    weighted = replace(ordinal.solution, responses=replace(ordinal.solution.responses, weights=np.bincount(rows) * 1.0))
    for relate, table, name in ((relate_outcomes, "means", "mean"), (relate_covariates, "shares", "share")):
        ours = relate(weighted, [ordinal.side])
        theirs = relate(twice, [replace(ordinal.side, values=ordinal.side.values[rows])])
        assert column(ours, table, name) == pytest.approx(column(theirs, table, name), abs=0.01)
        assert "Survey weights" in ours.methods


def test_separation_gives_no_wild_figure(ordinal):
    first = ordinal.solution.posterior.argmax(axis=1) == 0
    for variable in (Variable("x", first * 1.0, "ab"), Variable("x", first + np.linspace(0, 0.5, ROWS))):
        analysis = relate_covariates(ordinal.solution, [variable])
        assert is_tame(analysis)
        assert set(column(analysis, "coefficients", "odds_ratio")) == {None}
        assert column(analysis, "tests", "test") == ["Likelihood ratio"]
        assert column(analysis, "tests", "p")[0] < 1e-6
        assert is_tame(relate_outcomes(ordinal.solution, [variable]))


def test_constant_collinear_and_missing_values_are_named(ordinal):
    months, same = Variable("months", 12 * ordinal.age.values), Variable("same", np.ones(ROWS))
    gappy = Variable("side", np.where(np.arange(ROWS) < 50, np.nan, 2 * ordinal.side.values), ["L", "unused", "R"])
    analysis = relate_covariates(ordinal.solution, [ordinal.age, same, months, gappy])
    assert column(analysis, "tests", "variable") == ["age", "side"]
    assert column(analysis, "tests", "df") == [2, 2]
    for words in ("different values: “same”", "covariates before: “months”", "50 of 600 rows"):
        assert words in " ".join(analysis.findings)
    assert column(relate_outcomes(ordinal.solution, [same, gappy]), "tests", "rows") == [550]


def test_a_profile_with_next_to_nobody_has_no_mean(ordinal):
    values = np.where(ordinal.solution.posterior.argmax(axis=1) == 2, np.nan, ordinal.outcome)
    analysis = relate_outcomes(ordinal.solution, [Variable("grade", values)])
    assert [mean is None for mean in column(analysis, "means", "mean")] == [False, False, True]
    assert column(analysis, "tests", "df") == [1]


def test_twin_profiles_are_not_corrected():
    truth = make_categorical()
    twins = replace(truth, table=truth.table[[0, 2, 2]] + np.array([0, 0, 0.01])[:, None, None] * [1, -1])
    answers, design, outcome = draw(twins, ROWS, np.random.default_rng(0))
    solution = as_solution(replace(fit_afresh(truth, answers, 0), mixture=twins), answers)
    analysis = relate_outcomes(solution, [Variable("y", outcome)])
    assert "nearly singular" in " ".join(analysis.findings)
    assert column(analysis, "means", "mean") == column(analysis, "means", "uncorrected")
    assert "without a correction" in relate_covariates(solution, [Variable("x", design[:, 1])]).methods


def test_without_a_difference_the_tests_reject_one_time_in_twenty():
    rng, rejected = np.random.default_rng(0), []
    for _ in range(400):
        certain = Assignment.certain(rng.choice(3, 200, p=[0.6, 0.3, 0.1]), 3, rng.uniform(0.5, 1.5, 200))
        assignment, values = replace(certain, tables=0.82 * certain.tables + 0.06), rng.normal(size=200)
        fit, means = regress(assignment, np.column_stack([np.ones(200), values])), estimate_means(assignment, values)
        rejected.append([fit.test(np.array([1])).p < 0.05, means.test[1] < 0.05])
    assert np.mean(rejected, axis=0) == pytest.approx([0.05, 0.05], abs=0.035)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ([], "Give 1 to"),
        ([Variable("x", np.ones(3))], "has 3 values"),
        ([Variable("x", np.full(ROWS, np.inf))], "too large"),
        ([Variable("x", np.full(ROWS, np.nan))], "“x”"),
        ([Variable("x", np.ones(ROWS))] * 2, "Two variables"),
        ([Variable("id", np.arange(ROWS) * 1.0, list(map(str, range(ROWS))))], "600 categories"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(ordinal, variables, words):
    for relate in (relate_covariates, relate_outcomes):
        with pytest.raises(InputError, match=words):
            relate(ordinal.solution, variables)


def test_one_profile_and_a_wrong_reference_are_refused(ordinal):
    with pytest.raises(InputError, match="from 1 to 3"):
        relate_covariates(ordinal.solution, [ordinal.age], reference=0)
    with pytest.raises(InputError, match="one profile"):
        relate_outcomes(as_solution(fit_afresh(ordinal.truth, ordinal.answers, 1, 1), ordinal.answers), [ordinal.age])
