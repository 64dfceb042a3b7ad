"""Results by group and by language."""

import csv
import io
import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eduform.exports import formats
from eduform.reports.group_table import tabulate_groups
from eduform.reports.groups import split_by_group
from eduform.reports.respondents import load_respondents
from profiles.engine.scores.differences import Estimate
from profiles.engine.scores.pooling import pool_others
from questionnaires.models import Access, Questionnaire
from questionnaires.running.filtering import choose_group
from questionnaires.schema.definition import Definition, Question
from tests import courses, factories
from tests.crawling import read_reply
from tests.eduform.exports.test_building import work
from tests.school import add_course_teacher, add_groups, arrive, open_for_roster
from tests.student import Page


@pytest.fixture
def round_(owner):
    return factories.open_round(courses.make_questionnaire(owner.user), name="Autumn", access=Access.CODES)


def add_group(round_, name, students, **options):
    group = round_.questionnaire.groups.get_or_create(name=name)[0]
    courses.add_students(round_, group, students, **options)
    return group


def read(client, round_, end=""):
    return Page(client.get(round_.get_absolute_url() + end), end)


def read_table(client, round_, end):
    content = b"".join(client.get(round_.get_absolute_url() + end).streaming_content)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_chosen_group_stays_from_page_to_page(owner, round_):
    art = add_group(round_, "Art", 3, choice="1")
    add_group(round_, "Zoo", 4, choice="3")
    for end in ("", "students/", "marks/", "subscales/", "wording/", "comments/year/", "report/", "downloads/"):
        page = read(owner, round_, f"{end}?group={art.pk}")
        assert "Autumn · Art" in page.text and "Zoo1" not in page.text
        links = re.findall(r'(?:href|hx-get)="(/rounds/[^"]*|\?[^"]*)"', page.html)
        assert links and [link for link in links if f"group={art.pk}" not in link] == []
    assert "3 respondents" in (text := read(owner, round_, f"?group={art.pk}").text) and "Finished 3 of 3" in text
    reply = read_reply(owner.get(f"/rounds/{round_.pk}/wide.csv?group={art.pk}"))
    assert "autumn-art-wide.csv" in reply.text and "Art1" in reply.text and "Zoo" not in reply.text
    assert [read(owner, round_, f"?group={wrong}").status for wrong in ("0", "x", "9" * 30, "")] == [404, 404, 404, 200]


def test_a_filter_takes_no_right_away(owner, round_):
    art = add_group(round_, "Art", 3)
    page = read(owner, round_, f"?group={art.pk}")
    assert all(words in page.text for words in ("Settings", "the sample’s average", "Close the round for all groups"))
    assert "earlier.csv" in read(owner, round_, f"compare/?group={art.pk}").text
    assert read_table(owner, round_, f"parameters.csv?group={art.pk}")


def test_students_and_marks_sort_by_group(owner, round_):
    for name in ("Art 10", "Art 9"):
        add_group(round_, name, 1)
    for end in ("students/", "marks/"):
        found = [
            re.findall(r"<td>(Art \d+)</td>", read(owner, round_, f"{end}?sort={by}").html)
            for by in ("group", "-group")
        ]
        assert found == [["Art 9", "Art 10"], ["Art 10", "Art 9"]]


def test_another_round_is_compared_within_the_chosen_group(owner, round_):
    spring = factories.open_round(round_.questionnaire, name="Spring")
    for each, sizes in ((round_, (2, 4)), (spring, (3, 5))):
        art = add_group(each, "Art", sizes[0])
        add_group(each, "Zoo", sizes[1])
    assert "Autumn (2) Spring (3)" in read(owner, round_, f"compare/?by={spring.pk}&group={art.pk}").text


