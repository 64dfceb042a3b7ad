"""The adaptive guide: the engine's questioning, in terms of question and option codes."""

from dataclasses import dataclass
from functools import cached_property

from questionnaires.guide import Advice, Guide, OrderedGuide, ProfileChance, Standing
from questionnaires.schema.cells import Answers
from questionnaires.schema.definition import Definition, Part
from questionnaires.schema.responses import to_matrix

from .families.advising import advise_adaptively
from .families.quiz_guide import QuizGuide
from .models import StoredModel, load_model, load_quiz, quizzes_in_use


@dataclass(frozen=True)
class ModelGuide:
    model_id: int
    part: Part
    adapts: bool

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        if not self.adapts:
            return OrderedGuide(tuple(self.part.by_code)).advise(answers)
        model = load_model(self.model_id)
        return advise_adaptively(
            self.part,
            model.columns,
            model.predictor,
            model.rule,
            to_matrix(model.questions, [answers]),
            answers,
            leaving,
        )

    @cached_property
    def stored(self) -> StoredModel:
        """Read anew for each request, since the teacher may rename the profiles."""
        return StoredModel.objects.light().get(pk=self.model_id)

    def describe(self, answers: Answers) -> Standing:
        stored = self.stored
        verdicts = stored.model.judge(to_matrix(stored.model.questions, [answers]))
        profile, clear, full = int(verdicts.profile[0]), verdicts.clear[0], bool(verdicts.full[0])
        shares = zip(stored.names, (verdicts.posterior if full else verdicts.probabilities)[0].tolist(), strict=True)
        # A theory's posterior is no measurement, and an unchecked confidence no promise.
        measured = not stored.model.from_theory if full else stored.model.rule.stops_early
        return Standing(
            shares=tuple(ProfileChance(number, *share) for number, share in enumerate(shares, 1) if measured),
            profile=profile + 1 if clear else None,
            name=stored.names[profile] if clear else "",
            explanation=stored.explanation(profile) if clear else "",
            full=full,
            confirmed=stored.is_confirmed,
        )


class AdaptiveGuides:
    """The reference lists each part's model, as in "part1:12 part2:13", with "@" for a quiz's: "part3@4"."""

    def pin(self, questionnaire_id: int, definition: Definition) -> str:
        in_use = StoredModel.objects.filter(questionnaire_id=questionnaire_id, in_use=True)
        models = dict(in_use.values_list("part", "pk"))
        pins = [
            f"{part.code}:{models[part.code]}"
            for part in definition.parts
            if part.code in models and load_model(models[part.code]).suits(part)
        ]
        return " ".join(pins + [f"{code}@{pk}" for code, pk in quizzes_in_use(questionnaire_id, definition).items()])

    def load(self, reference: str, part: Part, *, in_full: bool, seed: int = 0) -> Guide:
        if part.keyed:
            pk = pinned_models(reference, "@").get(part.code)
            return QuizGuide(part, load_quiz(pk) if pk else None, in_full, seed)
        model_id = pinned_models(reference).get(part.code)
        if model_id is None or load_model(model_id).profiles == 1:
            return OrderedGuide(tuple(part.by_code))
        return ModelGuide(model_id, part, adapts=load_model(model_id).rule.stops_early and not in_full)


def pinned_models(reference: str, mark: str = ":") -> dict[str, int]:
    """Model ids by part code."""
    return {code: int(pk) for code, found, pk in (pin.rpartition(mark) for pin in reference.split()) if found}
