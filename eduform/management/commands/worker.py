import logging
import os
import threading
import time
from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import DatabaseError, connection

from profiles.fitting import requeue_stalled_fits
from questionnaires.models import Upload

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS = 5


class Command(BaseCommand):
    help = "Run background jobs. `serve` starts one of these; larger sites run them apart."

    def handle(self, *args: Any, **options: Any) -> None:
        # Students' pages come before a fit.
        os.nice(10)
        threading.Thread(target=_sweep_forever, daemon=True).start()
        call_command("db_worker", interval=0.25, reload=False, startup_delay=False, verbosity=0)


def _sweep_forever() -> None:
    while True:
        try:
            requeue_stalled_fits()
            Upload.objects.expired().delete()
        except DatabaseError:
            logger.exception("The sweep for stalled fits and old uploads failed; it will be tried again.")
            connection.close()
        time.sleep(SECONDS_BETWEEN_SWEEPS)
