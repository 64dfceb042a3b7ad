from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import Bounds, minimize

from profiles.engine.core.replay import replay
from profiles.engine.quiz import shift
from profiles.engine.quiz.irt import ABILITIES
from profiles.engine.quiz.shift import shift_irt
from tests.factories import ladder_marks, small_quiz


def test_a_class_that_has_learnt_one_skill_is_followed():
    quiz, rng, errors, unshifted, hits = small_quiz(), np.random.default_rng(1), [], [], []
    late = quiz.skill_members[1]
    for seed in range(15):
        marks = ladder_marks(60, rng) | ((rng.random((60, 16)) < 0.5) & late)
        shown = replay(quiz.predictor(), quiz.rule, marks, seed=seed).answers
        means, truth = quiz.class_marks(shown).means(quiz.skill_members), marks[:, late].mean()
        errors.append(means.values[1] - truth)
        unshifted.append(quiz.judge(shown).expected[:, late].mean() - truth)
        hits.append(abs(errors[-1]) <= means.half_widths[1])
    assert abs(np.mean(errors)) < min(0.05, abs(np.mean(unshifted)) / 2)
    assert sum(hits) >= 13


def test_the_gradient_is_that_of_the_likelihood():
    quiz, rng = small_quiz(), np.random.default_rng(2)
    marks = np.where(rng.random((20, 16)) < 0.5, -1, ladder_marks(20, rng))
    model = shift_irt(quiz.fitted.estimates.irt, quiz.skill_members, marks)[0]
    model = replace(model, parameters=rng.uniform(0.1, 0.3, len(model.parameters)))

    def likelihood(step):
        table = replace(model, parameters=model.parameters + step).curves[0]
        each = [np.where(row == 1, table, np.where(row == 0, 1 - table, 1)).prod(axis=1) for row in marks]
        return np.log(each @ np.exp(-(ABILITIES**2) / 2)).sum()

    numeric = [(likelihood(step) - likelihood(-step)) / 2e-6 for step in 1e-6 * np.eye(len(model.parameters))]
    assert model.likelihood_and_gradient(marks)[1] == pytest.approx(numeric, abs=1e-4)


@pytest.mark.parametrize("noise", [0, 0.15, 0.3])
def test_the_mode_is_found_also_for_a_class_that_is_unlike_the_model(monkeypatch, noise):
    quiz, rng = small_quiz(), np.random.default_rng(3)
    marks = ladder_marks(300, rng) ^ (rng.random((300, 16)) < noise)
    classes = replay(quiz.predictor(), quiz.rule, marks, seed=0).answers.reshape(3, 100, 16)

    def find_chances():
        return np.array([quiz.class_marks(each).expected for each in classes])

    def climb_slowly(measure, _curvature_at, least):
        def descend(place):
            height, gradient = measure(place)
            return -height, -gradient

        return minimize(descend, np.zeros(len(least)), jac=True, bounds=Bounds(least), tol=1e-12).x

    found = find_chances()
    monkeypatch.setattr(shift, "climb", climb_slowly)
    assert found == pytest.approx(find_chances(), abs=0.01)


def test_everyone_gets_a_question_of_each_skill_and_the_stated_length_allows_for_it():
    quiz, marks = small_quiz(), ladder_marks(400, np.random.default_rng(3))
    result = replay(quiz.predictor(), quiz.rule, marks)
    assert ((result.answers >= 0) @ quiz.skill_members.T).all()
    assert (result.answers >= 0).any(axis=0).all()
    assert result.asked.mean() == pytest.approx(quiz.fitted.stops.asked, abs=0.5)
