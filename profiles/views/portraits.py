"""What sets each profile apart, for the teacher who has to name it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from questionnaires.schema.definition import Question

from ..engine.core.arrays import entropy, safe_log
from ..families.mixture import MixtureModel
from ..families.protocol import Words, list_names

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
    stability: float | None


@dataclass(frozen=True)
class Typical:
    """One question's row in the chart of typical answers."""

    question: Question
    # For each profile: its mean position from 0 to 1, where its mark stands in the row, and its commonest answer.
    marks: list[tuple[float, float, str]]


def typical_answers(model: MixtureModel) -> list[Typical]:
    """The questions on which the profiles differ most come first."""
    weights, table = model.fitted.mixture.weights, model.fitted.mixture.table
    information = entropy(np.tensordot(weights, table, axes=1)) - weights @ entropy(table)
    means = table @ np.arange(table.shape[2]) / np.maximum(model.fitted.mixture.sizes - 1, 1)
    heights = np.linspace(0.25, 0.75, model.profiles).tolist()
    return [
        Typical(
            model.questions[j],
            [
                (float(means[k, j]), heights[k], model.questions[j].options[table[k, j].argmax()].label)
                for k in range(model.profiles)
            ],
        )
        for j in np.argsort(-information, kind="stable")
    ]


def portray(model: MixtureModel, words: Sequence[Words]) -> list[Portrait]:
    weights, table = model.fitted.mixture.weights, model.fitted.mixture.table
    portraits = []
    for index, name in enumerate(list_names(words, model.profiles)):
        traits = []
        if model.profiles > 1:
            own = table[index]
            others = np.average(np.delete(table, index, axis=0), axis=0, weights=np.delete(weights, index))
            divergence = (own * (safe_log(own) - safe_log(others))).sum(axis=1)
            telling = np.argsort(-divergence, kind="stable")[:TRAITS]
            traits = [_trait(model.questions[j], own[j], others[j]) for j in telling]
        stability = model.fitted.stability[index] if model.fitted.stability else None
        explanation = words[index].explanation if words else ""
        portraits.append(Portrait(index + 1, name, float(weights[index]), explanation, traits, stability))
    return portraits


def _trait(question: Question, own: np.ndarray, others: np.ndarray) -> Trait:
    count = len(question.options)
    spans = [(low, high) for low in range(count) for high in (range(low, count) if question.ordered else [low])]
    low, high = max(spans, key=lambda span: (own - others)[span[0] : span[1] + 1].sum())
    labels = dict.fromkeys([question.options[low].label, question.options[high].label])
    return Trait(question, " – ".join(labels), float(own[low : high + 1].sum()), float(others[low : high + 1].sum()))
