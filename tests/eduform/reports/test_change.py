import csv
import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import openpyxl
import pyreadstat
import pytest
from django.conf import settings
from scipy import stats

from eduform.exports import formats
from eduform.exports.building import build_task
from eduform.exports.joined import PERSON
from eduform.reports.change_moves import ProfileMoves
from profiles.engine import api
from profiles.engine.mixture.moves import Moves
from questionnaires.models import Download, Questionnaire, Role
from questionnaires.schema.definition import Question
from questionnaires.schema.upgrades import write_definition
from tests import factories
from tests.factories import OPTIONS
from tests.following import record_rows
from tests.school import add_course_teacher, add_groups, arrive, open_for_roster
from tests.student import Page

JOY = tuple(Question(f"q{n}", f"Statement {n}", OPTIONS, subscale="Joy") for n in range(4))


def read(client, address):
    response = client.get(address)
    assert response.status_code == 200
    return Page(response, address)


def change(client, questionnaire, query=""):
    return read(client, f"{questionnaire.get_absolute_url()}change/{query}")


def joined(client, questionnaire, query=""):
    response = client.get(f"{questionnaire.get_absolute_url()}change/joined.csv{query}")
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


def publish(questionnaire, *questions):
    definition = questionnaire.definition
    content = write_definition(replace(definition, parts=(replace(definition.parts[0], questions=questions),)))
    questionnaire.versions.create(number=questionnaire.versions.count() + 1, content=content)
    return Questionnaire.objects.get(pk=questionnaire.pk)


@pytest.fixture
def year(owner):
    """Joy rises in A and not in B. The last six of B, who had none, drop out. A's first student moves to B."""
    questionnaire, rng = factories.with_questions(owner.user, *JOY), np.random.default_rng(0)
    questionnaire.by_name = add_groups(questionnaire, A=20, B=26)
    first = rng.integers(0, 2, (46, 4))
    first[40:] = 0
    second = np.vstack([first[:20] + (rng.random((20, 4)) < 0.8), rng.integers(0, 2, (20, 4))])
    questionnaire.autumn = record_rows(open_for_roster(questionnaire, name="Autumn"), first)
    questionnaire.participants.filter(student_id="A1").update(group=questionnaire.by_name["B"])
    questionnaire.spring = record_rows(open_for_roster(questionnaire, name="Spring"), second)
    questionnaire.scores = first.mean(axis=1) + 1, second.mean(axis=1) + 1
    return questionnaire


def test_the_two_latest_rounds_with_answers_are_paired_by_participant_and_not_by_name(owner, year):
    year.participants.update(name="Same Name")
    year.spring.attempts.update(name="Same Name")
    open_for_roster(year, name="Summer")
    before, after = year.scores[0][:40], year.scores[1]
    low, high = stats.ttest_rel(after, before).confidence_interval()
    text = change(owner, year).text
    assert "40 students finished both “Autumn” and “Spring”. Left out are 6 who finished only the first" in text
    assert f"Joy rose: {(after - before).mean():+.2f} ({low:.2f} to {high:.2f})" in text
    assert "Those who dropped out were lower in Joy at first." in text


def test_a_group_has_whoever_was_in_it_in_either_round(owner, year):
    assert "20 students finished both" in change(owner, year, f"?group={year.by_name['A'].pk}").text
    text = change(owner, year, f"?group={year.by_name['B'].pk}").text
    assert "21 students finished both" in text and "No average changed" in text
    assert owner.get(f"{year.get_absolute_url()}change/?group=x").status_code == 404


def test_a_round_links_to_its_change_and_the_order_can_be_turned(owner, year):
    assert f"change/?after={year.autumn.pk}" in read(owner, year.autumn.get_absolute_url()).html
    query = f"group={year.by_name['A'].pk}"
    assert f"?after={year.autumn.pk}&amp;{query}" in read(owner, f"{year.autumn.get_absolute_url()}?{query}").html
    assert "Joy rose" in change(owner, year, f"?after={year.autumn.pk}").text
    assert "Joy fell" in change(owner, year, f"?before={year.spring.pk}&after={year.autumn.pk}").text
    assert "two different rounds" in change(owner, year, f"?before={year.spring.pk}&after={year.spring.pk}").text


def test_anonymous_rounds_and_typed_names_are_never_paired(owner, year):
    anonymous, typed = open_for_roster(year, name="Secret", named=False), factories.open_round(year, name="Typed")
    for round_, reason in ((anonymous, "“Secret” is anonymous"), (typed, "In “Typed”, students typed their names")):
        for query in (f"?before={year.autumn.pk}&after={round_.pk}", f"?after={round_.pk}"):
            page = change(owner, year, query)
            assert reason in page.text and "finished both" not in page.text
            assert f"/rounds/{round_.pk}/compare/" in page.html
    assert "r3__source" not in joined(owner, year)[0]


def test_without_two_rounds_the_page_names_the_next_step(owner, questionnaire):
    assert "It takes two named rounds" in change(owner, questionnaire).text
    response = owner.get(f"{questionnaire.get_absolute_url()}change/joined.csv", follow=True)
    assert "no named round with a class list" in response.text


