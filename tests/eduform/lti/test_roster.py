"""Launches and fetched rosters, beside what teachers do to the roster."""

from dataclasses import replace

import pytest

from eduform.lti import matching
from eduform.lti.models import Learner
from questionnaires.models import Attempt, Participant
from questionnaires.participants.groups import delete_group, rename_group
from questionnaires.participants.merging import merge_people
from questionnaires.participants.roster import remove_people
from questionnaires.participants.seats import remove_seat
from questionnaires.running.rounds import set_open
from tests import factories, school
from tests.launching import ADA, BO, Visitor, answer, fetch, pick, work
from tests.lms import Person
from tests.roster import Registrar, seated


@pytest.fixture
def registrar(owner, questionnaire):
    return Registrar(owner, questionnaire)


@pytest.mark.parametrize(
    ("listed", "sent", "is_same"),
    [
        ("001001", "1001", True),
        ("7", "007", True),
        ("1 001", "1001", True),
        ("ab1", "AB1", True),
        ("21001", "1001", False),
    ],
)
def test_ids_are_compared_as_the_roster_compares_them(lms, activity, questionnaire, listed, sent, is_same):
    entry = questionnaire.participants.create(name="Ada", student_id=listed, email=ADA.email)
    Visitor(lms, replace(ADA, student_id=sent), activity)
    assert (Learner.objects.get().participant == entry) == is_same


def test_a_round_for_the_roster_follows_the_lms_and_an_import_doubles_nobody(lms, owner, registrar):
    registrar.load("name,id,group\nAda Example,001001,Art")
    by_codes, by_course = registrar.open_round("everyone"), registrar.open_round("lms", name="Course")
    activity = pick(lms, owner, by_course)
    answer(lms, Person("s2"), activity)
    fetch(owner, by_course)
    assert seated(by_codes) == {"Ada Example": "Art", "Bo Sample": "Biology"}
    assert Attempt.objects.get().name == "Bo Sample"
    registrar.load("name,id,group\nAda Example,1001,Art\nBo Sample,01002,Art")
    work()
    assert seated(by_codes) == {"Ada Example": "Art", "Bo Sample": "Art"}
    assert set(seated(by_course).values()) == {"Biology"} and list(activity.gradebook) == ["s2"]


@pytest.mark.parametrize(("access", "gets_back"), [("codes", False), ("lms", True)])
def test_whoever_was_taken_off_the_class_list_is_not_fetched_again(lms, owner, questionnaire, access, gets_back):
    round_ = factories.open_round(questionnaire, access=access)
    activity = pick(lms, owner, round_)
    Visitor(lms, ADA, activity)
    remove_seat(round_.seats.get())
    assert "removed from the class list: 1." in fetch(owner, round_)
    assert list(seated(round_)) == ["Bo Sample"]
    assert ("have been removed" in Visitor(lms, ADA, activity).page.text) != gets_back
    assert (round_.seats.count(), round_.excused.count()) == ((2, 0) if gets_back else (1, 1))


def test_whoever_was_removed_is_back_on_the_roster_with_a_new_seat(lms, owner, questionnaire, activity):
    answer(lms, ADA, activity)
    remove_people(questionnaire, [Participant.objects.get().pk])
    Visitor(lms, ADA, activity)
    assert not Participant.objects.on_roster().exists()
    Visitor(lms, ADA, pick(lms, owner, factories.open_round(questionnaire, access="lms")))
    assert Participant.objects.on_roster().get().seats.count() == 2


def test_a_full_roster_takes_no_more(lms, owner, round_, activity, monkeypatch):
    monkeypatch.setattr(matching, "MOST_PEOPLE", 1)
    Visitor(lms, ADA, activity)
    assert "holds at most" in Visitor(lms, BO, activity).page.text and "holds at most" in fetch(owner, round_)
    assert (Visitor(lms, ADA, activity).page.status, Participant.objects.count()) == (200, 1)


def test_a_closed_round_gains_nobody(lms, round_, activity):
    set_open(round_, is_open=False)
    assert "is closed" in Visitor(lms, ADA, activity).page.text and not Participant.objects.exists()


@pytest.mark.parametrize("order", [1, -1])
def test_merging_keeps_the_place_in_the_gradebook(lms, owner, registrar, order):
    registrar.load("Ada Example")
    round_ = registrar.open_round("everyone")
    school.arrive(round_.seats.get()).finish("2")
    activity = pick(lms, owner, round_)
    Visitor(lms, ADA, activity)
    merge_people(round_.questionnaire, list(Participant.objects.order_by("pk").values_list("pk", flat=True))[::order])
    work()
    assert activity.gradebook["s1"]["scoreGiven"] == 4
    assert "nonce" not in Visitor(lms, ADA, activity).page.fields and Participant.objects.count() == 1


def test_of_two_merged_accounts_the_one_in_use_gets_the_mark(lms, questionnaire, activity):
    again = Person("s9", "Ada Example")
    for person in (ADA, again):
        Visitor(lms, person, activity)
    merge_people(questionnaire, list(Participant.objects.order_by("pk").values_list("pk", flat=True)))
    answer(lms, again, activity)
    work()
    assert list(activity.gradebook) == ["s9"]


def test_a_renamed_group_stays_the_courses_and_a_deleted_one_ends_its_activity(lms, owner, round_, activity):
    rename_group(round_.groups.get(), "Bio 1")
    later = factories.open_round(round_.questionnaire, access="lms")
    pick(lms, owner, later)
    assert later.groups.get() == round_.groups.get()
    delete_group(later.groups.get())
    assert "group is gone" in Visitor(lms, ADA, activity).page.text
