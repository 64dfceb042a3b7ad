"""An answer stays with the question that it was given to, whatever is edited afterwards."""

import pytest

from questionnaires.models import Questionnaire
from questionnaires.schema.definition import Question, number_options
from questionnaires.schema.kinds import CHOICE
from tests import factories
from tests.student import Student
from tests.teacher import Teacher

MARKS = [["q1", "q2"], [1, 0], [0, 1], [1, 1]]


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.fixture
def capitals(owner):
    teacher = Teacher.from_responses(owner, MARKS)
    teacher.edit_question("q1", answer="quiz", labels="Rome\nOslo\nParis", key="Paris")
    teacher.publish()
    return teacher


@pytest.mark.parametrize("labels", [True, False])
def test_imported_marks_stay_marks_once_the_question_has_options(capitals, labels):
    Student(capitals.open_round()).finish({"q1": "3", "q2": "1"})
    assert cells(capitals.download(labels=labels), "q1", "q1__state", "q1__right") == [
        ("", "marked", "1"),
        ("", "marked", "0"),
        ("", "marked", "1"),
        ("Paris" if labels else "3", "answered", "1"),
    ]
    long = [row for row in capitals.download("long", labels=labels) if row["question"] == "q1"]
    assert cells(long[:2], "answer", "state", "right") == [("", "marked", "1"), ("", "marked", "0")]


def test_marks_that_are_imported_onto_a_quiz_were_asked(owner):
    teacher = Teacher(owner, factories.with_questions(owner.user, *factories.quiz_questions(2)))
    teacher.import_responses([["t0", "t1"], [1, 0], [0, ""]])
    assert cells(teacher.download(), "t0", "t0__state", "t0__right", "t1__state", "p__right") == [
        ("", "marked", "1", "marked", "1"),
        ("", "marked", "0", "missing", "0"),
    ]


def test_marks_do_not_become_choices_when_the_key_is_taken_away_again(capitals):
    capitals.edit_question("q1", answer="choice")
    capitals.publish()
    assert capitals.questionnaire.latest_version.number == 3
    assert {row["q1"] for row in capitals.download(labels=True)} == {""}
    assert list(factories.fit(capitals.questionnaire, profiles=(1,)).stored_models.get().model.columns) == ["q2"]


@pytest.mark.parametrize(
    ("meant", "expected"), [("marks", ("", "marked", "1")), ("options", ("Oslo", "answered", "0"))]
)
def test_options_before_the_key_leave_it_to_the_teacher_what_was_imported(owner, meant, expected):
    teacher = Teacher.from_responses(owner, MARKS)
    teacher.edit_question("q1", answer="choice", labels="Paris\nOslo")
    teacher.edit_question("q1", answer="quiz", key="Paris")
    assert "Nothing was published" in teacher.publish().text
    teacher.submit(f"{teacher.home}publish/", zero_and_one=meant)
    assert cells(teacher.download(labels=True), "q1", "q1__state", "q1__right")[0] == expected


def test_marks_stay_marks_when_their_question_is_deleted_later(capitals):
    Student(capitals.open_round()).finish({"q1": "1", "q2": "1"})
    capitals.delete_question("q1")
    capitals.publish()
    assert cells(capitals.download(labels=True), "q1", "q1__right") == [("", "1"), ("", "0"), ("", "1"), ("Rome", "0")]


def test_exported_marks_import_again(owner, capitals):
    Student(capitals.open_round()).finish({"q1": "1", "q2": "1"})
    rows = capitals.download()
    capitals.post(f"{capitals.home}duplicate/")
    copy = Teacher(owner, Questionnaire.objects.latest("pk"))
    copy.import_responses([list(rows[0]), *(row.values() for row in rows)])
    assert cells(copy.download(), "q1", "q1__state", "q1__right") == cells(rows, "q1", "q1__state", "q1__right")


@pytest.fixture
def answered(owner):
    questions = (Question(code, f"Old {code}", factories.OPTIONS) for code in ("Q1", "Q2"))
    teacher = Teacher(owner, factories.with_questions(owner.user, *questions))
    Student(teacher.open_round()).finish("3")
    return teacher


@pytest.mark.parametrize("publishes_between", [True, False])
@pytest.mark.parametrize("code", ["Q1", "q1"])
def test_a_code_is_never_used_for_a_second_question(answered, code, publishes_between):
    answered.delete_question("Q1")
    if publishes_between:
        answered.publish()
    sheet = f"code,wording,options\n{code},Something else,Never | Sometimes | Always\n"
    assert f"so the new one is “{code}.v2”" in answered.upload_questions(sheet).text
    assert "Questions added: 0. Updated: 1." in answered.upload_questions(sheet).text
    answered.publish()
    Student(answered.open_round()).finish("1")
    assert cells(answered.download(), "Q1", f"{code}.v2") == [("3", ""), ("", "1")]


def test_a_question_that_comes_back_as_it_was_keeps_its_answers(answered):
    answered.delete_question("Q1")
    answered.publish()
    answered.upload_questions("code,wording,options\nQ1,Old Q1,Never | Sometimes | Always\n")
    answered.publish()
    assert list(answered.questionnaire.definition.by_code) == ["Q2", "Q1"]


def test_other_codes_for_the_same_options_do_not_shift_earlier_answers(answered):
    answered.upload_questions("code,options\nQ1,2=Never | 3=Sometimes | 4=Always\n")
    answered.publish()
    Student(answered.open_round()).finish("1")
    assert cells(answered.download(labels=True), "Q1", "Q1.v2") == [("Always", ""), ("", "Never")]


def test_a_label_is_exported_as_the_student_read_it(answered):
    answered.edit_question("Q1", labels="Never\nSometimes\nAll the time")
    answered.publish()
    Student(answered.open_round()).finish("3")
    assert cells(answered.download(labels=True), "Q1") == [("Always",), ("All the time",)]


def test_a_part_that_has_been_a_survey_and_a_quiz_has_the_columns_of_both(owner, fitted):
    teacher = Teacher(owner, fitted)
    Student(teacher.open_round()).finish("1")
    teacher.edit_question("a1", answer="quiz", key="Never")
    teacher.publish()
    Student(teacher.open_round()).finish("1")
    assert cells(teacher.download()[-2:], "a__profile_name", "a__right") == [("Low", ""), ("", "1")]


def test_options_that_differ_only_in_case_cannot_change_places_unnoticed(owner):
    question = Question("q", "Cobalt?", number_options(["Co", "CO"]), CHOICE, key="1")
    teacher = Teacher(owner, factories.with_questions(owner.user, question))
    teacher.edit_question("q", labels="CO\nCo", key="Co")
    teacher.publish()
    assert list(teacher.questionnaire.definition.by_code) == ["q.v2"]
