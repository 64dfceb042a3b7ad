"""What goes back to the gradebook, and when."""

import json
import subprocess
import sys
import threading
import time
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from eduform.lti import grades, outgoing, scores, working
from eduform.lti.models import CourseLink, GradeDelivery, Platform
from eduform.lti.rosters import ask_for_roster
from questionnaires.models import Attempt, Role, Round, Seat, Share
from questionnaires.running.rounds import delete_attempt
from tests import factories, quizzes, school
from tests.launching import ADA, BO, TEACHER, Visitor, answer, pick, work
from tests.lms import HANG, Person
from tests.teacher import Teacher

CHECK_AS_OPEN_EDX = """
import json, sys, django
from django.conf import settings
settings.configure(USE_TZ=True, INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "lti_consumer"])
django.setup()
from lti_consumer.lti_1p3.extensions.rest_framework.serializers import LtiAgsScoreSerializer
print([LtiAgsScoreSerializer(data=score).is_valid() for score in json.load(sys.stdin)])
"""


def marks(activity):
    return [(score["userId"], score.get("scoreGiven"), score.get("scoreMaximum")) for score in activity.scores]


def tab(client, round_):
    return quizzes.read(client, round_, "lms/").text


def let_time_pass():
    GradeDelivery.objects.exclude(retry_at=None).update(retry_at=timezone.now())
    Platform.objects.update(paused_until=None, batch_hour=None)


def correct_key(owner, questionnaire):
    teacher = Teacher(owner, questionnaire)
    draft = teacher.questionnaire.draft
    [part] = draft.parts
    corrected = replace(part, questions=(replace(part.questions[0], key="1"), *part.questions[1:]))
    content = factories.write_definition(replace(draft, parts=(corrected,)))
    type(questionnaire).objects.filter(pk=questionnaire.pk).update(draft_content=content)
    teacher.publish()


def test_a_mark_is_sent_once_again_after_remarking_and_cleared_with_its_attempt(lms, owner, round_, activity):
    answer(lms, ADA, activity)
    answer(lms, BO, activity, "3")
    Visitor(lms, Person("s3"), activity).start()
    assert "Sent: 0. Waiting: 2." in tab(owner, round_)
    work()
    work()
    assert marks(activity) == [("s1", 4, 4), ("s2", 0, 4)]
    assert "Ada Example Biology 4 of 4 Sent" in tab(owner, round_)
    correct_key(owner, round_.questionnaire)
    work()
    delete_attempt(Attempt.objects.get(name="Ada Example"))
    work()
    answer(lms, ADA, activity, "1")
    work()
    assert marks(activity)[2:] == [("s1", 3, 4), ("s1", None, None), ("s1", 1, 4)]
    assert activity.scores[3]["activityProgress"] == "Initialized"
    assert [grades.CANVAS_SUBMISSION in score for score in activity.scores] == [False, False, True, True, False]
    faulty = activity.scores[0] | {"scoreMaximum": None}
    sent = json.dumps([*activity.scores, faulty])
    done = subprocess.run([sys.executable, "-c", CHECK_AS_OPEN_EDX], input=sent, capture_output=True, text=True)
    assert done.stdout.strip() == str([True] * 5 + [False]), done.stderr


def test_a_predicted_score_says_so_and_is_what_the_student_was_told(lms, owner):
    questionnaire = factories.with_questions(owner.user, *factories.quiz_questions())
    factories.adopt_quiz(questionnaire)
    activity = pick(lms, owner, factories.open_round(questionnaire))
    page = answer(lms, ADA, activity)
    work()
    [score], told = activity.scores, Attempt.objects.get().state.routes["p"].result.quiz
    assert f"Predicted score: {score['scoreGiven']} of {score['scoreMaximum']}" in page.text
    assert score["comment"] == (
        f"This is a predicted score: {told.score} of 16, most likely {told.low} to {told.high}."
        f" Questions asked: {told.asked} of 16."
    )


def test_a_hidden_mark_waits_unless_the_teacher_chose_otherwise(lms, owner, round_, activity):
    Round.objects.update(show_profile="never")
    at_once = pick(lms, owner, round_, passback="hidden marks")
    completion, nothing = (pick(lms, owner, round_, passback=kind) for kind in ("completion", "nothing"))
    answer(lms, ADA, activity)
    for each in (at_once, completion, nothing):
        Visitor(lms, ADA, each)
    work()
    assert [marks(each) for each in (activity, at_once, completion, nothing)] == [
        [("s1", None, None)],
        [("s1", 4, 4)],
        [("s1", 1, 1)],
        [],
    ]
    assert "the mark waits" in tab(owner, round_)
    Round.objects.update(show_profile="after")
    work()
    assert (marks(activity)[1:], working.find_work()) == ([("s1", 4, 4)], set())