def test_a_course_teacher_sees_only_what_happened_in_their_group(django_user_model, year):
    teacher = add_course_teacher(django_user_model, year, groups=[year.by_name["A"]])
    mover, stranger = (year.participants.get(student_id=each) for each in ("A1", "B1"))
    assert "19 students finished both “Autumn” and “Spring”. Left out are 1 who" in change(teacher, year).text
    assert teacher.get(f"{year.get_absolute_url()}change/?group={year.by_name['B'].pk}").status_code == 404

    rows = {row["student_id"]: row for row in joined(teacher, year)}
    assert set(rows) == {f"A{n}" for n in range(1, 21)}
    assert rows["A1"]["group"] == "A" and not any(cell for name, cell in rows["A1"].items() if name.startswith("r2"))

    for address in ("", "data/"):
        text = read(teacher, f"/participants/{mover.pk}/{address}").text
        assert "Autumn" in text and "Spring" not in text and " B " not in text
        assert teacher.get(f"/participants/{stranger.pk}/{address}").status_code == 404


def test_a_colleague_with_one_round_cannot_pair_it_with_another(django_user_model, year):
    teacher = add_course_teacher(django_user_model, year, rounds=[year.spring], role=Role.EDITOR)
    assert "Autumn" not in change(teacher, year).text
    assert teacher.get(f"{year.get_absolute_url()}change/?before={year.autumn.pk}").status_code == 404
    assert {row["r1__source"] for row in joined(teacher, year)} == {"Spring"}
    assert teacher.post(f"/participants/{year.participants.first().pk}/erase/", {"confirmed": ""}).status_code == 403


def test_of_two_versions_only_what_is_alike_is_compared(owner):
    worry = Question("w1", "Worried", OPTIONS, subscale="Worry")
    questionnaire = factories.with_questions(owner.user, *JOY, worry, replace(worry, code="g", subscale="Gone"))
    add_groups(questionnaire, A=8)
    record_rows(open_for_roster(questionnaire), [[0] * 6] * 8)
    questionnaire = publish(questionnaire, *JOY, worry, replace(worry, code="w2"))
    record_rows(open_for_roster(questionnaire), [[2] * 6] * 8)
    text = change(owner, questionnaire).text
    assert "Joy rose: +2.00" in text and "Worry rose" not in text
    assert (
        "did not ask alike: Worry." in text and "only the first round had: Gone." in text and "options: g, w2." in text
    )
    assert "Not comparable" in read(owner, f"/participants/{questionnaire.participants.first().pk}/").text


def test_a_subscale_that_lost_a_question_is_scored_without_it_in_both_rounds_and_says_so(owner):
    questionnaire = factories.with_questions(owner.user, *JOY)
    add_groups(questionnaire, A=8)
    record_rows(open_for_roster(questionnaire), [[0, 0, 0, 2]] * 8)
    questionnaire = publish(questionnaire, *JOY[:3])
    record_rows(open_for_roster(questionnaire), [[1] * 3] * 8)
    text = change(owner, questionnaire).text
    assert "1.00 → 2.00" in text and "its own pages have other figures for: Joy." in text


def test_marks_are_compared_on_the_questions_that_both_rounds_had(owner):
    tasks = factories.quiz_questions(12)
    questionnaire = factories.with_questions(owner.user, *tasks[:11])
    add_groups(questionnaire, A=10)
    record_rows(open_for_roster(questionnaire), [[1] + [0] * 10] * 10)
    second = record_rows(open_for_roster(questionnaire), [[1] * 11] * 10)
    assert "Beyond its uncertainty" in read(owner, f"/participants/{second.seats.first().participant_id}/").text
    questionnaire = publish(questionnaire, *tasks[1:])
    record_rows(open_for_roster(questionnaire), [[1] * 7 + [0] * 4] * 10)
    text = change(owner, questionnaire).text
    assert "Marks fell: -3.00" in text and "on 0 to 10" in text and "keys or points: t0, t11." in text


def test_short_forms_of_two_models_are_judged_by_one_and_the_movers_are_named(teacher, django_assert_max_num_queries):
    questionnaire, rng = teacher.questionnaire, np.random.default_rng(7)
    add_groups(questionnaire, A=60)
    first = factories.correlated_answers(60, rng, questions=18)
    second = first.copy()
    first[:15], second[:15] = rng.integers(0, 2, (15, 18)), rng.integers(3, 5, (15, 18))
    for name, rows in (("Autumn", first), ("Spring", second)):
        stored = factories.in_use(questionnaire, "p")
        record_rows(
            open_for_roster(questionnaire, name=name), api.replay(stored.model.fitted, rows).answers, stored.pin
        )
        if name == "Autumn":
            teacher.name(factories.fit(questionnaire, profiles=(2,), seed=1).stored_models.get(), "Elm", "Fir")
    change(teacher.client, questionnaire)
    with django_assert_max_num_queries(26):
        page = change(teacher.client, questionnaire)
    assert "moved to another profile" in page.text and "judged by one model" in page.text and "% measured" in page.text
    assert "A short form chose who was asked" in page.text and "Elm" in page.text and "Oak" not in page.text
    listed = {n for n in range(1, 61) if f">A student {n}<" in page.html}
    assert len(listed & set(range(1, 16))) >= 13 and len(listed) <= 18

    mover, stayer = (
        read(teacher.client, f"/participants/{each.pk}/").text
        for each in questionnaire.participants.filter(student_id__in=["A1", "A60"]).order_by("pk")
    )
    assert "Beyond its uncertainty" in mover and "Probability of a move: 9" in mover
    assert "Beyond its uncertainty" not in stayer and "within its uncertainty" in stayer


