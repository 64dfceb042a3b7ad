"""Survey weights, from the file to the pages and the commands."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from eduform.reports.respondents import load_respondents
from profiles.families.registry import read_model
from profiles.norms import find_norms
from questionnaires.errors import InputError
from questionnaires.models import Sample
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import NUMBER, TICKS
from questionnaires.schema.responses import join_responses
from tests import factories
from tests.previewing import upload
from tests.teacher import Teacher

ANSWERS, PROFILES = factories.low_and_high(8, (0.25, 0.75)).sample(160, np.random.default_rng(0))
WEIGHTS = np.where(PROFILES == 0, 4.5, 0.75)
CODES = [f"q{n}" for n in range(1, 9)]
SCALE = Question("x", "Liked it", factories.OPTIONS, subscale="Liking")


def table(weights=WEIGHTS, name="wt"):
    return [[*CODES, name], *([*row, weight] for row, weight in zip((ANSWERS + 1).tolist(), weights, strict=True))]


def with_sample(owner, questions, rows):
    teacher = Teacher(owner, factories.with_questions(owner.user, *questions))
    teacher.import_responses(rows)
    return teacher, Sample.objects.latest("pk")


@pytest.fixture
def liking(owner):
    """Ten who count three times, ten who count once, and two who do not count."""
    hours, own = Question("hours", "Hours", kind=NUMBER), Question("own", "Own", factories.OPTIONS, TICKS)
    rows = [["Never", 2, "Never", 1.5]] * 10 + [["Always", 10, "Never;Always", 0.5]] * 10
    rows += [["Sometimes", 77, "Sometimes", 0], ["Sometimes", 77, "Sometimes", ""]]
    return with_sample(owner, [SCALE, hours, own], [["x", "hours", "own", "weight"], *rows])


def test_the_preview_says_that_weights_are_used_and_who_is_left_out(owner):
    text = upload(owner, factories.to_csv(table([0, "", *WEIGHTS[2:]]))).text
    assert "survey weight, by which profiles and results are weighted: “wt”" in text
    assert "left out of all that is weighted: 2" in text


def test_shares_and_means_are_weighted_and_counts_are_of_people(liking):
    teacher, sample = liking
    text = teacher.get(sample.get_absolute_url()).text
    for words in ("Counts are of people", "worth about 16 unweighted", "no weight above 0: 2", "20 respondents"):
        assert words in text
    assert "1.50 (1.0–2.0)" in text
    assert "Never 10 · 75% Sometimes 0 · 0% Always 10 · 25%" in text
    assert "Never 20 · 100% Sometimes 0 · 0% Always 10 · 25%" in text
    assert "Median 2 Middle half 2 to 2 Mean 4 Range 2 to 10" in text
    assert "Nothing on this page is weighted" in teacher.get(f"{sample.get_absolute_url()}subscales/").text
    assert len(teacher.download()) == 22


def test_the_weights_are_turned_off_and_on_for_results_and_norms(liking):
    teacher, sample = liking
    round_, address = teacher.open_round(), f"{sample.get_absolute_url()}weights/"
    for turned, mean, words in [("off", 2, "turned off"), ("off", 2, "22 respondents"), ("on", 1.5, "Weighted.")]:
        assert words in teacher.post(address, {"weights": turned}).text
        assert find_norms(round_, None, round_.definition.parts[0])["Liking"].mean == pytest.approx(mean)


def test_a_weighted_sample_is_compared_with_one_that_is_not(liking):
    teacher, sample = liking
    teacher.import_responses([["x", "hours", "own"], *[["Never", 2, "Never"], ["Always", 10, "Never;Always"]] * 8])
    page = teacher.client.get(f"/samples/{Sample.objects.latest('pk').pk}/compare/?by=sample:{sample.pk}")
    found = {each.heading.title: each.known for section in page.context["sections"] for each in section.comparisons}
    for title, plain, weighted in [("Liking", 2, 1.5), ("Hours — mean", 6, 4), ("Own — Always", 0.5, 0.25)]:
        assert [each.value for each in found[title].values()] == pytest.approx([plain, weighted])
        assert [each.size for each in found[title].values()] == pytest.approx([16, 16])
    assert "Counts are of people" in page.text


def test_marks_are_weighted(owner):
    rows = [["t0", "t1", "weight"], *[["Sometimes", "Sometimes", 1.5], ["Never", "Always", 0.5]] * 10]
    teacher, sample = with_sample(owner, factories.quiz_questions(2), rows)
    text = teacher.get(sample.get_absolute_url()).text
    for words in ("The mean mark is 1.5 of 2", "Right, of those asked 1.5", "Task 0 20 25%", "count everyone once"):
        assert words in text


def test_profiles_are_weighted_until_the_weights_are_turned_off(owner):
    teacher = Teacher.from_responses(owner, table())
    sample, stored = Sample.objects.get(), factories.fit(teacher.questionnaire).stored_models.get()
    share = WEIGHTS[PROFILES == 0].sum() / WEIGHTS.sum()
    assert stored.model.fitted.mixture.weights[0] == pytest.approx(share, abs=0.04)
    assert "The profiles and their sizes are weighted" in teacher.get(stored.get_absolute_url()).text
    assert "whatever their survey weight" in teacher.get(f"/models/{stored.pk}/dry-run/").text
    teacher.name(stored, "Low", "High")
    assert "With the weights, the commonest profile is “Low”" in teacher.get(sample.get_absolute_url()).text

    teacher.post(f"{sample.get_absolute_url()}weights/", {"weights": "off"})
    assert "The commonest profile is “High”" in teacher.get(sample.get_absolute_url()).text
    assert "survey weights that are no longer in use" in teacher.tune(stored, threshold=70).text
    assert factories.fit(teacher.questionnaire).stored_models.get().model.fitted.weighting is None


def test_each_source_counts_for_its_own_respondents():
    plain = factories.as_responses(np.array([[0], [1], [-1], [1]], dtype=np.int8))
    weighted = replace(plain, weights=np.array([100.0, 300, 9000, 0]))
    joined = join_responses(plain.questions, [weighted, plain])
    assert joined.weights[joined.answered].tolist() == pytest.approx([0.5, 1.5, 0, 1, 1, 1])
    assert join_responses(plain.questions, [plain, plain]).weights is None


def test_a_download_of_several_sources_is_read_back_with_nobody_lost(owner):
    teacher, _sample = with_sample(owner, [SCALE], [["x", "survey_weight"], ["Never", 1.5], ["Always", 4.5]])
    upload(owner, "x\nSometimes\nAlways\nNever\n", f"{teacher.home}import/").confirm()
    rows = teacher.download()
    Teacher.from_responses(owner, [list(rows[0]), *(list(row.values()) for row in rows)])
    assert load_respondents(Sample.objects.latest("pk")).given.weights == pytest.approx([0.5, 1.5, 1, 1, 1])


@pytest.fixture
def run(tmp_path):
    def call(*arguments, rows=None):
        (tmp_path / "in.csv").write_text(factories.to_csv(rows or table()))
        out, err, model = io.StringIO(), io.StringIO(), tmp_path / "model.json"
        given = {"fit": ["--out", model, "--profiles", 2, "--starts", 4], "replay": [model]}[arguments[0]]
        line = [arguments[0], *given, tmp_path / "in.csv", *arguments[1:], "--json"]
        call_command(*map(str, line), stdout=out, stderr=err)
        return json.loads(out.getvalue()) | {"said": err.getvalue()}

    return call


@pytest.mark.parametrize(
    ("name", "options", "is_weighted", "questions"),
    [
        ("wt", [], True, 8),
        ("wt", ["--only", "q1:q5"], True, 5),
        ("wt", ["--no-weights"], False, 8),
        ("wt", ["--ignore", "wt"], False, 8),
        ("factor", ["--weight", "factor", "--only", "q1:q5"], True, 5),
    ],
)
def test_fit_finds_takes_or_leaves_the_weights(run, name, options, is_weighted, questions):
    result = run("fit", "--confidence", "posterior", *options, rows=table(name=name))
    assert (result["weighting"] is not None, result["questions"]) == (is_weighted, questions)
    assert ("design effect" in " ".join(result["notes"]), "survey weight" in result["said"]) == (is_weighted,) * 2


@pytest.mark.parametrize(
    ("weights", "option", "message"),
    [
        (["heavy"] * 160, "wt", "no row has a number above 0 in “wt”"),
        (WEIGHTS, "q1:q3", "takes one column"),
        (WEIGHTS, "nothing", "no column “nothing”"),
        ([123456, *WEIGHTS[1:]], "wt", "so uneven that the rows count as 1.0"),
    ],
)
def test_weights_that_cannot_be_used_are_refused(run, weights, option, message):
    with pytest.raises(CommandError, match=message):
        run("fit", "--weight", option, rows=table(weights))


def test_replay_weights_the_subscales_and_the_model_file_keeps_the_weighting(run, tmp_path):
    (tmp_path / "q.csv").write_text(factories.to_csv([["code", "text", "subscale"], *([c, c, "All"] for c in CODES)]))
    weighting = run("fit", "--questions", tmp_path / "q.csv")["weighting"]
    data = json.loads((tmp_path / "model.json").read_text())
    assert vars(read_model(data).fitted.weighting) == weighting
    assert read_model({key: data[key] for key in data if key != "weighting"}).fitted.weighting is None
    with pytest.raises(InputError, match="weighting"):
        read_model(data | {"weighting": weighting | {"design_effect": 0}})

    weighted = run("replay", "--scores", tmp_path / "s.csv", rows=table([0, *WEIGHTS[1:]]))
    plain, scores = run("replay", "--no-weights"), ANSWERS.mean(axis=1) + 1
    assert weighted["subscales"]["All"]["mean"] == pytest.approx(np.average(scores, weights=WEIGHTS), abs=0.08)
    assert plain["subscales"]["All"]["mean"] == pytest.approx(scores.mean(), abs=0.08)
    assert (weighted["asked"], plain["weighting"]) == (plain["asked"], None)
    assert len((tmp_path / "s.csv").read_text().splitlines()) == 161
