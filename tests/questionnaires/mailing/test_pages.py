"""The tab, the download, and what a course teacher may do with them."""

import csv
import io

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from questionnaires.models import Participant, Role, Seat
from tests import factories, school
from tests.questionnaires.mailing.office import EVERYONE, Office, states


def download(office, query=""):
    content = office.client.get(f"{office.tab}links.csv{query}").getvalue()
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_without_a_mail_server_the_tab_says_what_to_set_and_offers_the_links(office):
    assert office.tab in office.get(office.round.get_absolute_url()).html
    page = office.get(office.tab)
    assert all(f"EDUFORM_{name}" in page.text for name in ("PUBLIC_URL", "EMAIL_URL", "EMAIL_FROM"))
    assert "Download the links" in page.text
    assert "cannot send mail" in office.queue().text
    assert "cannot send mail" in office.post(office.person("A1"), {"send": "0"}).text
    assert states() == []


def test_a_round_with_an_open_link_has_no_tab(office):
    other = factories.open_round(office.questionnaire)
    assert "Links and mail" not in office.get(other.get_absolute_url()).text
    assert office.get(f"/rounds/{other.pk}/mail/").status == 404


def test_the_download_is_safe_in_spreadsheets(office, groups):
    office.change("B1", name="=1+Ä", language="fi")
    seat = office.seat("B1")
    wanted = {"name": "=1+Ä", "student_id": "B1", "email": EVERYONE[2], "group": "B", "language": "fi"}
    wanted |= {"link": f"http://testserver{seat.personal_path}", "code": seat.printed_code}
    assert download(office, f"?group={groups['B'].pk}") == [wanted | {"name": "'=1+Ä"}]
    response = office.client.get(f"{office.tab}links.xlsx")
    last = openpyxl.load_workbook(io.BytesIO(response.getvalue())).active[4]
    assert [(cell.value, cell.data_type) for cell in last] == [(value, "s") for value in wanted.values()]
    assert "no-store" in response["Cache-Control"]
    school.arrive(seat).finish("1")
    assert [row["student_id"] for row in download(office, "?unfinished=on")] == ["A1", "A2"]


def test_the_teacher_sees_how_many_get_it_and_who_has_no_address(office, smtp):
    office.change("A2", email="")
    page = office.submit(f"{office.tab}write/invitations/", words="See <you>")
    assert "2 people will get it" in page.text and "no mail (1): A student 2" in page.text
    assert "“Feedback”. See <you> This link" in page.text
    assert not any(seat.key in page.html for seat in office.round.seats.all())
    for query in ("status=no-address", "q=STUDENT+2"):
        listed = office.get(f"{office.tab}?{query}").text
        assert "A student 2" in listed and "A student 1" not in listed


def test_words_that_are_too_long_are_kept_and_not_sent(office, smtp):
    page = office.queue(words="x" * 5001)
    assert ("at most 5000" in page.text, page.fields["words"].strip(), states()) == (True, "x" * 5001, [])


def test_a_teacher_needs_an_address_for_replies(office, smtp):
    office.client.user.email = ""
    office.client.user.save()
    assert ("under Account" in office.queue().text, states()) == (True, [])


def test_a_course_teacher_keeps_to_their_own_students(office, groups, smtp, django_user_model):
    client = school.add_course_teacher(django_user_model, office.questionnaire, role=Role.EDITOR, groups=[groups["B"]])
    own = Office(client, office.round)
    office.queue(group=groups["A"], words="Only for A")
    for path in ("", "?q=student", "write/invitations/", "write/reminders/", "links.csv"):
        text = client.get(own.tab + path).getvalue().decode()
        assert not any(word in text for word in ("A student", "a1@", "Only for A", office.seat("A1").key))
    assert "Everyone (1)" in own.get(own.tab).text
    for path in ("", "write/invitations/", "links.csv"):
        assert client.get(f"{own.tab}{path}?group={groups['A'].pk}").status_code == 404
    for data in ({}, {"send": "99"}, {"cancel": ""}, {"replace": "", "confirmed": ""}, {"email": "x@school.example"}):
        assert client.post(office.person("A1"), data).status_code == 404
    assert client.post(own.person("B1"), {"email": "x@school.example"}).status_code == 403
    assert "Messages cancelled: 0" in own.post(f"{own.tab}cancel/").text
    assert "put in the queue: 1" in own.queue().text
    own.send()
    replies = {each.recipient: each["Reply-To"].addresses[0].username for each in smtp.messages}
    assert replies == dict(zip(EVERYONE, ["owner", "owner", "course.teacher"], strict=True))


@pytest.mark.parametrize("path", ["", "write/reminders/", "links.csv"])
def test_a_larger_class_list_takes_no_more_queries(office, smtp, path, django_assert_num_queries):
    office.queue()
    office.client.get(office.tab + path)
    with CaptureQueriesContext(connection) as few:
        office.client.get(office.tab + path).getvalue()
    queries = len(few)
    more = [Participant(questionnaire_id=office.pk, name=f"C{n}", email=f"c{n}@school.example") for n in range(450)]
    Seat.objects.bulk_create(
        Seat(round=office.round, participant=each) for each in Participant.objects.bulk_create(more)
    )
    assert "put in the queue: 450" in office.queue().text
    with django_assert_num_queries(queries):
        html = office.client.get(office.tab + path).getvalue().decode()
    assert queries <= 15
    assert html.count("/mail/people/") == (0 if path else 50)
