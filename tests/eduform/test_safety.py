import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from benchmarks.site import site_environment
from eduform.accounts.passwords import make_reset_path
from eduform.management.commands.worker import tidy
from questionnaires.answering import saving
from questionnaires.models import Attempt, Strike
from tests import factories
from tests.student import Student


def eduform(folder, *arguments, **environment):
    line, variables = (
        [sys.executable, "-m", "eduform", *arguments],
        site_environment(folder, DATABASE_URL="", **environment),
    )
    return subprocess.run(line, env=variables, capture_output=True, text=True)


def test_the_deploy_check_is_clean_under_https(tmp_path):
    done = eduform(
        tmp_path, "check", "--deploy", "--fail-level=WARNING", EDUFORM_PUBLIC_URL="https://forms.example.edu"
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_misspelt_setting_stops_start_up_in_one_line(tmp_path):
    assert eduform(tmp_path, "serve", EDUFORM_DEBUG="yes").stderr == "EDUFORM_DEBUG is 'yes'; it must be 0 or 1.\n"


def sign_in(name, password, address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": name, "password": password}).status_code == 302


def test_guessing_a_password_shuts_out_neither_the_school_nor_the_teacher_elsewhere(owner, outsider):
    assert not any(sign_in("OWNER", f"guess {n}") for n in range(5))
    assert not sign_in("owner", "correct horse")
    assert sign_in("outsider", "correct horse")
    assert sign_in("owner", "correct horse", "192.0.2.2")
    Strike.objects.update(at=timezone.now() - timedelta(minutes=11))
    assert sign_in("owner", "correct horse")


def test_a_new_password_ends_a_lock_out(owner):
    assert not any(sign_in("owner", f"guess {n}") for n in range(5))
    Client().post(make_reset_path(owner.user), dict.fromkeys(["new_password1", "new_password2"], "tall blue kettle"))
    assert sign_in("owner", "tall blue kettle")


def test_the_admin_has_no_sign_in_of_its_own(db):
    assert Client().post("/admin/login/", {"username": "a", "password": "b"})["Location"].startswith("/sign-in/")


def test_guessing_codes_is_throttled_while_the_class_gets_in(questionnaire):
    round_ = factories.open_round(questionnaire, access="codes", names=["Ada", "Bo"])
    for seat, code in zip(round_.seats.all(), ("aaaaaaaa", "bbbbbbbb"), strict=True):
        round_.seats.filter(pk=seat.pk).update(code=code)
    statuses = [Student(round_, code="aa222222").page.status for _ in range(40)]
    assert (statuses[29], statuses[30], Strike.objects.count()) == (200, 429, 33)
    assert Student(round_, code="aaaaaaaa").page.status == 429
    assert Student(round_, code="bbbbbbbb").page.questions


def test_an_open_link_cannot_fill_the_disk(plain_round, settings):
    settings.MOST_ATTEMPTS = 2
    student, _idle, refused = (Student(plain_round) for _ in range(3))
    assert "as many attempts as it can take" in refused.page.text
    for _ in range(2):
        student.send(comments=dict.fromkeys(student.page.questions, "x" * 2000))
    assert "together too long" in student.send(comments=dict.fromkeys(student.page.questions, "x" * 2000)).text
    student.get(student.attempt_address)
    for turn in range(70):
        student.send("look", "123"[turn % 3])
    assert len(Attempt.objects.get(revision__gt=0).state.log) == 6 * (24 + 20)
    Attempt.objects.update(started_at=timezone.now() - timedelta(days=8))
    tidy()
    assert Attempt.objects.count() == 1


def test_when_the_database_fails_the_student_keeps_their_choices_and_can_retry(plain_round, monkeypatch):
    def fail(token):
        raise OperationalError("database or disk is full")

    student = Student(plain_round)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "find_attempt", fail)
        failed = student.send(choose="2")
    assert (failed.status, "Your choices are still here" in failed.text) == (503, True)
    student.post(failed.target, failed.fields)
    assert list(Attempt.objects.get().state.answers.values()) == ["2"] * 4


def test_restore_refuses_a_site_in_use_and_a_file_that_is_no_backup(tmp_path):
    (tmp_path / "letter").write_text("Hello")
    assert "is not an EDUFORM backup" in eduform(tmp_path / "site", "restore", str(tmp_path / "letter")).stderr
    eduform(tmp_path / "site", "shell", "--command", "User.objects.create_user('a')")
    assert "not empty" in eduform(tmp_path / "site", "restore", str(tmp_path / "letter")).stderr


@pytest.mark.parametrize(
    ("page", "queries"),
    [("", 17), ("report/", 13), ("students/", 13), ("wording/", 11), ("savings/", 11), ("check/", 12), ("counts/", 6)],
)
def test_a_teachers_page_has_a_fixed_number_of_queries(owner, adaptive_round, django_assert_num_queries, page, queries):
    for _ in range(2):
        for choice in "1313":
            Student(adaptive_round).finish(choice)
        with django_assert_num_queries(queries):
            owner.get(f"/rounds/{adaptive_round.pk}/{page}")
