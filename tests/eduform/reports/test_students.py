"""The table of students."""

import re

import numpy as np
import pytest

from tests import factories
from tests.student import Page, Student, answer_all, download


def listed(client, round_, **query):
    return re.findall(r'/students/\w+/">([^<]+)</a>', client.get(f"/rounds/{round_.pk}/students/", query).text)


def test_names_sort_and_are_found_whatever_their_accents_or_case(owner, plain_round):
    names = ["adam", "Ángel", "Bo 2", "Bo 10", "Émile", "eva", "Łucja", "Zoë"]
    for name in np.random.default_rng(0).permutation(names):
        Student(plain_round, name=name).send(choose="1")
    assert listed(owner, plain_round) == names
    assert listed(owner, plain_round, sort="-name") == names[::-1]
    assert listed(owner, plain_round, q="EMIL") == ["Émile"]


@pytest.mark.parametrize(
    ("test", "value", "numbers"), [("above", 2.5, [1, 2, 5, 6]), ("least", 2.5, [1, 2, 3, 4, 5, 6]), ("below", 1, [])]
)
def test_a_filter_picks_students_by_their_scores(owner, small, test, value, numbers):
    assert listed(owner, small, score="p:score:Joy", test=test, value=value) == [f"Pupil {n}" for n in numbers]


def test_those_without_a_score_sort_last_either_way(owner, small):
    rising, falling = (listed(owner, small, sort=order) for order in ("p:score:Joy", "-p:score:Joy"))
    assert (rising[0], falling[0], rising[-1], falling[-1]) == ("Pupil 7", "Pupil 1", "Pupil 12", "Pupil 12")


def test_a_filter_without_its_number_says_so(owner, small):
    assert "Give the number" in owner.get(f"/rounds/{small.pk}/students/", {"score": "p:score:Joy"}).text


def test_profiles_that_were_given_afterwards_are_listed_and_filtered(owner, plain_round, request):
    for name, choice in (("Lo", "1"), ("Hi", "3")):
        Student(plain_round, name=name).finish(choice)
    request.getfixturevalue("fitted")
    assert "Hi High afterwards" in Page(owner.get(f"/rounds/{plain_round.pk}/students/"), "").text
    assert listed(owner, plain_round, profile="a:profile=0") == ["Lo"]


def test_an_unsure_score_picks_nobody_out_until_the_part_aims_at_scores(owner, teacher):
    rows = factories.correlated_answers(20, np.random.default_rng(8), questions=18)
    everyone, round_ = {"score": "p:score:s0", "test": "least", "value": 1}, teacher.open_round()
    answer_all(round_, rows)
    sure = sorted(row["name"] for row in download(owner, round_, "wide") if row["p__s0__score_sure"] == "1")
    assert sorted(listed(owner, round_, **everyone)) == sure
    text = Page(owner.get(f"/rounds/{round_.pk}/students/", everyone), "").text
    assert f"who are left out: {20 - len(sure)}." in text
    assert re.search(r"Sure scores take about \d+ questions", text)

    page = teacher.tune(factories.in_use(teacher.questionnaire, "p"), aim="scores")
    assert "Each student’s scores" in page.text
    answer_all(second := teacher.open_round(name="Again"), rows)
    assert len(listed(owner, second, **everyone)) == 20


def test_the_teacher_sees_as_sure_just_what_students_were_told_whatever_changes_later(owner, teacher):
    rows = np.maximum(factories.correlated_answers(16, np.random.default_rng(9), questions=18) - 1, 0)
    round_, told = teacher.open_round(), {}
    for number, row in enumerate(rows):
        if number % 8 == 0:
            teacher.tune(factories.in_use(teacher.questionnaire, "p"), precision=0.5 if number else 0.8)
        page = Student(round_, name=number).finish(lambda code, row=row: str(row[int(code[1:])] + 1))
        told[str(number)] = "s0: " in page.text.replace("score on: ", "")
    assert set(told.values()) == {True, False}
    assert {row["name"]: row["p__s0__score_sure"] == "1" for row in download(owner, round_, "wide")} == told
    assert set(listed(owner, round_, score="p:score:s0", value=1)) == {name for name in told if told[name]}
