"""Data frames as people have them."""

import numpy as np
import pandas as pd
import pytest

from questionnaires.errors import InputError
from tests.frames import LABELS, options_of, quick, simulate

pytestmark = pytest.mark.filterwarnings("error::eduform.notebook.telling.DoubtWarning")
CODES = simulate()[0]
GAPPED = CODES.mask(np.random.default_rng(1).random(CODES.shape) < 0.05)
WORDED = GAPPED.map(lambda code: LABELS[int(code) - 1], na_action="ignore")

FORMS = {
    "from 0": lambda: GAPPED - 1,
    "around 0": lambda: GAPPED - 3,
    "in tens": lambda: GAPPED * 10,
    "in halves": lambda: GAPPED / 2,
    "float32": lambda: GAPPED.astype("float32"),
    "nullable": lambda: GAPPED.astype("Int8"),
    "nullable floats": lambda: GAPPED.astype("Float64"),
    "objects with NA": lambda: GAPPED.astype("Int64").astype(object),
    "digits": lambda: GAPPED.astype("Int64").astype("string").fillna(""),
    "labels": lambda: WORDED,
    "labels in any case": lambda: WORDED.where(CODES.cumsum() % 2 == 0, WORDED.map(str.upper, na_action="ignore")),
    "nullable labels": lambda: WORDED.astype("string"),
    "unordered": lambda: WORDED.astype(pd.CategoricalDtype(sorted([*LABELS, "Unused"]))),
    "ordered": lambda: WORDED.astype(pd.CategoricalDtype(LABELS, ordered=True)),
    "categorical codes": lambda: GAPPED.astype("category"),
    "array": lambda: GAPPED.to_numpy(),
    "array of labels": lambda: WORDED.to_numpy(),
    "lists": lambda: GAPPED.to_numpy().tolist(),
}


@pytest.fixture(scope="module")
def reference():
    return quick(mixture="ordinal").fit(GAPPED)


@pytest.mark.parametrize("form", FORMS)
def test_every_way_to_write_the_answers_gives_the_same_model(reference, form):
    data = FORMS[form]()
    model = quick(mixture="ordinal").fit(data)
    assert (model.n_parameters_, model.log_likelihood_) == (reference.n_parameters_, reference.log_likelihood_)
    assert np.array_equal(model.predict_proba(data), reference.predict_proba(GAPPED))


def test_codes_from_one_gain_no_option(shared):
    assert quick(3).fit(pd.read_csv(shared / "data" / "sasr.csv")).n_parameters_ == 758


def test_a_step_that_nobody_chose_is_an_option_only_where_it_is_declared():
    frame = CODES.assign(item1=CODES.item1.replace(3, 2), item2=CODES.item2.clip(upper=4))
    with pytest.warns(UserWarning, match="Nobody chose") as caught:
        model = quick(1).fit(frame)
    assert model.n_parameters_ == 22
    assert options_of(model, "item1") == ["1", "2", "4", "5"]
    assert {each.filename for each in caught} == {__file__}
    assert quick(1).fit(frame.astype(pd.CategoricalDtype([1, 2, 3, 4, 5], ordered=True))).n_parameters_ == 24


def test_booleans_are_two_options_in_any_dtype():
    truths = CODES > 2
    model = quick().fit(truths)
    assert (options_of(model, "item1"), model.n_parameters_) == (["False", "True"], 13)
    for same in (truths.astype("boolean"), truths.astype(object), truths.astype(int), truths.astype(float)):
        assert model.predict(same).equals(model.predict(truths))


@pytest.mark.parametrize(
    ("change", "doubt", "options"),
    [
        (lambda c: c.mask(c.index < 5, 99), "Read as no answer: “99”", list("12345")),
        (lambda c: c.mask(c.index < 5, -9), "Read as no answer: “-9”", list("12345")),
        (lambda c: WORDED.item1.mask(c.index < 5, "Don't know"), "Read as no answer: “Don't know”", LABELS),
        (lambda c: WORDED.item1.astype(pd.CategoricalDtype(sorted(LABELS), True)), "seem to mean", sorted(LABELS)),
    ],
)
def test_a_guess_is_a_warning_that_names_its_column(change, doubt, options):
    with pytest.warns(UserWarning, match=f"Column “item1”: .*{doubt}"):
        model = quick(1).fit(CODES.assign(item1=change(CODES.item1)))
    assert options_of(model, "item1") == options


def test_labels_in_no_known_order_are_not_taken_for_a_scale():
    with pytest.warns(UserWarning, match="in no order"):
        model = quick(mixture="ordinal").fit(CODES.map(lambda code: ["wug", "dax", "fep", "toma", "blick"][code - 1]))
    assert model.mixture_ == "categorical"


