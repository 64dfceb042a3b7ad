"""Profiles that a teacher defines by their typical answers."""

from collections.abc import Mapping, Sequence

import numpy as np

from questionnaires.schema.definition import Part, Question

from ..engine.core.arrays import Floats, softmax
from ..engine.mixture.components import Mixture
from ..engine.mixture.fitted import FittedMixture
from ..engine.mixture.stopping import Stopping
from ..engine.mixture.validation import Validation, rows_needed
from .mixture import MixtureModel
from .scoring import describe_subscales

# How far a profile's members are taken to stray on a scale, as a share of its length; and how many
# times as likely the typical option of a choice is as any other.
SPREAD, ODDS = 0.3, 4


def theory_model(part: Part, typical: Sequence[Mapping[str, str]]) -> MixtureModel:
    """`typical` has each profile's option code by question code; a question left out says nothing of it."""
    sizes = np.array([len(question.options) for question in part.modelled])
    table = np.zeros((len(typical), len(sizes), sizes.max()))
    for j, question in enumerate(part.modelled):
        table[:, j, : sizes[j]] = [_distribution(question, answers.get(question.code)) for answers in typical]
    mixture = Mixture(np.full(len(typical), 1 / len(typical)), table, sizes)
    unchecked = Validation(mixture, None, rows_needed(Stopping.threshold))
    subscales = describe_subscales(part.modelled)
    return MixtureModel(
        part.modelled, FittedMixture(mixture=mixture, validation=unchecked, subscales=subscales, from_theory=True)
    )


def _distribution(question: Question, typical: str | None) -> Floats:
    """The typical option is as likely wherever it stands, so no other profile explains that answer better."""
    size = len(question.options)
    if typical is None or size == 1:
        return np.full(size, 1 / size)
    distance = np.abs(np.arange(size) - question.positions[typical])
    if not question.ordered:
        return softmax(np.log(ODDS) * (distance == 0))
    curve = np.exp(-0.5 * (np.arange(size) / (SPREAD * (size - 1))) ** 2)
    peak = 1 / curve.sum()
    others = np.where(distance, curve[distance], 0)
    return np.where(distance, (1 - peak) * others / others.sum(), peak)


def read_typical(model: MixtureModel) -> list[dict[str, str]]:
    return [
        {
            question.code: question.options[shares.argmax()].code
            for question, shares in zip(model.questions, profile, strict=True)
            if np.ptp(shares[: len(question.options)]) > 1e-9
        }
        for profile in model.fitted.mixture.table
    ]
