"""Erasing one person."""

from collections.abc import Collection

import numpy as np
from django.db import transaction

from ..anonymity import lock_round
from ..models import Participant, Round, Sample
from ..schema.responses import ORIGINS

REPACKED = (
    "rows",
    "origin",
    "keys",
    "packed_cells",
    "packed_lines",
    "packed_origins",
    "packed_texts",
    "packed_weights",
)


def find_sample_rows(participant: Participant) -> dict[Sample, list[int]]:
    """The imported rows whose key is exactly their student id. Only a teacher can tell if the keys are such ids."""
    if not (wanted := participant.student_id):
        return {}
    samples = participant.questionnaire.samples.only("questionnaire", "version", "name", "keys")
    return {
        sample: [row for row, key in enumerate(sample.keys) if key == wanted]
        for sample in samples
        if wanted in sample.keys
    }


def erase_person(participant: Participant, *, sample_ids: Collection[int] = ()) -> None:
    """Their seats and named attempts go with them, and so does every row that has a cascading key to any of these."""
    questionnaire = participant.questionnaire
    for sample in questionnaire.samples.filter(pk__in=sample_ids) if participant.student_id else ():
        while not _remove_rows(sample.pk, participant.student_id):
            pass
    questionnaire.downloads.all().discard()
    with transaction.atomic():
        for round_ in Round.objects.filter(seats__participant=participant).order_by("pk"):
            lock_round(round_)
        # Another may have been asked for meanwhile.
        questionnaire.downloads.all().discard()
        Participant.objects.filter(pk=participant.pk).delete()


def _remove_rows(sample_id: int, key: str) -> bool:
    """False if someone else changed the sample while it was being packed again."""
    sample = Sample.objects.filter(pk=sample_id).first()
    if sample is None or key not in sample.keys:
        return True
    kept, weights = np.array([each != key for each in sample.keys]), sample.weights
    if not kept.any():
        sample.delete()
        return True
    rest = Sample.pack(
        sample.cells.taking(kept),
        sample.lines[kept],
        origins=np.array([ORIGINS.index(each) for each in sample.origins[kept]]),
        keys=[each for each in sample.keys if each != key],
        weights=None if weights is None else weights[kept],
    )
    unchanged = Sample.objects.filter(pk=sample_id, rows=sample.rows)
    return bool(unchanged.update(**{name: getattr(rest, name) for name in REPACKED}))
