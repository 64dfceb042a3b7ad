"""What sets each profile apart, for the teacher who has to name it."""

from dataclasses import dataclass

import numpy as np

from questionnaires.definition import Question

from ..engine.arrays import safe_log
from ..models import StoredModel

TRAITS = 4


@dataclass(frozen=True)
class Trait:
    question: Question
    answer: str  # the option, or range of options, that this profile gives unusually often
    share: float
    share_of_others: float


@dataclass(frozen=True)
class Portrait:
    number: int
    name: str
    size: float
    explanation: str
    traits: list[Trait]


def portray(stored: StoredModel) -> list[Portrait]:
    model = stored.model
    weights, table = model.mixture.weights, model.mixture.table
    portraits = []
    for index, name in enumerate(stored.names):
        traits = []
        if model.profiles > 1:
            own = table[index]
            others = np.average(np.delete(table, index, axis=0), axis=0, weights=np.delete(weights, index))
            divergence = (own * (safe_log(own) - safe_log(others))).sum(axis=1)
            telling = np.argsort(-divergence, kind="stable")[:TRAITS]
            traits = [_trait(model.questions[j], own[j], others[j]) for j in telling]
        portraits.append(Portrait(index + 1, name, float(weights[index]), stored.explanation(index), traits))
    return portraits


def _trait(question: Question, own: np.ndarray, others: np.ndarray) -> Trait:
    count = len(question.options)
    spans = [(low, high) for low in range(count) for high in (range(low, count) if question.ordered else [low])]
    low, high = max(spans, key=lambda span: (own - others)[span[0] : span[1] + 1].sum())
    labels = dict.fromkeys([question.options[low].label, question.options[high].label])
    return Trait(question, " – ".join(labels), float(own[low : high + 1].sum()), float(others[low : high + 1].sum()))
