"""Which of the teacher's earlier words may fit a new model's profiles."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from questionnaires.schema.responses import Responses

from ..catalogue import Catalogue
from ..families.mixture import MixtureModel
from ..families.protocol import Words
from ..models import StoredModel

SIMULATED_ROWS = 4000


@dataclass(frozen=True)
class Match:
    words: Words
    overlap: float  # the share of the new profile's members who had the old one


def match_names(stored: StoredModel, new: MixtureModel) -> list[Match | None]:
    """For each profile, the words of the earlier one that most of its members had, to be confirmed."""
    catalogue = Catalogue(stored.questionnaire_id)
    others = [*catalogue.chosen(stored.part), *catalogue.of_part(stored.part)]
    earlier = next((each for each in others if each.is_named), None)
    matches: list[Match | None] = [None] * new.profiles
    if stored.is_named or earlier is None or not isinstance(old := earlier.model, MixtureModel):
        return matches

    answers, profiles = new.fitted.mixture.sample(SIMULATED_ROWS, np.random.default_rng(0))
    before = old.fitted.mixture.classify(old.encode(Responses(new.questions, answers.astype(np.int8))))
    shared = np.eye(new.profiles)[profiles].T @ np.eye(old.profiles)[before]
    shared /= np.maximum(shared.sum(axis=1, keepdims=True), 1)
    for now, then in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
        if shared[now, then] > 0.5:
            matches[now] = Match(earlier.words[then], float(shared[now, then]))
    return matches
