"""No short job waits for a long one, and none is lost with its worker."""

import os
import signal
import time
from datetime import timedelta

import pytest
from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from benchmarks.site import running, seed, shell
from eduform.accounts.passwords import request_reset
from eduform.management.commands import worker
from profiles import jobs
from profiles.families.protocol import FitOptions
from profiles.models import Fit
from questionnaires.importing import uploads
from questionnaires.models import Upload
from tests import factories

# The fit is far too long to end within the test.
BESIDE_A_FIT = """
import time
from dataclasses import replace
from django_tasks_db.models import DBTaskResult
from eduform.accounts.passwords import request_reset
from eduform.exports.building import start_download
from profiles import jobs
from profiles.families.protocol import FitOptions
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.importing.uploads import store_upload

questionnaire = Questionnaire.objects.get()
owner = questionnaire.owner
another = create_questionnaire(questionnaire.definition, owner_id=owner.pk)
sample = Sample.objects.get()
Sample.pack(sample.cells, sample.lines, name="copy").attach(another)
jobs.start_fit(another, FitOptions(profiles=list(range(2, 21)), starts=20_000))
stored = questionnaire.stored_models.first()
tuning = jobs.start_tuning(stored, replace(stored.model.settings, threshold=0.85))
request_reset("nobody@example.org")
store_upload(b"a,b\\n" + b"1,2\\n" * 100_000, owner=owner, name="large.csv")
wanted = {"kind": "questionnaires", "subject_id": questionnaire.pk, "table": "wide", "suffix": "xlsx", "labels": False}
start_download(owner=owner, questionnaire=questionnaire, **wanted)
deadline = time.monotonic() + 90
done = DBTaskResult.objects.successful().exclude(queue_name="fits")
while done.count() < 4 and time.monotonic() < deadline:
    time.sleep(0.1)
queues = sorted(done.values_list("queue_name", flat=True))
print(another.fits.get().status, Fit.objects.get(pk=tuning.pk).status, end=" ")
print(Upload.objects.get().is_done, Download.objects.get().is_done, *queues)
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_other_jobs_pass_a_long_fit_and_no_process_outlives_its_worker(tmp_path):
    folder, scratch = tmp_path / "site", tmp_path / "scratch"
    scratch.mkdir()
    seed(folder, questions=24, rows=400, DATABASE_URL="")
    with running(folder, "serve", DATABASE_URL="", TMPDIR=str(scratch)) as site:
        assert shell(folder, BESIDE_A_FIT, DATABASE_URL="") == "running done True True default downloads quick quick"
        first = set(site.descendants("worker"))
        folders = list(scratch.glob("eduform-*"))
        assert (len(first), len(folders)) == (7, 6)
        os.kill(site.descendants("worker")[0], signal.SIGKILL)
        wait_until(lambda: not first & set(site.descendants("worker")))
        wait_until(lambda: not any(each.exists() for each in folders))


def test_every_queue_has_a_process():
    assert set(settings.TASKS["default"]["QUEUES"]) == set(worker.SECONDS_BETWEEN_LOOKS)


def queues():
    return list(DBTaskResult.objects.values_list("queue_name", flat=True))


@pytest.mark.parametrize(("rows", "queue"), [(300, "quick"), (5000, "fits")])
def test_a_fit_queues_by_its_size_also_when_it_is_taken_up_again(owner, rows, queue):
    jobs.start_fit(factories.questionnaire_with_sample(owner.user, rows=rows), FitOptions())
    Fit.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    worker.sweep()
    assert queues() == [queue, queue]


@pytest.mark.parametrize(("size", "queue"), [(10**6, "quick"), (10**7, "uploads")])
def test_an_upload_queues_by_its_size(owner, size, queue):
    uploads.store_upload(b"1" * size, owner=owner.user, name="a.csv")
    assert queues() == [queue]


@pytest.fixture
def upload(owner, monkeypatch):
    monkeypatch.setattr(uploads, "READ_AT_ONCE", 0)
    return uploads.store_upload(b"a,b\n1,2\n2,1\n", owner=owner.user, name="a.csv")


def die_reading(upload, monkeypatch):
    def die(*arguments, **options):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(uploads, "read_table", die)
        uploads.parse_upload(upload.pk)
    Upload.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    worker.sweep()


def page(client, upload):
    return client.get(reverse("preview_upload", args=[upload.pk]), follow=True).text


def test_an_upload_whose_worker_died_is_read_again(owner, upload, monkeypatch):
    die_reading(upload, monkeypatch)
    assert DBTaskResult.objects.count() == 2
    uploads.parse_upload(upload.pk)
    assert "2 respondents" in page(owner, upload)


def test_an_upload_that_kills_every_worker_fails_visibly(owner, upload, monkeypatch):
    for _ in range(3):
        die_reading(upload, monkeypatch)
    assert "cut short each time" in page(owner, upload)


def test_a_reading_that_was_started_afresh_drops_the_older_result(upload, monkeypatch):
    read = uploads.read_table

    def overtaken(*arguments, **options):
        uploads.start_reading(upload, encoding="cp1252")
        return read(*arguments, **options)

    monkeypatch.setattr(uploads, "read_table", overtaken)
    uploads.parse_upload(upload.pk)
    assert Upload.objects.get().is_under_way


@pytest.mark.django_db
def test_mail_whose_worker_died_is_tried_three_times(caplog):
    request_reset("ada@example.org")
    found = []
    for _ in range(3):
        DBTaskResult.objects.get().claim("worker")
        worker.sweep()
        assert DBTaskResult.objects.running().exists()
        DBTaskResult.objects.update(started_at=timezone.now() - timedelta(minutes=7))
        worker.sweep()
        found.append(DBTaskResult.objects.get().status)
    assert found == ["READY", "READY", "FAILED"]
    assert "given up" in caplog.text
