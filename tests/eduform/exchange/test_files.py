import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from questionnaires.models import Questionnaire
from tests import factories
from tests.student import Student


def upload(client, content):
    return client.post("/questionnaires/upload/", {"file": SimpleUploadedFile("q.json", content)})


def test_another_school_gets_a_ready_adaptive_instrument_and_no_responses(owner, outsider, adaptive_round):
    student = Student(adaptive_round)
    student.send(choose="1", comments={student.page.questions[0]: "A secret"})
    student.finish("1")
    content = owner.get(f"/questionnaires/{adaptive_round.questionnaire_id}/file/?models").content
    assert not any(word in content for word in (b"secret", b"Ada", b"old.csv"))
    upload(outsider, content)
    theirs = Questionnaire.objects.get(owner=outsider.user)
    assert (theirs.definition, theirs.samples.count()) == (adaptive_round.definition, 0)
    again = Student(factories.open_round(theirs))
    assert "most resemble “Low” You answer low." in again.finish("1").text
    assert again.given == student.given


def test_the_questions_can_travel_alone(owner, fitted):
    assert json.loads(owner.get(f"/questionnaires/{fitted.pk}/file/").content)["models"] == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(format="other"), "not a questionnaire file"),
        (lambda data: data.update(format_version=7), "format version 7"),
        (lambda data: data["questionnaire"].update(title=3), "$.title"),
        (lambda data: data["questionnaire"].update(language="xx"), "language must be"),
        (lambda data: data["questionnaire"]["parts"][0]["questions"][1].update(code="a1"), "used twice"),
        (lambda data: data["questionnaire"]["parts"][0]["questions"][1].update(code="a b"), "cannot be a code"),
        (lambda data: data["questionnaire"]["parts"][0]["questions"].pop(), "does not fit that part"),
        (lambda data: data["models"][1]["profiles"].pop(), "does not fit that part"),
        (lambda data: data["models"][1]["model"]["dry_run"].update(histogram=[]), "damaged"),
        (lambda data: data["models"][1]["model"]["forecast"].update(pooling=[1]), "the pooling must be"),
    ],
)
def test_a_damaged_file_is_refused_and_leaves_nothing(owner, fitted, damage, message):
    data = json.loads(owner.get(f"/questionnaires/{fitted.pk}/file/?models").content)
    damage(data)
    assert message in upload(owner, json.dumps(data).encode()).text
    assert Questionnaire.objects.count() == 1


def test_a_copy_has_the_profiles_and_no_responses(owner, fitted):
    owner.post(f"/questionnaires/{fitted.pk}/duplicate/")
    copy = Questionnaire.objects.exclude(pk=fitted.pk).get()
    assert ([s.names for s in copy.stored_models.all()], copy.samples.count()) == ([["Low", "High"]] * 2, 0)
