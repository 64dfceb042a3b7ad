"""The page of who is in each profile, on simulated students."""

import re
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.three_step import fit_afresh
from eduform.reports.member_variables import Division, OutcomeValues
from eduform.reports.members import ProfileMembers, average_outcome, list_memberships, share_profiles
from eduform.reports.respondents import load_respondents
from profiles.catalogue import adopt_model, name_profiles
from profiles.engine.inference.three_step.assignment import Assignment, assign
from profiles.families.protocol import Words
from profiles.families.theory import theory_model
from profiles.models import FitAction
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.models import Sample
from questionnaires.schema.definition import Definition, Part, PartKind, Question, number_options
from questionnaires.schema.kinds import CHOICE, NUMBER
from questionnaires.schema.responses import Responses
from questionnaires.schema.texts import TextColumn
from tests import factories
from tests.kinds import add_attempts
from tests.student import Page, Student

HABITS = factories.part("a")
YEAR = Question("year", "Year", number_options(["First", "<b>Second</b>", "Third"]), CHOICE, background=True)
MOOD = Part("m", "Mood", tuple(Question(f"m{n}", "Glad", factories.OPTIONS, subscale="Joy") for n in range(2)))
DEFINITION = Definition(
    "Study survey",
    (
        Part("you", "You", (YEAR, Question("grade", "Your grade", kind=NUMBER))),
        HABITS,
        MOOD,
        Part("p", "Test", factories.quiz_questions(), kind=PartKind.QUIZ),
    ),
)


def simulate(count, seed=0):
    """High is more common in the second year, and has higher grades and marks. Joy is the same for all."""
    rng = np.random.default_rng(seed)
    rows = []
    for answers, high in zip(*factories.low_and_high().sample(count, rng), strict=True):
        row = {question.code: str(answer + 1) for question, answer in zip(HABITS.questions, answers, strict=True)}
        row |= {f"t{n}": "2" if rng.random() < 0.4 + 0.4 * high else "1" for n in range(16)}
        row |= {f"m{n}": str(rng.integers(1, 4)) for n in range(2)}
        year = 1 + int(rng.random() < 0.2 + 0.6 * high)
        rows.append(row | {"year": str(year), "grade": f"{rng.normal(60 + 15 * high, 8):.0f}"})
    return rows


def create_survey(user):
    questionnaire, rows = create_questionnaire(DEFINITION, owner_id=user.pk), simulate(300, seed=1)
    questions = (YEAR, *HABITS.questions)
    answers = np.array([[int(row[question.code]) - 1 for question in questions] for row in rows], dtype=np.int8)
    grades, cells = np.unique([row["grade"] for row in rows], return_inverse=True)
    responses = Responses(
        questions, answers, texts={"grade": TextColumn(tuple(grades.tolist()), cells.astype(np.int32))}
    )
    Sample.pack(responses, np.arange(len(rows)) + 2, name="old.csv").attach(questionnaire)
    factories.fit(questionnaire, profiles=(2,))
    name_profiles(factories.in_use(questionnaire), [Words("Low", ""), Words("High & <i>", "")])
    return questionnaire


@pytest.fixture
def survey(owner):
    return create_survey(owner.user)


def read(client, source, by="", kind="rounds"):
    response = client.get(f"/{kind}/{source.pk}/members/", {"by": by})
    assert response.status_code == 200
    return Page(response, "").text


def test_a_round_has_profiles_by_year_and_grades_marks_and_scores_by_profile(owner, survey):
    round_ = factories.open_round(survey)
    assert "Nobody here has a profile yet." in read(owner, round_)
    add_attempts(round_, simulate(200))
    for page in ("", "compare/"):
        assert f"/rounds/{round_.pk}/members/?part=" in owner.get(f"/rounds/{round_.pk}/{page}").content.decode()
    text = read(owner, round_)
    assert "Low is more common in “First” than in" in text
    assert "put in the wrong profile" in text
    assert "not what causes what" in text
    for by, high, low in (("number/grade", 75, 60), ("mark/p", 12.8, 6.4)):
        found = re.search(r"High & <i> has a higher average than Low : (\S+) against (\S+)\. ", read(owner, round_, by))
        assert [float(each) for each in found.groups()] == pytest.approx([high, low], rel=0.08)
    assert "No difference is larger than chance" in read(owner, round_, "score/m/0")
    assert "does not apply here, so this is “Year”" in read(owner, round_, "score/a/0")
    assert "<i>" not in owner.get(f"/rounds/{round_.pk}/members/?by=mark/p").content.decode()


def test_a_sample_has_the_page_too(owner, survey):
    sample = survey.samples.get()
    assert f"/samples/{sample.pk}/members/?part=a" in owner.get(f"/samples/{sample.pk}/").content.decode()
    assert "Low is more common in “First”" in read(owner, sample, "year", "samples")
    assert "has a higher average than Low" in read(owner, sample, "number/grade", "samples")


