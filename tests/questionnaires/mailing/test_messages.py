"""What a mail says, and its headers."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from questionnaires.models import Letter, Round
from tests import factories
from tests.questionnaires.mailing.office import EVERYONE, let_pass, states
from tests.student import Student

HEADERS = {"Subject", "From", "To", "Reply-To", "Date", "Message-ID", "Auto-Submitted", "MIME-Version"}
HEADERS |= {"Content-Type", "Content-Transfer-Encoding", "Content-Language"}


def test_an_invitation_lets_its_reader_in(office, smtp):
    closing = datetime(2099, 7, 1, 12, 30, tzinfo=UTC)
    Round.objects.update(closes_at=closing, time_zone="Europe/Helsinki")
    office.send(words="Do it <b>today</b> & relax.\n.\nThanks")
    first = smtp.messages[0]
    assert first.text == (
        "Hello A student 1,\n\nYou are invited to answer “Feedback”.\n\nDo it <b>today</b> & relax.\n.\nThanks\n\n"
        f"This link is only for you. Do not pass it on:\nhttp://testserver{office.seat('A1').personal_path}\n\n"
        "Closing time: July 1, 2099, 3:30 p.m. (Europe/Helsinki)\n\n"
        "Your teacher, and any colleagues they share the results with, will see your name with your answers.\n\nowner\n"
    )
    assert (first["Subject"], first["Reply-To"]) == ("Please answer: Feedback", "owner <owner@staff.example>")
    assert abs(first["Date"].datetime - timezone.now()) < timedelta(minutes=1)
    assert len({each["Message-ID"] for each in smtp.messages if each["Message-ID"].endswith("@school.example>")}) == 3
    Student(office.round, by=first.link).finish("1")
    assert office.seat("A1").finished


def test_each_gets_their_language_and_the_teachers_words_for_it(office, smtp):
    Round.objects.update(named=False)
    office.change("A1", language="fi-FI")
    office.change("A2", language="sv")
    office.send(subject="Skills", words="Welcome", words_fi="Tervetuloa")
    finnish, other, _ = smtp.messages
    assert [each["Content-Language"] for each in smtp.messages] == ["fi", "en", "en"]
    assert ("Kysely on nimetön" in finnish.text, "Tervetuloa" in finnish.text, finnish["Subject"]) == (1, 1, "Skills")
    assert "Welcome" in other.text and "Welcome" not in finnish.text
    assert "It is anonymous" in other.text and "whether you have started and finished" in other.text


@pytest.mark.parametrize(
    "text",
    ["Ann\r\nBcc: x@school.example", 'Äijälä, "Päivi" <x@school.example>', "=?utf-8?q?a=0ABcc:_x?=", "𠮷\u2028" * 75],
)
def test_no_name_or_title_breaks_a_header(office, smtp, text):
    factories.redefine(office.questionnaire, replace(office.questionnaire.definition, title=text))
    office.change("A1", name=text)
    office.client.user.first_name = text
    office.client.user.save()
    office.send(words="ä" * 3000)
    first = smtp.messages[smtp.recipients.index(EVERYONE[0])]
    plain = " ".join(text.split()).replace("=?", "= ?")
    assert (sorted(smtp.recipients), set(first.keys())) == (EVERYONE, HEADERS)
    assert [(each.display_name, each.addr_spec) for each in first["To"].addresses] == [(plain[:70], EVERYONE[0])]
    assert [each.addr_spec for each in first["Reply-To"].addresses] == ["owner@staff.example"]
    assert first["Subject"].strip() == f"Please answer: {plain}"
    assert first.raw.partition(b"\r\n\r\n")[0].isascii()
    assert max(map(len, first.raw.splitlines())) <= 998
    assert "ä" * 3000 in first.text


def test_domains_are_spelt_as_today_and_an_impossible_address_fails_alone(office, smtp):
    office.change("A1", email="a1@school.example\r\nDATA")
    office.change("A2", email="jo@straße.example")
    assert "Check its spelling" in office.send().text
    assert smtp.recipients == ["jo@xn--strae-oqa.example", EVERYONE[2]]
    assert states() == ["refused", "sent", "sent"]


def test_a_trial_goes_once_to_the_teacher_with_nobodys_link(office, smtp):
    address = f"{office.tab}write/invitations/"
    form = office.get(address).fields | {"words": "My words", "trial": "en"}
    pages = [office.post(address, form) for _ in range(2)]
    assert all("A trial was sent" in page.text and page.fields["words"].strip() == "My words" for page in pages)
    assert (smtp.recipients, states()) == (["owner@staff.example"], [])
    assert "My words" in smtp.messages[0].text
    assert Student().get(smtp.messages[0].link).status == 404


def test_a_trial_tells_what_the_server_said_and_has_a_limit(office, smtp, monkeypatch):
    monkeypatch.setattr("questionnaires.mailing.writing_views.MOST_TRIALS", 2)
    smtp.fail("RCPT", "550 No such user")
    texts = [office.submit(f"{office.tab}write/invitations/", trial="en").text for _ in range(3)]
    assert "550 No such user" in texts[0] and "A trial was sent" in texts[1] and "Wait ten minutes" in texts[2]


def test_in_an_anonymous_round_a_dropped_reminder_leaves_no_time_of_finishing(office, smtp):
    Round.objects.update(named=False)
    office.send()
    let_pass(days=1)
    office.queue("reminders")
    before = list(Letter.objects.values())
    Student(office.round, by=smtp.messages[0].link).finish("1")
    assert list(Letter.objects.values()) == before
    office.send("reminders")
    (kept,) = (letter.personal_data() for letter in office.seat("A1").letters.all())
    assert kept.keys() == {"round", "kind", "address", "state", "reason", "queued_at", "changed_at"}
    assert (kept["kind"], kept["address"], kept["state"]) == ("invitation", EVERYONE[0], "sent")
