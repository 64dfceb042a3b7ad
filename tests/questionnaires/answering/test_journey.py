import numpy as np
import pytest

from profiles.engine.core.replay import replay
from questionnaires.models import Attempt
from tests import factories
from tests.student import Student


def test_without_a_model_everything_is_asked_in_order(plain_round):
    student = Student(plain_round)
    assert student.page.questions == ["a1", "a2", "a3", "a4"]
    assert "12 questions left" in student.page.text
    assert student.page.actions == ["next"]
    assert "Thank you" in student.finish("2").text
    assert Attempt.objects.get().state.answers == {q.code: "2" for q in plain_round.definition.questions}


def test_data_that_support_one_profile_are_asked_in_full(owner):
    mixture = factories.random_mixture(np.random.default_rng(0), 1, [3] * 12)
    questionnaire = factories.questionnaire_with_sample(owner.user, mixture)
    assert [stored.model.profiles for stored in factories.fit(questionnaire).stored_models.all()] == [1, 1]
    student = Student(factories.open_round(questionnaire, name="Spring"))
    assert "profile" not in student.finish("1").text
    assert len(student.given) == 24


def test_the_stop_is_offered_and_the_result_has_the_teachers_words(adaptive_round):
    student = Student(adaptive_round)
    assert "That is enough for this part" in student.answer_until_offer("3").text
    assert "Part 2 of 2" in student.send("leave").text
    result = student.finish("1").text
    assert "Part A Your answers most resemble “High” You answer high." in result
    assert "Part B Your answers most resemble “Low” You answer low." in result
    assert len(student.given) <= 10


def test_the_page_asks_what_the_replay_asks(adaptive_round):
    model = adaptive_round.questionnaire.stored_models.get(part="a").model
    for row in factories.low_and_high().sample(8, np.random.default_rng(4))[0]:
        student = Student(adaptive_round)
        while student.page.questions and student.page.questions[0].startswith("a"):
            student.send(choose=lambda code, row=row: str(row[model.columns[code]] + 1))
        seed = Attempt.objects.latest("started_at").seed
        order = replay(model.predictor(), model.rule, row[None], seed=seed).order[0]
        assert list(student.given) == [model.questions[j].code for j in order if j >= 0]


def test_after_going_on_every_page_has_the_way_out(adaptive_round):
    student = Student(adaptive_round)
    student.answer_until_offer("3")
    student.send("next")
    while student.page.questions[0].startswith("a"):
        assert "leave" in student.page.actions or "Next part" in student.page.text
        student.send(choose="3")
    assert len(student.given) == 12


def test_choices_on_the_page_are_kept_when_taking_the_way_out(adaptive_round):
    student = Student(adaptive_round)
    student.answer_until_offer("3")
    first = student.send("next").questions[0]
    assert "Part 2 of 2" in student.send("leave", {first: "2"}).text
    assert Attempt.objects.get().state.answers[first] == "2"


def test_the_way_out_cannot_be_taken_before_it_is_offered(adaptive_round):
    assert "Part 1 of 2" in Student(adaptive_round).send("leave").text


def test_changing_an_answer_withdraws_an_offer_that_no_longer_holds(adaptive_round):
    student = Student(adaptive_round)
    student.answer_until_offer("3")
    while "previous" in student.page.actions:
        student.send("previous")
    while any(student.page.chosen.values()):
        student.send(choose="")
    assert student.page.questions
    assert "leave" not in student.page.actions


def test_someone_who_never_passes_answers_everything_and_gets_no_profile(adaptive_round):
    student = Student(adaptive_round)
    result = student.finish("2", go_on=True).text
    assert len(student.given) == 24
    model = adaptive_round.questionnaire.stored_models.get(part="a").model
    assert model.fitted.mixture.posterior(model.encode_one(student.given)).max() < 0.8
    assert "Part A No one profile stands out" in result


def test_skipping_everything_never_earns_a_stop_even_under_a_dominant_profile(owner):
    questionnaire = factories.questionnaire_with_sample(owner.user, factories.low_and_high(weights=(0.9, 0.1)))
    factories.fit_and_name(questionnaire)
    student = Student(factories.open_round(questionnaire, name="Spring"))
    result = student.answer_until_offer(None).text
    assert result.count("You skipped these questions") == 2
    assert list(Attempt.objects.get().state.answers.values()) == [None] * 24


def test_the_profile_is_shown_only_on_request_and_each_look_is_logged(adaptive_round):
    student = Student(adaptive_round)
    first = student.page
    assert "<svg" not in first.html
    looked = student.send("look", {first.questions[0]: "3"})
    assert "Your profile so far" in looked.text
    assert (looked.questions, looked.chosen) == (first.questions, {first.questions[0]: "3"})
    attempt = Attempt.objects.get()
    assert [(event.kind, event.profile) for event in attempt.state.log] == [("page", None), ("look", 2)]
    assert attempt.state.answers == {first.questions[0]: "3"}


def test_previous_crosses_parts_and_changes_are_logged(plain_round):
    student = Student(plain_round)
    for _ in range(3):
        student.send(choose="1")
    assert student.send("previous").questions == ["a9", "a10", "a11", "a12"]
    assert student.send(choose={"a9": "3", "a10": ""}).questions == ["b1", "b2", "b3", "b4"]
    changes = [(e.question, e.old, e.new) for e in Attempt.objects.get().state.log if e.kind == "change"]
    assert changes == [("a9", "1", "3"), ("a10", "1", None)]


def test_a_question_that_the_sample_lacks_is_always_asked(questionnaire):
    answers = questionnaire.samples.get().responses.answers.copy()
    answers[:, 11] = -1
    questionnaire.samples.all().delete()
    factories.add_sample(questionnaire, answers)
    factories.fit_and_name(questionnaire)
    student = Student(factories.open_round(questionnaire, name="Spring"))
    assert student.answer_until_offer("1").is_offer
    assert student.send("leave").questions == ["a12"]


@pytest.mark.parametrize("address", ["/r/nothing/", "/a/nothing/", "/a/nothing/1/1/"])
def test_a_wrong_link_gets_a_plain_page(db, address):
    page = Student().get(address)
    assert (page.status, "does not lead to a questionnaire" in page.text) == (404, True)
