"""Which model students get, and what changing its words or settings leaves alone."""

import numpy as np
import pytest

from profiles import jobs
from profiles.families.theory import theory_model
from profiles.models import Fit
from questionnaires.authoring.presets import preset_labels
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.schema.definition import Definition, Part, PartKind, Question, number_options
from questionnaires.schema.responses import Responses
from tests import factories
from tests.factories import in_use
from tests.student import Student
from tests.teacher import Teacher

THEORY = {"count": 2, "name0": "Doubter", "name1": "Believer"} | {
    f"typical{index}-a{n}": answer for index, answer in enumerate("13") for n in range(1, 12)
}


@pytest.fixture
def teacher(owner, fitted):
    return Teacher(owner, fitted)


def refit(teacher, **options):
    return factories.fit(teacher.questionnaire, **options).stored_models.get(part="a")


def test_an_open_round_keeps_a_model_that_fits_its_version(teacher):
    autumn = teacher.open_round(name="Autumn")
    teacher.add_questions("a", "Something new", answer="scale")
    teacher.publish()
    factories.add_sample(teacher.questionnaire, factories.low_and_high(25).sample(200, np.random.default_rng(5))[0])
    teacher.name(refit(teacher, profiles=(2,)), "Rare", "Frequent")

    earlier, later = Student(autumn), Student(teacher.open_round())
    assert "Part A Your answers most resemble “Low”" in earlier.finish("1").text
    assert "Part A Your answers most resemble “Rare”" in later.finish("1").text
    assert len(earlier.given) < 20
    assert "It is still used in: Autumn." in teacher.get(teacher.home).text


def test_an_abandoned_model_does_not_come_back_by_itself(teacher):
    teacher.add_questions("a", "Something new", answer="scale")
    teacher.publish()
    factories.add_sample(teacher.questionnaire, factories.low_and_high(25).sample(200, np.random.default_rng(5))[0])
    teacher.name(refit(teacher, profiles=(2,)), "Rare", "Frequent")
    teacher.delete_question("q1")
    assert (
        "will be asked in full until you find their profiles again: Part A"
        in teacher.get(f"{teacher.home}publish/").text
    )
    teacher.publish()
    assert in_use(teacher.questionnaire) is None


def test_a_round_that_no_model_fits_says_so(owner, questionnaire):
    teacher = Teacher(owner, questionnaire)
    autumn = teacher.open_round()
    teacher.add_questions("a", "Something new", answer="scale")
    teacher.publish()
    factories.add_sample(teacher.questionnaire, factories.low_and_high(25).sample(200, np.random.default_rng(5))[0])
    factories.fit(teacher.questionnaire)
    assert "“Part A” is asked in full here" in teacher.get(autumn.get_absolute_url()).text


@pytest.mark.parametrize("first_is_done", [True, False])
def test_the_settings_saved_last_are_those_that_students_get(teacher, first_is_done):
    stored = in_use(teacher.questionnaire)
    if first_is_done:
        teacher.tune(stored, threshold=90)
    else:
        teacher.post(f"/models/{stored.pk}/dry-run/", {"threshold": 90, "minimum": 1, "confidence": "calibrated"})
    assert teacher.tune(stored, threshold=85).fields["threshold"] == "85"
    assert (in_use(teacher.questionnaire), in_use(teacher.questionnaire).model.rule.threshold) == (stored, 0.85)


def test_other_settings_split_no_results(teacher):
    round_ = teacher.open_round()
    Student(round_).finish("1")
    teacher.tune(in_use(teacher.questionnaire), threshold=90)
    Student(round_).finish("1")
    assert len({row["a__model"] for row in teacher.download()}) == 1
    assert teacher.get(f"/rounds/{round_.pk}/check/").text.count("Part A.") == 1


def test_every_model_is_listed_with_the_one_in_use_marked(teacher):
    old, new = in_use(teacher.questionnaire), refit(teacher)
    teacher.name(new, "Rare", "Frequent", use=False)
    teacher.tune(old, threshold=90)
    text = teacher.get(teacher.home).text
    assert "Newest 2 profiles, found in 300 responses. Rare, Frequent. About" in text
    assert "In use 2 profiles, found in 300 responses. Low, High." in text

    text = teacher.post(f"/models/{new.pk}/use/").text.partition("Part B")[0]
    assert "In use 2 profiles, found in 300 responses. Rare, Frequent." in text
    assert "newer search" not in text
    assert "newer search" not in teacher.post(f"/models/{old.pk}/use/").text.partition("Part B")[0]
    assert in_use(teacher.questionnaire) == old


def test_settings_cannot_be_checked_once_the_sample_is_replaced(teacher):
    teacher.post(f"/samples/{teacher.questionnaire.samples.get().pk}/delete/", {"confirmed": ""})
    factories.add_sample(teacher.questionnaire, factories.low_and_high(24).sample(400, np.random.default_rng(5))[0])
    stored = in_use(teacher.questionnaire)
    assert "found in 400 responses" in teacher.run_job(f"/models/{stored.pk}/choose/", {"profiles": 2}).text
    assert "Fit it again" in teacher.tune(in_use(teacher.questionnaire), threshold=90).text
    assert in_use(teacher.questionnaire).model.rule.threshold == 0.8
    assert "settings were saved" in teacher.tune(refit(teacher), threshold=90).text


