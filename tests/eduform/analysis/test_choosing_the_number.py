import gzip
import json
from dataclasses import asdict, replace
from functools import cache
from math import log
from pathlib import Path

import numpy as np
import pytest

from eduform.analysis.classification import compare_solutions, tabulate_classification
from eduform.analysis.number import bootstrap_test, compare_numbers
from eduform.analysis.solution import Solution
from profiles.engine.mixture.stopping import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from profiles.families.registry import read_model
from questionnaires.errors import InputError
from tests import factories
from tests.eduform.test_commands import run

ROWS = 200
FIGURES = ("profiles", "log_likelihood", "parameters", "aic", "bic", "adjusted_bic", "entropy", "smallest")


@cache
def solve(profiles=(1, 2, 3), mixture="ordinal", prior=1.0, questions=8):
    rng = np.random.default_rng(0)
    answers = factories.low_and_high(8).sample(ROWS, rng)[0]
    answers[rng.random(answers.shape) < 0.1] = -1
    answers[0] = -1
    responses = factories.as_responses(answers)
    options = FitOptions(mixture=mixture, profiles=profiles, starts=3, prior=prior)
    model = MixtureModel.fit(responses.questions[:questions], [responses], options, Stopping(confidence="posterior"))
    return Solution(model, responses)


def changed(solution, **changes):
    return replace(solution, responses=replace(solution.responses, **changes))


def taking(solution, rows):
    return replace(solution, responses=solution.responses.taking(rows))


def tables(analysis):
    """Every value must be plain, and every cell spelt."""
    for table in analysis.tables:
        json.dumps(table.records, allow_nan=False)
        assert {type(value) for row in table.rows for value in row} <= {str, int, float, type(None)}
        assert all(table.spelt)
    return {table.name: table.records for table in analysis.tables}


def said(analysis):
    return " ".join(analysis.findings)


@pytest.mark.parametrize("options", [{}, {"mixture": "categorical", "prior": 0}])
def test_the_table_of_fits_has_adjusted_bic_held_out_likelihood_and_an_elbow(options):
    shares = []
    analysis = compare_numbers(solve(**options), progress=shares.append)
    fits, held_out = tables(analysis).values()
    for row in fits:
        assert row["adjusted_bic"] == pytest.approx(row["parameters"] * log(201 / 24) - 2 * row["log_likelihood"])
    assert [row["note"].startswith("chosen") for row in fits] == [False, True, False]
    assert held_out[0]["shortfall"] > 0.3
    assert fits[1]["log_likelihood"] / 199 - 0.3 < held_out[1]["held_out"] < fits[1]["log_likelihood"] / 199
    assert analysis.figures[0].series[0].values == [row["bic"] for row in fits]
    assert "BIC is lowest at 2" in said(analysis)
    assert "different" not in said(analysis)
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_methods_name_only_what_was_done():
    without, few = compare_numbers(solve(), held_out=False), compare_numbers(taking(solve(), slice(5)))
    assert list(tables(without)) == list(tables(few)) == ["fits"]
    assert "cross-validation" not in without.methods + few.methods
    assert "it takes 10 respondents" in said(few)
    assert "The table of fits is of the 199 respondents that the model was fitted to" in said(few)


def test_a_released_model_file_gets_adjusted_bic():
    data = json.loads(gzip.decompress((Path(__file__).parents[2] / "releases/one/model.json.gz").read_bytes()))
    fitted = read_model(data).fitted
    penalty = fitted.chosen.parameters * log((fitted.rows + 2) / 24)
    assert fitted.chosen.adjusted_bic == pytest.approx(penalty - 2 * fitted.chosen.log_likelihood)


def test_fit_reports_adjusted_bic(tmp_path):
    (tmp_path / "a.csv").write_text(factories.answers_csv(solve().answers.clip(0)))
    result = run("fit", tmp_path / "a.csv", "--out", tmp_path / "m.json", "--profiles", "2", "--prior", "0")
    [row] = result["candidates"]
    assert row["adjusted_bic"] == pytest.approx(row["parameters"] * log(201 / 24) - 2 * row["log_likelihood"])


def test_the_models_page_shows_adjusted_bic(client, django_user_model):
    owner = django_user_model.objects.create_user("owner")
    stored = factories.fit(factories.questionnaire_with_sample(owner, rows=100), profiles=(2,)).stored_models.first()
    client.force_login(owner)
    page, chosen = client.get(stored.get_absolute_url()).text, stored.model.fitted.chosen
    assert "<th>BIC</th><th>Adjusted BIC</th>" in page
    assert f"<td>{chosen.bic:.1f}</td><td>{chosen.adjusted_bic:.1f}</td>" in page


def test_the_bootstrap_test_is_reproducible_and_says_what_it_cannot_show():
    shares = []
    analysis = bootstrap_test(solve(), replicates=19, seed=2**63 - 1, progress=shares.append)
    [row] = tables(analysis)["bootstrap_test"]
    assert (row["test"], row["exceedances"], row["p"]) == ("1 against 2", 0, 0.05)
    assert "2 profiles fit better than 1" in said(analysis)
    assert "local dependence" in said(analysis)
    assert (shares, shares[-1]) == (sorted(shares), 1)
    first, again, other = (bootstrap_test(solve(), profiles=3, replicates=3, seed=seed) for seed in (1, 1, 2))
    assert tables(first) == tables(again) != tables(other)
    assert "at least 19 replicates" in said(first)


