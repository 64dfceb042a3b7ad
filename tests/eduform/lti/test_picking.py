"""Instructors: connecting an account, picking a round, and opening an activity."""

from dataclasses import replace
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from eduform.lti.models import ConnectionCode, CourseLink, Instructor
from eduform.lti.picking import list_rounds
from eduform.lti.views import framing
from questionnaires.models import Attempt, Participant, Role
from tests import factories, school
from tests.launching import ADA, TEACHER, Visitor, get_code, open_picker, pick
from tests.lms import Person, read_claims

OTHER = Person("t2", "Otto Other", role="staff")
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"


def test_a_pick_gives_a_link_a_column_and_a_group(lms, round_, activity):
    link = CourseLink.objects.get()
    assert activity.item == {
        "type": "ltiResourceLink",
        "title": "Feedback: Spring",
        "url": "http://testserver/lti/launch/",
        "custom": {"eduform_link": link.key},
        "lineItem": {"label": "Feedback: Spring", "scoreMaximum": 4},
    }
    assert [group.name for group in round_.groups.all()] == ["Biology"]


def test_neither_an_address_nor_a_session_connects_anyone(lms, owner, round_, django_user_model):
    django_user_model.objects.update(email=TEACHER.email)
    visitor = Visitor(lms, TEACHER, "bio")
    page = owner.post("/lti/frame/", visitor.page.fields | {"round": round_.pk, "add": "", "group": "new"})
    assert "Connect your EDUFORM account" in page.text and "Spring" not in page.text
    assert not (Instructor.objects.exists() or CourseLink.objects.exists())


def test_a_link_that_is_sent_to_someone_does_not_connect_its_sender(lms, owner, round_):
    sender = Visitor(lms, OTHER, "bio")
    seen = owner.get(sender.connecting_address, REMOTE_ADDR="192.0.2.7")
    assert "Otto Other" in seen.text and "If someone sent you here, stop" in seen.text
    assert seen["X-Frame-Options"] == "DENY"
    assert "stop" not in owner.get(sender.connecting_address).text
    get_code(owner, sender.connecting_address)
    assert "Connect your EDUFORM account" in sender.press().text
    assert not Instructor.objects.exists()
    assert Client().post("/lti/frame/", {"ticket": sender.connecting_address.split("/")[3]}).status_code == 400


def test_a_code_is_for_one_user_once_and_not_for_long(lms, owner, round_):
    teacher, other = Visitor(lms, TEACHER, "bio"), Visitor(lms, OTHER, "bio")
    address = teacher.connecting_address
    code = get_code(owner, address)
    page = other.press(code=code)
    assert "wrong or has expired" in page.text and page.fields["code"] == code
    assert "Pick a round" in teacher.press(code=code.lower()).text
    assert "Pick a round" in teacher.press(code=code).text
    teacher.press(disconnect="")
    assert "wrong or has expired" in teacher.press(code=code).text
    code = get_code(owner, address)
    ConnectionCode.objects.update(expires_at=timezone.now())
    assert "wrong or has expired" in teacher.press(code=code).text


def test_a_connection_ends_with_the_account_or_at_its_holders_word(lms, owner, outsider, round_, django_user_model):
    visitor = open_picker(lms, owner)
    django_user_model.objects.update(is_active=False)
    assert "Connect your" in visitor.press(round=round_.pk).text
    django_user_model.objects.update(is_active=True)
    chosen = {"disconnect": Instructor.objects.get().pk}
    outsider.post("/account/lms/", chosen)
    assert "/account/lms/" in owner.get("/account/").text and "Tess Teacher" in owner.get("/account/lms/").text
    owner.post("/account/lms/", chosen)
    assert "Connect your" in visitor.press().text


def test_a_visit_expires(lms, owner, round_, monkeypatch):
    visitor = open_picker(lms, owner)
    monkeypatch.setattr(framing, "VISIT_LIFETIME", timedelta(seconds=-1))
    assert "This page has expired" in visitor.press(round=round_.pk).text


def test_a_student_cannot_pick(lms):
    assert "Only a teacher" in Visitor(lms, ADA, "bio").page.text


