"""A student's personal report."""

import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.codes import ALPHABET, TOKEN_LENGTH, to_resume_code, to_token
from questionnaires.models import Questionnaire
from questionnaires.schema.definition import Definition, Part, Question
from tests import factories
from tests.student import Student
from tests.teacher import Teacher


@pytest.fixture
def teacher(owner):
    questions = (Question(f"s{n}", f"Worry {n}", factories.OPTIONS, subscale="Anxiety") for n in range(2))
    teacher = Teacher(owner, factories.with_questions(owner.user, *questions))
    advise(teacher, low="Keep it up.", high="Try **breathing** <b>slowly</b>.")
    return teacher


def advise(teacher, **changes):
    page = teacher.get(f"{teacher.home}advice/")
    prefix = next(name for name in page.fields if name.endswith("-low")).removesuffix("low")
    fields = page.fields | {f"{prefix}is_shown": "on"} | {prefix + name: value for name, value in changes.items()}
    return teacher.post(page.address, fields)


def resume_code(page):
    return re.search(r"enter your resume code: (\S+)", page.text)[1]


def test_a_full_form_without_a_model_ends_with_scores_and_advice(teacher):
    round_ = teacher.open_round()
    text = Student(round_).finish("3").text
    assert "Your scores Anxiety: high Try breathing <b>slowly</b>. You: 3.0 on a scale from 1 to 3." in text
    assert "Anxiety: low Keep it up." in Student(round_).finish("1").text


def test_the_class_s_average_appears_five_at_a_time(teacher):
    round_ = teacher.open_round()
    texts = [Student(round_).finish(choice).text for choice in "111133"]
    assert ["average" in text for text in texts] == [False] * 4 + [True] * 2
    assert "The mark shows your class’s average, 1.4. Yours is higher." in texts[5]


def test_classmates_without_a_score_do_not_count_towards_the_five(teacher):
    round_ = teacher.open_round()
    texts = [Student(round_).finish(choice).text for choice in [*"11111", None, None, None, None, "3"]]
    assert "your class’s average, 1.0." in texts[-1]


def test_scores_stand_beside_the_largest_sample(teacher):
    for rows, position in ((30, 0), (6, 2)):
        factories.add_sample(teacher.questionnaire, np.full((rows, 2), position, dtype=np.int8))
    assert "earlier students’ average, 1.0." in Student(teacher.open_round()).finish("2").text


def test_a_hidden_score_stays_hidden_under_a_new_name(teacher):
    advise(teacher, is_shown="")
    for code in ("s0", "s1"):
        teacher.edit_question(code, subscale="Unease")
    teacher.publish()
    assert list(teacher.questionnaire.definition.parts[0].subscales) == ["Unease"]
    assert "Unease" not in Student(teacher.open_round()).finish("3").text


def test_two_parts_subscales_of_one_name_have_their_own_advice(owner):
    parts = (Part(code, code, (Question(f"{code}1", "Try", factories.OPTIONS, subscale="Effort"),)) for code in "ab")
    teacher = Teacher(owner, create_questionnaire(Definition("Two", tuple(parts)), owner_id=owner.user.pk))
    advise(teacher, high="Well done.")
    assert Student(teacher.open_round()).finish("3").text.count("Well done.") == 1


def test_the_teacher_sets_the_limits_and_can_hide_a_score(teacher):
    assert "The limits must rise" in advise(teacher, low_below="2.8", high_above="2").text
    advise(teacher, high_above="1.9")
    assert "Anxiety: high" in Student(teacher.open_round()).finish("2").text
    advise(teacher, is_shown="")
    assert "Anxiety" not in Student(teacher.open_round()).finish("2").text


def test_a_round_that_shows_no_results_shows_no_scores(teacher):
    assert "Anxiety" not in Student(teacher.open_round(show_profile="never")).finish("3").text


def test_advice_travels_with_the_questionnaire_file(teacher):
    file = SimpleUploadedFile("q.json", teacher.client.get(f"{teacher.home}file/").content)
    teacher.post("/questionnaires/upload/", {"file": file})
    assert Questionnaire.objects.exclude(pk=teacher.pk).get().advice.get().low == "Keep it up."


def test_the_resume_code_opens_the_report_again_and_the_history_does_not(teacher):
    student = Student(round_ := teacher.open_round(named=False))
    code = resume_code(student.finish("3"))
    teacher.post(f"/rounds/{round_.pk}/close/")
    again = student.post(round_.student_path, {"resume": code.lower()})
    assert "Your report Your scores Anxiety: high" in again.text

    token = student.attempt_address.split("/")[2]
    visitor = Student(client=Client())
    for address in (student.attempt_address, f"{student.attempt_address}1/1/", again.address):
        assert "Anxiety" not in visitor.get(address).text
    assert "Anxiety" not in visitor.post(round_.student_path, {"resume": token}).text


@given(st.text(ALPHABET, min_size=TOKEN_LENGTH, max_size=TOKEN_LENGTH))
def test_a_resume_code_leads_to_its_token_only_with_its_key(token):
    code = to_resume_code(token, "key")
    assert to_token(code, "key") == token
    assert token not in (code, to_token(code, "other"))
