"""The queue against a real mail server that refuses, defers, drops and hangs."""

from datetime import timedelta

import pytest
from django.utils import timezone

from questionnaires.mailing.sending import send_due_mail
from questionnaires.models import Letter, MailPace
from tests.questionnaires.mailing.office import EVERYONE, let_pass, states
from tests.smtp import DROP, HANG, running_smtp

either_encryption = pytest.mark.parametrize("scheme", ["smtp+starttls", "smtps"])
A1, A2, B1 = EVERYONE


def minutes_until(time):
    return round((time - timezone.now()) / timedelta(minutes=1))


@either_encryption
def test_all_go_encrypted_over_one_connection(office, tmp_path, settings, monkeypatch, scheme):
    with running_smtp(tmp_path, scheme) as server:
        server.serve(settings, monkeypatch)
        assert "Sent (3)" in office.send().text
    assert (server.recipients, server.sign_ins) == (EVERYONE, 1)
    assert all(message.is_encrypted for message in server.messages)


@either_encryption
@pytest.mark.parametrize("fault", [{"is_trusted": False}, {"name": "other.example"}])
def test_a_bad_certificate_gets_no_password_and_no_mail(office, tmp_path, settings, monkeypatch, scheme, fault):
    with running_smtp(tmp_path, scheme, **fault) as server:
        server.serve(settings, monkeypatch)
        assert "Sending is paused. The mail server’s certificate is not trusted" in office.send().text
    assert (server.messages, server.sign_ins, states()) == ([], 0, ["queued"] * 3)


def test_a_server_without_starttls_gets_no_password(office, tmp_path, settings, monkeypatch):
    with running_smtp(tmp_path, "smtp") as server:
        server.serve(settings, monkeypatch)
        settings.EMAIL_USE_TLS = True
        assert "does not offer the encryption" in office.send().text
    assert server.sign_ins == 0


def test_a_server_that_is_down_costs_no_message(office, tmp_path, settings, monkeypatch):
    with running_smtp(tmp_path) as server:
        server.serve(settings, monkeypatch)
    assert "cannot be reached" in office.send().text
    assert states() == ["queued"] * 3


def test_a_wrong_password_pauses_ever_longer_and_then_all_go(office, smtp, settings):
    right, settings.EMAIL_HOST_PASSWORD = settings.EMAIL_HOST_PASSWORD, "wrong"
    assert "did not accept the site’s user name and password" in office.send().text
    pauses = []
    for _ in range(6):
        send_due_mail()
        pauses.append(minutes_until(MailPace.objects.get().paused_until))
        let_pass(minutes=20)
    assert pauses == [1, 2, 4, 8, 16, 16]
    settings.EMAIL_HOST_PASSWORD = right
    send_due_mail()
    assert (smtp.recipients, MailPace.objects.get().trouble) == (EVERYONE, "")


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        *((command, fault) for command in ("EHLO", "MAIL", "RCPT") for fault in (DROP, HANG)),
        ("MAIL", "550 5.7.1 Sender not allowed"),
        ("RCPT", "530 5.7.0 Authentication required"),
        ("RCPT", f"421 4.3.2 Closing, not for {A1}"),
        ("DATA", "421 4.3.2 Closing"),
    ],
)
def test_a_fault_before_the_message_is_taken_pauses_and_all_go_once(office, smtp, settings, command, fault):
    usual = settings.EMAIL_TIMEOUT
    settings.EMAIL_TIMEOUT = 0.5 if fault == HANG else usual
    smtp.fail(command, fault, times=2 if command == "MAIL" else 1)
    assert "Sending is paused" in office.send().text
    assert states() == ["queued"] * 3
    assert "@" not in MailPace.objects.get().trouble
    settings.EMAIL_TIMEOUT, smtp.faults = usual, []
    let_pass(minutes=1)
    send_due_mail()
    assert sorted(smtp.recipients) == EVERYONE


