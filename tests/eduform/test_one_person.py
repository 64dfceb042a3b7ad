"""Exporting and erasing all of one person's data."""

import numpy as np
import pytest
from django.apps import apps
from django.db import connection, models
from django.test.utils import isolate_apps

from eduform.exports import personal
from eduform.exports.building import start_download
from eduform.lti.models import Platform, ToolKey
from questionnaires.models import Download, Participant, Role, Sample, Seat
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import TEXT
from questionnaires.schema.responses import Responses
from questionnaires.schema.texts import TextColumn
from tests import factories
from tests.factories import OPTIONS
from tests.launching import TEACHER, Visitor, fetch, pick, work
from tests.lms import Person, private_key, running_lms, signer
from tests.school import add_course_teacher, add_groups, arrive, open_for_roster
from tests.student import Page

TRACES = ("Zoë Quux", "ZQ-77", "zq@school.example", "my secret hobby", "my own remark", "imported words")


@pytest.fixture
def person(owner):
    """Has answered a named round and an anonymous one, and has a row in a sample. So has a classmate."""
    joy = Question("joy", "Do you enjoy it?", OPTIONS, subscale="Joy")
    questionnaire = factories.with_questions(owner.user, joy, Question("why", "Why?", kind=TEXT))
    add_groups(questionnaire, A=2)
    person = questionnaire.participants.earliest("pk")
    person.name, person.student_id, person.email = TRACES[:3]
    person.save()
    own, classmates = open_for_roster(questionnaire, name="Autumn").seats.all()
    arrive(own).send(choose={"joy": "3", "why": "<b>my secret hobby"}, comments={"joy": "my own remark"})
    arrive(classmates).send(choose={"joy": "1", "why": "a classmate’s words"})
    anonymous = open_for_roster(questionnaire, name="Secret", named=False)
    arrive(anonymous.seats.get(participant=person)).send(choose={"joy": "2", "why": "unsigned words"})
    texts = {"why": TextColumn.of(["first", "imported words", "last"])}
    cells = Responses((joy,), np.array([[0], [1], [2]], dtype=np.int8), texts=texts)
    keys, weights = ["ZQ-7", "ZQ-77", "A2"], np.array([1.0, 2, 3])
    Sample.pack(cells, np.arange(2, 5), keys=keys, weights=weights, name="old.csv").attach(questionnaire)
    return person


def whole_database():
    rows = [list(model._base_manager.values_list()) for model in apps.get_models()]
    return repr([rows, [sample.cells.texts["why"].answers for sample in Sample.objects.all()]])


def test_the_file_has_all_of_theirs_in_words_and_nothing_else(owner, person):
    response = owner.get(f"/participants/{person.pk}/data/")
    page = Page(response, "")
    assert response["Content-Disposition"].startswith("attachment")
    assert all(each in page.text for each in (*TRACES, "Do you enjoy it? Always", "class list of “Secret”"))
    assert "The score that they were told: Joy 3.00" in page.text and "<b>my" not in page.html
    secrets = [each for seat in person.seats.all() for each in (seat.key, seat.code, seat.way_back) if each]
    assert not any(each in page.text for each in (*secrets, "classmate’s words", "unsigned words", "first"))


def test_a_reader_gets_the_answers_but_not_the_address_or_the_class_lists(django_user_model, person):
    reader = add_course_teacher(django_user_model, person.questionnaire, role=Role.READER)
    text = reader.get(f"/participants/{person.pk}/data/").text
    assert "my secret hobby" in text and "only the part" in text
    assert person.email not in text and "Secret" not in text + reader.get(f"/participants/{person.pk}/").text


