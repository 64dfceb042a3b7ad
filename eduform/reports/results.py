"""All that the Results page shows of one part."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from profiles.engine.scores.differences import Estimate, Measure, find_differences
from questionnaires.schema.definition import Part, fold

from .items import ItemAnalyst, Reliability
from .questions import QuestionSummary, summarise_question
from .quizzes import QuizSummary, summarise_quiz
from .respondents import PartAnswers, Respondents
from .spread import Spread, spread_profiles
from .writings import Writings


@dataclass(frozen=True)
class ScoreRow:
    name: str
    mean: Estimate | None  # None where too few were asked
    in_sample: Estimate | None
    differs: bool  # clearly, from the sample
    reliability: Reliability | None


@dataclass(frozen=True)
class PartResults:
    part: Part
    spreads: list[Spread]
    quiz: QuizSummary | None
    scores: list[ScoreRow]
    questions: list[QuestionSummary]

    @property
    def written(self) -> list[QuestionSummary]:
        return [each for each in self.questions if each.excerpt]

    @property
    def folds(self) -> list[tuple[str, list[QuestionSummary]]]:
        """The other questions, by subscale."""
        folds: dict[str, list[QuestionSummary]] = {}
        rest = _("Other questions") if self.scores else _("Each question")
        for each in sorted(self.questions, key=lambda each: not each.question.counts_towards):
            if not each.excerpt:
                folds.setdefault(each.question.counts_towards or rest, []).append(each)
        return list(folds.items())

    @property
    def is_estimated(self) -> bool:
        return any(each.predicted for each in self.questions)

    def matching(self, words: str) -> list[QuestionSummary]:
        return [each for each in self.questions if fold(words) in fold(f"{each.question.code} {each.question.text}")]


def gather_results(
    respondents: Respondents, parts: Sequence[Part], *, writings: Writings, analyst: ItemAnalyst, fewest: int
) -> list[PartResults]:
    answered = [respondents.of(part) for part in parts]
    differing = differing_from_sample(answered)
    results = []
    for answers in answered:
        part, reliabilities = answers.part, analyst.analyse(answers)
        scores = [
            ScoreRow(name, mean, _sample_means(answers).get(name), (part, name) in differing, reliabilities[name])
            for name, mean in class_means(answers).items()
        ]
        quiz = summarise_quiz(answers) if part.keyed else None
        questions = [summarise_question(answers, question, writings) for question in part.questions]
        results.append(PartResults(part, spread_profiles(answers, fewest=fewest), quiz, scores, questions))
    return results


def class_means(answers: PartAnswers) -> dict[str, Estimate | None]:
    return answers.scoring.class_means(answers.figures) if answers.part.subscales else {}


def differing_from_sample(answered: Sequence[PartAnswers]) -> set[tuple[Part, str]]:
    """The subscales on which a round is clearly unlike the sample that its model learnt from."""
    measures = {
        (answers.part, name): Measure({0: mean, 1: _sample_means(answers)[name]}, leads=True)
        for answers in answered
        for name, mean in class_means(answers).items()
        if mean and name in _sample_means(answers)
    }
    return {key for key, each in zip(measures, find_differences(list(measures.values())), strict=True) if each.is_clear}


def _sample_means(answers: PartAnswers) -> dict[str, Estimate]:
    """A sample is not set beside itself."""
    return answers.scoring.sample_means if answers.routes is not None else {}
