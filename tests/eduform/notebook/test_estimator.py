"""ProfileModel by scikit-learn's conventions, and the package's public face."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info, threadpool_limits

from eduform import ProfileModel
from eduform.notebook import telling
from profiles.engine import api
from questionnaires.errors import InputError
from tests.frames import quick, simulate

ROOT = Path(__file__).parents[3]
FRAME, IS_HIGH = simulate()


@pytest.fixture(scope="module")
def model():
    return quick().fit(FRAME)


def run_alone(code, folder):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO", "EDUFORM"))}
    environment |= {"PYTHONPATH": str(ROOT), "HOME": str(folder), "EDUFORM_DATA_DIR": str(folder / "data")}
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_the_package_imports_nothing_else(tmp_path):
    code = """
import sys, eduform
assert {"ProfileModel", "load", "read_responses", "__version__"} <= set(dir(eduform))
assert eduform.__version__[0].isdigit() and not hasattr(eduform, "nothing")
print(sorted({"numpy", "pandas", "django", "matplotlib"} & set(sys.modules)))
"""
    assert run_alone(code, tmp_path) == "[]\n"


def test_it_needs_no_site_and_names_the_extra_that_is_missing(tmp_path):
    FRAME.head(40).to_csv(tmp_path / "in.csv", index=False)
    code = """
import pydoc, sys
sys.modules.update(pandas=None, matplotlib=None, sklearn=None)
import eduform
assert "predict_proba" in pydoc.render_doc(eduform, renderer=pydoc.plaintext)
try:
    eduform.read_responses("in.csv")
except ImportError as error:
    print(error)
del sys.modules["pandas"]
model = eduform.ProfileModel(2, starts=2).fit(eduform.read_responses("in.csv"))
model.save("model.json")
try:
    eduform.load("model.json").plot()
except ImportError as error:
    print(error)