def test_an_anonymous_round_sends_only_completion_on_the_hour(lms, owner, round_, activity):
    Round.objects.update(named=False)
    work()
    answer(lms, ADA, activity, "3")
    # The hour must not turn during the test.
    Platform.objects.update(batch_hour=timezone.now() + timedelta(hours=1))
    work()
    assert activity.scores == []
    let_time_pass()
    with CaptureQueriesContext(connection) as queries:
        work()
    assert not any("questionnaires_attempt" in query["sql"] for query in queries)
    [score] = activity.scores
    assert score == scores.COMPLETED | {"userId": "s1", "timestamp": score["timestamp"]}
    assert GradeDelivery.objects.values_list("stamp", "retry_at").get() == (None, None)


def test_a_round_that_became_anonymous_with_an_open_link_sends_nothing(lms, activity):
    Visitor(lms, ADA, activity)
    Round.objects.update(named=False, access="link")
    Seat.objects.note_change(finished=True)
    work()
    assert activity.scores == []


def test_a_refusal_is_retried_at_growing_pauses_shown_and_at_last_given_up(lms, owner, round_, activity):
    answer(lms, ADA, activity)
    lms.faults["columns"] = (422, {"error": "This assignment is <still> unpublished"})
    pauses = []
    for _ in range(grades.MOST_TRIES + 1):
        work()
        work()
        if retry_at := GradeDelivery.objects.get().retry_at:
            pauses.append(round((retry_at - timezone.now()).total_seconds() / 60))
        let_time_pass()
    assert (pauses[:4], pauses[-1], lms.count("columns")) == ([1, 2, 4, 8], 720, grades.MOST_TRIES)
    assert "<still> unpublished" in tab(owner, round_) and "No more tries" in tab(owner, round_)
    lms.faults.clear()
    owner.post(f"/rounds/{round_.pk}/lms/", {"retry": ""})
    work()
    assert marks(activity) == [("s1", 4, 4)] and "Failed: 0." in tab(owner, round_)


@pytest.mark.parametrize("faults", [{"columns": HANG}, {"columns": 503}, {"token": 401}])
def test_a_platform_that_is_down_is_not_asked_for_every_student(lms, owner, round_, activity, monkeypatch, faults):
    monkeypatch.setattr(outgoing, "SECONDS_TO_ANSWER", 1)
    for person in (ADA, BO):
        answer(lms, person, activity)
    lms.faults = faults
    work()
    work()
    assert lms.count(*faults) == 1
    assert "School LMS is not taking grades" in tab(owner, round_)
    lms.faults = {}
    let_time_pass()
    work()
    assert len(activity.scores) == 2 and "not taking" not in tab(owner, round_)


def test_a_score_that_may_have_arrived_is_cleared_too(lms, activity):
    answer(lms, ADA, activity)
    lms.faults["columns"] = 500
    work()
    lms.faults.clear()
    delete_attempt(Attempt.objects.get())
    work()
    assert marks(activity) == [("s1", None, None)]


def test_a_change_during_the_sending_is_not_lost(lms, activity, monkeypatch):
    answer(lms, ADA, activity)
    write = grades._write_score

    def delete_meanwhile(*arguments):
        for attempt in Attempt.objects.all():
            delete_attempt(attempt)
            grades.notice_changes()
        return write(*arguments)

    monkeypatch.setattr(grades, "_write_score", delete_meanwhile)
    work()
    assert marks(activity) == [("s1", 4, 4), ("s1", None, None)]


def test_a_duplicated_activity_gets_marks_too_and_a_repicked_one_only_the_new_rounds(lms, owner, round_, activity):
    answer(lms, ADA, activity)
    duplicate = lms.add_activity("bio", activity.item)
    Visitor(lms, TEACHER, duplicate)
    work()
    activity.item = pick(lms, owner, factories.open_round(round_.questionnaire, name="Autumn")).item
    Visitor(lms, TEACHER, activity)
    correct_key(owner, round_.questionnaire)
    work()
    assert (marks(activity), marks(duplicate)) == ([("s1", 4, 4)], [("s1", 4, 4), ("s1", 3, 4)])


def test_a_course_teacher_gets_no_other_groups_student_or_mark(lms, owner, questionnaire, django_user_model):
    groups = school.add_groups(questionnaire, A=1, B=1)
    round_ = school.open_for_roster(questionnaire)
    account = school.add_course_teacher(django_user_model, questionnaire, role=Role.EDITOR, groups=[groups["A"]])
    a, b, head = Person("a", student_id="A1"), Person("b", student_id="B1"), replace(TEACHER, id="head")
    lms.add_course("bio", "Biology", a, b)
    lms.add_course("chem", "Chemistry", b)
    theirs, other = pick(lms, account, round_, group=groups["A"].pk), pick(lms, owner, round_, "chem", head)
    Visitor(lms, TEACHER, theirs).press(roster="")
    school.arrive(round_.seats.get(group=groups["A"])).finish("2")
    work()
    answer(lms, b, other, "3")
    work()
    assert (marks(theirs), marks(other)) == ([("a", 4, 4)], [("b", 0, 4)])
    Visitor(lms, b, theirs)
    work()
    assert marks(theirs)[1:] == [("b", 0, 4)]
    page = tab(account, round_)
    assert "A student 1" in page and "Sent: 1." in page and "B student" not in page and "Chemistry" not in page
    link = CourseLink.objects.get(course__context="chem")
    for action in ("roster", "disconnect"):
        assert account.post(f"/rounds/{round_.pk}/lms/", {action: link.pk, "confirmed": ""}).status_code == 404
    GradeDelivery.objects.update(error="Refused")
    assert "again now: 1." in account.post(f"/rounds/{round_.pk}/lms/", {"retry": ""}, follow=True).text


