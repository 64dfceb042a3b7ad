"""`score` and `report`."""

import io
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from django.core.management import CommandError, call_command

from profiles.families.registry import read_model, write_model
from tests import factories
from tests.eduform.test_commands import run

QUESTIONS = [f"item{n}" for n in range(12)]


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    answers, profile = factories.low_and_high().sample(200, rng)
    frame = pd.DataFrame(answers + 1, columns=QUESTIONS).astype("Int64")
    frame.iloc[0, 2:] = frame.iloc[1, :] = None
    frame["id"] = ["=1+1", *(f"s{n}" for n in range(199))]
    frame["school"] = np.where(rng.random(200) < 0.2 + 0.6 * profile, "south", "north")
    frame["year"], frame["grade"] = rng.integers(1, 4, 200), (5 + 3 * profile + rng.normal(size=200)).round(2)
    return frame


@pytest.fixture(scope="module")
def files(frame, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    frame.to_csv(file := folder / "in.csv", index=False)
    run("fit", file, "--ignore", "id:grade", "--profiles", "2", "--starts", "2", "--out", folder / "model.json")
    return folder / "model.json", file


@pytest.fixture
def report(files, tmp_path):
    def write(*options, of=None):
        if of is not None:
            of.to_csv(tmp_path / "other.csv", index=False)
        file = files[1] if of is None else tmp_path / "other.csv"
        return run("report", files[0], file, "--out", tmp_path / "report.html", *options)

    return write


def test_score_gives_each_row_its_posteriors(files, frame, tmp_path):
    result = run("score", *files, "--id", "id", "--out", tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    mixture = read_model(json.loads(files[0].read_text())).fitted.mixture
    expected = mixture.posterior(frame[QUESTIONS].fillna(0).to_numpy(int) - 1)
    assert list(rows) == ["row", "key", "answered", "profile", "posterior1", "posterior2"]
    assert rows.iloc[:3, :3].to_numpy().tolist() == [[2, "'=1+1", 2], [3, "s0", 0], [4, "s1", 12]]
    assert rows.iloc[1, 3:].isna().all()
    assert rows.drop(1).iloc[:, 4:].to_numpy() == pytest.approx(np.delete(expected, 1, axis=0), abs=1e-6)
    assert rows["profile"].drop(1).tolist() == np.delete(expected.argmax(axis=1) + 1, 1).tolist()
    assert (result["rows"], result["full_rows"], sum(result["assigned"])) == (199, 198, 199)


@pytest.mark.parametrize("command", ["score", "report"])
def test_a_quiz_is_refused_and_no_input_is_overwritten(files, tmp_path, command):
    (quiz := tmp_path / "quiz.json").write_text(json.dumps(write_model(factories.small_quiz())))
    with pytest.raises(CommandError, match="quiz's model, which has no profiles"):
        run(command, quiz, files[1], "--out", tmp_path / "out")
    with pytest.raises(CommandError, match="named twice"):
        run(command, *files, "--out", files[1])


def test_a_report_has_all_that_was_asked_for(report, files, tmp_path):
    other = tmp_path / "other.json"
    run("fit", files[1], "--only", "item2:item9", "--profiles", "2", "--starts", "2", "--out", other)
    variables = "--covariate school --covariate year --unordered year --order south|north --outcome grade".split()
    result = report(*variables, "--bootstrap", "3", "--compare", other, "--seed", "5")
    assert (result["own_sample"], result["simulated"], result["cautions"], result["rows"]) == (True, None, [], 199)
    assert len(result["analyses"]) == 9
    assert result["analyses"]["bootstrap_test"]["tables"]["bootstrap_test"]["rows"][0]["replicates"] == 3
    assert result["analyses"]["comparison"]["tables"]["agreement"]["rows"][0]["kept"] > 0.9
    html = (tmp_path / "report.html").read_text("utf-8")
    for text in ("north against south", "3 against 1", "“grade” differs", "5 for the analyses"):
        assert text in html
    assert "adaptive" not in result["methods"]


def test_other_rows_are_qualified(report, frame):
    result = report(of=frame.head(120).assign(origin="simulated"))
    assert (result["own_sample"], result["simulated"]) == (False, True)
    assert result["analyses"]["standard_errors"]["tables"] == {}
    assert "it had 199 respondents, and these 119" in result["cautions"][1]


def test_only_the_part_with_the_models_questions_says_who_was_asked_adaptively(report, frame):
    own = {"a__order": " ".join(QUESTIONS), "a__adaptive": (np.arange(200) >= 150).astype(int)}
    methods = report(of=frame.assign(origin="adaptive", b__order="b1 b2", b__adaptive=1, **own))["methods"]
    assert "149 had the full form in EDUFORM and 50 had items chosen adaptively" in methods


def test_weights_that_the_fit_did_without_are_left_out_unless_asked_for(report, frame):
    weighted = frame.assign(weight=np.tile([0, 0.5, 2, 3], 50))
    assert report(of=weighted)["own_sample"]
    result = report("--weight", "weight", "--outcome", "grade", of=weighted)
    assert (result["own_sample"], result["rows"]) == (False, 149)


@pytest.mark.parametrize(
    ("column", "cause"),
    [("item3", "one of the model's questions"), ("nothing", "no column"), ("id", "categories"), ("typo", "line 4")],
)
def test_a_column_that_cannot_be_a_covariate_is_refused(report, frame, tmp_path, column, cause):
    with pytest.raises(CommandError, match=cause):
        report("--covariate", column, of=frame.assign(typo=[1, 2, "absent", *range(197)]))
    assert not (tmp_path / "report.html").exists()


def test_labelled_numbers_are_categories_and_the_findings_are_printed(files, frame, tmp_path):
    numbers = frame[[*QUESTIONS, "year", "grade"]].astype(float)
    numbers.loc[5:6, "grade"] = -1, -99
    labels = {"year": {1: "First", 2: "Second", 3: "Third"}}
    pyreadstat.write_sav(numbers, str(tmp_path / "in.sav"), variable_value_labels=labels)
    out, notes = io.StringIO(), io.StringIO()
    options = ["--covariate", "year", "--outcome", "grade", "--out", tmp_path / "r.html"]
    call_command("report", files[0], tmp_path / "in.sav", *options, stdout=out, stderr=notes)
    assert "the categories “First”, “Second”, “Third”" in notes.getvalue()
    assert "If -99 means no answer, give --missing=-99" in notes.getvalue()
    assert "There are 2 profiles" in out.getvalue()
    assert "Left out" not in notes.getvalue()


def test_the_weights_are_no_outcome(report, frame):
    weighted = frame.assign(weight=np.tile([0.7, 1.3], 100))
    with pytest.raises(CommandError, match="“weight” is read as the survey weights"):
        report("--outcome", "weight", of=weighted.head(150))
    assert "outcomes" in report("--outcome", "weight", of=weighted)["analyses"]
    measured = frame.assign(weight=np.tile([2.9, 3.4], 100))
    assert "outcomes" in report("--outcome", "weight", of=measured.head(150))["analyses"]