from django.conf import settings
assert not settings.configured
"""
    without_pandas, without_matplotlib = run_alone(code, tmp_path).splitlines()
    assert "eduform[notebook]" in without_pandas and "eduform[plot]" in without_matplotlib
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "model.json"]


def test_posteriors_and_scores_follow_from_the_printed_probabilities(model):
    table = model.summary()["probabilities"].set_index("option", append=True)
    chances = [table.loc[name].loc[FRAME[name].astype(str)].to_numpy() for name in FRAME]
    joint = model.weights_ * np.prod(chances, axis=0)
    assert model.predict_proba(FRAME).to_numpy() == pytest.approx(joint / joint.sum(axis=1, keepdims=True))
    assert model.predict(FRAME).tolist() == joint.argmax(axis=1).tolist()
    assert model.score(FRAME) * 200 == pytest.approx(model.log_likelihood_) == np.log(joint.sum(axis=1)).sum()
    assert (model.predict(FRAME) == IS_HIGH).mean() > 0.9


def test_a_row_without_answers_has_the_shares_and_no_say_in_the_score(model):
    longer = FRAME.reindex(range(201))
    assert model.predict_proba(longer).loc[200].to_numpy() == pytest.approx(model.weights_)
    assert model.score(longer) == model.score(FRAME)


def test_a_number_is_fitted_as_asked_and_a_range_is_chosen_from():
    assert quick(np.int64(4)).fit(FRAME).predict_proba(FRAME).shape == (200, 4)
    assert quick(range(1, 5)).fit(FRAME).n_profiles_ == 2


def test_parameters_are_kept_as_given_and_a_clone_is_unfitted(model):
    assert model.get_params() == {"profiles": 2, "mixture": "categorical", "prior": 1, "starts": 2, "seed": 0}
    copy = clone(model).set_params(seed=3)
    assert repr(copy) == "ProfileModel(profiles=2, mixture='categorical', starts=2, seed=3)"
    assert not hasattr(copy, "log_likelihood_")
    with pytest.raises(InputError, match="not been fitted"):
        copy.predict(FRAME)
    with pytest.raises(InputError, match="no parameter 'classes'"):
        copy.set_params(classes=2)


@pytest.mark.parametrize(
    "wrong",
    [{"profiles": each} for each in (0, 21, 2.5, "4", [], range(10**12))]
    + [{"mixture": "gaussian"}, {"prior": -1}, {"prior": np.nan}, {"starts": 0}, {"seed": None}],
    ids=str,
)
def test_a_wrong_parameter_is_named_when_it_is_fitted(wrong):
    model = ProfileModel(**wrong)
    with pytest.raises(InputError, match=f"`{next(iter(wrong))}`"):
        model.fit(FRAME)


def test_a_pickle_predicts_and_saves_alike(model, tmp_path):
    copy = pickle.loads(pickle.dumps(model))
    assert copy.predict_proba(FRAME).equals(model.predict_proba(FRAME))
    for name, each in (("copy", copy), ("own", model)):
        each.save(tmp_path / name)
    assert (tmp_path / "copy").read_text() == (tmp_path / "own").read_text()


def test_scikit_learn_chooses_the_number_and_nothing_is_calibrated(monkeypatch):
    monkeypatch.setattr(api, "validate", lambda *_args, **_options: pytest.fail("It calibrated."))
    search = GridSearchCV(quick(), {"profiles": np.arange(1, 4)}, cv=2, error_score="raise").fit(FRAME)
    assert search.best_params_ == {"profiles": 2}
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), quick()).fit(FRAME.mask(FRAME.cumsum() % 30 == 0))
    assert (pipeline.predict(FRAME) == IS_HIGH).mean() > 0.9


def test_a_fold_may_hold_an_option_that_the_others_lack():
    frame = FRAME.assign(item1=FRAME.item1.clip(2, 4))
    frame.loc[0, "item1"], frame.loc[199, "item1"] = 1, 5
    with pytest.warns(UserWarning) as caught:
        scores = cross_val_score(quick(), frame, cv=KFold(2), error_score="raise")
        by_hand = quick().fit(frame[100:]).score(frame[:100].assign(item1=frame.item1.replace(1, np.nan)))
    assert scores[0] == by_hand
    assert sum("no such option" in str(each.message) for each in caught) == 2


def test_weights_count_as_repeated_rows_and_are_aligned_by_index():
    weights = pd.Series(np.where(IS_HIGH, 3, 1))
    repeated = FRAME.loc[FRAME.index.repeat(weights)]
    model = quick(prior=0).fit(FRAME, sample_weight=weights[::-1])
    assert model.weights_ == pytest.approx(quick(prior=0).fit(repeated).weights_, abs=1e-3)
    assert model.score(FRAME, sample_weight=weights.to_numpy()) == pytest.approx(model.score(repeated))


@pytest.mark.parametrize("weights", [np.ones(3), -np.ones(200), np.full(200, np.nan), np.zeros(200), ["a"] * 200, "w"])
def test_wrong_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        quick().fit(FRAME, sample_weight=weights)


def test_only_slow_work_shows_progress_and_it_has_one_thread(monkeypatch, capsys):
    monkeypatch.setattr(telling, "QUIET_SECONDS", 1000)
    quick().fit(FRAME)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(telling, "QUIET_SECONDS", 0)
    threads, search = set(), api.search_profiles

    def watched(*arguments, **options):
        threads.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return search(*arguments, **options)

    monkeypatch.setattr(api, "search_profiles", watched)
    with threadpool_limits(2):
        before = threadpool_info()
        quick().fit(FRAME)
        assert (threads, threadpool_info()) == ({1}, before)
    out, err = capsys.readouterr()
    assert not out and err.startswith("\rFitting: ") and err.endswith("\rFitting: done\n")


def test_routed_weights_reach_each_folds_fit_and_score():
    frame = simulate()[0]
    weights = 1.0 + np.arange(len(frame)) % 4
    expected = [
        quick().fit(frame.iloc[kept], sample_weight=weights[kept]).score(frame.iloc[held], sample_weight=weights[held])
        for kept, held in KFold(2).split(frame)
    ]
    with config_context(enable_metadata_routing=True):
        assert cross_val_score(quick(), frame, cv=2, params={"sample_weight": weights}) == pytest.approx(expected)