def test_the_table_marks_only_the_group_that_differs_and_has_its_results_figures(owner, round_):
    rng = np.random.default_rng(0)
    for name in "ABCDE":
        add_group(round_, name, 12, choice=lambda code: str(rng.integers(1, 4)))
    high = add_group(round_, "High", 14, choice=lambda code: str(rng.integers(1, 4)) if code[0] == "t" else "3")
    page = read(owner, round_, "compare/")
    assert "Plan : higher in “High” than in the others" in page.text
    assert set(re.findall(r"(?:higher|lower) in “(\w+)”", page.text)) == {"High"}
    assert "No group differs" in read(owner, round_, "compare/?part=quiz").text

    choose_group(round_, "")
    table = tabulate_groups(split_by_group(round_, load_respondents(round_)), courses.PARTS[0], fewest=1)
    plan = table.columns[0].falling[0]
    assert plan.estimate.measured < 1
    assert plan.estimate == owner.get(f"/rounds/{round_.pk}/?group={high.pk}").context["results"][0].scores[0].mean


def test_the_table_costs_the_same_queries_however_many_groups(owner, round_, django_assert_num_queries):
    for names in ("AB", "CDEFG"):
        for name in names:
            add_group(round_, name, 2)
        read(owner, round_, "compare/")
        with django_assert_num_queries(18):
            read(owner, round_, "compare/")


def test_pooled_figures_are_those_of_the_others_students():
    classes = [np.random.default_rng(size).normal(size, 1, size) for size in (2, 5, 9)]
    estimates = [Estimate(each.mean(), 0.1, each.var(ddof=1), len(each), len(each), 1, (0, 20)) for each in classes]
    for number, pooled in enumerate(pool_others(estimates)):
        others = classes[:number] + classes[number + 1 :]
        rest = np.concatenate(others)
        error = sum(0.1 * (len(each) / len(rest)) ** 2 for each in others)
        assert (pooled.value, pooled.variance, pooled.count, pooled.error) == pytest.approx(
            (rest.mean(), rest.var(ddof=1), len(rest), error)
        )


def test_the_owner_sets_a_group_beside_everyone_else(owner, round_):
    art = add_group(round_, "Art", 3)
    assert "Nobody outside this group" in read(owner, round_, f"compare/?group={art.pk}").text
    add_group(round_, "Zoo", 2)
    text = read(owner, round_, f"compare/?group={art.pk}").text
    assert "Art (3) Everyone else (2)" in text and "Habit 0" in text


def test_for_a_course_teacher_the_others_move_five_at_a_time(django_user_model, round_):
    art = add_group(round_, "Art", 3, choice="1", in_full=True)
    client = add_course_teacher(django_user_model, round_.questionnaire, groups=[art])
    seen = []
    for number in range(11):
        seen.append(read(client, round_, "compare/").text)
        add_group(round_, "Zoo", 1, choice=str(number % 3 + 1), in_full=True)
        courses.add_students(round_, None, 1, choice="3", in_full=True)
    assert [number for number in range(1, 11) if seen[number] != seen[number - 1]] == [5, 10]
    assert "once five students of other groups" in seen[4]
    assert "The other groups" in seen[5] and "Mean mark" in seen[5] and "Habit 0" not in seen[5]


def test_five_of_whom_one_has_a_score_do_not_move_it(django_user_model, round_):
    art = add_group(round_, "Art", 3, in_full=True)
    client = add_course_teacher(django_user_model, round_.questionnaire, groups=[art])
    add_group(round_, "Zoo", 5, choice="1", in_full=True)

    def subscales():
        return re.search("Subscales: Habits.*?Marks: Quiz", read(client, round_, "compare/").text)[0]

    before = subscales()
    add_group(round_, "Zoo", 4, in_full=True, skipping=("h0", "h2", "h4", "h6"))
    add_group(round_, "Zoo", 1, choice="3", in_full=True)
    assert subscales() == before


