"""Results as text, HTML, frames and plots; and the manual's worked example."""

import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from eduform import ProfileModel, load, read_responses
from eduform.analysis.exhibits import Analysis, Diagram, Exhibit, Quantity, Series
from eduform.analysis.printing import WIDTH, print_exhibit
from eduform.notebook.results import NotebookResult
from questionnaires.errors import InputError
from tests.frames import quick, simulate

MANUAL = Path(__file__).parents[3] / "docs" / "latent-classes.md"
FRAME, IS_HIGH = simulate()
FRAME.index += 1000
GRADES = pd.Series(np.random.default_rng(0).normal(60 + 10 * IS_HIGH, 5), FRAME.index, name="grade")


@pytest.fixture(autouse=True)
def _no_windows():
    matplotlib.use("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def model():
    return quick().fit(FRAME)


def test_the_worked_example_runs_and_finds_what_it_says(tmp_path, monkeypatch, capsys):
    section = MANUAL.read_text("utf-8").split("## A worked example")[1].split("\n## ")[0]
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", section, re.S)), made := {})
    likeliest = made["students"][["Planners", "Curious", "Detached"]].to_numpy().argmax(axis=1)
    assert made["model"].n_profiles_ == 3 and (likeliest == made["group"]).mean() > 0.9
    assert "The profiles differ by “year”" in capsys.readouterr().out
    report = (tmp_path / "report.html").read_text("utf-8")
    assert all(text in report for text in ("Planners", "simulated", "bootstrap likelihood ratio", "grade", "interest1"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "profiles.png", "report.html"]


def test_a_table_is_aligned_and_cut_short():
    columns = [Quantity("name", "Name"), Quantity("share", "Share", ".0%")]
    exhibit = Exhibit("t", "Title", columns, [["日本", 0.5], ["a\x1b\nb", None], ["c", 1], ["d", 0]], "Note.")
    lines = ["Title", "Name  Share", "日本    50%", "a b       –", "… and 2 more rows", "Note."]
    assert print_exhibit(exhibit, most_rows=2).splitlines() == lines
    assert len(print_exhibit(exhibit, most_rows=None).splitlines()) == 7


def test_a_wide_table_goes_on_below_and_loses_no_figure():
    columns = [Quantity("name", "Name"), *(Quantity(f"c{n}", f"A long heading {n}", "d") for n in range(20))]
    lines = print_exhibit(Exhibit("t", "Title", columns, [["row", *range(100, 120)]])).splitlines()
    assert max(map(len, lines)) <= WIDTH
    assert [int(cell) for line in lines if line.startswith("row") for cell in line.split()[1:]] == [*range(100, 120)]


def test_a_large_model_prints_short_and_has_whole_tables():
    summary = quick(8, starts=1).fit(simulate(150, 135)[0]).summary()
    assert len(repr(summary)) < 5000 and len(summary._repr_html_()) < 20_000
    assert (summary["answers"].shape, summary["probabilities"].shape) == ((135, 8), (675, 9))
    with pytest.raises(KeyError, match="only 'sizes'"):
        summary["nothing"]


def test_one_profile_has_the_samples_means_and_shares():
    frame = FRAME.iloc[:, :2].assign(yes=IS_HIGH, pet=np.resize(["cat", "cat", "dog", "fish"], 200))
    model = quick(1, prior=0).fit(frame)
    expected = {"item1": FRAME.item1.mean(), "item2": FRAME.item2.mean(), "yes: True": IS_HIGH.mean()}
    expected |= {"pet: cat": 0.5, "pet: dog": 0.25, "pet: fish": 0.25}
    assert model.summary()["answers"].profile_1.to_dict() == pytest.approx(expected, abs=1e-4)
    assert model.plot().lines[0].get_ydata()[0] == pytest.approx((FRAME.item1.mean() - 1) / 4, abs=1e-4)


def test_names_stay_text_in_html_and_in_plots():
    model = quick().fit(FRAME.rename(columns={"item1": r"<i>$\nothing$"})).name_profiles(["_<b>", r"$\nor$"])
    html = model.summary()._repr_html_()
    assert "&lt;i&gt;" in html and "<i>" not in html and "<b>" not in html
    ax = model.plot()
    ax.figure.canvas.draw()
    assert [text.get_text().split()[0] for text in ax.get_legend().get_texts()] == ["_<b>", r"$\nor$"]
    assert [line.get_ydata().tolist() for line in ax.lines] == model.summary()["answers"].T.to_numpy().tolist()


def test_a_figure_has_its_gaps_intervals_and_profiles_colours():
    series = [Series("Second", [1, None], [(0.5, 2), None], profile=2)]
    result = NotebookResult(Analysis("a", "A", figures=[Diagram("d", "D", ["x", "y"], "", "", series, False)]))
    given = pyplot.subplots()[1]
    assert result.plot(ax=given) is given
    (line,), (bars,) = given.lines, given.collections
    assert (line.get_color(), line.get_linestyle(), np.isnan(line.get_ydata()[1])) == ("#e69f00", "None", True)
    assert bars.get_segments()[0].tolist() == [[0, 0.5], [0, 2]]


def test_every_analysis_prints_and_gives_its_tables_and_figures(model):
    results = [
        model.compare_numbers(),
        model.bootstrap_test(replicates=3),
        model.tabulate_classification(),
        model.compare_solutions(quick(3).fit(FRAME)),
        model.check_dependence(),
        model.estimate_errors(),
        model.relate_covariates(GRADES, reference="Profile 2"),
        model.relate_outcomes(GRADES > 65),
    ]
    for result in results:
        assert result.analysis.title in repr(result) and len(repr(result)) < 6000
        assert [len(frame) for frame in result.tables.values()] == [len(each.rows) for each in result.analysis.tables]
        assert result.tables and all(result.plot(figure.name).lines for figure in result.analysis.figures)


def test_variables_are_aligned_by_index(model):
    means = model.relate_outcomes(GRADES).to_frame("means")
    assert means["mean"].tolist() == pytest.approx([60, 70], abs=1.5)
    more = pd.concat([GRADES, pd.Series([0.0], [5], name="grade")]).sample(frac=1, random_state=0)
    assert model.relate_outcomes(more)["means"].equals(means)
    assert model.relate_outcomes({"grade": GRADES.to_numpy()})["means"].equals(means)
    with pytest.warns(UserWarning, match="lacks 50 of the 200"):
        fewer = model.relate_outcomes(GRADES.iloc[50:])
    assert fewer["means"].equals(model.relate_outcomes(GRADES.mask(GRADES.index < 1050))["means"])
    with pytest.raises(InputError, match="no row in common"):
        model.relate_outcomes(GRADES.reset_index(drop=True))
    with pytest.raises(InputError, match="3 rows"):
        model.relate_outcomes([1, 2, 3])


def test_two_models_rows_are_aligned_by_index(model):
    assert model.compare_solutions(quick().fit(FRAME[::-1]))["agreement"].kept.item() == 1


def test_a_categoricals_first_level_is_the_reference(model):
    tracks = pd.Series(np.resize(["arts", "Science", "science", None], 200), FRAME.index, name="track")
    declared = tracks.str.lower().astype(pd.CategoricalDtype(["unused", "science", "arts"]))
    slopes = [model.relate_covariates(each)["coefficients"].coefficient.iloc[-1] for each in (tracks, declared)]
    assert slopes[0] == pytest.approx(-slopes[1], abs=1e-4) and abs(slopes[0]) > 0.01


def test_rows_of_weight_zero_count_in_no_analysis():
    weights = pd.Series(np.arange(len(FRAME)) % 3, FRAME.index)
    kept = weights > 0
    with_zeros, without = (quick().fit(FRAME[rows], sample_weight=weights[rows]) for rows in (weights >= 0, kept))
    assert with_zeros.summary()["sizes"]["assigned"].sum() == kept.sum()
    for name in ("summary", "tabulate_classification", "check_dependence", "estimate_errors"):
        assert repr(getattr(with_zeros, name)()) == repr(getattr(without, name)())
    for name in ("relate_covariates", "relate_outcomes"):
        assert repr(getattr(with_zeros, name)(GRADES)) == repr(getattr(without, name)(GRADES))


def test_equal_weights_are_not_called_survey_weights(model):
    weighted = quick().fit(FRAME, sample_weight=np.full(len(FRAME), 2))
    assert repr(weighted.compare_numbers(held_out=False)) == repr(model.compare_numbers(held_out=False))


def test_a_tiny_p_does_not_print_as_zero_and_stays_a_number(model):
    for result in (model.relate_outcomes(GRADES), model.relate_covariates(GRADES)):
        assert re.search(r"< 0\.001 +< 0\.001\n", repr(result))
        assert 0 < result["tests"]["p"].iloc[0] < 0.001


def test_side_by_side_has_the_weighted_criteria_of_the_table_of_fits():
    weighted = quick().fit(FRAME, sample_weight=1 + np.arange(len(FRAME)) % 4)
    criteria = ["aic", "bic", "adjusted_bic"]
    beside = weighted.compare_solutions(weighted)["solutions"].loc["First", criteria]
    assert beside.tolist() == pytest.approx(weighted.summary()["fit"][criteria].iloc[0].tolist())


def test_a_classic_model_of_three_bare_codes_is_told_by_its_options():
    frame = FRAME.replace({2: 1, 3: 2, 4: 3, 5: 3}).assign(item1=1 + IS_HIGH)
    summary = quick(prior=0).fit(frame).summary()
    assert summary["answers"].index[:4].tolist() == ["item1: 2", "item2: 1", "item2: 2", "item2: 3"]
    assert "“item1” (100% answer “1”, against " in summary.findings[1]
    assert "“item1” (100% answer “2”, against " in summary.findings[2]


def test_a_finding_gives_a_scales_mean_beside_everyones(model):
    summary = model.summary()
    name, own, overall = re.findall(r"“(\w+)” \(a mean of (\S+), against (\S+)\)", summary.findings[1])[0]
    assert float(own) == pytest.approx(summary["answers"].loc[name, "profile_1"], abs=0.005)
    assert float(overall) == pytest.approx(FRAME[name].mean(), abs=0.05)


def test_a_weighted_model_warns_of_rows_that_come_without_weights():
    weighted = quick().fit(FRAME, sample_weight=1 + np.arange(len(FRAME)) % 4)
    with pytest.warns(UserWarning, match="fitted with survey weights, but these rows have none"):
        weighted.relate_outcomes(GRADES, FRAME)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_search_that_stopped_on_a_shoulder_still_gets_standard_errors(shared):
    model = ProfileModel(8, starts=1).fit(read_responses(shared / "data" / "young_people.csv"))
    assert model.estimate_errors()["share_errors"]["standard_error"].between(0.005, 0.02).all()


def test_a_loaded_models_table_of_fits_speaks_of_its_own_weights_and_of_no_other_rows(tmp_path):
    weighted = quick().fit(FRAME, sample_weight=1 + np.arange(len(FRAME)) % 4)
    weighted.save(tmp_path / "model.json")
    findings = load(tmp_path / "model.json").compare_numbers(held_out=False).findings
    assert findings == weighted.compare_numbers(held_out=False).findings
    assert "pseudo-likelihoods" in findings[-1]
