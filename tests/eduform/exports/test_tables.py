import io
import re

import pandas as pd
import pytest

from eduform.exports.writing import defuse
from questionnaires.models import Attempt
from tests.factories import open_round
from tests.student import Student, download


@pytest.fixture
def student(adaptive_round):
    """Skips a question with a comment, changes an answer, looks at the profile and stops when offered."""
    student = Student(adaptive_round)
    student.skipped = student.page.questions[0]
    student.changed = student.send(comments={student.skipped: "=SUM(A1) café"}).questions[0]
    student.send("look", {student.changed: "1"})
    student.send(choose={student.changed: "3"})
    student.finish("3")
    return student


def test_wide_has_exactly_the_answers_and_tells_the_states_apart(owner, adaptive_round, student):
    (row,) = download(owner, adaptive_round, "wide")
    codes = [question.code for question in adaptive_round.definition.questions]
    assert {code: row[code] for code in codes if row[code]} == student.given
    order = row["a__order"].split() + row["b__order"].split()
    for code in codes:
        expected = "answered" if code in student.given else "skipped" if code in order else "not_asked"
        assert row[f"{code}__state"] == expected
    assert row[f"{student.skipped}__state"] == "skipped"
    assert (row["a__profile"], row["a__profile_name"], row["a__told_profile_name"]) == ("2", "High", "High")
    assert float(row["a__p1"]) + float(row["a__p2"]) == pytest.approx(1)
    assert float(row["a__stop_confidence"]) == pytest.approx(float(row["a__confidence"]), abs=1e-4)
    assert (row["status"], row["origin"], row["version"]) == ("finished", "adaptive", "1")


def test_probabilities_are_one_where_answered_and_predicted_where_not(owner, adaptive_round, student):
    rows = download(owner, adaptive_round, "probabilities")
    assert len(rows) == 24
    assert {(row["basis"], row["p1"]) for row in rows if row["state"] == "skipped"} == {("none", "")}
    for row in (row for row in rows if row["state"] != "skipped"):
        cells = [float(row[f"p{n}"]) for n in (1, 2, 3)]
        if row["question"] in student.given:
            assert (row["basis"], cells) == ("answered", [0, 0, 1])
        else:
            assert row["basis"] == "predicted"
            assert 0 < cells[0] < cells[2] < 1
            assert sum(cells) == pytest.approx(1, abs=1e-5)


def test_nothing_is_predicted_without_a_model(owner, plain_round):
    Student(plain_round).send(choose={"a1": "2"})
    rows = download(owner, plain_round, "probabilities")
    assert [(row["state"], row["basis"], row["p2"]) for row in (rows[0], rows[1], rows[4])] == [
        ("answered", "answered", "1.0"),
        ("skipped", "none", ""),
        ("not_asked", "none", ""),
    ]


def test_the_log_has_times_changes_looks_and_stops(owner, adaptive_round, student):
    events = download(owner, adaptive_round, "events")
    assert {event["kind"] for event in events} == {"page", "look", "change", "stop"}
    assert [(e["question"], e["old"], e["new"]) for e in events if e["kind"] == "change"] == [
        (student.changed, "1", "3")
    ]
    assert all(float(event["seconds"]) >= 0 for event in events if event["kind"] == "page")


def test_what_was_told_survives_a_renaming(owner, adaptive_round, student):
    stored = adaptive_round.questionnaire.stored_models.get(part="a")
    owner.post(stored.get_absolute_url(), {"name0": "Rare", "name1": "Frequent"})
    (row,) = download(owner, adaptive_round, "wide")
    assert (row["a__profile_name"], row["a__told_profile_name"]) == ("Frequent", "High")


def test_comments_come_apart_and_nothing_gives_a_student_away(owner, fitted):
    adaptive_round = open_round(fitted, named=False)
    for student in [Student(adaptive_round) for _ in range(5)]:
        student.send(comments={} if Attempt.objects.finished() else {student.page.questions[0]: "=SUM(A1) café"})
        student.finish("3")
    owner.post(f"/rounds/{adaptive_round.pk}/seal/", {"confirmed": ""})
    tables = {name: download(owner, adaptive_round, name) for name in ("wide", "probabilities", "events", "comments")}
    assert [row["text"] for row in tables["comments"]] == ["'=SUM(A1) café"]
    assert not any(attempt.label in str(tables["comments"]) for attempt in Attempt.objects.all())
    assert "Ada" not in str(tables.pop("comments")) + str(tables)
    assert "café" not in str(tables)
    assert student.attempt_address.split("/")[2] not in str(tables)
    assert not re.search(r"\d{4}-\d\d-\d\d|\d\d:\d\d", str(tables))


def test_rows_are_not_in_order_of_arrival(owner, plain_round):
    for _ in range(12):
        Student(plain_round).send(choose="1")
    arrival = [attempt.label for attempt in Attempt.objects.order_by("started_at")]
    exported = [row["attempt"] for row in download(owner, plain_round, "wide")]
    assert exported == sorted(arrival) != arrival


def test_a_download_opens_in_pandas_and_is_marked_for_excel(owner, adaptive_round, student):
    content = b"".join(owner.get(f"/rounds/{adaptive_round.pk}/wide.csv").streaming_content)
    frame = pd.read_csv(io.BytesIO(content))
    assert content.startswith(b"\xef\xbb\xbf")
    assert (frame.columns[0], frame["a__confidence"].dtype.kind) == ("attempt", "f")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=1+1", "'=1+1"),
        (" @x", "' @x"),
        ("-2+3", "'-2+3"),
        ("+x", "'+x"),
        ("-2", "-2"),
        ("-0.5", "-0.5"),
        ("a=b", "a=b"),
    ],
)
def test_only_text_is_defused(text, expected):
    assert defuse(text) == expected
