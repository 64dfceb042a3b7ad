"""Downloads that the job worker builds."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _
from django_tasks import task

from questionnaires import jobs
from questionnaires.access import find_scope
from questionnaires.errors import InputError
from questionnaires.models import Download, Questionnaire, Round, Sample
from questionnaires.models.batches import giving_way
from questionnaires.running.filtering import choose_group

from .formats import write_table
from .joined import JOINED, joined_table
from .paper.writing import REPORT, ReportChoices, build_report
from .sources import Export
from .tables import TABLES
from .writing import ExportTable

SUBJECTS: dict[str, Any] = {"rounds": Round, "samples": Sample, "questionnaires": Questionnaire}
# Of the progress bar. The rest is for packing the file.
ROWS_SHARE = 0.9
# While pyreadstat writes a file, no other thread runs, and so there is no heartbeat.
STALLED_AFTER = timedelta(minutes=2)


def start_download(**request: Any) -> Download:
    """The new job or, after a double click, the one under way. A finished one may be out of date, so it goes."""
    Download.objects.filter(**request).exclude(is_done=False, error="").discard()
    with transaction.atomic():
        download, is_new = Download.objects.get_or_create(**request)
        if is_new:
            _enqueue(download)
    return download


def _enqueue(download: Download) -> None:
    build_task.enqueue(download.pk)


@task(queue_name="downloads")
def build_task(download_id: int) -> None:
    jobs.run_job(Download.objects.filter(pk=download_id), _build)


def requeue_stalled_downloads() -> None:
    jobs.requeue_stalled(Download.objects.all(), _enqueue, after=STALLED_AFTER)


def _build(download: Download, ours: jobs.Jobs, report: jobs.Report) -> None:
    size = 0
    for content in giving_way(_make_file(download, lambda share: report(share * ROWS_SHARE))):
        size += len(content)
        with transaction.atomic():
            jobs.update_ours(ours, size=size)
            download.pieces.create(claim=str(download.claim), content=content)
    jobs.update_ours(ours, is_done=True, progress=1)


def _make_file(download: Download, progress: jobs.Report) -> Iterator[bytes]:
    subject = _find_subject(download)
    if isinstance(subject, Questionnaire) and download.table == REPORT:
        return iter([build_report(subject, ReportChoices.read(download.choices), progress)])
    return write_table(_make_table(download, subject, progress), download.suffix)


def _make_table(download: Download, subject: Questionnaire | Round | Sample, progress: jobs.Report) -> ExportTable:
    if isinstance(subject, Questionnaire) and download.table in JOINED:
        return joined_table(subject, labels=download.labels, pseudonyms=download.pseudonyms, progress=progress)
    return TABLES[download.table](Export(subject, progress, pseudonyms=download.pseudonyms), labels=download.labels)


def _find_subject(download: Download) -> Questionnaire | Round | Sample:
    """With the scope and the group of whoever asked."""
    subject = SUBJECTS[download.kind].objects.get(pk=download.subject_id)
    questionnaire = subject if isinstance(subject, Questionnaire) else subject.questionnaire
    scope = find_scope(questionnaire, download.owner_id)
    if scope is None or scope.digest != download.scope:
        raise InputError(_("What is shared with you has changed."))
    questionnaire.scope = scope
    if isinstance(subject, Round) and download.chosen_group:
        if not subject.groups_in_scope.filter(pk=download.chosen_group).exists():
            raise InputError(_("The group is no longer in this round."))
        choose_group(subject, str(download.chosen_group))
    return subject


def read_download(download: Download) -> Iterator[bytes]:
    """A query for each piece, so that a slow connection holds no snapshot of the database open."""
    pieces = download.pieces.filter(claim=F("download__claim")).order_by("pk")
    for pk in pieces.values_list("pk", flat=True):
        yield bytes(pieces.get(pk=pk).content)
