"""Who gets mail, when, and only once."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from questionnaires.deleting import delete_round
from questionnaires.mailing.sending import send_due_mail
from questionnaires.mailing.smtp import MailConnection
from questionnaires.models import Letter, Mailing, Round
from tests import school
from tests.questionnaires.mailing.office import EVERYONE, Office, let_pass, states
from tests.student import Student

A1, A2, B1 = EVERYONE


def at_once(*actions):
    def act(action):
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(act, actions))


def test_a_stale_form_invites_only_late_comers(office, smtp):
    address = f"{office.tab}write/invitations/"
    forms = [office.get(address).fields | {"send": ""} for _ in range(3)]
    for form in (forms[0], forms[0], forms[1]):
        office.post(address, form)
    send_due_mail()
    late = office.questionnaire.participants.create(name="Late", email="late@school.example")
    office.round.seats.create(participant=late)
    office.post(address, forms[2])
    send_due_mail()
    assert smtp.recipients == [*EVERYONE, late.email]


@pytest.mark.django_db(transaction=True)
def test_two_editors_and_three_workers_send_each_once_at_one_pace(owner, editor, questionnaire, smtp, settings):
    school.add_groups(questionnaire, A=12)
    round_ = school.open_for_roster(questionnaire)
    at_once(Office(owner, round_).queue, Office(editor, round_).queue)
    settings.MAIL_PER_MINUTE, began = 400, time.monotonic()
    at_once(send_due_mail, send_due_mail, send_due_mail)
    assert len(smtp.recipients) == len(set(smtp.recipients)) == 12
    assert all(message.at - began >= number * 0.15 for number, message in enumerate(smtp.messages))


def test_teachers_take_turns_however_many_mailings_they_have(owner, editor, questionnaire, smtp):
    groups = school.add_groups(questionnaire, A=2, B=2, C=2)
    round_ = school.open_for_roster(questionnaire)
    for client, name in ((owner, "A"), (owner, "B"), (editor, "C")):
        Office(client, round_).queue(group=groups[name])
    send_due_mail()
    assert [address[:2] for address in smtp.recipients] == ["a1", "c1", "b1", "c2", "a2", "b2"]


def test_reminders_wait_a_day_and_pass_over_those_who_finish_meanwhile(office, smtp):
    office.send()
    school.arrive(office.seat("A1")).finish("1")
    let_pass(hours=23)
    assert "Nothing was sent" in office.queue("reminders").text
    let_pass(hours=1)
    assert "put in the queue: 2" in office.queue("reminders").text
    school.arrive(office.seat("A2")).finish("1")
    send_due_mail()
    assert (smtp.recipients[3:], smtp.messages[3]["Subject"]) == ([B1], "Reminder: Feedback")
    assert "Nothing was sent" in office.queue("reminders").text


def test_whoever_left_or_changed_address_is_passed_over(office, smtp):
    office.queue()
    office.seat("A1").participant.delete()
    office.change("A2", email="new@school.example")
    send_due_mail()
    assert smtp.recipients == [B1]
    assert "Their address had changed" in office.get(office.tab).text


def test_an_address_that_changes_while_its_mail_waits_can_be_invited_at_once(office, smtp):
    office.queue()
    office.change("A2", email="new@school.example")
    office.send()
    assert sorted(smtp.recipients) == [A1, B1, "new@school.example"]


def test_what_changes_while_connecting_still_counts(office, smtp, monkeypatch):
    connect = MailConnection.open

    def slowly(self):
        office.round.seats.filter(participant__student_id="A1").update(finished=True)
        return connect(self)

    monkeypatch.setattr(MailConnection, "open", slowly)
    office.send()
    assert smtp.recipients == [A2, B1]


@pytest.mark.parametrize("change", [{"sealed": True}, {"closes_at": timezone.now()}, {"access": "link"}])
def test_nothing_goes_once_the_links_lead_nowhere(office, smtp, change):
    office.queue()
    Round.objects.update(**change)
    send_due_mail()
    office.post(f"{office.tab}write/invitations/", {"send": ""})
    assert (smtp.messages, states()) == ([], ["withdrawn"] * 3)


def test_mail_waits_until_the_round_opens(office, smtp):
    Round.objects.update(opens_at=timezone.now() + timedelta(days=3))
    assert "Mail waits until the round opens" in office.send().text
    assert smtp.messages == []
    Round.objects.update(opens_at=timezone.now())
    send_due_mail()
    assert smtp.recipients == EVERYONE


def test_a_groups_mail_can_be_cancelled_and_queued_again(office, groups, smtp):
    office.queue()
    assert "Messages cancelled: 2" in office.post(f"{office.tab}cancel/?group={groups['A'].pk}").text
    send_due_mail()
    assert smtp.recipients == [B1]
    office.send()
    assert smtp.recipients == [B1, A1, A2]


def test_one_persons_mail_goes_again_once_in_the_same_words(office, smtp):
    office.send(words="My words")
    stale = office.get(office.person("A1"))
    office.send_again("A1")
    send_due_mail()
    assert "no more was" in office.post(stale.address, {"send": stale.actions[0]}).text
    send_due_mail()
    assert (smtp.recipients, smtp.messages[3].text) == ([*EVERYONE, A1], smtp.messages[0].text)


def test_a_replaced_link_shuts_out_its_finder_and_the_new_one_goes_on(office, smtp):
    office.send()
    old = office.seat("A1")
    finder = school.arrive(old)
    assert "cannot be undone" in office.post(office.person("A1"), {"replace": ""}).text
    office.post(office.person("A1"), {"replace": "", "confirmed": ""})
    assert [finder.get(each).status for each in (old.personal_path, finder.attempt_address)] == [404, 404]
    assert office.seat("A1").code != old.code
    office.send()
    assert smtp.recipients == [*EVERYONE, A1]
    Student(office.round, by=smtp.messages[3].link).finish("1")
    assert (office.round.attempts.count(), office.seat("A1").finished) == (1, True)


def test_replacing_a_link_touches_no_anonymous_attempt(office):
    Round.objects.update(named=False)
    school.arrive(office.seat("A1"))
    before = list(office.round.attempts.values())
    office.post(office.person("A1"), {"replace": "", "confirmed": ""})
    assert list(office.round.attempts.values()) == before


def test_mail_goes_with_its_round(office, smtp):
    office.queue()
    delete_round(office.round)
    assert not (Letter.objects.exists() or Mailing.objects.exists())
