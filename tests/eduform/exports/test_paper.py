"""Posteriors in downloads, and a report from a model's page."""

from dataclasses import replace

import numpy as np
import pytest

from eduform.exports.paper import writing
from eduform.exports.paper.variables import collect_variable, offer_covariates, offer_outcomes
from profiles.catalogue import adopt_model
from profiles.families.protocol import FitOptions, Words
from profiles.families.theory import theory_model
from profiles.jobs import run_fit, start_fit
from profiles.models import FitAction
from profiles.training import Training
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.models import Download, Sample
from questionnaires.schema.definition import Definition, Option, Part, PartKind, Question
from questionnaires.schema.kinds import CHOICE, NUMBER
from questionnaires.schema.responses import Responses
from tests import factories
from tests.eduform.exports.test_building import fetch, work
from tests.student import Student
from tests.teacher import Teacher

YEAR = Question("year", "Year <i>", (Option("1", "First"), Option("2", "Second")), kind=CHOICE, background=True)
HOURS = Question("hours", "Hours", kind=NUMBER)


def make_report(client, stored, **choices):
    page = client.post(f"/models/{stored.pk}/report/", choices)["Location"]
    work()
    assert Download.objects.latest("pk").error == ""
    return fetch(client, page).read().decode()


@pytest.fixture
def school(owner):
    """With a background, a number and a quiz, of which the sample has the first and the last."""
    quiz = Part("k", "Quiz", tuple(factories.quiz_questions(3)), kind=PartKind.QUIZ)
    parts = (factories.part("a", 6), Part("you", "You", (YEAR, HOURS)), quiz)
    questionnaire = create_questionnaire(Definition("School", parts), owner_id=owner.user.pk)
    rng = np.random.default_rng(0)
    answers, profile = factories.low_and_high(6).sample(120, rng)
    others = rng.random((120, 4)) < 0.2 + 0.6 * profile[:, None]
    picking = questionnaire.definition.picking_one
    responses = Responses(picking, np.hstack([answers, others]).astype(np.int8))
    Sample.pack(responses, np.arange(120) + 2, name="old.csv").attach(questionnaire)
    return questionnaire


def fit(questionnaire, profiles=2):
    job = start_fit(questionnaire, FitOptions(profiles=[profiles], starts=2), part="a", with_attempts=True)
    run_fit(job.pk)
    return job.stored_models.get()


def test_downloads_have_posteriors_beside_the_confidences(owner, fitted):
    teacher, model = Teacher(owner, fitted), factories.in_use(fitted).model
    rows = teacher.download()
    expected = model.fitted.mixture.posterior(model.encode(fitted.samples.get().responses))
    assert np.array([[float(row[f"a__posterior{k}"]) for k in (1, 2)] for row in rows]) == pytest.approx(
        expected, abs=1e-6
    )
    assert {row["a__p1"] for row in rows} == {"0.0", "1.0"}
    assert teacher.download("long")[0]["posterior2"] == rows[0]["a__posterior2"]
    assert (
        "own posterior for profile 2"
        in {r["column"]: r for r in teacher.download("codebook")}["b__posterior2"]["description"]
    )
    again = Teacher.from_responses(owner, [list(rows[0]), *(row.values() for row in rows)]).questionnaire
    assert [question.code for question in again.definition.questions] == list(fitted.definition.by_code)


def test_a_row_without_answers_has_no_posteriors(owner, fitted, adaptive_round):
    Student(adaptive_round).send(choose="1")
    row = Teacher(owner, fitted).download()[-1]
    assert (row["a__posterior1"] != "", row["b__posterior1"]) == (True, "")


def test_a_reader_gets_a_report_as_an_attachment(reader, fitted):
    stored = factories.in_use(fitted)
    page = reader.get(stored.get_absolute_url()).text
    assert f"/models/{stored.pk}/report/" in page
    assert f'src="/models/{stored.pk}/elbow.svg"' in page
    assert "Adjusted BIC" in reader.get(f"/models/{stored.pk}/elbow.svg").text
    html = make_report(reader, stored)
    for text in ("300 came from imported data", "Standard errors were", ">High<", "Not simulated"):
        assert text in html
    assert 'class="caution"' not in html
    file = reader.get(Download.objects.get().get_absolute_url() + "file/")
    assert file["Content-Disposition"] == 'attachment; filename="study-survey-report.html"'
    assert "Report for a paper" in reader.get(f"/questionnaires/{fitted.pk}/downloads/").text