def test_languages_are_compared_where_there_are_several(owner, round_):
    add_group(round_, "Art", 2)
    assert "By language" not in read(owner, round_, "compare/").text
    add_group(round_, "Art", 3, language="fi")
    assert "English (2) Suomi (3)" in read(owner, round_, "compare/?by=each:language").text


@pytest.mark.parametrize("table", ["wide", "long", "probabilities", "marks", "comments"])
def test_downloads_say_whose_a_row_is_or_only_their_pseudonym(owner, round_, table):
    add_group(round_, "Art", 1, language="fi")
    pseudonym = round_.questionnaire.participants.get().pseudonym
    for query, name, student_id in (("", "Art1 Name", "Art1-id"), ("?pseudonyms", "", "")):
        rows = read_table(owner, round_, f"{table}.csv{query}")
        found = {tuple(map(row.get, ("name", "student_id", "participant", "group", "language"))) for row in rows}
        assert found == {(name, student_id, pseudonym, "Art", "fi")}


def test_a_built_download_keeps_its_group_and_pseudonyms(owner, round_, monkeypatch):
    monkeypatch.setattr(formats, "CELLS_AT_ONCE", 10)
    art, _zoo = add_group(round_, "Art", 1), add_group(round_, "Zoo", 1)
    queries = ("", f"?group={art.pk}", "?pseudonyms")
    pages = [owner.get(f"/rounds/{round_.pk}/marks.xlsx{query}")["Location"].split("?")[0] for query in queries]
    work()
    texts = [read_reply(owner.get(page + "file/")).text for page in pages]
    found = [tuple(word in text for word in ("Art1 Name", "Zoo", "autumn-art-marks")) for text in texts]
    assert found == [(True, True, False), (True, False, True), (False, True, False)]


def test_an_anonymous_round_gives_only_the_group_and_language_that_five_share(owner, round_, monkeypatch):
    monkeypatch.setattr(Definition, "languages", property(lambda self: ("en", "fi")))
    anonymous = factories.open_round(round_.questionnaire, name="Feedback", named=False, access=Access.CODES)
    add_group(anonymous, "Art", 5, language="fi")
    add_group(anonymous, "Few", 2, language="fi")
    add_group(anonymous, "Rare", 3)
    factories.seal(anonymous)
    for table in ("wide", "comments", "marks", "events"):
        rows = read_table(owner, anonymous, f"{table}.csv")
        assert {(row["group"], row["language"]) for row in rows} == {("Art", "fi"), ("", "")}
        assert not any(row.get(column) for row in rows for column in ("name", "student_id", "participant"))
    assert set(re.findall(r"<td>(Art|Few|Rare)</td>", read(owner, anonymous, "marks/").html)) == {"Art"}
    assert "Pooled, or no group 5" in read(owner, anonymous, "compare/").text


def test_a_question_keeps_its_column_and_the_download_imports_again(owner):
    questions = (Question("Group", "Did you work in a group?", factories.OPTIONS), *factories.part("q", 2).questions)
    questionnaire = factories.with_questions(owner.user, *questions)
    add_groups(questionnaire, A=3, B=3)
    round_ = open_for_roster(questionnaire)
    for number, seat in enumerate(round_.seats.all()):
        arrive(seat).finish(str(number % 3 + 1))
    rows = read_table(owner, round_, "wide.csv")
    assert ({row["Group"] for row in rows}, {row["row__group"] for row in rows}) == ({"1", "2", "3"}, {"A", "B"})

    for suffix in ("csv", "xlsx", "sav"):
        content = b"".join(owner.get(f"/rounds/{round_.pk}/wide.{suffix}").streaming_content)
        preview = owner.post("/import/", {"file": SimpleUploadedFile(f"wide.{suffix}", content)})["Location"]
        owner.post(preview, {"title": suffix, "confirm": ""})
        imported = Questionnaire.objects.get(title=suffix)
        assert (list(imported.definition.by_code), imported.samples.get().rows) == (["Group", "q1", "q2"], 6)
