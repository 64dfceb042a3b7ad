"""Turning a confirmed upload into a sample."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from ..authoring.publishing import create_questionnaire
from ..definition import Definition, Part, Question, fold
from ..errors import InputError
from ..models import Questionnaire, Sample, Upload
from .reading import Corrections, Reading, read_responses
from .tables import Table


def read_upload(upload: Upload, table: Table, corrections: Corrections) -> Reading:
    onto = [q for q in upload.questionnaire.definition.questions if q.options] if upload.questionnaire else None
    return read_responses(table, corrections, onto=onto)


def import_sample(upload: Upload, reading: Reading, *, title: str, parts: Mapping[int, str]) -> Sample:
    """Store the sample and forget the upload, in one commit. `parts` has a title by column number."""
    sample = Sample.pack(reading.responses(), reading.table.lines, name=upload.name)
    if upload.questionnaire:
        _refuse_repeat(upload.questionnaire, sample)
    with transaction.atomic():
        if not Upload.objects.filter(pk=upload.pk).delete()[0]:
            raise InputError(_("This file has just been imported."))
        sample.questionnaire = upload.questionnaire or create_questionnaire(
            _define(reading, title, parts), owner_id=upload.owner_id
        )
        sample.save()
    return sample


def _refuse_repeat(questionnaire: Questionnaire, sample: Sample) -> None:
    questions = questionnaire.definition.questions
    answers = sample.responses.aligned(questions).answers
    for earlier in questionnaire.samples.filter(rows=sample.rows):
        if (earlier.responses.aligned(questions).answers == answers).all():
            message = _("These responses were already imported from “%(name)s”; they would count twice.")
            raise InputError(message % {"name": earlier.name})


def _define(reading: Reading, title: str, parts: Mapping[int, str]) -> Definition:
    """A part runs from the column that names it to the next that names one."""
    questions: dict[str, list[Question]] = {}
    titles: dict[str, str] = {}
    current = ""
    for column in reading.columns:
        current = parts.get(column.column.number) or current
        if column.question:
            titles.setdefault(fold(current), current)
            questions.setdefault(fold(current), []).append(column.question)
    return Definition(
        title,
        tuple(Part(f"part{n}", titles[key] or title, tuple(questions[key])) for n, key in enumerate(titles, 1)),
    )
