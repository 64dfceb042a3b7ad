"""What the teacher decides about a part's short form."""

from dataclasses import dataclass

from ..core.questioning import Rule
from ..scores.goal import ScoreGoal
from ..scores.normal import Normal
from ..scores.subscales import Subscales

CONFIDENCES = ("calibrated", "posterior")
AIMS = ("profile", "scores", "both")


@dataclass(frozen=True)
class Stopping:
    threshold: float = 0.8
    minimum: int = 1
    maximum: int | None = None
    per_subscale: int = 0
    confidence: str = CONFIDENCES[0]
    aim: str = AIMS[0]
    precision: float | None = None  # of a score, either way; by default a tenth of its scale
    draws: bool = True

    def __post_init__(self) -> None:
        if self.aim not in AIMS or self.confidence not in CONFIDENCES:
            raise ValueError(f"The aim must be one of {AIMS}, and the confidence one of {CONFIDENCES}.")
        if self.precision is not None and not 0.01 <= self.precision <= 1000:
            raise ValueError(f"The precision is {self.precision}; it must be from 0.01 to 1000.")
        Rule(self.threshold, minimum=self.minimum, maximum=self.maximum, per_subscale=self.per_subscale)

    @property
    def calibrates(self) -> bool:
        return self.confidence == "calibrated"

    def rule(self, subscales: Subscales, normal: Normal, spread: float, *, profiles: int) -> Rule:
        """A part without subscales can aim only at its profile. The paper's own rule draws nothing, and neither
        does one that needs all its room for scores."""
        goal = None
        if self.aim != "profile" and subscales.count:
            goal = ScoreGoal(normal, subscales, subscales.precision(self.precision), spread, self.maximum)
        return Rule(
            threshold=self.threshold,
            minimum=self.minimum,
            maximum=self.maximum,
            per_subscale=self.per_subscale,
            subscales=subscales.index,
            pools=subscales.pools if self.draws and self.calibrates and not (goal and goal.is_short_of_room) else None,
            goal=goal,
            needs_confidence=goal is None or (self.aim == "both" and profiles > 1),
        )