def test_a_connection_that_the_server_has_ended_is_opened_again(office, smtp):
    smtp.fail("MAIL", "421 4.7.0 Too many messages on this connection")
    office.send()
    assert (smtp.recipients, smtp.sign_ins) == (EVERYONE, 2)


def test_one_message_that_upsets_the_server_does_not_block_the_rest(office, smtp):
    smtp.fail("RCPT", DROP, to=A1, times=9)
    office.send()
    MailPace.objects.update(paused_until=None)
    send_due_mail()
    assert smtp.recipients == [A2, B1]


@pytest.mark.parametrize("fault", [DROP, HANG])
def test_a_message_that_was_never_acknowledged_is_repeated_only_on_request(office, smtp, monkeypatch, fault):
    smtp.fail("DATA", fault, to=A1)
    with monkeypatch.context() as patch:
        patch.setattr("questionnaires.mailing.smtp.TIMEOUTS_FOR_CONTENT", 0.1)
        assert "May have been sent (1)" in office.send().text
    let_pass(days=2)
    office.send()
    assert (smtp.recipients, states()) == (EVERYONE, ["unsure", "sent", "sent"])
    office.send("repeats")
    assert smtp.recipients == [*EVERYONE, A1]


@pytest.mark.parametrize("command", ["RCPT", "DATA"])
def test_a_deferred_message_goes_later_and_holds_up_no_other(office, smtp, command):
    smtp.fail(command, "451 4.7.1 Greylisted", to=A1)
    assert "asked to try later. It said: “451 4.7.1 Greylisted” Next try:" in office.send().text
    assert smtp.recipients == [A2, B1]
    let_pass(minutes=5)
    send_due_mail()
    assert (smtp.recipients, states()) == ([A2, B1, A1], ["sent"] * 3)


def test_deferrals_grow_and_end_in_a_failure_that_can_be_tried_again(office, smtp):
    smtp.fail("RCPT", "450 Busy", to=A1, times=9)
    office.send()
    pauses = []
    while letter := Letter.objects.queued().first():
        pauses.append(minutes_until(letter.due_at))
        let_pass(days=1)
        send_due_mail()
    assert pauses == [5, 10, 20, 40, 80, 160, 320, 640]
    assert "It was tried for about a day" in office.get(office.tab).text
    office.send()
    assert smtp.recipients == [A2, B1, A1]


def test_a_refused_address_gets_nothing_more_until_it_is_corrected(office, smtp):
    smtp.fail("RCPT", "550 5.1.1 <b>No</b> such user", to=A1)
    assert "does not accept this address. It said: “550 5.1.1 <b>No</b> such user”" in office.send().text
    let_pass(days=2)
    assert "Nothing was sent" in office.queue().text
    assert "2 people will get it" in office.get(f"{office.tab}write/reminders/").text
    assert "Enter a valid email" in office.post(office.person("A1"), {"email": "ada@"}).text
    office.post(office.person("A1"), {"email": "ada@school.example"})
    assert "Failed" not in office.send().text
    assert (smtp.recipients, smtp.sign_ins) == ([A2, B1, "ada@school.example"], 2)


@pytest.mark.parametrize(("command", "reply"), [("RCPT", "554 5.7.1 Relay access denied"), ("DATA", "550 Over quota")])
def test_a_run_of_rejections_pauses_the_queue_and_blames_no_address(office, smtp, command, reply):
    smtp.fail(command, reply, times=3)
    office.send()
    assert (states(), MailPace.objects.get().is_paused) == (["failed"] * 3, True)
    let_pass(minutes=1)
    office.send()
    assert smtp.recipients == EVERYONE


def test_a_link_that_the_server_quotes_is_neither_stored_nor_logged(office, smtp, caplog):
    seat = office.seat("A1")
    smtp.fail("DATA", f"554 Spam: http://testserver{seat.personal_path}", to=A1)
    assert "554 Spam" in office.send().text
    logged = [record.getMessage() for record in caplog.records if record.name != "mail.log"]
    assert seat.key not in repr([logged, list(Letter.objects.values())])
