"""What a teacher sees of the profiles, and the choice between the kinds of mixture."""

from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from profiles import jobs
from profiles.engine.core.arrays import softmax
from profiles.engine.mixture.components import Mixture, Styles
from profiles.models import Fit
from profiles.views.levels import Level, measure_levels, suggest_names
from profiles.views.portraits import portray
from questionnaires.schema.definition import Question, number_options
from tests import factories
from tests.student import Page, Student, download

SUBSCALES = ("Effort", "Worry <b>&\x07", "Help", "Order")
# The last question of each subscale is reversed.
LEANINGS = np.repeat([[2, -1.5, 0.7, 0.7], [-2, 1.5, -0.7, -0.7]], 4, axis=1) * np.tile([1, 1, 1, -1], 4)


def simulate(rows):
    values = np.linspace(-1, 1, 5)
    tilts = np.repeat(np.outer([-2, 2], values**2)[:, None], 16, axis=1)
    styles = Styles(np.ones(16, dtype=bool), np.full(2, 0.5), softmax(LEANINGS[..., None] * values), tilts)
    return Mixture.ordinal(np.array([0.6, 0.4]), styles, np.full(16, 5)).sample(rows, np.random.default_rng(0))


def found(owner, language="en", subscales=SUBSCALES):
    questions = [
        Question(
            f"q{j}",
            f"{'A long stem. ' * 12}**Statement** {j}.",
            number_options("12345"),
            subscale=subscales[j // 4],
            reversed=j % 4 == 3,
        )
        for j in range(16)
    ]
    questionnaire = factories.with_questions(owner.user, *questions, language=language)
    factories.add_sample(questionnaire, simulate(200)[0])
    return factories.fit(questionnaire, profiles=(1, 2)).stored_models.get()


@pytest.fixture
def stored(owner):
    return found(owner)


def choose(owner, stored, **choice):
    owner.post(f"/models/{stored.pk}/choose/", choice)
    jobs.run_fit(Fit.objects.latest("pk").pk)
    return Fit.objects.latest("pk").stored_models.get()


def test_the_plot_has_each_profiles_mean_score_and_can_be_saved(owner, stored):
    answers, profiles = simulate(200)
    keyed = np.where(np.arange(16) % 4 == 3, 5 - answers, answers + 1).reshape(-1, 4, 4).mean(axis=2)
    means = np.array([level.means for level in measure_levels(stored.model)])
    np.testing.assert_allclose(means.T, [keyed[profiles == k].mean(axis=0) for k in (0, 1)], atol=0.08)

    saved = owner.get(f"/models/{stored.pk}/plot.svg")
    texts = ["".join(each.itertext()) for each in ElementTree.fromstring(saved.content).findall(".//{*}text")]
    assert {"Worry <b>& (1–5)", f"{means[0, 0]:.1f}", f"{means[1, 1]:.1f}"} <= set(texts)
    assert saved["Content-Disposition"] == 'attachment; filename="profiles.svg"'
    assert owner.get(f"/models/{stored.pk}/plot.svg?questions").text.count("Statement 1") == 7


def test_telling_questions_come_from_different_subscales(stored):
    for portrait in portray(stored.model, ()):
        assert sorted(trait.question.subscale for trait in portrait.traits) == sorted(SUBSCALES)


def test_names_are_suggested_but_not_stored_and_not_filled_in_in_another_language(owner):
    english, finnish = (found(owner, language, ("Effort", "Worry", "", "")) for language in ("en", "fi"))
    fields = Page(owner.get(english.get_absolute_url()), "").fields
    assert (fields["name0"], fields["name1"]) == ("High Effort, low Worry", "High Worry, low Effort")
    page = Page(owner.get(finnish.get_absolute_url()), "")
    assert (page.fields["name0"], "High Effort, low Worry" in page.text, english.texts) == ("", True, [])


def test_suggested_names_differ_or_are_left_empty():
    heights = {"A": [1, 1, 0, 1, 0], "B": [-1, -1, 0.1, 1, 0], "C": [0.5, -0.5, 0, 1, 0]}
    levels = [Level(name, np.array(own), 0, 1, (1, 5)) for name, own in heights.items()]
    assert suggest_names(levels, 5) == ["High A and C, low B", "High A, low B and C", "", "Mostly high", ""]
    assert suggest_names([replace(each, means=each.means[2:4]) for each in levels], 2)[0] == "Near the average"


def test_a_question_with_two_options_is_neither_high_nor_low():
    campus = Level("Campus", np.array([0.9, 0.1]), 0.5, 0.5, (0, 1), ("North", "South"), is_scale=False)
    assert suggest_names([campus], 2) == ["", ""]


def test_another_number_keeps_the_kind_whatever_the_confidence_and_is_no_overruling(owner, stored):
    settings = {"threshold": 80, "minimum": 1, "per_subscale": 0, "confidence": "posterior"}
    owner.post(f"/models/{stored.pk}/dry-run/", settings)
    jobs.run_fit(Fit.objects.latest("pk").pk)
    fitted = choose(owner, stored, profiles=1).model.fitted
    assert (fitted.stopping.confidence, fitted.mixture.kind, fitted.is_kind_by_hand) == ("posterior", "ordinal", False)


def test_the_teacher_is_told_of_style_and_can_overrule_the_evidence_for_good(owner, stored):
    text = Page(owner.get(stored.get_absolute_url()), "").text
    assert ("is kept apart from these profiles" in text, "better predicted" in text) == (True, True)

    overruled = choose(owner, stored, mixture="categorical")
    assert "not left to the evidence" in owner.get(overruled.get_absolute_url()).text
    again = factories.fit(stored.questionnaire, profiles=(1, 2)).stored_models.get()
    kinds = [each.model.fitted.mixture.kind for each in (overruled, again, choose(owner, again, mixture="auto"))]
    assert kinds == ["categorical", "categorical", "ordinal"]


def test_a_student_who_puts_things_mildly_gets_the_same_profile(owner, stored):
    owner.post(stored.get_absolute_url(), {"name0": "Keen", "name1": "Worried"})
    round_ = factories.open_round(stored.questionnaire)
    for low, high in ("15", "24"):
        student = Student(round_)
        result = student.finish({f"q{j}": high if leaning > 0 else low for j, leaning in enumerate(LEANINGS[1])}.get)
        assert ("most resemble “Worried”" in result.text, len(student.given) < 16) == (True, True)


def test_the_downloaded_styles_average_to_the_parameters(owner, stored):
    round_ = factories.open_round(stored.questionnaire)
    Student(round_).finish("4")
    averaged = Counter()
    for row in download(owner, round_, "styles"):
        averaged[row["profile"], row["question"], row["option"]] += float(row["style_size"]) * float(row["probability"])
    parameters = download(owner, round_, "parameters")
    expected = {(row["profile"], row["question"], row["option"]): float(row["probability"]) for row in parameters}
    assert (len(expected), dict(averaged)) == (160, pytest.approx(expected, abs=1e-3))
