"""Choosing among candidates, matching names after a refit, and profiles from theory."""

import numpy as np

from profiles import jobs
from profiles.models import Fit
from profiles.views.matching import match_names
from questionnaires.models import Questionnaire
from tests import factories
from tests.student import Page, Student, download

THEORY = {"count": 2, "name0": "Doubter", "name1": "Believer"} | {
    f"typical{index}-a{n}": answer for index, answer in enumerate("13") for n in range(1, 12)
}


def run_latest_job():
    jobs.run_fit(Fit.objects.latest("pk").pk)
    return Fit.objects.latest("pk")


def test_names_follow_the_profiles_through_a_refit_and_wait_to_be_confirmed(owner, fitted):
    rng = np.random.default_rng(0)
    factories.add_sample(fitted, np.hstack([factories.low_and_high(weights=(0.1, 0.9)).sample(600, rng)[0]] * 2))
    new = factories.fit(fitted).stored_models.get(part="a")
    assert [match.words.name for match in match_names(new, new.model)] == ["High", "Low"]
    assert Page(owner.get(new.get_absolute_url()), "").fields["name0"] == "High"
    assert (new.texts, new.chosen_at) == ([], None)


def test_where_nothing_replicates_there_is_one_profile_and_the_teacher_may_still_pick_more(owner):
    sample = factories.as_responses(factories.correlated_answers(400, np.random.default_rng(0), questions=12))
    questionnaire = factories.with_questions(owner.user, *sample.questions)
    factories.add_sample(questionnaire, sample.answers)
    best = factories.fit(questionnaire).stored_models.get()
    text = Page(owner.get(best.get_absolute_url()), "").text
    assert (best.model.profiles, "still rising at 3" in text, "Unstable Use 2 profiles" in text) == (1, True, True)
    owner.post(f"/models/{best.pk}/choose/", {"profiles": 2})
    picked = run_latest_job().stored_models.get()
    before, after = ([(row.score, row.flaw) for row in each.model.fitted.candidates] for each in (best, picked))
    assert (picked.model.profiles, after) == (2, before)
    text = owner.get(picked.get_absolute_url()).text
    assert ("Another sample might not show it" in text, "2-class solution was retained although" in text) == (
        True,
        True,
    )


def test_a_number_that_the_data_do_not_hold_is_refused(questionnaire):
    job = factories.fit(questionnaire, profiles=(2, 19), choose=19)
    assert (job.status, "does not have 19 usable profiles" in job.error) == ("failed", True)


def test_real_profiles_are_stable_and_surplus_ones_are_not(questionnaire):
    real, surplus = (
        factories.fit(questionnaire, profiles=(n,)).stored_models.get(part="a").model.fitted for n in (2, 5)
    )
    assert min(real.stability) > 0.9
    assert min(surplus.stability) < 0.6


def test_theory_labels_full_forms_without_a_percentage_until_it_is_calibrated(owner, questionnaire):
    owner.post(f"/questionnaires/{questionnaire.pk}/theory/a/", THEORY)
    round_ = factories.open_round(questionnaire)
    student = Student(round_)
    result = student.finish("3").text
    assert ("most resemble “Believer”" in result, "%" in result, len(student.given)) == (True, False, 24)
    (row,) = download(owner, round_, "wide")
    assert (row["a__profile_name"], row["a__confidence"], row["a__p1"]) == ("Believer", "", "")
    assert "No one profile stands out" in Student(round_).finish("2").text

    stored = questionnaire.stored_models.get()
    owner.post(f"/models/{stored.pk}/dry-run/", {"threshold": 80, "minimum": 1, "confidence": "calibrated"})
    run_latest_job()
    calibrated = questionnaire.stored_models.get().model.fitted
    np.testing.assert_array_equal(calibrated.mixture.table, stored.model.fitted.mixture.table)
    student = Student(round_)
    assert "most resemble “Believer” How sure is this? About" in student.finish("3").text
    assert len(student.given) < 20


def test_theory_needs_profiles_that_differ(owner, questionnaire):
    same = {name: "1" if name.startswith("typical") else value for name, value in THEORY.items()}
    assert "no two profiles the same" in owner.post(f"/questionnaires/{questionnaire.pk}/theory/a/", same).text
    grown = Page(owner.post(f"/questionnaires/{questionnaire.pk}/theory/a/", THEORY | {"resize": 3}), "")
    assert (grown.fields["name1"], grown.fields["name2"]) == ("Believer", "")
    assert not Questionnaire.objects.get().stored_models.exists()


def test_the_class_that_the_profiles_came_from_is_labelled_afterwards(owner, plain_round):
    Student(plain_round).finish("3")
    factories.fit_and_name(plain_round.questionnaire)
    text = Page(owner.get(plain_round.get_absolute_url()), "").text
    assert "High 1 · 100%" in text
    assert "Labelled afterwards" in text
    (row,) = download(owner, plain_round, "wide")
    assert (row["a__profile_name"], row["a__afterwards"], row["a__told_profile_name"]) == ("High", "1", "")


def test_a_colleagues_names_are_not_overwritten_unawares(owner, editor, fitted):
    stored = fitted.stored_models.get(part="a")
    mine = Page(owner.get(stored.get_absolute_url()), "").fields
    editor.post(stored.get_absolute_url(), mine | {"name0": "Theirs"})
    refused = Page(owner.post(stored.get_absolute_url(), mine | {"name1": "Mine"}), "")
    assert "Someone else has just saved" in refused.text
    owner.post(stored.get_absolute_url(), refused.fields)
    assert fitted.stored_models.get(part="a").names == ["Low", "Mine"]
