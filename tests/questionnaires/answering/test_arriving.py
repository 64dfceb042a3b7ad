"""Coming by a group's link, a personal link or a launch."""

import logging

import pytest
from django.forms.models import model_to_dict

from eduform.site.logs import RedactingFormatter
from questionnaires.answering.arriving import launch_path
from questionnaires.models import Access
from questionnaires.schema.definition import Question
from tests import factories, school
from tests.student import Student


@pytest.fixture
def course(owner):
    questions = (Question(f"q{number}", "How often?", factories.OPTIONS) for number in range(24))
    questionnaire = factories.with_questions(owner.user, *questions)
    school.add_groups(questionnaire, A=2)
    return questionnaire


def first_seat(course, **settings):
    return school.open_for_roster(course, **settings).seats.first()


def launch(seat):
    return Student(seat.round, by=launch_path(seat, ""))


def test_a_groups_link_gives_the_attempt_its_group_and_survives_a_full_stop(course):
    round_, group = factories.open_round(course), course.groups.get()
    assert Student().get(round_.group_path(group)).status == 404
    round_.groups.add(group)
    assert "for the group “A”" in Student().get(round_.group_path(group).upper().replace("/R/", "/r/") + ".").text
    Student(round_, by=round_.group_path(group))
    assert round_.attempts.get().group == group


def test_opening_a_personal_link_starts_nothing(course):
    seat = first_seat(course)
    assert "only for A student 1" in Student().get(seat.personal_path).text
    assert not seat.round.attempts.exists()
    assert not seat.round.seats.filter(used=True).exists()


def test_a_personal_link_resumes_a_named_attempt_however_it_began(course):
    seat = first_seat(course)
    student = Student(seat.round, code=seat.code)
    second_page = student.send(choose="1").questions
    assert school.arrive(seat).page.questions == second_page
    again = Student()
    assert again.get(seat.personal_path).questions == second_page
    again.finish("2")
    assert "has been finished" in Student().get(seat.personal_path).text
    attempt = seat.round.attempts.get()
    assert (attempt.participant, attempt.group, attempt.state.answers["q0"]) == (seat.participant, seat.group, "1")


def test_a_personal_link_never_opens_an_anonymous_attempt(course):
    seat = first_seat(course, named=False)
    launch(seat).send(choose="1")
    page = Student().get(seat.personal_path)
    assert "You have started before" in page.text
    assert not page.questions
    assert not school.arrive(seat).page.chosen


def test_an_anonymous_student_who_starts_twice_counts_once(course):
    seat = first_seat(course, named=False)
    first, second = school.arrive(seat), school.arrive(seat)
    assert "answers are saved" in second.finish("1").text
    assert "changed nothing" in first.finish("2").text
    assert seat.round.attempts.finished().get().state.answers["q0"] == "1"
    assert list(seat.round.seats.values_list("finished", flat=True)) == [True, False]


def test_a_launch_resumes_an_anonymous_attempt_and_nothing_leads_to_it_afterwards(course):
    seat = first_seat(course, named=False, access=Access.LMS)
    before = model_to_dict(seat)
    second_page = launch(seat).send(choose="1").questions
    again = Student()
    assert again.get(launch_path(seat, "")).questions == second_page
    again.finish("1")
    assert "has been finished" in Student().get(launch_path(seat, "")).text
    seat.refresh_from_db()
    assert model_to_dict(seat) == before | {"used": True, "finished": True, "changes": 1}
    attempt = seat.round.attempts.get()
    assert (attempt.participant, attempt.name, attempt.receipt) == (None, "", None)


def test_closing_for_good_erases_the_ways_back_to_anonymous_attempts(course):
    seat = first_seat(course, named=False)
    launch(seat)
    factories.seal(seat.round)
    assert set(seat.round.seats.values_list("way_back", flat=True)) == {""}


def test_a_round_for_an_lms_lets_nobody_else_in(course):
    seat = first_seat(course, access=Access.LMS)
    entry = {"nonce": "0" * 32, "code": seat.code}
    assert "from your course page" in Student().post(seat.round.student_path, entry).text
    assert Student().post(seat.personal_path, entry).status == 404
    assert Student().post(launch_path(seat, "")[:-2] + "/", entry).status == 404
    assert not seat.round.attempts.exists()


def test_no_log_has_a_students_own_link(course):
    seat = first_seat(course)
    record = logging.makeLogRecord({"msg": f"{seat.personal_path} {launch_path(seat, 'fi')}"})
    assert RedactingFormatter().format(record) == f"/r/{seat.round.slug}/p/…/ /r/{seat.round.slug}/l/…/"
