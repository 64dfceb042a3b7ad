"""The life of a fit job: start, run, cancel, and recovery after its worker died."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from questionnaires.definition import Part
from questionnaires.errors import InputError
from questionnaires.models import Origin, Questionnaire, Sample
from questionnaires.responses import Responses

from . import modelfile
from .engine.arrays import Progress, stage
from .model import FitOptions, fit_model
from .models import Fit, FitQuerySet, FitStatus, StoredModel
from .naming import put_in_use

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_BEATS = 0.5
STALLED_AFTER = timedelta(seconds=30)
# A job that has killed this many workers would kill the next one too.
MOST_RUNS = 3


class Abandoned(Exception):
    """The job was cancelled, or another worker has taken it."""


def start_fit(questionnaire: Questionnaire, options: FitOptions, *, part: str = "") -> Fit:
    """A new job, or the one that is already under way."""
    if not questionnaire.samples.exists():
        raise InputError(_("There are no responses to find profiles in. Import some first."))
    try:
        with transaction.atomic():
            fit = questionnaire.fits.create(version=questionnaire.latest_version, part=part, options=asdict(options))
            fit_task.enqueue(fit.pk)
    except IntegrityError:
        return questionnaire.fits.latest("pk")
    return fit


def cancel_fit(fit: Fit) -> None:
    Fit.objects.under_way().filter(pk=fit.pk).update(status=FitStatus.CANCELLED)


def requeue_stalled_fits() -> None:
    """Running a job twice is harmless, so one that has only waited long is enqueued again too."""
    stalled = Fit.objects.under_way().filter(heartbeat__lt=timezone.now() - STALLED_AFTER)
    for fit in stalled:
        same = stalled.filter(pk=fit.pk)
        if fit.run >= MOST_RUNS:
            same.update(status=FitStatus.FAILED, error=_("The job was cut short each time. Memory may have run out."))
        elif same.update(status=FitStatus.QUEUED, progress=0, heartbeat=timezone.now()):
            fit_task.enqueue(fit.pk)


@task
def fit_task(fit_id: int) -> None:
    run_fit(fit_id)


def run_fit(fit_id: int) -> None:
    queued = Fit.objects.filter(pk=fit_id, status=FitStatus.QUEUED)
    if (fit := queued.first()) is None:
        return
    if not queued.filter(run=fit.run).update(status=FitStatus.RUNNING, run=fit.run + 1, heartbeat=timezone.now()):
        return
    ours = Fit.objects.filter(pk=fit_id, status=FitStatus.RUNNING, run=fit.run + 1)
    try:
        with _heartbeat(ours) as progress:
            models = _fit_parts(fit, progress)
        _store(ours, models)
    except Abandoned:
        logger.info("Fit %s was abandoned.", fit_id)
    except InputError as error:
        ours.update(status=FitStatus.FAILED, error=str(error))
    except DatabaseError:
        logger.exception("Fit %s lost the database; it will be taken up again.", fit_id)
    except Exception:
        logger.exception("Fit %s failed.", fit_id)
        ours.update(status=FitStatus.FAILED, error=_("Something went wrong. The site’s log has the details."))


@contextmanager
def _heartbeat(ours: FitQuerySet) -> Iterator[Progress]:
    """A thread reports the progress, so that a long step of the search is not taken for a dead worker."""
    done, lost, shares = threading.Event(), threading.Event(), [0.0]

    def beat() -> None:
        while not done.wait(SECONDS_BETWEEN_BEATS):
            try:
                if not ours.update(progress=shares[0], heartbeat=timezone.now()):
                    lost.set()
            except DatabaseError:
                connection.close()
        connection.close()

    def progress(share: float) -> None:
        shares[0] = float(share)
        if lost.is_set():
            raise Abandoned

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        done.set()
        thread.join()


def _fit_parts(fit: Fit, progress: Progress) -> list[StoredModel]:
    samples = list(fit.questionnaire.samples.all())
    # Simulated respondents never mix with real ones.
    real = [sample for sample in samples if sample.origin != Origin.SIMULATED]
    parts = [part for part in fit.version.definition.parts if fit.part in ("", part.code)]
    lengths = [len(part.questions) for part in parts]
    done = np.cumsum([0, *lengths]) / sum(lengths)
    models = []
    for index, part in enumerate(parts):
        responses = _gather(real or samples, part)
        if responses.answered.any():
            fitted = fit_model(responses, FitOptions(**fit.options), stage(progress, done[index], done[index + 1]))
            content = modelfile.to_data(fitted.model)
            models.append(
                StoredModel(
                    questionnaire=fit.questionnaire,
                    fit=fit,
                    part=part.code,
                    simulated=not real,
                    content=content,
                )
            )
    return models


def _gather(samples: list[Sample], part: Part) -> Responses:
    return Responses(
        part.questions, np.vstack([sample.responses.aligned(part.questions).answers for sample in samples])
    )


@transaction.atomic
def _store(ours: FitQuerySet, models: list[StoredModel]) -> None:
    if not ours.update(status=FitStatus.DONE, progress=1):
        raise Abandoned
    for stored in models:
        stored.save()
        current = stored.questionnaire.stored_models.light().filter(part=stored.part, in_use=True).first()
        # Students keep the profiles that the teacher has named until the new ones have names too.
        if current is None or not current.is_named:
            put_in_use(stored)