def test_erasing_asks_first_and_then_leaves_no_trace(owner, person):
    questionnaire, address = person.questionnaire, f"/participants/{person.pk}/erase/"
    wanted = {"kind": "questionnaires", "subject_id": questionnaire.pk, "table": "joined", "suffix": "xlsx"}
    download = start_download(owner=owner.user, questionnaire=questionnaire, labels=False, **wanted)
    download.pieces.create(claim="0" * 32, content=b"ZQ-77")
    page = Page(owner.post(address), address)
    assert "1 row of “old.csv”" in page.text and "Answers to anonymous rounds" in page.text and "Backups" in page.text
    assert all(each in whole_database() for each in TRACES)

    first, again = (owner.post(address, page.fields | {"confirmed": ""}) for _ in range(2))
    assert first["Location"] == again["Location"] == questionnaire.get_absolute_url()
    left = whole_database()
    assert not [each for each in (*TRACES, person.pseudonym) if each in left]
    assert "a classmate’s words" in left and "unsigned words" in left and not Download.objects.exists()
    sample = Sample.objects.get()
    assert (sample.keys, sample.lines.tolist(), sample.weights.tolist()) == (["ZQ-7", "A2"], [2, 4], [1, 3])
    assert sample.cells.answers.tolist() == [[0], [2]]
    assert "1 respondent" in owner.get(questionnaire.rounds.get(name="Autumn").get_absolute_url()).text


def test_a_sample_whose_keys_are_not_student_ids_can_be_spared(owner, person):
    owner.post(f"/participants/{person.pk}/erase/", {"confirmed": ""})
    assert Sample.objects.get().rows == 3 and not Participant.objects.filter(pk=person.pk).exists()


def test_a_student_under_way_is_told_that_their_attempt_is_gone(owner, person):
    student = arrive(open_for_roster(person.questionnaire).seats.get(participant=person))
    owner.post(f"/participants/{person.pk}/erase/", {"confirmed": ""})
    assert student.send(choose={"joy": "1"}).status == 404


def test_other_apps_tables_are_found_by_their_keys_and_give_no_secrets(owner, person, monkeypatch):
    with isolate_apps("questionnaires"):

        class Postcard(models.Model):
            seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
            address = models.TextField()
            note = models.TextField()
            token = models.TextField()

            class Meta:
                app_label = "questionnaires"

            def __str__(self):
                return self.address

    # Django's own schema editor cannot run inside a test's transaction on SQLite.
    with connection.cursor() as cursor:
        columns = "id integer, seat_id integer, address text, note text, token text"
        cursor.execute(f"CREATE TABLE {Postcard._meta.db_table} ({columns})")
    seat, found = person.seats.first(), Seat._meta.get_fields(include_hidden=True)
    Postcard.objects.create(id=1, seat=seat, address="old@school.example", note=f"Sent {seat.key}", token="hush")
    monkeypatch.setattr(Seat._meta, "get_fields", lambda **_options: [*found, Postcard.seat.field.remote_field])

    def described():
        return personal.describe_person(person, [seat], [], is_whole=False)[-1]

    lines = [("Round", "Autumn"), ("Address", "old@school.example"), ("Note", "Sent …")]
    assert described() == personal.Chapter("Postcard", lines)
    Postcard.personal_data = lambda self: {"delivered": True}
    assert described().lines == [("Delivered", "Yes")]


def test_their_mail_and_lms_are_exported_and_erased_and_a_launch_then_starts_afresh(owner, person):
    ToolKey.objects.create(kid="tool", private=private_key("tool"))
    user, round_ = Person("lms-user-77", student_id=person.student_id), person.questionnaire.rounds.get(name="Autumn")
    mailing = round_.mailings.create(sender=owner.user)
    mailing.letters.create(seat=round_.seats.get(participant=person), address="old@school.example", state="sent")
    with running_lms("http://testserver", signer("tool").key.key.public_key()) as lms:
        lms.add_course("bio", "Biology", TEACHER, user)
        Platform.objects.create(**lms.details)
        activity = pick(lms, owner, round_)
        Visitor(lms, user, activity)
        work()
        text = Page(owner.get(f"/participants/{person.pk}/data/"), "").text
        assert all(each in text for each in ("old@school.example", user.id, "Course Biology", "Points 1 / 1"))

        owner.post(f"/participants/{person.pk}/erase/", {"confirmed": ""})
        work()
        left = whole_database()
        assert not [each for each in (person.name, person.email, user.id, "old@school.example") if each in left]
        assert len(activity.scores) == 1

        assert "New on the roster: 1." in fetch(owner, round_)
        page = Visitor(lms, user, activity).start()
        assert "joy" in page.questions and not page.chosen.get("joy")
        assert Participant.objects.get(student_id=user.student_id).pseudonym != person.pseudonym
