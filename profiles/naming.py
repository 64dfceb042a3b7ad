"""The teacher's words for a model's profiles, and which model students get."""

from dataclasses import dataclass

import numpy as np
from django.db import transaction
from scipy.optimize import linear_sum_assignment

from questionnaires.schema.responses import Responses

from .models import StoredModel

LONGEST_NAME, LONGEST_EXPLANATION = 80, 2000


@dataclass(frozen=True)
class Match:
    text: dict[str, str]
    overlap: float  # the share of the new profile's members who had the old one


def match_names(new: StoredModel) -> list[Match | None]:
    """For each profile, the words of the earlier one that most of its members had, to be confirmed."""
    earlier = new.questionnaire.stored_models.light().filter(part=new.part).exclude(lineage=new.lineage)
    old = next((each for each in earlier.order_by("-in_use", "-pk") if each.is_confirmed), None)
    matches: list[Match | None] = [None] * new.model.profiles
    if old is None or new.is_confirmed:
        return matches
    answers, profiles = new.model.mixture.sample(4000, np.random.default_rng(0))
    before = old.model.mixture.classify(
        Responses(new.model.questions, answers.astype(np.int8)).aligned(old.model.questions).answers
    )
    shared = np.eye(new.model.profiles)[profiles].T @ np.eye(old.model.profiles)[before]
    shared /= np.maximum(shared.sum(axis=1, keepdims=True), 1)
    for now, then in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
        if shared[now, then] > 0.5:
            matches[now] = Match(old.texts[then], float(shared[now, then]))
    return matches


def name_profiles(stored: StoredModel, texts: list[dict[str, str]]) -> None:
    stored.texts = texts
    StoredModel.objects.filter(questionnaire_id=stored.questionnaire_id, lineage=stored.lineage).update(texts=texts)


@transaction.atomic
def put_in_use(stored: StoredModel) -> None:
    """For attempts that start from now on. Those under way keep the model that they began with."""
    of_part = StoredModel.objects.filter(questionnaire_id=stored.questionnaire_id, part=stored.part)
    of_part.filter(in_use=True).update(in_use=False)
    of_part.filter(pk=stored.pk).update(in_use=True)