def test_an_empty_column_is_left_out_and_a_constant_one_costs_nothing():
    frame = CODES.assign(empty=np.nan, same="yes")
    with pytest.warns(UserWarning, match="“(empty|6)”: Left out"):
        named, plain = quick().fit(frame), quick().fit(frame.to_numpy())
    assert (list(named.feature_names_in_), named.n_parameters_) == ([*CODES, "same"], 49)
    assert np.array_equal(plain.predict(frame.to_numpy()), named.predict(frame))


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("id", np.arange(200), "200 different values"),
        ("name", [f"Student {n}" for n in range(200)], "200 different values"),
        ("mean", np.random.default_rng(0).normal(size=200), "different values"),
        ("weight", np.resize([0.5, 1.5], 200), "sample_weight"),
        ("w", np.resize([0.83, 1.17, 2.4], 200), "fractions"),
        ("when", pd.to_datetime(np.resize(["2020-01-01", "2021-01-01"], 200)), "dates"),
        ("ticks", [[1, 2]] * 200, "lists"),
    ],
)
def test_a_column_that_is_no_question_is_refused_by_name(name, values, cause):
    with pytest.raises(InputError, match=f"“{name}”.*{cause}"):
        quick().fit(CODES.assign(**{name: values}))


def test_an_id_is_refused_in_a_small_class_too():
    with pytest.raises(InputError, match="“id” has a different value in every row"):
        quick().fit(CODES.head(20).assign(id=range(1, 21)))


@pytest.mark.parametrize("data", ["file.csv", CODES.item1, np.ones(5), CODES.head(0), CODES * np.nan, None])
def test_what_holds_no_answers_is_refused(data):
    with pytest.raises(InputError, match=r"Expected a DataFrame|no answers"):
        quick().fit(data)


@pytest.mark.parametrize(
    "names",
    [
        [5, 4, 3, 2, 1, 0],
        ["How often?", "name", "Q1", " ", "$a$ <b>", "ÄÖ"],
        ["a", "A", "b", "c", "d", "e"],
        pd.MultiIndex.from_product([["x", "y"], [1, 2, 3]]),
    ],
    ids=["integers", "odd", "cases", "levels"],
)
def test_names_and_index_are_kept_and_columns_are_found_by_name(names):
    frame = CODES.set_axis(names, axis=1).set_axis([f"s{n // 2}" for n in range(200)])
    model = quick().fit(frame)
    assert list(model.feature_names_in_) == list(names)
    posterior = model.predict_proba(frame)
    assert posterior.index.equals(frame.index) and model.predict(frame).index.equals(frame.index)
    other = frame.iloc[:, ::-1].copy()
    other["extra", "x"] = np.linspace(0, 1, 200)
    assert model.predict_proba(other).equals(posterior)


def test_analyses_call_questions_by_their_columns_names():
    frame = CODES.rename(columns={"item2": "How often do you read?"})
    model = quick().fit(frame)
    assert list(model.summary()["answers"].index) == list(frame)
    assert set(model.estimate_errors()["probability_errors"].index) == set(frame)


def test_columns_of_one_name_are_taken_in_their_order():
    frame = CODES.set_axis(["a", "a", "b", "b", "c", "a"], axis=1)
    model = quick().fit(frame)
    assert np.array_equal(model.predict_proba(frame), quick().fit(CODES).predict_proba(CODES))
    assert model.summary()["answers"].index.is_unique


def test_new_data_may_lack_an_option_or_have_an_unknown_one(reference):
    assert reference.predict_proba(GAPPED.iloc[[7]]).equals(reference.predict_proba(GAPPED).iloc[[7]])
    with pytest.warns(UserWarning, match="“item1”.*no such option: “6”"):
        found = reference.predict_proba(GAPPED.assign(item1=GAPPED.item1.replace(5, 6)))
    assert found.equals(reference.predict_proba(GAPPED.assign(item1=GAPPED.item1.replace(5, np.nan))))


def test_a_column_of_only_unknown_numbers_is_not_taken_for_another_coding():
    frame = CODES.assign(item1=CODES.item1 % 3)
    model = quick().fit(frame)
    with pytest.warns(UserWarning, match="no such option: “3”"):
        assert model.score(frame.assign(item1=3)) == model.score(frame.assign(item1=np.nan))


@pytest.mark.parametrize("recoded", [GAPPED - 1, WORDED], ids=["from 0", "labels"])
def test_new_data_in_another_coding_are_matched_step_by_step_with_a_warning(reference, recoded):
    with pytest.warns(UserWarning, match="step by step"):
        assert reference.predict_proba(recoded).equals(reference.predict_proba(GAPPED))


def test_new_data_that_do_not_fit_are_refused(reference):
    with pytest.raises(InputError, match="no column for “item2”"):
        reference.predict(GAPPED.drop(columns="item2"))
    with pytest.raises(InputError, match=r"5 columns.*needs 6"):
        reference.predict(GAPPED.to_numpy()[:, 1:])
    with pytest.raises(InputError, match="No value is one of the model’s options"):
        reference.predict(GAPPED.map(lambda _: "cat"))
