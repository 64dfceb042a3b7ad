import logging
import os
import threading
import time
from datetime import timedelta
from itertools import count
from typing import Any

from django.contrib.sessions.models import Session
from django.core.management import BaseCommand, call_command
from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from profiles.jobs import requeue_stalled_fits
from questionnaires.models import Access, Attempt, Round, Upload
from questionnaires.tabulating import catch_up
from questionnaires.throttling import forget_old_strikes

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS, SWEEPS_BETWEEN_TIDYINGS = 5, 60


class Command(BaseCommand):
    help = "Run background jobs. `serve` starts one of these; larger sites run them apart."

    def handle(self, *args: Any, **options: Any) -> None:
        # Students' pages come before a fit.
        os.nice(10)
        threading.Thread(target=_sweep_forever, daemon=True).start()
        call_command("db_worker", interval=0.25, reload=False, startup_delay=False, verbosity=0)


def _sweep_forever() -> None:
    for sweep in count():
        try:
            requeue_stalled_fits()
            if sweep % SWEEPS_BETWEEN_TIDYINGS == 0:
                tidy()
        except (DatabaseError, InterfaceError):
            logger.exception("The sweep for stalled fits and old uploads failed; it will be tried again.")
            connection.close()
        time.sleep(SECONDS_BETWEEN_SWEEPS)


def tidy() -> None:
    """Remove what has outlived its use, and make what an upgrade has left to be made."""
    week_ago = timezone.now() - timedelta(days=7)
    Upload.objects.expired().delete()
    Attempt.objects.filter(revision=0, round__access=Access.LINK, started_at__lt=week_ago).delete()
    DBTaskResult.objects.filter(enqueued_at__lt=week_ago, finished_at__isnull=False).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    forget_old_strikes()
    untabulated = Attempt.objects.finished().filter(tabulation=None).values("round")
    for round_ in Round.objects.filter(pk__in=untabulated):
        catch_up(round_)
