"""All that the Results page shows of one part."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from profiles.engine.scores.differences import Estimate, Measure, find_differences
from questionnaires.filters import plain_wording
from questionnaires.schema.definition import Part, fold

from .items import ItemAnalyst, Reliability
from .questions import QuestionSummary, summarise_question
from .quizzes import QuizSummary, summarise_quiz
from .respondents import PartAnswers, Respondents
from .spread import Spread, spread_profiles
from .writings import Writings

# With more options, a row of figures does not fit a phone.
WIDEST_GRID = 11


@dataclass(frozen=True)
class ScoreRow:
    name: str
    mean: Estimate | None  # None where too few were asked
    in_sample: Estimate | None
    differs: bool  # clearly, from the sample
    reliability: Reliability | None


@dataclass(frozen=True)
class Fold:
    title: str
    blocks: list[list[QuestionSummary]]  # a grid's rows, or one question

    @property
    def count(self) -> int:
        return sum(map(len, self.blocks))


@dataclass(frozen=True)
class PartResults:
    part: Part
    spreads: list[Spread]
    quiz: QuizSummary | None
    scores: list[ScoreRow]
    questions: list[QuestionSummary]
    met: int  # how many were given it
    routed_out: int
    withheld: int  # of how many it cannot be told

    @property
    def written(self) -> list[QuestionSummary]:
        return [each for each in self.questions if _is_written(each)]

    @property
    def folds(self) -> list[Fold]:
        """The other questions, by subscale. A grid stays whole."""
        folds: dict[str, list[list[QuestionSummary]]] = {}
        rest = _("Other questions") if self.scores else _("Each question")
        for block in _in_blocks([each for each in self.questions if not _is_written(each)]):
            subscale, *others = {each.question.counts_towards for each in block}
            folds.setdefault(_("Grids") if others else subscale or rest, []).append(block)
        return [Fold(title, folds[title]) for title in sorted(folds, key=lambda title: title == rest)]

    @property
    def is_estimated(self) -> bool:
        return any(each.predicted for each in self.questions)

    def matching(self, words: str) -> list[QuestionSummary]:
        texts = (f"{each.question.code} {plain_wording(each.question)}" for each in self.questions)
        return [each for each, text in zip(self.questions, texts, strict=True) if fold(words) in fold(text)]


def _is_written(summary: QuestionSummary) -> bool:
    return summary.question.kind.is_written and not summary.question.key


def _in_blocks(summaries: Sequence[QuestionSummary]) -> list[list[QuestionSummary]]:
    blocks: list[list[QuestionSummary]] = []
    for each in summaries:
        question = each.question
        if blocks and question.shares_grid_with(blocks[-1][-1].question) and 0 < len(question.options) <= WIDEST_GRID:
            blocks[-1].append(each)
        else:
            blocks.append([each])
    return blocks


def gather_results(
    respondents: Respondents, parts: Sequence[Part], *, writings: Writings, analyst: ItemAnalyst, fewest: int
) -> list[PartResults]:
    answered = [respondents.of(part).among_met for part in parts if part.questions]
    differing = differing_from_sample(answered)
    results = []
    for answers in answered:
        met, routed_out = len(answers.respondents), int(respondents.of(answers.part).routed_out.sum())
        withheld = len(respondents) - met - routed_out
        if not met:
            results.append(PartResults(answers.part, [], None, [], [], met, routed_out, withheld))
            continue
        part, reliabilities = answers.part, analyst.analyse(answers)
        scores = [
            ScoreRow(name, mean, _sample_means(answers).get(name), (part, name) in differing, reliabilities[name])
            for name, mean in class_means(answers).items()
        ]
        quiz = summarise_quiz(answers) if part.keyed else None
        questions = [summarise_question(answers, question, writings) for question in part.questions]
        spreads = spread_profiles(answers, fewest=fewest)
        results.append(PartResults(part, spreads, quiz, scores, questions, met, routed_out, withheld))
    return results


def class_means(answers: PartAnswers) -> dict[str, Estimate | None]:
    answers = answers.among_met
    return answers.scoring.class_means(answers.figures) if answers.part.subscales and len(answers.respondents) else {}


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
    return {} if answers.routes is None or answers.respondents.hides_sample else answers.scoring.sample_means
