"""The ways in which survey tools lose or spoil answers."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from eduform.site.logs import RedactingFormatter
from questionnaires.models import Attempt, Round
from tests.student import Student, download


def test_back_shows_the_stored_answers(adaptive_round):
    student = Student(adaptive_round)
    first = student.page
    student.send(choose="2", comments={first.questions[0]: "Unclear"})
    for page in (student.get(first.target), Student().get(first.target)):
        assert page.chosen == dict.fromkeys(first.questions, "2")
        assert page.fields[f"comment-{first.questions[0]}"] == "Unclear"


def test_there_is_no_timeout(plain_round):
    student = Student(plain_round)
    student.send(choose="1")
    Attempt.objects.update(started_at=timezone.now() - timedelta(days=90))
    assert "Thank you" in student.finish("1").text


@pytest.mark.parametrize("session", ["signed in", "stale"])
def test_answering_is_independent_of_sign_in(owner, plain_round, session):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner.user)
    student = Student(plain_round, client)
    if session == "stale":
        owner.user.set_password("changed elsewhere")
        owner.user.save()
    assert "Thank you" in student.finish("1").text


def test_reload_and_resume_show_the_pending_chunk(adaptive_round):
    student = Student(adaptive_round)
    pending = student.send(choose="2")
    before = list(Attempt.objects.values())
    assert student.get(pending.address).questions == pending.questions
    assert Student().get(student.attempt_address).questions == pending.questions
    assert list(Attempt.objects.values()) == before


def test_a_resumed_attempt_is_one_export_row(owner, plain_round):
    morning, evening = Student(plain_round), Student()
    morning.send(choose="1")
    evening.get(morning.attempt_address)
    evening.finish("3")
    (row,) = download(owner, plain_round, "wide")
    assert (row["a1"], row["a5"], row["status"]) == ("1", "3", "finished")


def test_a_get_starts_no_attempt_and_a_repeated_start_gives_the_same(plain_round):
    Student().get(plain_round.student_path)
    assert not Attempt.objects.exists()
    student = Student(plain_round)
    assert student.post(plain_round.student_path, student.entry).address.startswith(student.attempt_address)
    assert Attempt.objects.count() == 1


def test_a_repeated_post_gets_the_same_page_and_counts_once(plain_round):
    student = Student(plain_round)
    while student.page.actions:
        form = student.form(choose="1")
        first, again = student.post(*form), student.post(*form)
        assert (again.status, again.text) == (200, first.text)
    assert len(Attempt.objects.get().state.log) == 6


@pytest.mark.django_db(transaction=True)
def test_simultaneous_clicks_count_once(plain_round):
    form = Student(plain_round).form(choose="1")

    def click(_):
        try:
            return Student().post(*form).questions
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(click, range(6))) == [["a5", "a6", "a7", "a8"]] * 6
    assert Attempt.objects.get().revision == 1


def test_a_stale_tab_overwrites_nothing_and_keeps_its_choices(plain_round):
    one, other = Student(plain_round), Student()
    other.get(one.attempt_address)
    one.send(choose="1", comments={"a2": "Kept"})
    refused = other.send(choose={"a1": "3"})
    assert (refused.status, refused.chosen["a1"], Attempt.objects.get().state.answers["a1"]) == (409, "3", "1")
    other.send()
    assert Attempt.objects.get().state.comments == {"a2": "Kept"}
    assert Attempt.objects.get().state.answers == {"a1": "3", "a2": "1", "a3": "1", "a4": "1"}


def test_a_validation_error_shows_exactly_what_was_chosen(plain_round):
    student = Student(plain_round)
    assert student.page.chosen == {}
    page = student.send(choose={"a1": "2", "a3": "", "a4": "7"}, comments={"a2": "x" * 2001})
    assert (page.status, page.chosen, page.fields["comment-a2"]) == (422, {"a1": "2", "a3": ""}, "x" * 2001)
    assert "Shorten it to 2000" in page.text
    assert Attempt.objects.get().state.answers == {}


def test_a_class_behind_one_address_all_get_through(plain_round):
    students = [Student(plain_round, Client(REMOTE_ADDR="192.0.2.1")) for _ in range(40)]
    assert all("Thank you" in student.finish("1").text for student in students)
    assert Attempt.objects.finished().count() == 40


def test_pages_use_no_cookie_and_may_be_framed(adaptive_round):
    student = Student(adaptive_round)
    for page in (student.welcome, student.page, student.finish("1")):
        headers = page.response.headers
        assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")
        assert "X-Frame-Options" not in headers
        assert "frame-ancestors" not in headers["Content-Security-Policy"]
    assert not student.client.cookies


def test_a_finished_attempt_cannot_be_changed_or_reread(adaptive_round):
    student = Student(adaptive_round)
    first = student.page
    while student.page.actions:
        last = student.form("leave" if student.page.is_offer else "next", "1")
        student.post(*last)
    before = Attempt.objects.get().state
    student.post(student.page.target, {})
    pages = [student.get(first.target), student.post(first.target, first.fields), student.post(*last)]
    assert all("has been finished" in page.text and "Low" not in page.text for page in pages)
    assert Attempt.objects.get().state == before


def test_closing_a_round_lets_those_under_way_finish_for_a_while(owner, plain_round):
    student = Student(plain_round)
    owner.post(f"/rounds/{plain_round.pk}/close/")
    assert "is closed" in Student().get(plain_round.student_path).text
    assert student.send(choose="1").status == 200
    Round.objects.update(closes_at=timezone.now() - timedelta(hours=1))
    refused = student.send(choose="2")
    assert (refused.status, set(refused.chosen.values())) == (403, {"2"})
    owner.post(f"/rounds/{plain_round.pk}/reopen/")
    assert student.send().status == 200
    assert len(Attempt.objects.get().state.answers) == 8


def test_the_address_is_not_stored_or_logged(plain_round):
    address = Student(plain_round).attempt_address
    token = address.split("/")[2]
    assert token not in str(list(Attempt.objects.values()))
    assert token not in RedactingFormatter().format(logging.makeLogRecord({"msg": "Gone: %s", "args": (address,)}))


def test_a_page_costs_three_queries(adaptive_round, django_assert_num_queries):
    student = Student(adaptive_round)
    address, data = student.form(choose="2")
    with django_assert_num_queries(3):
        response = student.client.post(address, data, headers={"HX-Request": "true"})
    assert "<html" not in response.text
    assert response["HX-Push-Url"].endswith("/1/2/")
