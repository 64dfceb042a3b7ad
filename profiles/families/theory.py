"""Profiles that a teacher defines by their typical answers."""

from collections.abc import Mapping, Sequence

import numpy as np

from questionnaires.schema.definition import Part, Question

from ..engine.core.arrays import Floats, softmax
from ..engine.mixture.categorical import Mixture
from ..engine.mixture.validation import Validation, rows_needed
from .mixture import Model, Stopping

# How far a profile's members are taken to stray on a scale, as a share of its length; and how many
# times as likely the typical option of a choice is as any other.
SPREAD, ODDS = 0.3, 4


def theory_model(part: Part, typical: Sequence[Mapping[str, str]]) -> Model:
    """`typical` has each profile's option code by question code; a question left out says nothing of it."""
    sizes = np.array([len(question.options) for question in part.modelled])
    table = np.zeros((len(typical), len(sizes), sizes.max()))
    for j, question in enumerate(part.modelled):
        table[:, j, : sizes[j]] = [_distribution(question, answers.get(question.code)) for answers in typical]
    mixture, stopping = Mixture(np.full(len(typical), 1 / len(typical)), table, sizes), Stopping()
    unchecked = Validation(mixture, None, rows_needed(stopping.threshold))
    return Model(part.modelled, mixture, (), 0, 0, 0, stopping, unchecked, from_theory=True)


def _distribution(question: Question, typical: str | None) -> Floats:
    distance = np.arange(len(question.options)) - question.positions.get(typical or "", 0)
    if typical is None:
        return softmax(0.0 * distance)
    if question.ordered:
        return softmax(-0.5 * (distance / (SPREAD * max(1, len(distance) - 1))) ** 2)
    return softmax(np.log(ODDS) * (distance == 0))


def read_typical(model: Model) -> list[dict[str, str]]:
    return [
        {
            question.code: question.options[shares.argmax()].code
            for question, shares in zip(model.questions, profile, strict=True)
            if np.ptp(shares[: len(question.options)]) > 1e-9
        }
        for profile in model.mixture.table
    ]
