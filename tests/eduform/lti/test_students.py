"""From an LMS's users to the roster, by launch and by fetching."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.apps import apps
from django.db import connections

from eduform.lti import outgoing
from eduform.lti.models import Enrolment, Learner
from eduform.lti.platform_keys import forget_keys
from questionnaires.models import Attempt, Participant, Round, Seat
from questionnaires.participants.seats import replace_links
from tests import factories, school
from tests.launching import ADA, BO, TEACHER, Visitor, answer, authenticate, fetch, pick, work
from tests.lms import HANG, Person
from tests.student import Student
from tests.translator import Translator


def roster():
    return sorted(Participant.objects.values_list("name", "student_id", "email", "group__name"))


@pytest.mark.parametrize("named", [True, False])
def test_a_launch_starts_and_then_resumes_without_a_code(lms, owner, questionnaire, named):
    activity = pick(lms, owner, factories.open_round(questionnaire, access="lms", named=named))
    first = Visitor(lms, ADA, activity)
    assert "code" not in first.page.fields
    page = first.start()
    assert Visitor(lms, ADA, activity).page.address == page.address
    first.finish("2")
    assert ("Your report" if named else "has been finished") in Visitor(lms, ADA, activity).page.text
    assert roster() == [("Ada Example", "1001", "ada@school.example", "Biology")]
    attempt = Attempt.objects.get()
    assert (attempt.group.name, attempt.participant is not None) == ("Biology", named)


def test_a_launch_shows_a_named_student_their_report_and_in_time_the_right_answers(lms, round_, activity):
    Round.objects.update(review="closed")
    visitor = Visitor(lms, ADA, activity)
    first_page = visitor.page.address
    visitor.start()
    visitor.finish("2")
    text = Visitor(lms, ADA, activity).page.text
    assert "4 of 4" in text and "open it again from your course page" in text and "Your answers" not in text
    assert "4 of 4" not in Student().get(first_page).text + Visitor(lms, BO, activity).page.text
    replace_links(Seat.objects.all())
    factories.seal(round_)
    assert "Your answers" in Visitor(lms, ADA, activity).page.text
    Round.objects.update(review="never", show_profile="never")
    assert "has been finished" in Visitor(lms, ADA, activity).page.text


def test_a_first_page_that_was_left_open_says_how_to_go_on(lms, activity, monkeypatch):
    visitor = Visitor(lms, ADA, activity)
    monkeypatch.setattr("questionnaires.answering.arriving.LAUNCH_LIFETIME", -1)
    assert "from your course page" in visitor.start().text and not Attempt.objects.exists()


def test_a_launch_goes_on_after_the_personal_link_was_replaced(lms, owner):
    questionnaire = factories.with_questions(owner.user, *factories.quiz_questions())
    activity = pick(lms, owner, factories.open_round(questionnaire, access="codes"))
    first = Visitor(lms, ADA, activity)
    first.start()
    second_page = first.send(choose="2").questions
    replace_links(Seat.objects.all())
    assert second_page and Visitor(lms, ADA, activity).start().questions == second_page
    assert Attempt.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_class_that_launches_at_once_fetches_the_keys_once_and_doubles_nobody(lms, activity):
    def launch(fields):
        try:
            return Student().post("/lti/launch/", fields).status
        finally:
            connections.close_all()

    launches = [authenticate(lms, person, activity) for person in (ADA, ADA, BO, BO)]
    forget_keys(lms.platform)
    with ThreadPoolExecutor(5) as pool:
        assert sorted(pool.map(launch, [*launches, launches[0]])) == [200, 200, 200, 200, 400]
    assert (len(roster()), Seat.objects.count(), lms.count("keys")) == (2, 2, 2)


@pytest.mark.parametrize("terms", [{"access": "lms"}, {"named": False}])
def test_a_launch_is_in_the_lmss_language_or_else_the_rosters(lms, owner, questionnaire, terms):
    translator = Translator(owner, questionnaire)
    for language in ("fi", "zh-hans", "zh-hant"):
        translator.add(language)
        translator.translate_all(language)
    translator.publish()
    activity = pick(lms, owner, factories.open_round(questionnaire, **terms))

    def language_for(locale):
        return re.search(r'<html lang="(.*?)"', Visitor(lms, replace(ADA, locale=locale), activity).page.html)[1]

    locales = ("fi-FI", "zh_tw", "zh_cn", "sv", "<fi>", None)
    assert list(map(language_for, locales)) == ["fi", "zh-hant", "zh-hans", "en", "en", "en"]
    if Participant.objects.update(language="fi"):
        assert [language_for("sv"), language_for("en_us")] == ["fi", "en"]


@pytest.mark.parametrize(
    ("listed", "is_same"),
    [
        ([{"student_id": "1001"}], True),
        ([{"student_id": "1001", "email": "old@school.example"}], True),
        ([{"email": "ADA@school.example"}], True),
        ([{}], False),
        ([{"student_id": "2002", "email": "ada@school.example"}], False),
        ([{"email": "ada@school.example"}, {"email": "ada@school.example"}], False),
    ],
)
def test_a_roster_entry_is_matched_by_id_or_address_but_never_by_name(lms, activity, questionnaire, listed, is_same):
    entries = [questionnaire.participants.create(name="Ada Example", **fields) for fields in listed]
    Visitor(lms, ADA, activity)
    assert (Learner.objects.get().participant in entries) == is_same


def test_nobody_takes_over_an_entry_that_is_anothers(lms, new_lms, owner, round_, activity):
    Visitor(lms, ADA, activity)
    Visitor(lms, replace(ADA, id="s9", name="Eve"), activity)
    other = new_lms()
    elsewhere = pick(other, owner, round_)
    Visitor(other, Person("s1", "Namesake by number", "n@other.example", "1001"), elsewhere)
    assert [row[:3] for row in roster()] == [
        ("Ada Example", "1001", "ada@school.example"),
        ("Eve", "", ""),
        ("Namesake by number", "", "n@other.example"),
    ]


def test_withheld_details_are_filled_in_later_and_a_teachers_correction_stays(lms, activity):
    for subject in ("s1", "s2"):
        Visitor(lms, Person(subject, student_id="$Person.sourcedId"), activity)
    assert len({name for name, *_rest in roster() if name.startswith("Student ")}) == 2
    Participant.objects.filter(learners__subject="s2").update(name="Bosse")
    for person in (ADA, BO):
        Visitor(lms, person, activity)
    assert [row[:2] for row in roster()] == [("Ada Example", "1001"), ("Bosse", "1002")]


def test_a_seat_in_another_group_is_kept(lms, owner, questionnaire):
    school.add_groups(questionnaire, A=1)
    activity = pick(lms, owner, school.open_for_roster(questionnaire))
    Visitor(lms, replace(ADA, student_id="a1"), activity)
    assert (Seat.objects.get().group.name, roster()[0][0]) == ("A", "A student 1")


def test_an_anonymous_open_round_stores_nobody(lms, owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    activity = pick(lms, owner, round_)
    assert "lineItem" not in activity.item
    assert Visitor(lms, ADA, activity).page.address == round_.group_path(round_.groups.get())
    answer(lms, ADA, activity)
    assert (
        "keeps no names"
        in owner.post(f"/rounds/{round_.pk}/lms/", {"roster": round_.course_links.get().pk}, follow=True).text
    )
    assert not (Participant.objects.exists() or Learner.objects.exists())
    assert Attempt.objects.finished().get().group.name == "Biology"


def test_a_round_that_is_closed_for_good_takes_nobody(lms, round_, activity):
    factories.seal(round_)
    assert "is closed" in Visitor(lms, ADA, activity).page.text
    assert not Participant.objects.exists()


def test_a_persons_rows_can_be_read_and_go_with_them(lms, activity):
    answer(lms, ADA, activity)
    work()
    tables = [apps.get_model("lti", name) for name in ("Learner", "Enrolment", "GradeDelivery")]
    learner, enrolment, delivery = (table.objects.get().personal_data() for table in tables)
    assert (learner["user_id"], enrolment["course"], delivery["points"]) == ("s1", "Biology", "4 / 4")
    Participant.objects.all().delete()
    assert not any(table.objects.exists() for table in tables)


def test_the_roster_is_fetched_in_pages_and_doubles_nobody(lms, owner, questionnaire, round_, activity):
    cy, dropped = Person("s3"), Person("s4", "Dee Dropped", status="Inactive")
    lms.add_course("bio", "Biology", TEACHER, ADA, BO, dropped, cy, ADA)
    questionnaire.participants.create(name="Bo S.", student_id="1002")
    Visitor(lms, ADA, activity)
    assert "Students in the course: 3. New on the roster: 1." in fetch(owner, round_)
    assert (lms.count("members"), lms.count("token")) == (3, 1)
    before = roster()
    assert [name[:7] for name, *_rest in before] == ["Ada Exa", "Bo S.", "Student"]
    lms.add_course("bio", "Biology", ADA, replace(BO, status="Inactive"))
    assert "New on the roster: 0. No longer active in the course, but still on the class list: 2." in fetch(
        owner, round_
    )
    Visitor(lms, cy, activity)
    assert (roster(), round_.seats.count(), Enrolment.objects.filter(is_active=True).count()) == (before, 3, 2)


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ({"token": 401}, "No access token was given. The LMS answered 401"),
        ({"members": 403}, "answered 403"),
        ({"members": HANG}, "did not answer"),
        ({"members": (200, {"members": None})}, "no list of members"),
        ({"members": (200, {"members": [5]}, {"Link": '<?again>; rel="next"'})}, "do not come to an end"),
    ],
)
def test_a_roster_that_fails_says_why_and_changes_nothing(lms, owner, round_, activity, monkeypatch, faults, cause):
    monkeypatch.setattr(outgoing, "SECONDS_TO_ANSWER", 1)
    Visitor(lms, ADA, activity)
    lms.faults = faults
    assert cause in fetch(owner, round_)
    assert Enrolment.objects.get().is_active


def test_the_token_does_not_follow_a_next_page_to_another_server(lms, new_lms, owner, round_, activity):
    other = new_lms(is_registered=False)
    lms.next_page_at = other.address
    Visitor(lms, TEACHER, activity)
    assert "on another server" in fetch(owner, round_)
    assert (other.requests, roster()) == ([], [])


def test_those_who_came_from_a_course_are_followed_through_rounds_with_an_open_link(lms, owner, questionnaire):
    for name in ("Autumn", "Spring"):
        round_ = factories.open_round(questionnaire, name=name)
        answer(lms, ADA, pick(lms, owner, round_))
    Student(round_, name=ADA.name).finish("1")
    address = f"{questionnaire.get_absolute_url()}change/"
    text = Page(owner.get(address), address).text
    assert "1 student finished both “Autumn” and “Spring”" in text and "first round and 1 of the second" in text
    assert b"".join(owner.get(f"{address}joined.csv").streaming_content).count(ADA.name.encode()) == 1
