import io
import zipfile
from dataclasses import replace
from datetime import timedelta

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from questionnaires.importing import uploads
from questionnaires.models import Questionnaire, Sample, Upload
from questionnaires.reading.surveys import read_survey
from questionnaires.schema.kinds import NUMBER, SHORT, TICKS
from tests import factories
from tests.previewing import upload
from tests.student import Page
from tests.teacher import Teacher

FILE = "Name,x,y,z\nAda Example,1,1,2\nBo Example,2,2,1\n,,,\nCy Example,1,,1\n"
DICTIONARY = (
    "Variable / Field Name,Form Name,Section Header,Field Type,Field Label,"
    '"Choices, Calculations, OR Slider Labels",Field Note\n'
    "record_id,lunch,,text,Record ID,,\n"
    'soup,lunch,,radio,How was the soup?,"1, Cold | 2, Tepid | 3, Hot",\n'
    'queue,lunch,,radio,How long was the queue?,"1, Short | 2, Long",\n'
)


def test_a_questionnaire_is_built_from_the_file_which_is_then_forgotten(owner):
    preview = upload(owner, FILE)
    assert "3 respondents and 3 questions" in preview.text
    assert not Questionnaire.objects.exists()
    preview.correct(4, part="Later").confirm()
    definition = Questionnaire.objects.get().definition
    assert [(part.title, list(part.by_code)) for part in definition.parts] == [
        ("old survey", ["x", "y"]),
        ("Later", ["z"]),
    ]
    assert Sample.objects.get().responses.answers.tolist() == [[0, 0, 1], [1, 1, 0], [0, -1, 0]]
    assert not Upload.objects.exists()
    assert "Example" not in str(list(Sample.objects.values()))


def test_an_ignored_column_is_left_out(owner):
    upload(owner, FILE).correct(3, role="ignore").confirm()
    assert [question.code for question in Sample.objects.get().responses.questions] == ["x", "z"]


def test_a_file_maps_onto_a_questionnaire_once(owner, questionnaire):
    address, content = f"/questionnaires/{questionnaire.pk}/import/", "b2,Statement a1\nAlways,1\nNever,2\n"
    upload(owner, content, address).confirm()
    answers = questionnaire.samples.last().responses.aligned(questionnaire.definition.questions).answers
    assert answers[:, [0, 13]].tolist() == [[0, 2], [1, 0]]
    assert "already imported" in upload(owner, content, address).confirm().text
    assert questionnaire.samples.count() == 2


def test_a_bad_file_gets_its_cause_and_leaves_nothing(owner):
    assert "no responses" in upload(owner, "a,b\n").text
    assert not Upload.objects.exists()


def test_a_doubt_does_not_hold_the_import_up(owner):
    preview = upload(owner, "x,y\n1,1\n2,2\n1,dunno\n")
    assert ("1 column needs a look" in preview.text, "holds “dunno”" in preview.text) == (True, True)
    assert "Responses imported: 3. 1 doubtful column was read as proposed." in preview.confirm().text
    assert Sample.objects.get().responses.answers[2].tolist() == [0, -1]


def test_a_value_can_be_named_as_missing_for_the_whole_file(owner):
    preview = upload(owner, "x,y\n1,1\n2,2\n1,dunno\n").press("update", missing="dunno")
    assert "No column is in doubt" in preview.text


def test_a_pending_upload_expires(owner):
    preview = upload(owner, FILE)
    Upload.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert owner.get(preview.address).status_code == 404
    assert Upload.objects.expired().count() == 1


def test_headers_stay_text(owner):
    preview = upload(owner, '<script>alert(1)</script>,"""><b>"\n1,2\n2,1\n')
    pages = [preview.html, preview.open(1).html, preview.open(2).html, preview.confirm(title="<b>").html]
    assert not any("<script>alert" in page or "<b>" in page for page in pages)


def test_a_key_is_kept_only_when_asked_for(owner):
    upload(owner, FILE.replace("Name", "Id").replace(" Example", "7")).correct(1, role="key").confirm()
    assert (Sample.objects.get().keys, Sample.objects.get().lines.tolist()) == (["Ada7", "Bo7", "Cy7"], [2, 3, 5])


def test_a_column_can_be_pointed_at_its_question(owner, questionnaire):
    preview = upload(owner, "Reworded\nAlways\nNever\n", f"/questionnaires/{questionnaire.pk}/import/")
    form = preview.open(1)
    assert "Statement b3 (b3)" in form.text
    form.save(code="b3").confirm()
    assert [question.code for question in questionnaire.samples.last().responses.questions] == ["b3"]


def test_a_later_export_that_holds_an_earlier_one_is_noticed(owner):
    answers = factories.correlated_answers(40, np.random.default_rng(0))
    upload(owner, factories.answers_csv(answers[:30])).confirm()
    again = upload(
        owner, factories.answers_csv(answers[::-1]), f"/questionnaires/{Questionnaire.objects.get().pk}/import/"
    )
    assert "already imported" in again.confirm().text


def test_a_large_file_is_read_by_the_worker_with_progress_shown(owner, monkeypatch):
    monkeypatch.setattr(uploads, "READ_AT_ONCE", 10)
    waiting = upload(owner, FILE)
    assert "<progress" in waiting.html
    DBTaskResult.objects.get().task.call(Upload.objects.get().pk)
    assert owner.get(waiting.address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "3 respondents" in owner.get(waiting.address).text


def test_the_teacher_can_pick_the_encoding(owner):
    response = owner.post("/import/", {"file": SimpleUploadedFile("a.csv", "Şu,b\n1,2\n2,1\n".encode("cp1254"))})
    assert "Şu" in owner.post(response["Location"], {"reread": "", "encoding": "cp1254"}, follow=True).text


def test_a_small_archive_that_unpacks_to_much_is_left_to_the_worker(owner):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 4_000_000)
    assert len(file.getvalue()) < 10_000
    uploads.store_upload(file.getvalue(), owner=owner.user, name="a.ods")
    assert DBTaskResult.objects.get().queue_name == "quick"


