from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from questionnaires.models import Questionnaire, Sample, Upload
from tests.student import Page

FILE = "Name,x,y,z\nAda Example,1,1,2\nBo Example,2,2,1\n,,,\nCy Example,1,,1\n"


def upload(client, content=FILE, address="/import/"):
    response = client.post(address, {"file": SimpleUploadedFile("old_survey.csv", content.encode())}, follow=True)
    return Page(response, response.request["PATH_INFO"])


def confirm(client, preview, drop=(), **changes):
    fields = {name: value for name, value in preview.fields.items() if name not in drop}
    return client.post(preview.address, fields | {"confirm": ""} | changes, follow=True)


def test_a_questionnaire_is_built_from_the_file_which_is_then_forgotten(owner):
    preview = upload(owner)
    assert "3 respondents and 3 questions" in preview.text
    assert not Questionnaire.objects.exists()
    confirm(owner, preview, **{"part-4": "Later"})
    definition = Questionnaire.objects.get().definition
    assert [(part.title, list(part.by_code)) for part in definition.parts] == [
        ("old survey", ["x", "y"]),
        ("Later", ["z"]),
    ]
    assert Sample.objects.get().responses.answers.tolist() == [[0, 0, 1], [1, 1, 0], [0, -1, 0]]
    assert not Upload.objects.exists()
    assert "Example" not in str(list(Sample.objects.values()))


def test_an_unticked_column_is_left_out(owner):
    confirm(owner, upload(owner), drop=["use-3"])
    assert [question.code for question in Sample.objects.get().responses.questions] == ["x", "z"]


def test_a_file_maps_onto_a_questionnaire_once(owner, questionnaire):
    address, content = f"/questionnaires/{questionnaire.pk}/import/", "b2,Statement a1\nAlways,1\nNever,2\n"
    confirm(owner, upload(owner, content, address))
    answers = questionnaire.samples.last().responses.aligned(questionnaire.definition.questions).answers
    assert answers[:, [0, 13]].tolist() == [[0, 2], [1, 0]]
    assert "already imported" in confirm(owner, upload(owner, content, address)).text
    assert questionnaire.samples.count() == 2


def test_a_bad_file_gets_its_cause_and_leaves_nothing(owner):
    assert "no responses" in upload(owner, "a,b\n").text
    assert not Upload.objects.exists()


def test_a_stray_value_blocks_the_import_until_it_is_explained(owner):
    preview = upload(owner, "x,y\n1,1\n2,2\n1,dunno\n")
    assert "holds “dunno”" in confirm(owner, preview).text
    assert not Questionnaire.objects.exists()
    confirm(owner, preview, missing="dunno")
    assert Sample.objects.get().responses.answers[2].tolist() == [0, -1]


def test_a_pending_upload_expires(owner):
    preview = upload(owner)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert owner.get(preview.address).status_code == 404
    assert Upload.objects.expired().count() == 1


def test_headers_stay_text(owner):
    preview = upload(owner, '<script>alert(1)</script>,"""><b>"\n1,2\n2,1\n')
    pages = [preview.html, confirm(owner, preview, title="<b>").text]
    assert not any("<script>alert" in page or "<b>" in page for page in pages)
