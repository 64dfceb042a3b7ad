import numpy as np

from profiles.engine.core.replay import replay
from tests.factories import ladder_marks, small_quiz


def test_a_class_that_has_learnt_one_skill_is_followed():
    quiz, rng, errors, unshifted, hits = small_quiz(), np.random.default_rng(1), [], [], []
    late = quiz.skill_members[1]
    for _ in range(15):
        marks = ladder_marks(60, rng) | ((rng.random((60, 16)) < 0.5) & late)
        shown = replay(quiz.predictor(), quiz.rule, marks).answers
        means, truth = quiz.class_marks(shown).means(quiz.skill_members), marks[:, late].mean()
        errors.append(means.values[1] - truth)
        unshifted.append(quiz.judge(shown).expected[:, late].mean() - truth)
        hits.append(abs(errors[-1]) <= means.half_widths[1])
    assert abs(np.mean(errors)) < min(0.03, abs(np.mean(unshifted)) / 2)
    assert sum(hits) >= 13
