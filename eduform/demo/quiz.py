"""The demo's quiz, with simulated earlier students."""

import numpy as np

from profiles.catalogue import adopt_model
from profiles.engine.quiz.fitted import QuizSettings
from profiles.families.protocol import FitOptions
from profiles.families.quiz import QuizModel
from profiles.models import FitAction
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.models import Origin, Sample
from questionnaires.running.rounds import open_round
from questionnaires.schema.definition import MARKS, Definition, Part, PartKind, Question, number_options
from questionnaires.schema.kinds import CHOICE
from questionnaires.schema.responses import ORIGINS, Responses

STUDENTS, SEED = 600, 2010
# Each skill's usual place in the course, from early to late.
SKILLS = {"Negative numbers": -1.0, "Brackets": -0.3, "Equations": 0.3, "Powers": 0.9}
NEGATIVE, BRACKETS, EQUATIONS, POWERS = SKILLS
# The wording, the right option, the wrong ones, and the skills.
PROBLEMS = (
    ("What is $4 - 9$?", "-5", "5|-13|13", [NEGATIVE]),
    ("What is $-3 + 8$?", "5", "-5|11|-11", [NEGATIVE]),
    (r"What is $-6 \times (-2)$?", "12", "-12|-8|8", [NEGATIVE]),
    (r"What is $\frac{-18}{3}$?", "-6", "6|-15|-21", [NEGATIVE]),
    ("Expand $3(x + 4)$.", "3x + 12", "3x + 4|x + 12|3x + 7", [BRACKETS]),
    ("Expand $x(x + 5)$.", "x^2 + 5x", "x^2 + 5|2x + 5|6x", [BRACKETS]),
    ("Expand $-2(x - 7)$.", "-2x + 14", "-2x - 14|-2x - 7|2x - 14", [NEGATIVE, BRACKETS]),
    ("Simplify $5 - (2 - x)$.", "3 + x", "3 - x|7 - x|7 + x", [NEGATIVE, BRACKETS]),
    ("Solve $x + 6 = 15$.", "x = 9", "x = 21|x = 6|x = 2.5", [EQUATIONS]),
    ("Solve $4x - 3 = 17$.", "x = 5", "x = 3.5|x = 16|x = 20", [EQUATIONS]),
    ("Solve $7 - 2x = 15$.", "x = -4", "x = 4|x = 11|x = -11", [NEGATIVE, EQUATIONS]),
    ("Solve $2(x + 3) = 18$.", "x = 6", "x = 7.5|x = 12|x = 13", [BRACKETS, EQUATIONS]),
    ("Solve $3(1 - x) = x + 11$.", "x = -2", "x = 2|x = -4|x = 7", [NEGATIVE, BRACKETS, EQUATIONS]),
    (r"Simplify $x^3 \cdot x^4$.", "x^7", "x^{12}|2x^7|7x", [POWERS]),
    (r"Simplify $\frac{x^8}{x^2}$.", "x^6", "x^4|x^{10}|6x", [POWERS]),
    ("What is $2^{-3}$?", r"\frac{1}{8}", r"-8|-6|-\frac{1}{8}", [NEGATIVE, POWERS]),
    ("Simplify $(3x^2)^3$.", "27x^6", "9x^6|3x^6|27x^5", [BRACKETS, POWERS]),
    ("Solve $2^{x + 1} = 32$.", "x = 4", "x = 5|x = 15|x = 16", [EQUATIONS, POWERS]),
)


def seed_quiz(owner_id: int) -> None:
    rng, questions = np.random.default_rng(SEED), []
    for number, (text, right, wrong, skills) in enumerate(PROBLEMS, 1):
        labels = wrong.split("|")
        labels.insert(place := int(rng.integers(4)), right)
        options = number_options(f"${label}$" for label in labels)
        questions.append(
            Question(f"problem{number}", text, options, CHOICE, key=options[place].code, skills=tuple(skills))
        )
    introduction = "A short check of your algebra. This is a demonstration: it learnt from simulated students."
    definition = Definition(
        "Algebra check", (Part("algebra", "Algebra", tuple(questions), kind=PartKind.QUIZ),), introduction
    )
    questionnaire = create_questionnaire(definition, owner_id=owner_id)
    marks = _simulate(rng)
    marked = Responses(tuple(Question(question.code, question.text, MARKS) for question in questions), marks)
    simulated = ORIGINS.index(Origin.SIMULATED)
    Sample.pack(marked, np.arange(1, STUDENTS + 1), origins=simulated, name="Simulated students").attach(questionnaire)
    model = QuizModel.fit(tuple(questions), [marked], FitOptions(), QuizSettings(variety=3))
    adopt_model(questionnaire, "algebra", model, action=FitAction.FIND, simulated=True)
    open_round(questionnaire, name="As a test", named=True)
    open_round(questionnaire, name="For practice", named=True, practice=True)


def _simulate(rng: np.random.Generator) -> np.ndarray:
    """A student gets a problem right if they have all its skills, short of a slip or a lucky guess."""
    has = rng.normal(0.3, 1, (STUDENTS, 1)) + rng.normal(0, 0.5, (STUDENTS, len(SKILLS))) > list(SKILLS.values())
    able = np.column_stack(
        [has[:, [list(SKILLS).index(skill) for skill in skills]].all(axis=1) for *_, skills in PROBLEMS]
    )
    return (rng.random(able.shape) < np.where(able, 0.94, 0.15)).astype(np.int8)
