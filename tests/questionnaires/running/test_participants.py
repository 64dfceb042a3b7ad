from questionnaires.models import Attempt, Participant
from tests import factories
from tests.student import Page, Student


def class_list(questionnaire, *names, **settings):
    return factories.open_round(questionnaire, access="codes", names=names, **settings)


def test_an_attempt_belongs_to_its_participant_whatever_they_are_called(owner, questionnaire):
    round_ = class_list(questionnaire, "Ada", "Bo")
    ada, bo = round_.seats.all()
    Student(round_, code=ada.code).finish("1")
    Participant.objects.update(name="Sam")
    text = Page(owner.get(f"/rounds/{round_.pk}/class-list/"), "").text
    assert ("Not answered yet (1)" in text, bo.printed_code in text, ada.printed_code in text) == (True, True, False)

    Student(round_, code=bo.code).send(choose="1")
    attempt = Attempt.objects.get(participant=ada.participant)
    owner.post(f"/rounds/{round_.pk}/delete-attempt/", {"attempt": attempt.pk, "confirmed": ""})
    assert [seat.used for seat in round_.seats.all()] == [False, True]


def test_an_anonymous_attempt_has_no_participant(questionnaire):
    round_ = class_list(questionnaire, "Ada", named=False)
    Student(round_, code=round_.seats.get().code).finish("1")
    assert Attempt.objects.values_list("participant", "name").get() == (None, "")


def test_names_go_with_their_round(owner, questionnaire):
    autumn, _spring = class_list(questionnaire, "Ada", "Bo"), class_list(questionnaire, "Ada")
    owner.post(f"/rounds/{autumn.pk}/delete/", {"confirmed": ""})
    assert [each.name for each in Participant.objects.all()] == ["Ada"]
