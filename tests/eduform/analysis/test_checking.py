"""What a researcher is told of standard errors and local dependence."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from eduform.analysis.dependence import check_dependence
from eduform.analysis.solution import Solution
from eduform.analysis.standard_errors import estimate_errors
from profiles.engine.api import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from questionnaires.schema.responses import Responses
from tests.factories import as_responses, low_and_high, ordinal_mixture


def solve(responses, profiles=2, **options):
    options = FitOptions(profiles=[profiles], starts=4, **options)
    model = MixtureModel.fit(responses.questions, [responses], options, Stopping(confidence="posterior"))
    return Solution(model, responses)


def sample(rows=400, questions=8, seed=0):
    return low_and_high(questions).sample(rows, np.random.default_rng(seed))[0]


def test_the_default_kind_of_model_gets_plain_tables_with_its_names_and_its_worst_pair():
    rng = np.random.default_rng(0)
    answers = ordinal_mixture(rng, 2, [-1.5, 1.5], (5,) * 14).sample(600, rng)[0]
    answers[::3, 5] = 4 - answers[::3, 2]
    answers[:5] = -1
    solution = replace(solve(as_responses(answers), mixture="ordinal"), words=[Words("Keen", ""), Words("Wary", "")])
    shown = []
    errors, dependence = estimate_errors(solution, progress=shown.append), check_dependence(solution)
    assert shown == sorted(shown) and shown[-1] == 1
    for analysis in (errors, dependence):
        json.dumps(asdict(analysis), allow_nan=False)
        assert all(table.spelt for table in analysis.tables)

    shares, probabilities = (table.records for table in errors.tables)
    assert [row["profile"] for row in shares] == ["Keen", "Wary"] and len(probabilities) == 14 * 5 * 2
    assert all(0 < row["low"] < row["probability"] < row["high"] < 1 for row in probabilities)
    last = probabilities[-1]
    assert (last["question"], last["option"], last["probability"]) == ("q13", "5", solution.mixture.table[1, 13, 4])
    assert "observed information plus that of the prior" in errors.methods

    worst, every = dependence.tables
    assert (len(worst.rows), len(every.rows), worst.records[0]["respondents"]) == (15, 91, 595)
    assert "q2 and q5 (higher with lower)" in dependence.findings[0]
    assert check_dependence(solution) == dependence


@pytest.mark.parametrize(("rows", "words"), [(600, "from the outer product"), (80, "from the observed information")])
def test_the_methods_name_the_estimator_that_the_members_allow(rows, words):
    assert words in estimate_errors(solve(as_responses(sample(rows)), prior=0)).methods


def test_boundaries_and_questions_without_a_choice_get_no_figure():
    answers = np.column_stack([sample(), np.zeros(400, dtype=np.int8)])
    answers[answers[:, 0] == 1, 0] = 0
    responses = as_responses(answers)
    *others, last = responses.questions
    solution = solve(Responses((*others, replace(last, options=last.options[:1])), answers), prior=0)
    errors = estimate_errors(solution)
    without = [row for row in errors.tables[1].records if row["standard_error"] is None]
    assert {(row["question"], row["option"], row["low"], row["remark"]) for row in without} == {
        ("q0", "2", None, "on the boundary"),
        ("q8", "1", None, "fixed"),
    }
    assert any("boundary" in finding for finding in errors.findings)
    assert len(check_dependence(solution).tables[1].rows) == 28


@pytest.mark.parametrize("prior", [0, 1])
def test_a_question_that_a_profile_never_answered_is_not_identified_there(prior):
    answers, profiles = low_and_high(40).sample(300, np.random.default_rng(0))
    answers[profiles == 1, 0] = -1
    rows = estimate_errors(solve(as_responses(answers), prior=prior)).tables[1].records
    assert [row["standard_error"] is None for row in rows[:6]] == [False] * 3 + [True] * 3
    assert {row["remark"] for row in rows[3:6]} == {"not identified"}


@pytest.mark.parametrize("prior", [0, 1])
def test_an_unidentified_model_says_so_whatever_the_prior(prior):
    solution = solve(as_responses(sample(questions=2) // 2), prior=prior)
    errors, dependence = estimate_errors(solution), check_dependence(solution)
    assert "not identified" in errors.findings[0] and not errors.tables and not errors.methods
    assert dependence.tables[0].records[0]["p"] is None and "could not be tested: 1" in dependence.findings[0]


def test_other_responses_can_be_checked_for_dependence_but_give_no_errors():
    solution = solve(as_responses(sample()))
    other = replace(solution, responses=as_responses(sample(seed=1)))
    assert "not the best fit to these responses" in estimate_errors(other).findings[0]
    assert check_dependence(other).findings[0].startswith("No pair")
    nobody = replace(solution, responses=Responses(solution.responses.questions, np.full((3, 8), -1, dtype=np.int8)))
    assert not estimate_errors(nobody).tables and not check_dependence(nobody).tables


def test_profiles_from_theory_have_no_errors():
    solution = solve(as_responses(sample()))
    theory = replace(solution, model=replace(solution.model, fitted=replace(solution.fitted, from_theory=True)))
    assert "theory" in estimate_errors(theory).findings[0]
    assert "theory" in check_dependence(theory).findings[-1]


def test_one_profile_has_a_fixed_share_and_leaves_every_pair_dependent():
    solution = solve(as_responses(sample()), profiles=1)
    assert estimate_errors(solution).tables[0].rows == [["Profile 1", 1, None, None, None, "fixed"]]
    assert "28 of 28" in check_dependence(solution).findings[0]


def test_pairs_that_few_answered_are_not_tested():
    answers = sample()
    answers[5:, 0] = -1
    answers[:5, 1] = -1
    dependence = check_dependence(solve(as_responses(answers)))
    assert [(row["first"], row["p"]) for row in dependence.tables[1].records[21:]] == [("q0", None)] * 6
    assert "could not be tested: 7" in dependence.findings[1]
