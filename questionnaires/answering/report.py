"""A student's personal report."""

from dataclasses import dataclass
from typing import Any

from ..filters import spoken
from ..guide import Norm, Standing
from ..guiding import guides
from ..models import Review, SubscaleAdvice
from ..schema.attempts import ScoreResult
from ..schema.definition import Part
from ..schema.passages import TextPiece
from .journey import Journey
from .review import Reviewed, allows_review, review_part

# A score is about the same as the norm while it is within this share of the scale, or within its interval.
ABOUT_THE_SAME = 1 / 16


@dataclass(frozen=True)
class ScoreLine:
    score: ScoreResult
    name: str  # the subscale's, as it is shown
    level: str  # low, middle or high
    advice: str
    norm: Norm | None

    @property
    def beside_norm(self) -> str:
        score = self.score
        margin = ABOUT_THE_SAME * (score.span[1] - score.span[0])
        if self.norm is None or min(score.low, score.value - margin) <= self.norm.mean <= max(
            score.high, score.value + margin
        ):
            return "same"
        return "higher" if score.value > self.norm.mean else "lower"


@dataclass(frozen=True)
class PartReport:
    part: Part
    standing: Standing | None
    has_answered: bool
    lines: list[ScoreLine]
    unsure: list[str]  # the subscales that too little was asked about
    reviewed: list[Reviewed]

    @property
    def confidence(self) -> float:
        chances = self.standing.chances if self.standing else ()
        return next((each.probability for each in chances if self.standing and each.number == self.standing.profile), 0)


def report_context(journey: Journey) -> dict[str, Any]:
    round_, reports = journey.attempt.round, [_report(journey, index) for index in journey.open_parts]
    shown = [report for report in reports if report.standing or report.lines or report.unsure or report.reviewed]
    has_quiz = any(report.part.is_quiz for report in reports)
    return {
        "results": shown,
        "has_profiles": any(report.standing and not report.standing.quiz for report in shown),
        "part_count": len(reports),
        "review_awaits_close": has_quiz and round_.review == Review.CLOSED and not allows_review(round_),
    }


def _report(journey: Journey, part_index: int) -> PartReport:
    part, telling, language = journey.parts[part_index], journey.telling, journey.language
    scores, lines = telling.shown_scores(part), []
    if sure := [score for score in scores if score.is_sure]:
        norms = guides().norms(journey.attempt.round, journey.state.routes[part.code].asking, part)
        for score in sure:
            advice = telling.advice.get((part.code, score.subscale)) or SubscaleAdvice()
            level = advice.level(score.value, score.span)
            name, words = language.name(TextPiece.SUBSCALE, score.subscale), language.say(getattr(advice, level))
            lines.append(ScoreLine(score, name, level, words, norms.get(score.subscale)))
    return PartReport(
        part=language.definition.parts[part_index],
        standing=telling.shown_standing(part),
        has_answered=telling.has_answered(part),
        lines=lines,
        unsure=[spoken(language.name(TextPiece.SUBSCALE, score.subscale)) for score in scores if not score.is_sure],
        reviewed=review_part(journey, part_index),
    )