@pytest.mark.parametrize(
    "lose",
    [
        lambda share: share.delete(),
        lambda share: share.groups.clear(),
        lambda share: share.rounds.clear(),
        lambda share: Share.objects.update(role=Role.READER),
        lambda share: type(share.user).objects.filter(pk=share.user_id).update(is_active=False),
    ],
    ids=["share", "group", "round", "role", "account"],
)
def test_a_course_is_paused_when_its_teacher_loses_access(lms, owner, questionnaire, django_user_model, lose):
    groups = school.add_groups(questionnaire, A=1).values()
    round_ = school.open_for_roster(questionnaire)
    account = school.add_course_teacher(
        django_user_model, questionnaire, role=Role.EDITOR, groups=groups, rounds=[round_]
    )
    activity = pick(lms, account, round_, group=round_.groups.get().pk)
    link = CourseLink.objects.get()
    Visitor(lms, TEACHER, activity).press(roster="")
    lose(Share.objects.get())
    answer(lms, Person("a", student_id="A1"), activity)
    work()
    assert (
        "is paused" in Visitor(lms, BO, activity).page.text and "is paused" in Visitor(lms, TEACHER, activity).page.text
    )
    assert (activity.scores, lms.count("members"), round_.seats.count()) == ([], 0, 1)
    account.post(f"/rounds/{round_.pk}/lms/", {"keep": link.pk})
    assert "Paused" in tab(owner, round_)
    owner.post(f"/rounds/{round_.pk}/lms/", {"keep": link.pk})
    work()
    assert marks(activity) == [("a", 4, 4)] and "Paused" not in tab(owner, round_)


def test_a_course_can_be_disconnected(lms, owner, round_, activity):
    answer(lms, ADA, activity)
    chosen = {"disconnect": CourseLink.objects.get().pk}
    assert "Disconnect “Biology”?" in owner.post(f"/rounds/{round_.pk}/lms/", chosen).text
    owner.post(f"/rounds/{round_.pk}/lms/", chosen | {"confirmed": ""})
    work()
    assert (activity.scores, Visitor(lms, ADA, activity).page.status, round_.seats.count()) == ([], 400, 1)


def test_the_tab_takes_as_many_queries_for_many_as_for_one(lms, owner, round_, activity):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            tab(owner, round_)
        return len(queries)

    answer(lms, ADA, activity)
    few = count_queries()
    lms.add_course("chem", "Chemistry", *(Person(f"c{number}") for number in range(60)))
    lms.page_size = 100
    Visitor(lms, TEACHER, pick(lms, owner, round_, "chem"))
    ask_for_roster(CourseLink.objects.latest("pk"))
    work()
    Seat.objects.note_change()
    assert count_queries() == few and "1 to 50 of 61" in tab(owner, round_)


@pytest.mark.django_db(transaction=True)
def test_two_workers_send_once_and_a_hanging_platform_holds_up_no_other(lms, new_lms, owner, round_, activity):
    hanging = new_lms()
    answer(hanging, Person("h1"), pick(hanging, owner, round_))
    hanging.faults["token"] = HANG
    for number in range(4):
        answer(lms, Person(f"s{number}"), activity)
    found = sorted(working.find_work(), reverse=True)
    threads = [threading.Thread(target=working._work_apart, args=[pk]) for pk in found for _worker in "12"]
    began = time.monotonic()
    for thread in threads:
        thread.start()
    for thread in threads[2:]:
        thread.join()
    assert time.monotonic() - began < outgoing.SECONDS_TO_ANSWER / 2
    hanging.stopping.set()
    for thread in threads:
        thread.join()
    assert (len(activity.scores), lms.count("columns"), hanging.count("token")) == (4, 4, 1)


def test_a_dead_workers_turn_is_taken_over(lms, activity):
    answer(lms, ADA, activity)
    Platform.objects.update(turn="another's", turn_ends_at=timezone.now() + timedelta(minutes=1))
    work()
    assert activity.scores == []
    Platform.objects.update(turn_ends_at=timezone.now())
    work()
    assert len(activity.scores) == 1
