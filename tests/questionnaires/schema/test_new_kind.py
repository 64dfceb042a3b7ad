"""A kind that exists only here, as one class and two templates, goes through the whole product."""

from copy import deepcopy

import pytest

from questionnaires.errors import InputError
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import KINDS, Kind
from tests import factories
from tests.student import Student, download
from tests.teacher import Teacher

TEMPLATES = {
    "field": '<input name="q-{{ question.code }}" value="{{ field.choice|default:"" }}">',
    "summary": "<p>{{ each.question.text }} In all: {{ each.shown }}</p>",
}


class HoursKind(Kind):
    name = folder = "hours"
    title = "Whole hours"

    def parse(self, question, posted):
        if posted[-1] and not posted[-1].isdecimal():
            raise InputError("Give whole hours.")
        return posted[-1]

    def display(self, question, answer):
        return f"{answer} h"

    def summarise(self, question, tally):
        return sum(int(answer) * count for answer, count in tally.given.items())


@pytest.fixture
def teacher(owner, monkeypatch, settings, tmp_path):
    monkeypatch.setitem(KINDS, "hours", HoursKind())
    (folder := tmp_path / "kinds" / "hours").mkdir(parents=True)
    for name, text in TEMPLATES.items():
        (folder / f"{name}.html").write_text(text)
    templates = deepcopy(settings.TEMPLATES)
    templates[0]["DIRS"].append(tmp_path)
    settings.TEMPLATES = templates

    teacher = Teacher(owner, factories.with_questions(owner.user, Question("s", "Calm", factories.OPTIONS)))
    teacher.add_questions("p", "How long did you study?", answer="hours")
    teacher.publish()
    return teacher


def test_it_is_edited_answered_summarised_and_exported(teacher):
    assert "Whole hours" in teacher.get(f"{teacher.home}edit/").text
    round_ = teacher.open_round()
    student = Student(round_)
    refused = student.send(choose={"s": "1", "q1": "many"})
    assert ("Give whole hours." in refused.text, refused.chosen["q1"]) == (True, "many")
    student.finish({"q1": "7"})
    Student(round_).finish({"s": "2", "q1": "5"})

    assert "In all: 12" in teacher.get(round_.get_absolute_url()).text
    assert " h" in teacher.get(f"/rounds/{round_.pk}/students/{round_.attempts.first().pk}/").text
    assert sorted(row["q1"] for row in teacher.download(labels=True)) == ["5 h", "7 h"]
    assert teacher.post(f"{teacher.home}duplicate/").status == 200


def test_it_stays_out_of_models_and_of_anonymous_rows(teacher):
    round_ = teacher.open_round(named=False)
    for hours in range(5):
        Student(round_).finish({"s": "1", "q1": str(hours)})
    factories.seal(round_)
    assert {(row["q1"], row["q1__state"]) for row in download(teacher.client, round_, "wide")} == {("", "withheld")}
    teacher.run_job(f"{teacher.home}fit/", {"with_attempts": "on"})
    assert list(factories.in_use(teacher.questionnaire, "p").model.columns) == ["s"]
