import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.tokens import default_token_generator
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from eduform.accounts import passwords
from eduform.accounts.models import User

NEW = {"new_password1": "tall blue kettle", "new_password2": "tall blue kettle"}


def ask(email, **headers):
    return Client().post("/forgot-password/", {"email": email}, follow=True, **headers)


def test_a_change_needs_the_old_password_and_ends_other_sessions(teacher, client):
    client.force_login(teacher.user)
    refused = teacher.post("/account/password/", NEW | {"old_password": "wrong"})
    assert list(refused.context["form"].errors) == ["old_password"]
    teacher.post("/account/password/", NEW | {"old_password": "correct horse"})
    assert [each.get("/account/").status_code for each in (teacher, client)] == [200, 302]
    assert User.objects.get().check_password("tall blue kettle")


def test_an_administrators_link_works_once_and_ends_other_sessions(administrator, teacher, client):
    link = administrator.post(f"/people/{teacher.user.pk}/reset-link/").context["link"]
    assert client.post(link, dict.fromkeys(NEW, "12345678")).context["form"].errors
    client.post(link, NEW)
    assert get_user(client).check_password("tall blue kettle")
    assert get_user(client) == teacher.user
    assert teacher.get("/account/").status_code == 302
    assert Client().get(link).status_code == 404


def test_of_two_requests_with_one_link_only_the_first_sets_the_password(teacher):
    loaded = [User.objects.get(), User.objects.get()]
    assert [passwords.replace_password(user, "tall blue kettle") for user in loaded] == [True, False]


def test_administrators_change_their_own_password_with_the_old_one(administrator):
    assert administrator.post(f"/people/{administrator.user.pk}/reset-link/")["Location"] == "/account/password/"


@pytest.mark.parametrize(("hours", "status"), [(23, 200), (25, 404)])
def test_a_link_lasts_a_day(teacher, client, monkeypatch, hours, status):
    path = passwords.make_reset_path(teacher.user)
    monkeypatch.setattr(default_token_generator, "_now", lambda: datetime.now() + timedelta(hours=hours))
    assert client.get(path).status_code == status


def test_a_deactivated_account_has_no_working_link(administrator, teacher, client):
    path = passwords.make_reset_path(teacher.user)
    administrator.post(f"/people/{teacher.user.pk}/deactivate/")
    assert client.get(path).status_code == 404
    assert "Reactivate it first" in administrator.post(f"/people/{teacher.user.pk}/reset-link/", follow=True).text


def test_a_mangled_link_is_refused(administrator, teacher, client):
    signature = default_token_generator.make_token(teacher.user)
    tokens = ["x", f"{administrator.user.pk}-{signature}", f"{'9' * 30}-{signature}", f"{teacher.user.pk}-a"]
    assert {client.get(f"/reset/{token}/").status_code for token in tokens} == {404}


def test_without_mail_the_page_says_to_ask_an_administrator(teacher, mailoutbox):
    page = ask("emile@example.edu").text
    assert "Ask an administrator" in page
    assert 'name="email"' not in page
    assert not mailoutbox


def test_the_mailed_link_is_built_on_the_public_url(with_mail, teacher, client, mailoutbox):
    ask("EMILE@example.edu", HTTP_HOST="localhost:1234")
    (message,) = mailoutbox
    assert message.to == ["emile@example.edu"]
    client.post(re.search(r"^https://forms\.example\.edu(/reset/\S+)$", message.body, re.MULTILINE)[1], NEW)
    assert get_user(client) == teacher.user


def test_the_reply_is_the_same_whoever_has_an_account(with_mail, teacher, mailoutbox):
    User.objects.create_user("gone", "gone@example.edu", is_active=False)
    replies = [ask(f"{name}@example.edu") for name in ("emile", "gone", "nobody")]
    assert len({re.sub(r'value="\w{64}"', "", reply.text) for reply in replies}) == 1
    assert len(mailoutbox) == 1


def test_a_mail_failure_is_logged_and_not_shown(broken_mail, teacher, caplog):
    assert "a link is on its way" in ask("emile@example.edu").text
    assert "did not take a message" in caplog.text


def test_a_job_is_queued_for_any_address_and_holds_neither_address_nor_link(settings, teacher, mailoutbox):
    settings.MAIL_CONFIGURED = True
    ask("emile@example.edu")
    ask("nobody@example.edu")
    jobs = DBTaskResult.objects.order_by("enqueued_at")
    assert [job.args_kwargs["args"] for job in jobs] == [[[teacher.user.pk]], [[]]]
    assert not mailoutbox


def test_an_account_gets_one_mail_in_five_minutes(with_mail, teacher, mailoutbox):
    ask("emile@example.edu")
    ask("emile@example.edu")
    assert len(mailoutbox) == 1
    User.objects.update(reset_mailed_at=timezone.now() - passwords.PAUSE_BETWEEN_MAILS)
    ask("emile@example.edu")
    assert len(mailoutbox) == 2


def test_the_command_prints_a_working_link(administrator, client, capsys):
    call_command("reset_link", "HEAD", port=8123)
    link = capsys.readouterr().out.strip()
    assert link.startswith("http://127.0.0.1:8123/reset/")
    client.post(link, NEW)
    assert get_user(client) == administrator.user


def test_the_command_names_the_administrators_when_the_username_is_unknown(administrator):
    with pytest.raises(CommandError, match=r"No account is named 'haed'\. Administrators: head\."):
        call_command("reset_link", "haed")