def test_the_preview_takes_columns_as_ticks_numbers_and_texts(owner):
    rows = [["Name", "Uses", "Mass", "Motto"], ["Ann Lee", "Pen;Ink", "2,5", "<b>Go"], ["Bo Ray", "Ink", "x", "Stop"]]
    preview = upload(owner, rows).correct(2, kind="ticks").correct(4, role="question", kind="short")
    doubted = preview.correct(3, kind="number")
    assert "holds “x”, but that is no number" in doubted.text
    preview = doubted.save()
    assert "No column is in doubt" in preview.text
    preview.confirm()
    assert [question.kind for question in Questionnaire.objects.get().definition.questions] == [TICKS, NUMBER, SHORT]
    sample = Sample.objects.get()
    assert {code: texts.tally() for code, texts in sample.cells.texts.items()} == {
        "Uses": {"1|2": 1, "2": 1},
        "Mass": {"2.5": 1},
        "Motto": {"<b>Go": 1, "Stop": 1},
    }
    page = owner.get(sample.get_absolute_url()).text
    assert ("&lt;b&gt;Go" in page, "<b>" in page) == (True, False)

    upload(owner, "Uses,Mass\nPen,1\nPen,2\n", f"{sample.questionnaire.get_absolute_url()}import/").confirm()
    assert Sample.objects.count() == 2
    assert "Mass — mean" in Page(owner.get(f"/samples/{sample.pk}/compare/?by=sample:{sample.pk + 1}"), "").text


def test_the_texts_of_rows_that_are_left_out_are_not_stored(owner):
    preview = upload(owner, "Status,Motto,q\nSurvey Preview,Secret,1\nIP Address,Go,2\nIP Address,Stop,1\n")
    preview.correct(2, role="question", kind="short").confirm(drop_preview="on")
    assert Sample.objects.get().cells.texts["Motto"].answers == ("Go", "Stop")
    assert "Secret" not in str(Sample.objects.get().corrections)


def test_names_are_not_shown_in_full(owner):
    preview = upload(owner, FILE)
    assert "Example" not in preview.html
    assert ("Ada…" in preview.open(1).text, "Example" in preview.open(1).html) == (True, False)


def test_weights_are_kept_and_downloaded(owner):
    upload(owner, "x,y,w\n1,1,0.5\n,,3\n2,2,\n2,1,1.25\n").correct(3, role="weight").confirm()
    sample = Sample.objects.get()
    np.testing.assert_array_equal(sample.weights, [0.5, np.nan, 1.25])
    assert "Left out, because they have no weight above 0: 1." in owner.get(sample.get_absolute_url()).text
    assert [row["weight"] for row in Teacher(owner, sample.questionnaire).download()] == ["0.5", "", "1.25"]


def test_a_question_called_weight_keeps_its_column(owner):
    preview = upload(owner, "x,weight,w\n1,61,0.5\n2,74,1.5\n").correct(2, role="question", kind="number")
    preview.correct(3, role="weight").confirm()
    rows = Teacher(owner, Questionnaire.objects.get()).download()
    assert [(row["weight"], row["row__weight"]) for row in rows] == [("61", "0.5"), ("74", "1.5")]


def test_a_sample_without_weights_says_nothing_of_them(owner):
    upload(owner, FILE).confirm()
    sample = Sample.objects.get()
    assert (sample.weights, "weights" in owner.get(sample.get_absolute_url()).text) == (None, False)
    assert "weight" not in Teacher(owner, sample.questionnaire).download()[0]


def test_a_definition_beside_the_responses_gives_wording_and_options(owner):
    preview = upload(owner, "record_id,soup,queue\n1,1,2\n2,2,1\n3,1,1\n", survey=DICTIONARY)
    assert "How was the soup?" in preview.text
    preview.correct(3, wording="And the queue?", role="background").correct(2, kind="scale").confirm(title="Lunch")
    definition = Questionnaire.objects.get(title="Lunch").definition
    soup, queue = definition.by_code["soup"], definition.by_code["queue"]
    assert soup.ordered
    assert (soup.labels, queue.text, queue.background) == (("Cold", "Tepid", "Hot"), "And the queue?", True)
    assert Sample.objects.get().responses.positions([soup, queue]).tolist() == [[0, 1], [1, 0], [0, 0]]


def test_a_definition_alone_or_a_wrong_second_file_says_what_to_do(owner):
    assert "Questions from a file" in upload(owner, DICTIONARY).text
    assert "“definition” cannot be read as its definition" in upload(owner, FILE, survey=FILE).text
    assert not Upload.objects.exists()


def test_the_definition_can_be_read_in_another_language(owner, monkeypatch):
    def read_in_two_languages(content, language=""):
        translated = content.replace(b"How was the soup?", b"Wie war die Suppe?").replace(b"Tepid", b"Lau")
        survey = read_survey(translated if language == "Deutsch" else content)
        return survey and replace(survey, languages=("English", "Deutsch"))

    monkeypatch.setattr(uploads, "read_survey", read_in_two_languages)
    preview = upload(owner, "record_id,soup,queue\n1,1,2\n2,2,1\n", survey=DICTIONARY).correct(2, is_reversed="on")
    preview.press("reread", language="Deutsch").confirm()
    soup = Questionnaire.objects.get().definition.by_code["soup"]
    assert (soup.text, soup.labels[1]) == ("Wie war die Suppe?", "Lau")
    assert Sample.objects.get().responses.positions([soup]).tolist() == [[2], [1]]
