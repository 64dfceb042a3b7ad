import numpy as np
import pytest

from profiles.catalogue import name_profiles
from profiles.families.protocol import Words
from questionnaires.schema.definition import Question
from tests import factories
from tests.factories import OPTIONS
from tests.student import Student
from tests.teacher import Teacher


@pytest.fixture
def small(owner):
    """Twelve students and no model. Those of year 1 like it; the second question is reverse-keyed."""
    questions = (
        Question("year", "Year", OPTIONS, background=True),
        Question("x", "Liked it", OPTIONS, subscale="Joy", may_not_apply=True),
        Question("y", "Bored", OPTIONS, subscale="Joy", reversed=True),
    )
    round_ = factories.open_round(factories.with_questions(owner.user, *questions), group_size=24)
    rows = ["131", "131", "132", "121", "131", "131", "213", "213", "223", "212", "213", ("2", "n/a", "")]
    for number, (year, x, y) in enumerate(rows):
        Student(round_, name=f"Pupil {number + 1}").send(choose={"year": year, "x": x, "y": y})
    return round_


@pytest.fixture
def teacher(owner):
    """Has 18 questions in the subscales s0, s1 and s2, a simulated sample, and a model in use."""
    sample = factories.as_responses(factories.correlated_answers(600, np.random.default_rng(5), questions=18))
    questionnaire = factories.with_questions(owner.user, *sample.questions)
    factories.add_sample(questionnaire, sample.answers)
    stored = factories.fit(questionnaire, profiles=(2,)).stored_models.get()
    name_profiles(stored, [Words("Oak", "Steady."), Words("Reed", "Supple.")])
    return Teacher(owner, questionnaire)
