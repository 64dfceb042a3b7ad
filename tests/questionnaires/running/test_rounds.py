from datetime import UTC, datetime

import pytest

from questionnaires.models import Attempt, Round
from questionnaires.running.links import Link
from tests import factories
from tests.student import Page, Student, download

SETTINGS = {"name": "Spring", "named": "False", "access": "link", "show_profile": "during", "full_form_percent": 0}


def add_round(owner, questionnaire, **changes):
    return owner.post(f"/questionnaires/{questionnaire.pk}/rounds/new/", SETTINGS | changes)


def with_codes(questionnaire, named):
    round_ = factories.open_round(questionnaire, named=named, access="codes", names=["Ada", "Bo"])
    return round_, round_.seats.first().printed_code


def test_times_are_in_the_teachers_zone(owner, questionnaire):
    owner.user.time_zone = "Europe/Helsinki"
    owner.user.save()
    add_round(owner, questionnaire, opens_at="2099-07-01T09:00")
    round_ = Round.objects.get()
    assert round_.opens_at == datetime(2099, 7, 1, 6, tzinfo=UTC)
    assert "July 1, 2099, 9 a.m. (Europe/Helsinki)" in Student().get(round_.student_path).text
    assert Student().post(round_.student_path, {"nonce": "0" * 32}).status == 403


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"opens_at": "2099-07-02T09:00", "closes_at": "2099-07-01T09:00"}, "close after it opens"),
        ({"closes_at": "2001-01-01T09:00"}, "has passed"),
        ({"access": "codes"}, "Paste the class list"),
        ({"access": "codes", "names": "name,id\nAda,71\nBo,71"}, "Rows 2, 3: the id 71 has two names"),
    ],
)
def test_impossible_settings_are_explained(owner, questionnaire, changes, message):
    assert message in add_round(owner, questionnaire, **changes).text


def test_consent_comes_first(questionnaire):
    round_ = factories.open_round(questionnaire, consent="For **research**.")
    assert "you need to agree" in Student(round_).page.text
    assert not Attempt.objects.exists()
    assert Student(round_, consent="on").page.questions


def test_a_named_code_opens_nothing_once_used_but_the_teacher_can_let_the_student_go_on(owner, questionnaire):
    round_, code = with_codes(questionnaire, named=True)
    seats, reissue = f"/rounds/{round_.pk}/class-list/", {"reissue": round_.seats.first().pk}
    assert "not on the class list" in Student(round_, code="wrong").page.text
    first = Student(round_, code=f" {code.lower()} ")
    first.send(choose="1")
    assert "has been used" in Student(round_, code=code).page.text
    assert "Let them go on" in owner.get(seats).text

    owner.post(seats, reissue)
    again = Student(round_, code=round_.seats.first().code)
    assert (again.page.questions[0], first.get(first.attempt_address).status) == ("a5", 404)
    again.finish("2")
    assert "Ada has finished" in owner.post(seats, reissue, follow=True).text
    assert [row["name"] for row in download(owner, round_, "wide")] == ["Ada"]
    assert "Not answered yet (1) Sheet of codes Bo" in Page(owner.get(f"/rounds/{round_.pk}/class-list/"), "").text


def test_an_anonymous_code_is_used_once_and_leaves_no_link(questionnaire):
    round_, code = with_codes(questionnaire, named=False)
    student = Student(round_, code=code)
    assert student.post(round_.student_path, student.entry).address.startswith(student.attempt_address)
    assert "has been used" in Student(round_, code=code).page.text
    (stored,) = Attempt.objects.values()
    assert not any(secret in str(stored) for secret in ("Ada", round_.seats.first().code))


def test_the_resume_code_leads_back_and_the_next_student_starts_afresh(plain_round):
    student = Student(plain_round)
    pending = student.send(choose="1")
    code = pending.text.split("going on later: ")[1][:19]
    assert Student(plain_round, student.client).page.chosen == {}
    assert Student().post(plain_round.student_path, {"resume": code}).questions == pending.questions
    assert "No answers have this" in Student().post(plain_round.student_path, {"resume": "nope"}).text


def test_the_mode_is_fixed_once_anyone_has_started(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    Student(round_)
    owner.post(f"/rounds/{round_.pk}/settings/", SETTINGS | {"name": "Renamed", "named": "True", "access": "codes"})
    assert Round.objects.values_list("name", "named", "access").get() == ("Renamed", False, "link")


def test_a_round_that_is_closed_for_good_stays_closed(owner, plain_round):
    student = Student(plain_round)
    owner.post(f"/rounds/{plain_round.pk}/seal/", {"confirmed": ""})
    owner.post(f"/rounds/{plain_round.pk}/reopen/")
    assert student.send(choose="1").status == 403


def test_an_anonymous_attempt_is_deleted_only_by_its_students_code(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    token, address = Student(round_).attempt_address.split("/")[2], f"/rounds/{round_.pk}/delete-attempt/"
    assert owner.post(address, {"attempt": Attempt.objects.get().pk, "confirmed": ""}).status_code == 404
    owner.post(address, Page(owner.post(address, {"code": token}), address).fields | {"confirmed": ""})
    assert not Attempt.objects.exists()


def test_the_link_is_on_the_public_address_or_the_page_gives_the_fix(owner, plain_round, settings):
    address = f"/rounds/{plain_round.pk}/projector/"
    assert "EDUFORM_PUBLIC_URL=" in owner.get(address, headers={"Host": "localhost:8000"}).text
    settings.PUBLIC_URL = "https://forms.example.edu"
    text = owner.get(address).text
    assert (f"forms.example.edu/r/{plain_round.slug}" in text, "EDUFORM_PUBLIC_URL" in text, "<svg" in text) == (
        True,
        False,
        True,
    )


@pytest.mark.parametrize(
    ("host", "reach"), [("[::1]", "machine"), ("192.168.1.9", "network"), ("a.example.edu", "anyone")]
)
def test_reach(host, reach):
    assert Link(f"http://{host}:8000/r/x/").reach == reach


def test_saving_settings_keeps_what_a_colleague_changed_meanwhile(owner, editor, plain_round):
    address = f"/rounds/{plain_round.pk}/settings/"
    for name in ("Before closing", "After closing"):
        shown = Page(owner.get(address), address).fields
        editor.post(f"/rounds/{plain_round.pk}/close/")
        owner.post(address, SETTINGS | shown | {"name": name})
        assert (Round.objects.get().name, Round.objects.get().is_open) == (name, False)


def test_opening_early_keeps_the_closing_time(owner, questionnaire):
    add_round(owner, questionnaire, opens_at="2099-07-01T09:00", closes_at="2099-08-01T09:00")
    owner.post(f"/rounds/{Round.objects.get().pk}/reopen/")
    assert (Round.objects.get().is_open, Round.objects.get().closes_at.year) == (True, 2099)


def test_a_student_who_lost_their_way_gets_a_new_code(owner, questionnaire):
    round_, code = with_codes(questionnaire, named=False)
    Student(round_, code=code)
    seats, reissue = f"/rounds/{round_.pk}/class-list/", {"reissue": round_.seats.first().pk}
    owner.post(seats, reissue)
    assert "answers are saved" in Student(round_, code=round_.seats.first().code).finish("1").text
    assert "has finished" in owner.post(seats, reissue, follow=True).text
    assert round_.seats.first().used