@pytest.mark.parametrize("ending", ["dismissed", "tried again"])
def test_a_failure_stands_on_the_questionnaires_page(teacher, ending):
    failed = factories.fit(teacher.questionnaire, profiles=(2, 19), choose=19)
    teacher.tune(in_use(teacher.questionnaire), threshold=85)
    assert "failed. Part A: It does not have 19 usable profiles" in teacher.get(teacher.home).text
    if ending == "dismissed":
        teacher.post(f"/fits/{failed.pk}/dismiss/")
    else:
        refit(teacher)
    assert "failed" not in teacher.get(teacher.home).text


def test_another_request_is_not_passed_off_as_the_job_under_way(teacher):
    teacher.post(f"{teacher.home}fit/", {"part": "a"})
    assert "Another search is under way" in teacher.post(f"{teacher.home}fit/", {"part": "b"}).text
    jobs.run_fit(Fit.objects.under_way().get(part="a").pk)


def test_profiles_are_not_used_without_names(teacher):
    old, new = in_use(teacher.questionnaire), refit(teacher)
    assert "Name every profile" in teacher.name(new, "", "").text
    assert "Name the profiles first" in teacher.post(f"/models/{new.pk}/use/").text
    assert "Name every profile" in teacher.name(old, "", "", use=False).text
    assert "Name every profile" in teacher.post(f"{teacher.home}theory/a/", THEORY | {"name0": "", "name1": ""}).text
    assert in_use(teacher.questionnaire).names == ["Low", "High"]


def test_new_words_for_a_theory_keep_its_calibration_and_its_results(owner, questionnaire):
    teacher, address = Teacher(owner, questionnaire), f"{questionnaire.get_absolute_url()}theory/a/"
    teacher.post(address, THEORY)
    teacher.tune(in_use(questionnaire))
    round_ = teacher.open_round()
    Student(round_).finish("3")
    teacher.post(address, THEORY | {"name1": "Optimist", "explanation1": "New words."})

    student = Student(round_)
    assert "most resemble “Optimist” New words." in student.finish("3").text
    assert len(student.given) < 20
    results = teacher.get(round_.get_absolute_url()).text
    assert (results.count("Profiles: Part A"), "Optimist 2 · 100%" in results) == (1, True)


@pytest.mark.parametrize("otherwise", ["1", "2", "3", "5"])
def test_answering_exactly_as_a_theorys_profile_gives_that_profile(owner, otherwise):
    options = number_options(preset_labels("agreement", "en"))
    teacher = Teacher(
        owner, factories.with_questions(owner.user, *(Question(f"q{n}", f"Q{n}", options) for n in range(6)))
    )
    typical = {f"typical{n // 2}-q{n}": "4" for n in range(6)}
    teacher.post(f"{teacher.home}theory/p/", {"count": 3, "name0": "A", "name1": "B", "name2": "C"} | typical)
    result = Student(teacher.open_round()).finish(lambda code: "4" if code in ("q2", "q3") else otherwise)
    assert "most resemble “B”" in result.text


@pytest.mark.parametrize("steps", [2, 3, 5, 7, 11])
def test_no_profile_explains_anothers_typical_answer_better(steps):
    question = Question("q", "Q", number_options(map(str, range(steps))))
    model = theory_model(Part("p", "P", (question,)), [{"q": option.code} for option in question.options])
    verdicts = model.judge(model.encode(Responses((question,), np.arange(steps, dtype=np.int8)[:, None])))
    assert (verdicts.profile.tolist(), verdicts.clear.all()) == (list(range(steps)), True)
    assert model.fitted.mixture.table[:, 0].argmax(axis=1).tolist() == list(range(steps))


def test_a_quiz_asked_in_full_beside_an_adaptive_part_counts_towards_shortening_it(owner):
    quiz = Part("t", "Quiz", factories.quiz_questions(4), kind=PartKind.QUIZ)
    questionnaire = create_questionnaire(Definition("Both", (factories.part("a"), quiz)), owner_id=owner.user.pk)
    rng, teacher = np.random.default_rng(0), Teacher(owner, questionnaire)
    answers = np.hstack([factories.low_and_high().sample(300, rng)[0], rng.integers(3, size=(300, 4), dtype=np.int8)])
    answers[40:, 12:] = -1
    factories.add_sample(questionnaire, answers)
    factories.fit(questionnaire)

    round_ = teacher.open_round()
    for _ in range(3):
        Student(round_).finish("1")
    assert {(row["a__adaptive"], row["t__adaptive"]) for row in teacher.download()[300:]} == {("1", "0")}
    teacher.run_job(f"{teacher.home}fit/", {"part": "t", "with_attempts": "on"})
    assert in_use(questionnaire, "t").model.rows == 43


def test_a_quizs_settings_make_no_new_model(owner):
    teacher = Teacher(owner, factories.with_questions(owner.user, *factories.quiz_questions(6)))
    factories.add_sample(teacher.questionnaire, factories.ladder_marks(120, np.random.default_rng(0), questions=6))
    stored = factories.fit(teacher.questionnaire).stored_models.get()
    teacher.run_job(stored.get_absolute_url(), {"precision": 2, "variety": 3})
    tuned = teacher.questionnaire.stored_models.get()
    assert (tuned, tuned.model.settings.precision, tuned.model.fitted.stops.rows) == (stored, 2, 120)
