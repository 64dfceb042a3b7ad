"""What a sample's pages say of its survey weights."""

from dataclasses import dataclass

from profiles.engine.core.weights import Weighting
from profiles.families.weighting import describe_weighting
from questionnaires.models import Sample
from questionnaires.schema.responses import usable_weights


@dataclass(frozen=True)
class SampleWeights:
    are_usable: bool
    weighting: Weighting | None = None  # unless they are turned off, or all equal
    left_out: int = 0

    @property
    def sentences(self) -> list[str]:
        return describe_weighting(self.weighting)


def examine_weights(sample: Sample) -> SampleWeights | None:
    """None if it was imported without any."""
    if sample.weights is None:
        return None
    weights = usable_weights(sample.weights)
    if weights is None or not sample.uses_weights:
        return SampleWeights(are_usable=weights is not None)
    return SampleWeights(True, Weighting.of(weights), int((weights == 0).sum()))
