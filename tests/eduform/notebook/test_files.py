"""A notebook reads and writes the commands' files."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eduform import ProfileModel, load, read_responses
from eduform.exchange.files import read_file, write_file
from questionnaires.errors import InputError
from tests.eduform.test_commands import run
from tests.frames import LABELS, options_of, quick, simulate

RELEASED = Path(__file__).parents[2] / "releases" / "one"
CODES, IS_HIGH = simulate(120)


@pytest.fixture
def survey(tmp_path):
    frame = CODES.map(lambda code: LABELS[code - 1]).assign(
        gender=np.resize(["Female", "Male"], 120), age=np.resize(range(18, 60), 120), weight=np.where(IS_HIGH, 1.7, 0.6)
    )
    frame.to_csv(tmp_path / "survey.csv", index=False)
    return tmp_path / "survey.csv"


@pytest.fixture
def questions(tmp_path):
    rows = [(name, f"I enjoy {name}.", "Early" if n < 3 else "Late") for n, name in enumerate(CODES)]
    pd.DataFrame(rows, columns=["code", "text", "subscale"]).to_csv(tmp_path / "questions.csv", index=False)
    return tmp_path / "questions.csv"


def unpack(name, folder):
    (folder / name).write_bytes(gzip.decompress((RELEASED / f"{name}.gz").read_bytes()))
    return folder / name


def test_the_notebook_saves_the_commands_file_with_wording_subscales_and_weights(survey, questions, tmp_path):
    run("fit", survey, "--questions", questions, "--profiles", 2, "--starts", 2, "--out", tmp_path / "theirs.json")
    ProfileModel(2, starts=2).fit(read_responses(survey, questions=questions)).save(tmp_path / "ours.json")
    ours, theirs = (json.loads((tmp_path / f"{name}.json").read_text()) for name in ("ours", "theirs"))
    assert ours == theirs
    assert (ours["questions"][0]["text"], ours["questions"][0]["subscale"]) == ("I enjoy item1.", "Early")
    assert ours["weighting"]["design_effect"] > 1


def test_a_frame_has_the_other_columns_too_and_can_be_filtered(survey, capsys):
    frame = read_responses(survey)
    assert list(frame) == [*CODES, "gender", "age", "weight"] and "gender" in capsys.readouterr().err
    assert list(frame.item1.cat.categories) == LABELS and frame.item1.cat.ordered and frame.age[1] == 19
    adults = frame[frame.age > 25].sort_values("item1")
    model = quick().fit(adults)
    assert list(model.feature_names_in_) == list(CODES)
    plain = quick().fit(CODES.loc[adults.index], sample_weight=adults.weight)
    assert model.log_likelihood_ == pytest.approx(plain.log_likelihood_)
    assert "“gender”, “age”, “weight”" in model.summary().findings[-1]
    with pytest.warns(UserWarning, match="weights are not used"):
        quick().fit(frame[list(CODES)])


def test_a_recoded_column_keeps_its_subscale(survey, questions):
    frame = read_responses(survey, questions=questions, no_weights=True)
    frame["item1"] = frame.item1 >= "Agree"
    model = quick().fit(frame)
    assert options_of(model, "item1") == ["False", "True"]
    assert list(model.summary()["subscales"].index) == ["Early", "Late"]


def test_corrections_are_keywords_and_doubts_are_warnings(tmp_path):
    words = ["wug", "dax", "fep", "toma", "blick"]
    CODES.map(lambda code: words[code - 1]).to_csv(path := tmp_path / "in.csv", index=False, sep=";")
    with pytest.warns(UserWarning, match="may be a scale"):
        read_responses(path)
    with pytest.raises(InputError, match="Doubtful"):
        read_responses(path, strict=True)
    frame = read_responses(path, order=words[:4], missing="blick", ignore=["item5", 6], kind={"item4": "choice"})
    assert frame.item1.cat.codes.tolist() == (CODES.item1 - 1).replace(4, -1).tolist()
    assert [column.cat.ordered for _name, column in frame.items()] == [True, True, True, False]
    with pytest.raises(TypeError, match="no correction 'skip'"):
        read_responses(path, skip=1)
    with pytest.raises(InputError, match="`drop`"):
        read_responses(path, drop="odd")


@pytest.mark.parametrize("names", [list(CODES), [0, 1, 2, 3, 4, 5], [f"How is {n}?" for n in "abcdef"]], ids=str)
def test_a_saved_model_is_replayed_and_loaded_alike(tmp_path, names):
    frame = CODES.set_axis(names, axis=1).set_axis(range(100, 220))
    model = quick().fit(frame)
    model.save(tmp_path / "model.json")
    frame.rename(columns=str).assign(note="x").to_csv(tmp_path / "in.csv", index=False)
    replayed = model.replay(frame)
    by_command = run("replay", tmp_path / "model.json", tmp_path / "in.csv")
    assert (by_command["asked"], by_command["agreement"]) == (replayed.figures["asked"], replayed.figures["agreement"])
    assert replayed.rows.index.equals(frame.index) and set(replayed.rows.order[100]) <= set(map(str, names))
    loaded = load(tmp_path / "model.json")
    assert loaded.predict_proba(frame.iloc[:, ::-1]).equals(model.predict_proba(frame))
    assert (loaded.log_likelihood_, loaded.n_parameters_) == (model.log_likelihood_, 49)
    assert loaded.tabulate_classification(frame).findings == model.tabulate_classification().findings
    with pytest.raises(InputError, match="holds no responses"):
        loaded.check_dependence()


def test_the_site_takes_a_saved_model_and_its_download_is_loaded(fitted, tmp_path):
    content = write_file(fitted, with_models=True)
    (tmp_path / "site.json").write_bytes(content)
    codes = load(tmp_path / "site.json", part="a").feature_names_in_
    frame = simulate(100, len(codes))[0].clip(2, 4).set_axis(codes, axis=1) - 1
    model = quick().fit(frame)
    model.save(tmp_path / "model.json")
    file = json.loads(content)
    names = [{"name": name, "explanation": ""} for name in ("Low", "High")]
    file["models"][0] |= {"model": json.loads((tmp_path / "model.json").read_text()), "profiles": names}
    uploaded = read_file(json.dumps(file).encode(), owner_id=fitted.owner_id)
    (tmp_path / "site.json").write_bytes(write_file(uploaded, with_models=True))
    again = load(tmp_path / "site.json", part="a")
    assert (again.names_, again.score(frame)) == (["Low", "High"], model.score(frame))


def test_released_files_are_loaded(tmp_path):
    for kind in ("model", "quiz"):
        file, responses = unpack(f"{kind}.json", tmp_path), RELEASED / f"{kind}-simulated.csv"
        assert load(file).replay(pd.read_csv(responses)).figures == run("replay", file, responses)
    assert "Profile 1" in str(load(tmp_path / "model.json").summary())
    whole = unpack("questionnaire.json", tmp_path)
    with pytest.raises(InputError, match="`part` must be one of"):
        load(whole, part="none")
    assert load(whole, part=json.loads(whole.read_text())["models"][0]["part"]).n_profiles_ > 1


@pytest.mark.parametrize(("content", "cause"), [("a,b", "not valid JSON"), ("[]", "not an EDUFORM model")])
def test_other_files_are_not_loaded(tmp_path, content, cause):
    (tmp_path / "file").write_text(content)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "file")