def test_nobody_is_named_as_a_mover_unless_it_is_clear_that_someone_moved():
    chances = np.array([[[0.4, 0.6], [0, 0]]])
    stored, shares = SimpleNamespace(names=["Oak", "Reed"]), chances[0]
    found = (ProfileMoves(stored, False, [7], Moves(shares, chances, least, 1)).movers for least in (0, 0.01))
    assert list(found) == [[], [(7, 0.6, "Oak", "Reed")]]


def test_a_students_page_leads_to_their_rounds_and_many_rounds_are_paged(owner, year):
    person = year.participants.get(student_id="A2")
    attempt = person.attempts.get(round=year.spring)
    assert f"/participants/{person.pk}/" in read(owner, f"/rounds/{year.spring.pk}/students/{attempt.pk}/").html
    for name in ("Third", "Fourth"):
        record_rows(open_for_roster(year, name=name), [[0] * 4] * 2)
    arrive(open_for_roster(year, name="Sixth").seats.get(participant=person))
    text = read(owner, f"/participants/{person.pk}/").text
    assert "Autumn" not in text and "uncertainty unknown" in text and "Sixth: on the class list" in text
    text = read(owner, f"/participants/{person.pk}/?page=2").text
    assert f"Joy {year.scores[0][1]:.2f} {year.scores[1][1]:.2f} {year.scores[1][1] - year.scores[0][1]:+.2f}" in text


def test_the_joined_table_has_a_row_for_each_participant(owner, year):
    year.participants.filter(student_id="A1").update(name="=1+1")
    rows = {row["student_id"]: row for row in joined(owner, year)}
    assert len(rows) == 46 and rows["A1"]["name"] == "'=1+1"
    assert [rows["A1"][name] for name in ("group", "r1__attempt__group", "r2__attempt__group")] == ["B", "A", "B"]
    for number, scores in enumerate(year.scores, 1):
        assert [float(rows[f"A{n}"][f"r{number}__p__joy__score"]) for n in range(1, 21)] == scores[:20].tolist()
    assert (rows["B26"]["r1__q0"], rows["B26"]["r2__q0"]) == ("1", "")
    assert joined(owner, year, "?labels")[-1]["r1__q0"] == "Never"
    manual = (settings.ASSET_DIR / "docs" / "analysts.md").read_text()
    assert all(f"`{name}`" in manual for name in (*PERSON, "r1__attempt__group"))


def test_with_pseudonyms_it_names_nobody(owner, year):
    rows = joined(owner, year, "?pseudonyms")
    assert [row["pseudonym"] for row in rows] == sorted(year.participants.values_list("pseudonym", flat=True))
    cells = {cell for row in rows for cell in row.values()}
    assert not cells & {
        each for person in year.participants.values_list("name", "student_id", "email") for each in person
    }


def test_a_question_whose_code_is_student_id_does_not_bring_the_real_ones_back(owner):
    questionnaire = factories.with_questions(owner.user, Question("student_id", "Do you know your id?", OPTIONS))
    add_groups(questionnaire, A=1)
    record_rows(open_for_roster(questionnaire), [[2]])
    [row] = joined(owner, questionnaire, "?pseudonyms")
    assert row["r1__student_id"] == "3" and "A1" not in row.values()


def test_the_worker_builds_a_large_one_within_the_scope(django_user_model, owner, year, monkeypatch, tmp_path):
    address = f"{year.get_absolute_url()}change/joined"
    (tmp_path / "a.sav").write_bytes(b"".join(owner.get(f"{address}.sav").streaming_content))
    assert pyreadstat.read_sav(tmp_path / "a.sav")[0]["r2__p__joy__score"].count() == 40

    monkeypatch.setattr(formats, "CELLS_AT_ONCE", 10)
    teacher = add_course_teacher(django_user_model, year, groups=[year.by_name["A"]])
    for client, count in ((teacher, 20), (owner, 46)):
        page = client.get(f"{address}.xlsx?pseudonyms")["Location"]
        download = Download.objects.get(owner=client.user)
        build_task.call(download.pk)
        sheet = openpyxl.load_workbook(io.BytesIO(b"".join(each.content for each in download.pieces.all()))).active
        assert (sheet.max_row - 1, sheet["B1"].value) == (count, "group")
    assert "Rounds side by side, with pseudonyms" in read(owner, page).text
    assert "Rounds side by side" in read(owner, f"{year.get_absolute_url()}downloads/").text
