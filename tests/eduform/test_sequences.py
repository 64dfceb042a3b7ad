"""Whatever a teacher does, in whatever order, every exported answer is one that was given, to that question.

Each question's wording carries a number that stands for its meaning. The record of what was given goes by
that number and by the label that the student read, never by a code.
"""

import re
from itertools import count

import numpy as np
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.schema.definition import MARKS, Definition, Part, Question, number_options
from tests import factories
from tests.student import Student
from tests.teacher import Teacher

SCALES = (("Never", "Sometimes", "Always"), ("Always", "Never", "Sometimes"), ("Rome", "Oslo"))
CODES = ("Q1", "Q2", "Q3", "Q4", "Q5")
picks = st.integers(0, 99)


def meaning(wording):
    return int(re.search(r"Meaning (\d+)", wording)[1])


class School(RuleBasedStateMachine):
    def __init__(self, client):
        super().__init__()
        self.savepoint = transaction.savepoint()
        factories.forget_cached_rows()
        self.meanings, self.rng = count(1), np.random.default_rng(0)
        questions = [Question(code, self.new_wording(), number_options(SCALES[0])) for code in CODES[:4]]
        bare = Question("Q5", self.new_wording(), MARKS)
        parts = Part("a", "A", tuple(questions)), Part("b", "B", (bare,))
        self.teacher = Teacher(client, create_questionnaire(Definition("T", parts), owner_id=client.user.pk))
        self.rounds, self.under_way, self.given, self.imported = [], [], {}, []
        self.import_responses()
        self.open_round()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def new_wording(self):
        return f"Meaning {next(self.meanings)}"

    def drafted(self, pick):
        questions = self.teacher.questionnaire.draft.questions
        return questions[pick % len(questions)]

    @rule(code=st.sampled_from(CODES), scale=st.sampled_from(SCALES), part=st.sampled_from("AB"))
    def add_from_a_spreadsheet(self, code, scale, part):
        self.teacher.upload_questions(
            f"code,wording,options,part\n{code},{self.new_wording()},{'|'.join(scale)},{part}"
        )

    @precondition(lambda self: len(self.teacher.questionnaire.draft.questions) > 2)
    @rule(pick=picks, publishes=st.booleans())
    def delete(self, pick, publishes):
        self.teacher.delete_question(self.drafted(pick).code)
        if publishes:
            self.publish()

    @rule(pick=picks, is_same=st.booleans())
    def reword(self, pick, is_same):
        question = self.drafted(pick)
        self.teacher.edit_question(question.code, text=f"{question.text} again" if is_same else self.new_wording())

    @rule(pick=picks, scale=st.sampled_from(SCALES), answer=st.sampled_from(["scale", "quiz"]))
    def change_options(self, pick, scale, answer):
        question = self.drafted(pick)
        wording = question.text if answer == "quiz" and question.awaits_options else self.new_wording()
        self.teacher.edit_question(question.code, text=wording, answer=answer, labels="\n".join(scale), key=scale[-1])

    @rule(pick=picks, step=st.sampled_from(["up", "down"]))
    def move(self, pick, step):
        self.teacher.post(f"{self.teacher.home}edit/", {"move": f"{step} {self.drafted(pick).code}"})

    @rule()
    def publish(self):
        for part in self.teacher.questionnaire.draft.parts:
            if part.is_quiz and not part.keyed:
                self.teacher.submit(f"{self.teacher.home}edit/parts/{part.code}/", kind="survey")
        questionnaire = self.teacher.questionnaire
        before = {code: meaning(question.text) for code, question in questionnaire.definition.by_code.items()}
        changed = [each.code for each in questionnaire.draft.questions if before.get(each.code) != meaning(each.text)]
        assert "Published." in self.teacher.publish(new_meanings=changed).text
        self.open_round()
        self.start(len(self.rounds) - 1, pages=9)

    @precondition(lambda self: len(self.imported) < 300)
    @rule()
    def import_responses(self):
        questions = self.teacher.questionnaire.definition.questions
        leaning = self.rng.integers(2, size=(130, 1)) * 0.6 + self.rng.random((130, len(questions))) * 0.4
        rows = [
            [q.options[int(each * len(q.options))].label for q, each in zip(questions, row, strict=True)]
            for row in leaning
        ]
        if "Responses imported" in self.teacher.import_responses([[q.code for q in questions], *rows]).text:
            self.imported += [{meaning(q.text): label for q, label in zip(questions, row, strict=True)} for row in rows]

    @rule()
    def fit(self):
        job = factories.fit(self.teacher.questionnaire, profiles=(2,), starts=2)
        assert job.status == "done" or "no responses" in job.error

    @precondition(lambda self: self.teacher.questionnaire.stored_models.exists())
    @rule(pick=picks, threshold=st.sampled_from([None, 70]))
    def switch_model(self, pick, threshold):
        stored_models = list(self.teacher.questionnaire.stored_models.order_by("pk"))
        stored = stored_models[pick % len(stored_models)]
        if stored.model.profiles:
            self.teacher.name(stored, "Low", "High")
            if threshold:
                assert "went wrong" not in self.teacher.tune(stored, threshold=threshold).text
        assert self.teacher.post(f"/models/{stored.pk}/use/").status == 200

    def open_round(self):
        self.rounds.append(self.teacher.open_round())

    @rule(pick=picks, pages=st.sampled_from([1, 9]))
    def start(self, pick, pages):
        round_, name = self.rounds[pick % len(self.rounds)], f"Student {len(self.given)}"
        self.given[name] = {}
        self.answer(Student(round_, name=name), round_, name, pages)

    @precondition(lambda self: self.under_way)
    @rule()
    def go_on(self):
        self.answer(*self.under_way.pop(0), pages=9)

    def answer(self, student, round_, name, pages):
        for _ in range(pages):
            choices = {}
            for question in map(round_.definition.by_code.get, student.page.questions):
                option = question.options[self.rng.integers(len(question.options))]
                choices[question.code], self.given[name][meaning(question.text)] = option.code, option.label
            if not student.send("leave" if student.page.is_offer else "next", choices).actions:
                return
        self.under_way.append((student, round_, name))

    @invariant()
    def every_exported_answer_was_given_to_that_question(self):
        codebook = self.teacher.download("codebook")
        meanings = {row["column"]: meaning(row["description"]) for row in codebook if row["kind"]}
        rows = self.teacher.download(labels=True)
        exported = [{meanings[code]: label for code in meanings if (label := read_label(row, code))} for row in rows]
        assert exported[: len(self.imported)] == [
            keep_known(given, row, meanings) for given, row in zip(self.imported, rows, strict=False)
        ]
        named = [(row, found) for row, found in zip(rows, exported, strict=True) if row["name"]]
        assert {row["name"]: found for row, found in named} == {
            row["name"]: keep_known(self.given[row["name"]], row, meanings) for row, _found in named
        }
        assert len(named) == len(self.given)

    @invariant()
    def the_teachers_pages_open(self):
        for address in (self.teacher.home, self.rounds[0].get_absolute_url(), self.rounds[-1].get_absolute_url()):
            assert self.teacher.get(address).status == 200


def read_label(row, code):
    """A mark is told as the label that the bare question had for it."""
    if row[f"{code}__state"] == "marked":
        return {"0": "wrong", "1": "right"}.get(row.get(f"{code}__right"), "marked")
    return row[code]


def keep_known(given, row, meanings):
    """Once a question has lost its key too, it is known only that there was a mark."""
    unkeyed = {meanings[code] for code in meanings if read_label(row, code) == "marked"}
    return {
        number: "marked" if number in unkeyed and label in ("wrong", "right") else label
        for number, label in given.items()
    }


def test_every_exported_answer_is_one_that_was_given(owner):
    run_state_machine_as_test(lambda: School(owner), settings=settings(max_examples=12, stateful_step_count=14))
