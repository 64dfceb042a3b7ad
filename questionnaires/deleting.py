"""Deleting what may be large, in steps, so that no student waits for it."""

from django.db import transaction

from .models import Attempt, Questionnaire, Round
from .models.batches import ATTEMPTS_AT_ONCE, delete_in_batches, giving_way
from .participants.groups import lock_roster
from .participants.seats import forget_unseated


def delete_round(round_: Round) -> None:
    """It is gone for teachers and students with the first step."""
    Round.objects.filter(pk=round_.pk).update(is_being_deleted=True, sealed=True)
    round_.discard_downloads()
    # Attempts that started together lie together on the disk.
    delete_in_batches(Attempt.objects.filter(round=round_).order_by("started_at"), size=ATTEMPTS_AT_ONCE)
    with transaction.atomic():
        lock_roster(round_.questionnaire_id)
        round_.delete()
        forget_unseated(round_.questionnaire)


def finish_deleting_rounds() -> None:
    """Those whose deletion was cut short."""
    for round_ in Round.objects.being_deleted().select_related("questionnaire"):
        delete_round(round_)


def delete_questionnaire(questionnaire: Questionnaire) -> None:
    for round_ in giving_way(questionnaire.rounds.all()):
        delete_round(round_)
    questionnaire.downloads.all().discard()
    questionnaire.uploads.all().discard()
    delete_in_batches(questionnaire.samples.all(), size=1)
    delete_in_batches(questionnaire.images.all(), size=4)
    delete_in_batches(questionnaire.participants.all(), size=ATTEMPTS_AT_ONCE)
    questionnaire.delete()
