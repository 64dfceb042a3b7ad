"""What is known of a respondent, as their answers stand, and what of it they may be told."""

from functools import cached_property

from msgspec import structs

from ..guide import Guide, Standing
from ..guiding import guides
from ..models import Attempt, Showing, SubscaleAdvice
from ..schema.attempts import ScoreResult, Told
from ..schema.cells import NOT_APPLICABLE
from ..schema.definition import Part
from .languages import StudentLanguage


class Telling:
    def __init__(self, attempt: Attempt, language: StudentLanguage | None = None) -> None:
        """Without a language, it is in the questionnaire's own, as teachers read it."""
        self.attempt, self.state = attempt, attempt.state
        self.language = language or StudentLanguage(attempt.round.definition, "", attempt.round.questionnaire_id)
        self._guides: dict[str, Guide] = {}
        self._standings: dict[str, Standing | None] = {}
        self._scores: dict[str, list[ScoreResult]] = {}

    def forget(self) -> None:
        """When the answers change."""
        self._standings, self._scores = {}, {}

    def guide(self, part: Part) -> Guide:
        if part.code not in self._guides:
            self._guides[part.code] = guides().load(self.state.routes[part.code].asking, part, seed=self.attempt.seed)
        return self._guides[part.code]

    def has_answered(self, part: Part) -> bool:
        return self._count_answers(part) > 0

    def _count_answers(self, part: Part) -> int:
        answers = (self.state.answers.get(question.code) for question in part.modelled or part.keyed)
        return sum(answer not in (None, NOT_APPLICABLE) for answer in answers)

    def standing(self, part: Part) -> Standing | None:
        if self.state.routes[part.code].is_routed_out or not part.questions:
            return None
        if part.code not in self._standings:
            self._standings[part.code] = self.guide(part).describe(self.state.answers)
        return self._standings[part.code]

    def shown_standing(self, part: Part) -> Standing | None:
        """Only in the teacher's own words, and only if the round allows."""
        if self.attempt.round.show_profile == Showing.NEVER:
            return None
        standing = self.standing(part)
        return self.language.standing(standing) if standing and standing.confirmed else None

    def shown_scores(self, part: Part) -> list[ScoreResult]:
        """Those that the round and the teacher's advice allow. One that is not sure is only named."""
        is_hidden = self.attempt.round.show_profile == Showing.NEVER or self.state.routes[part.code].is_routed_out
        if is_hidden or not part.subscales:
            return []
        if part.code not in self._scores:
            hidden = {name for (code, name), advice in self.advice.items() if code == part.code and not advice.is_shown}
            scores = self.guide(part).score(self.state.answers)
            self._scores[part.code] = [score for score in scores if score.subscale not in hidden]
        return self._scores[part.code]

    @cached_property
    def advice(self) -> dict[tuple[str, str], SubscaleAdvice]:
        """By the part's code and the subscale."""
        found = SubscaleAdvice.objects.filter(questionnaire_id=self.attempt.round.questionnaire_id)
        return {(advice.part, advice.subscale): advice for advice in found}

    def tell(self, part: Part) -> Told | None:
        if (standing := self.standing(part)) is None:
            return None
        is_shown = standing.confirmed and self.attempt.round.show_profile != Showing.NEVER
        return Told(
            answered=self._count_answers(part),
            profile=standing.profile,
            name=str(self.language.say(standing.name)) if is_shown else "",
            explanation=str(self.language.say(standing.explanation)) if is_shown else "",
            probabilities=tuple(round(chance.probability, 4) for chance in standing.chances),
            quiz=standing.quiz,
        )

    def tell_result(self, part: Part) -> Told | None:
        """At the end, with the scores that are shown."""
        told, scores = self.tell(part), tuple(score for score in self.shown_scores(part) if score.is_sure)
        return structs.replace(told or Told(answered=0), scores=scores) if scores else told