def test_the_bootstrap_test_leaves_out_adaptive_attempts():
    adaptive = np.arange(ROWS) >= 120
    mixed = bootstrap_test(changed(solve(), adaptive=adaptive), replicates=2)
    assert tables(mixed) == tables(bootstrap_test(taking(solve(), ~adaptive), replicates=2))
    assert "leaves out 80 adaptive attempts" in said(mixed)


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"weights": np.linspace(1, 2, ROWS)}, {}, "survey weights"),
        ({"adaptive": np.arange(ROWS) > 4}, {}, "needs 10 respondents whose forms were not adaptive; there are 4"),
        ({"answers": np.full((3, 8), -1, dtype=np.int8)}, {}, "None of these respondents"),
        ({}, {"profiles": 1}, "from 2 to 20"),
        ({}, {"replicates": 10**6}, "from 1 to 10,000"),
        ({}, {"replicates": 2.5}, "whole number"),
        ({}, {"seed": -1}, "The seed is -1"),
    ],
)
def test_the_bootstrap_test_refuses_what_it_cannot_do(changes, options, message):
    with pytest.raises(InputError, match=message):
        bootstrap_test(changed(solve(), **changes), **options)


def test_one_profile():
    one = solve((1,))
    assert "Only one number" in said(compare_numbers(one))
    assert tables(tabulate_classification(one))["separation"] == [{"respondents": 199, "entropy": None, "correct": 1}]
    assert tables(compare_solutions(one, one))["agreement"][0]["adjusted_rand"] is None
    assert tables(compare_solutions(one, solve()))["agreement"][0]["adjusted_rand"] == pytest.approx(0)
    assert tables(bootstrap_test(one, profiles=2, replicates=1))["bootstrap_test"][0]["p"] == 0.5
    with pytest.raises(InputError, match="one profile"):
        bootstrap_test(one)


def test_profiles_from_theory_have_no_number_to_choose():
    fitted = replace(solve().fitted, candidates=(), from_theory=True)
    theory = replace(solve(), model=replace(solve().model, fitted=fitted))
    assert compare_numbers(theory).tables == ()
    assert "conventions" in said(tabulate_classification(theory))
    with pytest.raises(InputError, match="theory"):
        bootstrap_test(theory)


def test_the_classification_table_averages_each_profiles_members():
    solution = replace(solve(), words=[Words("Low", ""), Words("High", "")])
    found = tables(tabulate_classification(solution))
    for profile, row in enumerate(found["classification"]):
        members = solution.posterior[solution.posterior.argmax(axis=1) == profile]
        right, share = members[:, profile].mean(), solution.mixture.weights[profile]
        assert (row["assigned"], row["count"]) == (["Low", "High"][profile], len(members))
        assert [row["profile_1"], row["profile_2"]] == pytest.approx(members.mean(axis=0))
        assert row["odds"] == pytest.approx(right / (1 - right) / (share / (1 - share)))
    assert found["separation"][0]["entropy"] == pytest.approx(solution.fitted.chosen.entropy)


def test_classification_names_empty_profiles_and_adaptive_attempts():
    solution = changed(solve(), adaptive=np.arange(ROWS) > 189)
    assert "includes 10 adaptive attempts" in said(tabulate_classification(solution))
    lows = tabulate_classification(taking(solve(), solve().mixture.classify(solve().responses.answers) == 0))
    assert "Nobody is assigned to Profile 2" in said(lows)
    assert tables(lows)["classification"][1]["odds"] is None


def test_weights_count_as_repeated_rows():
    weights = np.arange(ROWS) % 3
    weighted, repeated = changed(solve(), weights=weights * 7.0), taking(solve(), np.repeat(np.arange(ROWS), weights))
    ones, others = (tables(tabulate_classification(each))["classification"] for each in (weighted, repeated))
    for one, other in zip(ones, others, strict=True):
        assert one | {"count": 0} == pytest.approx(other | {"count": 0})
    three = solve((3,))
    compared = compare_solutions(weighted, three)
    plain = compare_solutions(repeated, replace(three, responses=repeated.responses))
    assert tables(compared)["agreement"][0]["kept"] == pytest.approx(tables(plain)["agreement"][0]["kept"])
    assert "weights differ" in said(compared)
    assert tables(compare_numbers(weighted)) == tables(compare_numbers(taking(weighted, weights > 0)))


def test_two_solutions_side_by_side():
    two, three = solve(), solve((3,), "categorical")
    analysis = compare_solutions(two, three)
    found, moves = tables(analysis), np.zeros((2, 3), dtype=int)
    np.add.at(moves, (two.posterior.argmax(axis=1), three.posterior.argmax(axis=1)), 1)
    assert [list(row.values())[1:] for row in found["moves"]] == moves.tolist()
    for row, chosen in zip(found["solutions"], (two.fitted.chosen, three.fitted.chosen), strict=True):
        stored = asdict(chosen) | {"adjusted_bic": chosen.adjusted_bic}
        assert [row[name] for name in FIGURES] == pytest.approx([stored[name] for name in FIGURES])
    assert [row["first"] for row in found["matches"]] == ["Profile 1", "Profile 2", None]
    assert f"Only the second solution has {found['matches'][2]['second']}" in said(analysis)
    assert "Only the first solution has" in said(compare_solutions(three, two))
    assert "fit figures" not in said(analysis)
    assert tables(compare_solutions(two, two))["agreement"] == [{"respondents": 199, "kept": 1, "adjusted_rand": 1}]


def test_solutions_of_other_questions_are_compared_where_both_can_assign():
    short = solve((2,), questions=1)
    analysis = compare_solutions(solve(), short)
    assert tables(analysis)["agreement"][0]["respondents"] == len(short.answers) < 199
    assert "cannot be compared" in said(analysis)


@pytest.mark.parametrize(("rows", "message"), [(slice(50), "the second 50"), (slice(None, None, -1), "same order")])
def test_solutions_of_other_rows_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        compare_solutions(solve(), taking(solve(), rows))