def test_a_second_request_joins_the_first_unless_its_choices_differ(owner, fitted):
    address = f"/models/{factories.in_use(fitted).pk}/report/"
    first, again, other = (owner.post(address, data)["Location"] for data in ({}, {}, {"bootstrap": "on"}))
    assert first == again != other
    assert "bootstrap" in Teacher(owner, fitted).get(address).fields


def test_choices_reach_the_report(owner, school, monkeypatch):
    monkeypatch.setattr(writing, "REPLICATES", 2)
    other, stored = fit(school, 1), fit(school)
    html = make_report(owner, stored, bootstrap="on", covariates=["year"], outcomes=["k:marks"], other=other.pk)
    for text in ("Second against First", "in the full quiz” differs", "2 simulated samples", "Who moves where"):
        assert text in html
    assert "There is a problem" in owner.post(f"/models/{stored.pk}/report/", {"covariates": ["a1"]}).text
    assert "bootstrap" not in owner.get(f"/models/{other.pk}/report/").text
    assert "“Hours (hours)” is left out: it is known for none" in make_report(owner, stored, outcomes=["hours"])


def test_a_report_that_cannot_be_made_says_why(owner, fitted):
    stored = factories.in_use(fitted)
    fitted.samples.get().delete()
    page = owner.post(f"/models/{stored.pk}/report/", {})["Location"]
    work()
    html = owner.get(page).text
    assert "no responses to report on" in html
    assert f"/models/{stored.pk}/report/" in html


def test_origins_are_told_apart_and_deletions_are_said(owner, school):
    round_ = factories.open_round(school)
    Student(round_).finish("1")
    stored = fit(school)
    Student(round_).finish("1")
    assert "120 came from imported data and 1 had the full form" in make_report(owner, stored)
    round_.attempts.earliest("started_at").delete()
    assert not Download.objects.exists()
    html = make_report(owner, stored)
    assert "120 of its 121 are left" in html
    assert "Standard errors were" not in html


def test_profiles_from_theory_are_applied_to_all_responses(owner, questionnaire):
    part = questionnaire.definition.parts[0]
    model = theory_model(part, [dict.fromkeys(part.by_code, answer) for answer in "13"])
    adopt_model(questionnaire, "a", model, action=FitAction.THEORY, words=[Words("Low", ""), Words("High", "")])
    html = make_report(owner, questionnaire.stored_models.get())
    assert "defined a priori" in html
    assert "to the answers of 300 respondents" in html
    assert "a__posterior1" not in {name for name, cell in Teacher(owner, questionnaire).download()[0].items() if cell}


def test_an_anonymous_round_gives_nothing_of_fewer_than_five(school):
    round_ = factories.open_round(school, named=False)
    for year, hours in [("1", "7")] * 3 + [("1", "")] * 4 + [("2", "")] * 2:
        Student(round_).finish(lambda code, own={"year": year, "hours": hours}: own.get(code, "1"))
    factories.seal(round_)
    training, definition = Training(fit(school).fit), school.definition
    everyone = np.ones(129, dtype=bool)
    assert not collect_variable(offer_covariates(definition)["year"], training, everyone).known[120:].any()
    assert not collect_variable(offer_outcomes(definition)["hours"], training, everyone).known.any()
    assert collect_variable(offer_outcomes(definition)["k:marks"], training, everyone).known.sum() == 129
    training.rounds = [replace(each, is_anonymous=False) for each in training.rounds]
    assert np.nansum(collect_variable(offer_outcomes(definition)["hours"], training, everyone).values) == 21


@pytest.mark.parametrize(("high", "is_shown"), [(4, False), (5, True)])
def test_a_report_has_no_mean_of_fewer_than_five_anonymous_students(owner, school, high, is_shown):
    round_ = factories.open_round(school, named=False)
    for answer, hours in [("1", 10 + n % 3) for n in range(8)] + [("3", 775 + n) for n in range(high)]:
        Student(round_).finish(lambda code, own=answer, hours=str(hours): {"a": own, "h": hours}.get(code[0], "1"))
    factories.seal(round_)
    html = make_report(owner, fit(school), outcomes=["hours"])
    assert (f">{775 + (high - 1) / 2:.3f}<" in html) == is_shown
    assert ("“Hours (hours)” is left out" in html) != is_shown