def test_only_rounds_that_the_account_may_admit_to_are_offered(lms, owner, reader, editor, outsider, round_):
    factories.seal(sealed := factories.open_round(round_.questionnaire))
    assert [list(list_rounds(each.user)) for each in (owner, editor, reader, outsider)] == [[round_], [round_], [], []]
    for number, (account, wanted) in enumerate([(reader, round_), (outsider, round_), (owner, sealed)]):
        visitor = open_picker(lms, account, teacher=replace(TEACHER, id=f"teacher {number}"))
        assert "can no longer give" in visitor.press(round=wanted.pk, add="", group="new", passback="marks").text
    assert not CourseLink.objects.exists()


def test_a_long_list_is_searched(lms, owner, questionnaire):
    rounds = [factories.open_round(questionnaire, name=f"Week {number:02}") for number in range(32)]
    visitor = open_picker(lms, owner)
    assert len(visitor.rounds) == 30
    visitor.press(search="feedback 00")
    assert visitor.rounds == [rounds[0].pk]


def test_a_course_teacher_gives_only_their_own_groups(lms, questionnaire, django_user_model):
    groups = school.add_groups(questionnaire, A=1, B=1)
    round_, _without_groups = school.open_for_roster(questionnaire), factories.open_round(questionnaire)
    account = school.add_course_teacher(django_user_model, questionnaire, role=Role.EDITOR, groups=[groups["A"]])
    visitor = open_picker(lms, account)
    assert visitor.rounds == [round_.pk]
    visitor.press(round=round_.pk)
    assert list(visitor.groups) == ["A"]
    for group in ("new", groups["B"].pk):
        assert "valid choice" in visitor.press(add="", group=group).text
    pick(lms, account, round_, group=groups["A"].pk)
    assert (CourseLink.objects.get().group, questionnaire.groups.count()) == (groups["A"], 2)


def test_a_course_keeps_its_group_and_a_namesake_gets_another(lms, owner, questionnaire, round_):
    visitor = open_picker(lms, owner)
    form = visitor.press(round=round_.pk).fields | {"add": "", "group": "new"}
    assert all("JWT" in visitor.post("/lti/frame/", form).fields for _double_click in "12")
    pick(lms, owner, factories.open_round(questionnaire, name="Autumn"))
    lms.add_course("bio2", "biology")
    pick(lms, owner, round_, "bio2")
    assert [link.group.name for link in CourseLink.objects.order_by("pk")] == ["Biology", "Biology", "biology (2)"]


def test_the_platforms_settings_are_heeded(lms, owner, round_):
    open_picker(lms, owner)
    settings = {"accept_types": ["ltiResourceLink"], "deep_link_return_url": "https://lms.example/back", "data": "x1"}

    def visit(**changes):
        return Visitor(lms, TEACHER, "bio", {DEEP_LINKING + "deep_linking_settings": settings | changes})

    page = visit(accept_lineitem=False).press(round=round_.pk, add="", group="new", passback="marks")
    claims = read_claims(page.fields["JWT"])
    assert (page.target, claims[DEEP_LINKING + "data"]) == ("https://lms.example/back", "x1")
    assert "lineItem" not in claims[DEEP_LINKING + "content_items"][0]
    assert "form-action 'self' https:" in page.response["Content-Security-Policy"]
    assert lms.take_pick("bio", visit().press(cancel="").fields["JWT"]) == []
    assert "takes no LTI links" in visit(accept_types=["file"]).page.text
    assert "must be an https address" in visit(deep_link_return_url="javascript:x").page.text


def test_a_copied_course_reaches_nothing(lms, activity):
    lms.add_course("copy", "Biology")
    copy = lms.add_activity("copy", activity.item)
    for person in (ADA, OTHER, TEACHER):
        page = Visitor(lms, person, copy).page
        assert (page.status, "made for another course" in page.text, "Spring" in page.text) == (400, True, False)
    assert not Participant.objects.exists()


def test_an_instructor_gets_a_page_and_no_attempt(lms, round_, activity, reader):
    page = Visitor(lms, TEACHER, activity).page
    assert f'href="{round_.get_absolute_url()}"' in page.html and "Fetch the roster" in page.text
    other = Visitor(lms, OTHER, activity)
    other.press(roster="")
    other.press(connect="")
    other.connect(reader)
    assert "has not been given" in other.press(roster="").text
    assert not (CourseLink.objects.get().roster_is_wanted or Attempt.objects.exists() or Participant.objects.exists())
