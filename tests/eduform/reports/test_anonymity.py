"""Each test holds data that could leak."""

import pytest

from profiles.training import usable_attempts
from questionnaires.anonymity import safe_groups
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import CHOICE, TEXT
from tests import factories
from tests.factories import OPTIONS
from tests.student import Page, Student, download

PAGES = ("", "report/", "check/", "wording/", "savings/", "compare/?by=year", "students/", "wide.csv", "comments.csv")


@pytest.fixture
def questionnaire(owner):
    return factories.with_questions(
        owner.user,
        Question("year", "Year", OPTIONS, CHOICE, background=True),
        Question("q", "Liked it", OPTIONS),
        Question("essay", "Why?", kind=TEXT),
    )


def answer(round_, years, **entry):
    for number, year in enumerate(years):
        student = Student(round_, **entry)
        student.send("look", {"year": "1", "essay": "A secret draft"})
        student.send(choose={"year": year, "q": year, "essay": f"A secret {number}"})


def everything(owner, round_):
    responses = [owner.get(f"/rounds/{round_.pk}/{page}", follow=True) for page in PAGES]
    return "".join(b"".join(r.streaming_content).decode() if r.streaming else r.text for r in responses)


def test_fewer_than_five_show_only_counts(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    answer(round_, "1111")
    assert not any(word in everything(owner, round_) for word in ("secret", "Liked it", "q__state"))
    assert not usable_attempts(questionnaire)
    answer(round_, "1")
    assert "A secret 3" in everything(owner, round_)


def test_a_class_list_shows_only_counts_until_it_is_closed_for_good(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False, access="codes", names=list("ABCDEF"))
    for seat in round_.seats.all():
        answer(round_, "1", code=seat.code)
    owner.post(f"/rounds/{round_.pk}/close/")
    assert "secret" not in everything(owner, round_)
    assert "Response rate 100%" in Page(owner.get(round_.get_absolute_url()), "").text
    owner.post(f"/rounds/{round_.pk}/seal/", {"confirmed": ""})
    assert "secret" in everything(owner, round_)


def test_an_essay_does_not_expose_its_writers_other_answers(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    answer(round_, "11111")
    assert "secret" not in str([download(owner, round_, name) for name in ("wide", "probabilities", "events")])
    assert {row["essay__state"] for row in download(owner, round_, "wide")} == {"withheld"}
    assert [row["text"] for row in download(owner, round_, "comments")] == [f"A secret {n}" for n in range(5)]


def test_a_small_group_is_held_back_with_any_that_would_reveal_it(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    answer(round_, "111111" + "22222" + "3")
    owner.post(f"/rounds/{round_.pk}/close/")
    assert sorted(row["year"] for row in download(owner, round_, "wide")) == [""] * 6 + ["1"] * 6
    years = [row for row in download(owner, round_, "probabilities") if row["question"] == "year"]
    assert {row["p3"] for row in years} == {"", "0.0"}
    assert {row["new"] for row in download(owner, round_, "events")} == {""}
    text = Page(owner.get(f"/rounds/{round_.pk}/compare/?by=year"), "").text
    assert ("held back" in text, "Always (1)" in text, "Sometimes (5)" in text) == (True, False, False)


def test_an_open_round_releases_answers_five_at_a_time(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    answer(round_, "111111")
    Student(round_).send("look", {"essay": "An unfinished thought"})
    assert ["secret 4" in (text := everything(owner, round_)), "secret 5" in text, "thought" in text] == [
        True,
        False,
        False,
    ]
    owner.post(f"/rounds/{round_.pk}/close/")
    assert "secret 5" in everything(owner, round_)


def test_a_mean_of_fewer_than_five_is_not_compared(owner, questionnaire):
    round_ = factories.open_round(questionnaire, named=False)
    answer(round_, "111112")
    for _ in range(4):
        Student(round_).send(choose={"year": "2"})
    assert "<h3>Liked it" not in owner.get(f"/rounds/{round_.pk}/compare/?by=year").text


def test_a_withheld_round_cannot_be_seen_through_a_comparison(owner, questionnaire):
    large, small = (factories.open_round(questionnaire, named=False, name=name) for name in ("Large", "Small"))
    answer(large, "11111")
    answer(small, "33")
    assert "Liked it" not in owner.get(f"/rounds/{large.pk}/compare/?by={small.pk}").text


@pytest.mark.parametrize(
    ("keys", "shown"), [("aaaaabbbbb", "ab"), ("aaaaab", ""), ("aaaaabbbccc", "a"), ("aaaaaabbbbbc", "a")]
)
def test_safe_groups(keys, shown):
    assert safe_groups(keys) == set(shown)
