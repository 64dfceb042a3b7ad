"""The adaptive guide: the engine's questioning, in terms of question and option codes."""

from dataclasses import dataclass

import numpy as np

from questionnaires.definition import Definition, Part
from questionnaires.guide import Advice, Answers, Guide, OrderedGuide, Share, Standing
from questionnaires.responses import to_matrix

from .engine.questioning import NO_QUESTION, assess, choose_chunks
from .models import StoredModel, load_model


@dataclass(frozen=True)
class ModelGuide:
    model_id: int
    part: Part
    adapts: bool

    def advise(self, answers: Answers) -> Advice:
        if not self.adapts:
            return OrderedGuide(tuple(self.part.by_code)).advise(answers)
        model = load_model(self.model_id)
        unasked = np.array([[code not in answers for code in model.columns]])
        given = to_matrix(model.questions, [answers])
        situation = assess(model.predictor, model.rule, given, unasked, (~unasked).sum(axis=1))
        left = int(situation.left[0])
        # Questions that the model does not know can be neither chosen nor predicted, so they come first.
        unknown = OrderedGuide(tuple(code for code in self.part.by_code if code not in model.columns))
        if (first := unknown.advise(answers)).chunk:
            return Advice(first.chunk, may_stop=False, left=first.left + left, is_last=False)
        chunk = tuple(model.questions[j].code for j in choose_chunks(situation, np.array([0]))[0] if j != NO_QUESTION)
        return Advice(chunk, bool(situation.passed[0]), left, is_last=bool(situation.room[0] == len(chunk)))

    def describe(self, answers: Answers) -> Standing:
        stored = StoredModel.objects.light().get(pk=self.model_id)
        verdicts = stored.model.judge(to_matrix(stored.model.questions, [answers]))
        profile, clear, between = int(verdicts.profile[0]), verdicts.clear[0], bool(verdicts.between[0])
        shares = zip(stored.names, (verdicts.posterior if between else verdicts.probabilities)[0].tolist(), strict=True)
        return Standing(
            shares=tuple(Share(number, *share) for number, share in enumerate(shares, 1)),
            profile=profile + 1 if clear else None,
            explanation=stored.explanation(profile) if clear else "",
            between=between,
        )


class AdaptiveGuides:
    """The reference lists each part's model, as in "part1:12 part2:13"."""

    def pin(self, questionnaire_id: int, definition: Definition) -> str:
        in_use = StoredModel.objects.filter(questionnaire_id=questionnaire_id, in_use=True)
        models = dict(in_use.values_list("part", "pk"))
        return " ".join(
            f"{part.code}:{models[part.code]}"
            for part in definition.parts
            if part.code in models and load_model(models[part.code]).suits(part)
        )

    def load(self, reference: str, part: Part, *, in_full: bool) -> Guide:
        model_id = pinned_models(reference).get(part.code)
        if model_id is None or load_model(model_id).profiles == 1:
            return OrderedGuide(tuple(part.by_code))
        return ModelGuide(model_id, part, adapts=load_model(model_id).rule.stops_early and not in_full)


def pinned_models(reference: str) -> dict[str, int]:
    """Model ids by part code."""
    return {code: int(pk) for code, _colon, pk in (pair.rpartition(":") for pair in reference.split())}
