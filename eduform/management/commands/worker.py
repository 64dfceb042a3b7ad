import logging
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from datetime import timedelta
from itertools import count
from multiprocessing.process import BaseProcess
from typing import Any

from django.contrib.sessions.models import Session
from django.core.management import BaseCommand, call_command
from django.db import DatabaseError, InterfaceError, connections
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from eduform.accounts.passwords import PAUSE_BETWEEN_MAILS
from eduform.exports.building import requeue_stalled_downloads
from eduform.lti.working import serve_platforms, tidy_platforms
from profiles.jobs import requeue_stalled_fits
from questionnaires.deleting import finish_deleting_rounds
from questionnaires.importing.uploads import requeue_stalled_uploads
from questionnaires.jobs import MOST_RUNS
from questionnaires.mailing.sending import keep_sending
from questionnaires.models import Access, Attempt, Download, Round, Upload
from questionnaires.models.batches import ATTEMPTS_AT_ONCE, delete_in_batches
from questionnaires.tabulating import catch_up
from questionnaires.throttling import forget_old_strikes

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS, SWEEPS_BETWEEN_TIDYINGS = 5, 60
# By queue; mail is in the default one. Each look takes SQLite's write lock for a moment.
SECONDS_BETWEEN_LOOKS = {"default": 1, "quick": 0.5, "uploads": 1, "downloads": 1, "fits": 1}
# Grades and rosters have a process too, which finds its work in their own tables.
PLATFORMS = "lms"
# Sooner, a second try would be taken for a repeated request, and send nothing.
MAIL_STALLED_AFTER = PAUSE_BETWEEN_MAILS + timedelta(minutes=1)


class Command(BaseCommand):
    help = "Run background jobs. `serve` starts one of these; larger sites run them apart."

    def handle(self, *args: Any, **options: Any) -> None:
        """Each queue has a process, so that no short job waits for a long one, or dies with it."""
        # Students' pages come before a fit.
        os.nice(10)
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, lambda *_: sys.exit())
        with ExitStack() as stack:
            runners = [stack.enter_context(closing(QueueRunner(queue))) for queue in SECONDS_BETWEEN_LOOKS]
            runners.append(stack.enter_context(closing(QueueRunner(PLATFORMS))))
            for number in count():
                for runner in runners:
                    runner.keep_running()
                _try_to_sweep(with_tidying=number % SWEEPS_BETWEEN_TIDYINGS == 0)
                time.sleep(SECONDS_BETWEEN_SWEEPS)


class QueueRunner:
    """A queue's process. Its temporary files may hold answers, so they are in a folder that goes when it does."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self._start()

    def _start(self) -> None:
        # Forked processes share their memory, but must not share a connection.
        connections.close_all()
        self.folder = tempfile.mkdtemp(prefix=f"eduform-{self.queue}-")
        self.process = multiprocessing.get_context("fork").Process(target=_work, args=[self.queue, self.folder])
        self.process.start()

    def keep_running(self) -> None:
        if (status := self.process.exitcode) is not None:
            logger.warning("The process of the %s queue ended with status %s; restarting it.", self.queue, status)
            self.close()
            self._start()

    def close(self) -> None:
        """A job that is cut short is taken up again."""
        self.process.kill()
        self.process.join()
        shutil.rmtree(self.folder, ignore_errors=True)


def _work(queue: str, folder: str) -> None:
    tempfile.tempdir = folder
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process(), folder], daemon=True).start()
    if queue == "default":
        # Beside the queue and not in it, so that no password reset waits for a school's invitations.
        threading.Thread(target=keep_sending, daemon=True).start()
    if queue == PLATFORMS:
        serve_platforms()
    interval = SECONDS_BETWEEN_LOOKS[queue]
    call_command("db_worker", queue_name=queue, interval=interval, reload=False, startup_delay=False, verbosity=0)


def _end_with(parent: BaseProcess, folder: str) -> None:
    parent.join()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _try_to_sweep(*, with_tidying: bool) -> None:
    try:
        sweep()
        if with_tidying:
            tidy()
    except (DatabaseError, InterfaceError):
        logger.exception("The sweep for stalled jobs and old files failed; it will be tried again.")
        connections.close_all()


def sweep() -> None:
    """Take up again the jobs whose process died."""
    requeue_stalled_fits()
    requeue_stalled_uploads()
    requeue_stalled_downloads()
    _requeue_stalled_mail()


def _requeue_stalled_mail() -> None:
    running = DBTaskResult.objects.running().filter(queue_name="default")
    stalled = running.filter(started_at__lt=timezone.now() - MAIL_STALLED_AFTER)
    for job in stalled:
        same = stalled.filter(pk=job.pk)
        if len(job.worker_ids) < MOST_RUNS:
            same.update(status=TaskResultStatus.READY)
        elif same.update(status=TaskResultStatus.FAILED, finished_at=timezone.now()):
            logger.error("The job %s was cut short each time, and is given up.", job.task_path)


def tidy() -> None:
    """Remove what has outlived its use, and make what an upgrade has left to be made."""
    week_ago = timezone.now() - timedelta(days=7)
    Upload.objects.expired().discard()
    Download.objects.expired().discard()
    finish_deleting_rounds()
    unbegun = Attempt.objects.filter(revision=0, round__access=Access.LINK, started_at__lt=week_ago)
    delete_in_batches(unbegun, size=ATTEMPTS_AT_ONCE)
    DBTaskResult.objects.filter(enqueued_at__lt=week_ago).exclude(status=TaskResultStatus.READY).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    forget_old_strikes()
    tidy_platforms()
    untabulated = Attempt.objects.finished().filter(tabulation=None).values("round")
    for round_ in Round.objects.filter(pk__in=untabulated):
        catch_up(round_)
