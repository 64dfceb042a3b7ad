"""The life of a fit job: start, run, cancel, and recovery after its worker died."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from questionnaires.errors import InputError
from questionnaires.models import Questionnaire
from questionnaires.schema.definition import Part
from questionnaires.schema.responses import Responses

from .engine.core.arrays import Progress, stage
from .families import mixture_data as modelfile
from .families import quiz_data as quizfile
from .families.mixture import FitOptions, Model, Stopping, fit_model, tune_model
from .families.quiz import QuizSettings, fit_quiz
from .models import Fit, FitQuerySet, FitStatus, StoredModel, StoredQuiz
from .naming import put_in_use
from .training import Training

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_BEATS = 0.5
STALLED_AFTER = timedelta(seconds=25)
# A job that has killed this many workers would kill the next one too.
MOST_RUNS = 3


class Abandoned(Exception):
    """The job was cancelled, or another worker has taken it."""


def start_fit(questionnaire: Questionnaire, options: FitOptions, *, part: str = "", with_attempts: bool = False) -> Fit:
    """A new job, or the one that is already under way."""
    if (version := questionnaire.latest_version) is None:
        raise InputError(_("Publish the questionnaire first."))
    return _enqueue(
        Fit(
            questionnaire=questionnaire,
            version=version,
            part=part,
            options=asdict(options),
            with_attempts=with_attempts,
        )
    )


def start_tuning(base: StoredModel, stopping: Stopping) -> Fit:
    """A job that gives the same profiles, from the same rows, another rule for stopping."""
    same = {name: getattr(base.fit, name) for name in ("version", "options", "with_attempts", "data_until")}
    if not base.fit.options:
        # Profiles that were not estimated here are checked on whatever has been collected by now.
        same |= {"with_attempts": True, "data_until": timezone.now()}
    fit = _enqueue(Fit(questionnaire=base.questionnaire, part=base.part, base=base, stopping=asdict(stopping), **same))
    if (fit.base_id, fit.stopping) != (base.pk, asdict(stopping)):
        raise InputError(_("Another search is under way. Save these settings again when it is done."))
    return fit


def start_quiz_fit(stored: StoredQuiz, settings: QuizSettings) -> Fit:
    """A job that fits the quiz again, on all that there is by now, for these settings."""
    questionnaire = stored.questionnaire
    version, chosen = questionnaire.versions.latest("number"), asdict(settings)
    fit = _enqueue(
        Fit(
            questionnaire=questionnaire,
            version=version,
            part=stored.part,
            options={},
            with_attempts=not stored.simulated,
            stopping=chosen,
        )
    )
    if fit.stopping != chosen:
        raise InputError(_("Another search is under way. Save these settings again when it is done."))
    return fit


def start_choosing(base: StoredModel, profiles: int) -> Fit:
    """A job that repeats the base's search, and takes another row of its table."""
    same = {name: getattr(base.fit, name) for name in ("version", "with_attempts", "data_until")}
    options = base.fit.options | {"choose": profiles}
    return _enqueue(Fit(questionnaire=base.questionnaire, part=base.part, options=options, **same))


@transaction.atomic
def adopt_model(
    questionnaire: Questionnaire, part: str, model: Model, *, options: FitOptions | None = None, **fields: Any
) -> StoredModel:
    """Store, and put in use, a model that no job has fitted. `options` say that it came from the samples here."""
    fit = Fit.objects.create(
        questionnaire=questionnaire,
        version=questionnaire.versions.latest("number"),
        part=part,
        options=asdict(options) if options else {},
        status=FitStatus.DONE,
    )
    stored = fit.stored_models.create(
        questionnaire=questionnaire, part=part, content=modelfile.to_data(model), **fields
    )
    put_in_use(stored)
    return stored


def _enqueue(fit: Fit) -> Fit:
    try:
        with transaction.atomic():
            fit.save()
            fit_task.enqueue(fit.pk)
    except IntegrityError:
        return fit.questionnaire.fits.latest("pk")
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
        logger.info("Fit %s is done.", fit_id)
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


def _fit_parts(fit: Fit, progress: Progress) -> list[StoredModel | StoredQuiz]:
    parts = [part for part in fit.version.definition.parts if fit.part in ("", part.code)]
    lengths = [len(part.questions) for part in parts]
    done = np.cumsum([0, *lengths]) / sum(lengths)
    training, models = Training(fit), list[StoredModel | StoredQuiz]()
    for index, part in enumerate(parts):
        responses = training.responses(part)
        if part.keyed and len(marks := training.marks(part)):
            quiz = fit_quiz(
                part.keyed, marks, _quiz_settings(fit, part), progress=stage(progress, done[index], done[index + 1])
            )
            content = quizfile.to_data(quiz)
            models.append(
                StoredQuiz(
                    questionnaire=fit.questionnaire, part=part.code, simulated=training.simulated, content=content
                )
            )
        elif responses.answered.any():
            model = _fit_part(fit, part, responses, stage(progress, done[index], done[index + 1]))
            stored = StoredModel(questionnaire=fit.questionnaire, fit=fit, part=part.code, simulated=training.simulated)
            stored.content = modelfile.to_data(model)
            models.append(stored)
    if not models:
        raise InputError(_("There are no responses to find profiles in. Import or collect some first."))
    return models


def _fit_part(fit: Fit, part: Part, responses: Responses, progress: Progress) -> Model:
    if fit.base:
        base, stopping = fit.base.worded, Stopping(**fit.stopping)
        model = tune_model(base, responses, stopping, progress, own_rows=bool(fit.options))
        if not fit.options and base.rule.stops_early and not model.rule.stops_early:
            message = _(
                "These profiles were checked elsewhere. "
                "Checking other settings takes about %(count)d more complete responses here."
            )
            raise InputError(message % {"count": model.validation.missing_rows})
        return model
    current, options = _in_use(fit, part.code), FitOptions(**fit.options)
    model = fit_model(responses, options, current.model.stopping if current else Stopping(), progress).model
    if options.choose and model.profiles != options.choose:
        message = _(
            "“%(part)s” does not have %(count)d usable profiles: one would be tiny, or two the same. Choose fewer."
        )
        raise InputError(message % {"part": part.title, "count": options.choose})
    return model


def _quiz_settings(fit: Fit, part: Part) -> QuizSettings:
    newest = fit.questionnaire.stored_quizzes.defer("content").filter(part=part.code).order_by("pk").last()
    return QuizSettings(**fit.stopping) if fit.stopping or not newest else newest.quiz.settings


def _in_use(fit: Fit, part: str) -> StoredModel | None:
    return fit.questionnaire.stored_models.light().filter(part=part, in_use=True).first()


@transaction.atomic
def _store(ours: FitQuerySet, models: list[StoredModel | StoredQuiz]) -> None:
    if not ours.update(status=FitStatus.DONE, progress=1):
        raise Abandoned
    for stored in models:
        if isinstance(stored, StoredQuiz):
            stored.save()
            continue
        base, current = stored.fit.base, _in_use(stored.fit, stored.part)
        if base:
            base.refresh_from_db(fields=["texts"])
            stored.texts, stored.lineage = base.texts, base.lineage
        stored.save()
        # Students keep the profiles that the teacher has named until the new ones have names too.
        if current == base if base else not (current and current.is_confirmed):
            put_in_use(stored)
