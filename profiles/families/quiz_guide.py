from dataclasses import dataclass, replace

import numpy as np

from questionnaires.guide import Advice, OrderedGuide, QuizResult, Standing
from questionnaires.schema.cells import Answers
from questionnaires.schema.definition import Part, Question
from questionnaires.schema.responses import Matrix, Responses, to_cells

from ..engine.quiz.scoring import RULE
from .advising import advise_adaptively
from .marking import mark_quiz
from .quiz import Quiz


@dataclass(frozen=True)
class QuizGuide:
    part: Part
    quiz: Quiz | None
    in_full: bool
    seed: int

    @property
    def adapts(self) -> bool:
        return self.quiz is not None and not self.quiz.missing_rows and not self.in_full

    def advise(self, answers: Answers, *, leaving: bool = False) -> Advice:
        if self.quiz is None or not self.adapts:
            return OrderedGuide(tuple(self.part.by_code)).advise(answers)
        marks = _marks(tuple(self.part.by_code[code] for code in self.quiz.columns), answers)
        scorer = replace(self.quiz.scorer, seed=self.seed)
        return advise_adaptively(self.part, self.quiz.columns, scorer, RULE, marks, answers, leaving)

    def describe(self, answers: Answers) -> Standing:
        questions = self.part.keyed
        marked = mark_quiz(self.part, self.quiz, _marks(questions, answers))
        asked, predicted = int(marked.asked[0]), float(marked.predicted[0])
        score = QuizResult(
            right=int(marked.right[0]),
            asked=asked,
            total=len(questions),
            predicted=None if asked == len(questions) or np.isnan(predicted) else round(predicted, 2),
            low=int(marked.low[0]),
            high=int(marked.high[0]),
            skills=tuple(
                (skill, round(float(level[0]), 3), sum(skill in q.skills and q.code in answers for q in questions))
                for skill, level in marked.mastery.items()
                if not np.isnan(level[0])
            ),
        )
        return Standing((), None, "", "", full=asked == len(questions), confirmed=True, score=score)


def _marks(questions: tuple[Question, ...], answers: Answers) -> Matrix:
    return Responses(questions, to_cells(questions, [answers])).marks(questions)
