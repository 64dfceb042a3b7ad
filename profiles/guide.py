"""The adaptive guide: the engine's questioning, in terms of question and option codes."""

from dataclasses import dataclass, replace

import numpy as np

from questionnaires.definition import Definition, Part
from questionnaires.guide import Advice, Answers, Guide, OrderedGuide, Share, Standing
from questionnaires.responses import to_matrix

from .engine.questioning import NO_QUESTION, assess, choose_chunks
from .model import Model
from .models import StoredModel, load_model


@dataclass(frozen=True)
class ModelGuide:
    model_id: int
    part: Part
    adapts: bool

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        if not self.adapts:
            return OrderedGuide(tuple(self.part.by_code)).advise(answers)
        model = load_model(self.model_id)
        opening, closing = (OrderedGuide(codes).advise(answers) for codes in _fixed_questions(model, self.part))
        unasked = np.array([[code not in answers for code in model.columns]])
        given = to_matrix(model.questions, [answers])
        situation = assess(model.predictor, model.rule, given, unasked, (~unasked).sum(axis=1))
        left, room = int(situation.left[0]) + closing.left, int(situation.room[0])
        if opening.chunk:
            unknown = sum(code not in model.columns for code in opening.chunk)
            is_last = opening.is_last and not closing.chunk and room <= len(opening.chunk) - unknown
            return Advice(opening.chunk, False, max(left + unknown, opening.left + closing.left), is_last, closing.left)
        if leaving or not room:
            return replace(closing, closing=closing.left)
        chunk = tuple(model.questions[j].code for j in choose_chunks(situation, np.array([0]))[0] if j != NO_QUESTION)
        return Advice(chunk, bool(situation.passed[0]), left, room == len(chunk) and not closing.chunk, closing.left)

    def describe(self, answers: Answers) -> Standing:
        stored = StoredModel.objects.light().get(pk=self.model_id)
        verdicts = stored.model.judge(to_matrix(stored.model.questions, [answers]))
        profile, clear, full = int(verdicts.profile[0]), verdicts.clear[0], bool(verdicts.full[0])
        shares = zip(stored.names, (verdicts.posterior if full else verdicts.probabilities)[0].tolist(), strict=True)
        # A theory's posterior is no measurement, and an unchecked confidence no promise.
        measured = not stored.model.from_theory if full else stored.model.rule.stops_early
        return Standing(
            shares=tuple(Share(number, *share) for number, share in enumerate(shares, 1) if measured),
            profile=profile + 1 if clear else None,
            name=stored.names[profile] if clear else "",
            explanation=stored.explanation(profile) if clear else "",
            full=full,
            confirmed=stored.is_confirmed,
        )


def _fixed_questions(model: Model, part: Part) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The questions that everyone gets: before the chosen ones, or after them if they stand after the
    last of the model's. Those that the model does not know can be neither chosen nor predicted."""
    last = max(index for index, code in enumerate(part.by_code) if code in model.columns)
    opening = (q.code for q in part.questions[: last + 1] if q.always_ask or q.required or q.code not in model.columns)
    return tuple(opening), tuple(question.code for question in part.questions[last + 1 :])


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
