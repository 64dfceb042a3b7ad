"""The dry run's page, the teacher's settings, and learning from use."""

import numpy as np
import pytest

from profiles import jobs
from profiles.families.protocol import FitOptions
from profiles.models import Fit
from profiles.training import Training
from questionnaires.models import Attempt
from questionnaires.schema.responses import join_responses
from tests import factories
from tests.factories import in_use
from tests.student import Page, Student, download


def set_rule(owner, questionnaire, **changes):
    address = f"/models/{in_use(questionnaire).pk}/dry-run/"
    response = owner.post(address, {"threshold": 80, "minimum": 1, "confidence": "calibrated"} | changes)
    if response.status_code == 302:
        jobs.run_fit(Fit.objects.latest("pk").pk)
        response = owner.get(response["Location"], follow=True)
    return Page(response, address)


def test_the_dry_run_opens_with_one_plain_sentence(owner, fitted):
    run = in_use(fitted).model.fitted.validation.dry_run
    text = Page(owner.get(f"/models/{in_use(fitted).pk}/dry-run/"), "").text
    assert (
        f"Dry run: Part A About {round(run.asked)} of 12 questions; "
        f"the same profile as the full form for {round(run.agreement * 100)} in 100."
    ) in text


def test_new_settings_keep_the_profiles_and_names_and_spare_running_attempts(owner, adaptive_round):
    questionnaire, before = adaptive_round.questionnaire, in_use(adaptive_round.questionnaire)
    early = Student(adaptive_round)
    assert "settings were saved" in set_rule(owner, questionnaire, minimum=8).text
    after, late = in_use(questionnaire), Student(adaptive_round)
    assert (after.names, after.model.fitted.mixture.table.tolist()) == (
        before.names,
        before.model.fitted.mixture.table.tolist(),
    )
    for student in (early, late):
        student.answer_until_offer("1")
    assert len(early.given) < 8 == len(late.given)
    for student in (early, late):
        student.finish("1")
    assert owner.get(adaptive_round.get_absolute_url()).text.count("2 students, who answered") == 2


def test_the_maximum_is_never_reported_as_a_pass(owner, adaptive_round):
    set_rule(owner, adaptive_round.questionnaire, maximum=3)
    student = Student(adaptive_round)
    assert "Next part" in student.page.text
    assert "Part 2 of 2" in student.send(choose="2").text
    assert "Part A No one profile stands out" in student.finish("1").text
    (row,) = download(owner, adaptive_round, "wide")
    assert (row["a__ending"], row["a__clear"], row["a__stop_profile"], row["b__ending"]) == (
        "maximum",
        "0",
        "",
        "threshold",
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"minimum": 13}, "only 12 questions"),
        ({"minimum": 5, "maximum": 4}, "at least 5"),
        ({"threshold": "0.8"}, "whole"),
    ],
)
def test_impossible_settings_are_explained(owner, fitted, changes, message):
    assert message in set_rule(owner, fitted, **changes).text
    assert Fit.objects.count() == 1


def test_the_raw_posterior_is_a_labelled_choice(owner, adaptive_round):
    assert "The raw posterior claims" in set_rule(owner, adaptive_round.questionnaire, confidence="posterior").text
    Student(adaptive_round).finish("1")
    (row,) = download(owner, adaptive_round, "wide")
    assert (row["a__confidence_kind"], row["b__confidence_kind"]) == ("posterior", "calibrated")
    assert row["a__confidence"] == row["a__clarity"]


def test_a_small_sample_is_asked_in_full_and_the_teacher_told_how_many_more(owner):
    questionnaire = factories.questionnaire_with_sample(owner.user, rows=34)
    factories.fit_and_name(questionnaire)
    assert "about 30 more complete responses" in owner.get(questionnaire.get_absolute_url()).text
    student = Student(factories.open_round(questionnaire, name="Spring"))
    assert student.page.actions == ["next"]
    assert "most resemble “Low”" in student.finish("1").text
    assert (len(student.given), Attempt.objects.get().origin) == (24, "full_form")


def test_a_random_share_gets_the_full_form_and_shows_the_live_agreement(owner, fitted):
    round_ = factories.open_round(fitted, name="Spring", full_form_percent=50)
    for row in factories.low_and_high().sample(40, np.random.default_rng(0))[0]:
        Student(round_).finish(lambda code, row=row: str(row[int(code[1:]) - 1] + 1))
    full = Attempt.objects.filter(origin="full_form")
    assert 4 < len(full) < 36
    assert all(len(attempt.state.answers) == 24 for attempt in full)
    text = Page(owner.get(f"/rounds/{round_.pk}/check/"), "").text
    assert f"No large difference from the sample was found. For the {len(full)} students who were asked in full" in text


def test_a_group_unlike_the_sample_gets_a_warning(owner, adaptive_round):
    for _ in range(22):
        Student(adaptive_round).finish("2")
    assert "does not answer like the sample" in owner.get(f"/rounds/{adaptive_round.pk}/check/").text


def test_a_refit_takes_only_real_answers_and_marks_those_who_chose_to_go_on(adaptive_round):
    questionnaire = adaptive_round.questionnaire
    short = Student(adaptive_round)
    short.finish("1")
    Student(adaptive_round).finish("1", go_on=True)
    Student(adaptive_round).send(choose="1")
    Student(factories.open_round(questionnaire, name="Full", full_form_percent=100)).finish("3")
    job = jobs.start_fit(questionnaire, FitOptions(), with_attempts=True)
    questions = job.version.definition.parts[0].questions
    responses = join_responses(questions, Training(job).sources(questions))
    collected = zip((responses.answers >= 0).sum(axis=1)[300:].tolist(), responses.adaptive[300:].tolist(), strict=True)
    assert sorted(collected) == [(sum(code[0] == "a" for code in short.given), True), (12, False), (12, True)]
    assert not responses.adaptive[:300].any()