def test_short_forms_have_their_own_errors_and_predicted_marks_are_named(owner, survey):
    factories.adopt_quiz(survey)
    round_ = factories.open_round(survey, full_form_percent=0)
    for number, row in enumerate(simulate(16)):
        Student(round_, name=f"Row {number}").finish(row.get)
    (membership,) = list_memberships(load_respondents(round_).of(HABITS))
    assert membership.assignment.forms.mean() > 0.5
    assert membership.assignment.tables[1].trace() < membership.assignment.tables[0].trace()
    text = read(owner, round_, "mark/p")
    assert "partly predicted from a short form" in text
    assert "Short form: Low" in text


def test_students_of_different_models_are_not_pooled_and_a_theory_is_not_corrected(owner, survey):
    round_, rows = factories.open_round(survey), simulate(16)
    for number, row in enumerate(rows):
        if number == 8:
            model = theory_model(HABITS, [{"a1": "1", "a2": "1"}, {"a1": "3", "a2": "3"}])
            adopt_model(survey, "a", model, action=FitAction.UPLOAD, words=[Words("Owl", ""), Words("Lark", "")])
        Student(round_, name=f"Row {number}").finish(row.get)
    text = read(owner, round_, "year")
    assert text.count("What was found") == 2
    assert text.count("The figures allow for some students") == text.count("These profiles are from theory") == 1


def test_an_anonymous_round_holds_back_a_small_year(owner, survey):
    round_, rows = factories.open_round(survey, named=False), simulate(30)
    for number, row in enumerate(rows):
        Student(round_).finish((row | {"year": "3"} if number < 2 else row).get)
    assert "Only counts" in read(owner, round_, "year")
    factories.seal(round_)
    text = read(owner, round_, "year")
    assert "held back to keep them anonymous" in text
    assert "Third" not in text


def membership_of(assigned, rows=None):
    stored = type("Named", (), {"names": ["A", "B", "C", "D"]})
    certain = Assignment.certain(np.array(assigned), 4, np.ones(len(assigned)))
    assignment = replace(certain, tables=0.88 * certain.tables + 0.03)
    return ProfileMembers(stored, np.arange(len(assigned)) if rows is None else rows, assignment, [], True, False)


def test_nothing_shown_depends_on_how_the_held_back_share_their_total():
    membership = membership_of([0] * 20 + [1] * 12 + [2] * 6 + [3] * 2)
    values = np.random.default_rng(0).normal(size=40)
    moved = values + np.r_[np.zeros(32), np.full(6, -1), np.full(2, 3)]
    first, second = (average_outcome(membership, OutcomeValues(each), fewest=5) for each in (values, moved))
    assert [each.value is None for each in first.charts[0].figures] == [False, False, True, True]
    for one, other in zip(first.charts[0].figures[:2], second.charts[0].figures, strict=False):
        assert (one.value, *one.interval) == pytest.approx((other.value, *other.interval))
    assert average_outcome(membership, OutcomeValues(values), fewest=1).charts[0].figures[2].value is not None


def test_two_students_of_another_model_cannot_be_had_by_subtraction():
    membership = membership_of([0] * 9 + [1] * 8 + [2] * 7 + [3] * 6)
    related = average_outcome(membership, OutcomeValues(np.arange(32.0)), fewest=5)
    assert [each.value is None for each in related.charts[0].figures] == [False, False, False, True]


def test_a_group_goes_with_the_small_one_that_it_would_give_away():
    keys = np.array([0] * 12 + [1] * 10 + [2] * 7 + [3] * 3)
    related = share_profiles(membership_of([0, 1, 2, 3] * 8), Division(keys, dict(enumerate("wxyz"))), fewest=5)
    assert [each.name for each in related.charts[0].figures] == ["w", "x"]


def test_a_handful_of_students_never_get_a_wild_figure():
    rng, truth = np.random.default_rng(0), factories.random_mixture(np.random.default_rng(0), 4, [3] * 8)
    fitted, shown = fit_afresh(truth, truth.sample(300, rng)[0], 1, 4), 0
    for count in [1, 2, 3, 4, 6, 9, 14, 25] * 8:
        assignment = assign(fitted, truth.sample(count, rng)[0], is_given=True)
        membership = replace(membership_of([0] * count), assignment=assignment)
        division = Division(rng.integers(3, size=count), dict(enumerate("xyz")))
        values = OutcomeValues(rng.choice([0, 0, 1, np.nan], count))
        for related in (share_profiles(membership, division, fewest=1), average_outcome(membership, values, fewest=1)):
            figures = [each for chart in related.charts for each in chart.figures if each.value is not None]
            assert all(-3 < each.interval[0] <= each.value + 1e-9 <= each.interval[1] + 2e-9 < 4 for each in figures)
            assert all(0 <= each.value <= 1 for each in figures)
            assert related.notices or figures
            shown += len(figures)
    assert shown > 200
