"""A teacher who saves every page and download after every event cannot tie a row to fewer than five students."""

import re
from collections import Counter

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from eduform.exports.tables import TABLES
from profiles.catalogue import adopt_model
from profiles.families.protocol import Words
from profiles.families.theory import theory_model
from profiles.models import FitAction
from profiles.training import usable_attempts
from questionnaires.models import Round
from questionnaires.running import rounds
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import CHOICE, TEXT
from tests import factories
from tests.student import Student, download

# What a teacher may know of a student without their answers: when they answered, and their background.
KNOWN = ("status", "origin", "seconds", "year", "a__model", "a__afterwards", "a__told_profile_name", "a__seconds")
QUESTIONS = factories.part("a").questions
PAGES = ["", "report/", "check/", "subscales/", "wording/", "savings/", "compare/?by=year", "answers/why/"]
PAGES += ["comments/a1/", "students/", "members/?by=year", *(f"{table}.csv" for table in TABLES)]
# These follow every event, and hold no answers: the round's link and state, its counts, messages and forms' tokens.
LIVE = [
    r'<section class="card">\s*<div class="invite">.*?</section>',
    r'<section class="card">\s*<h2>(Only counts|\d+ finished student).*?</section>',
    r'<dl class="figures">\s*(<div><dt>(Response rate|Finished|Unfinished)<.*?</div>\s*)+',
    r'<p class="notice">These are the answers of \d+ of the \d+ who finished.*?</p>',
    r'<span class="tag[^>]*>(Open|Closed)<',
    r'<p class="notice \w*" role="status">.*?</p>',
    r'<p class="notice">These are the answers of \d+ of the \d+ who finished\..*?</p>',
    r'value="\w{64}"',
]


class Watching(RuleBasedStateMachine):
    def __init__(self, teacher, short_form):
        super().__init__()
        self.teacher, self.short_form = teacher, short_form
        self.transaction = transaction.atomic()
        self.transaction.__enter__()

    @initialize(has_background=st.booleans(), access=st.sampled_from(["link", "link", "codes"]))
    def open(self, has_background, access):
        extra = [Question("year", "Year", factories.OPTIONS, CHOICE, background=True)] * has_background
        part = factories.Part("a", "A", (*QUESTIONS, *extra, Question("why", "Why?", kind=TEXT)))
        definition = factories.Definition("Q", (part,))
        self.questionnaire = factories.create_questionnaire(definition, owner_id=self.teacher.user.pk)
        self.round = factories.open_round(
            self.questionnaire, named=False, access=access, names=list(map(str, range(90)))
        )
        self.rows, self.pages, self.finished, self.under_way, self.codes = {}, None, 0, [], []

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)
        factories.forget_cached_rows()

    @property
    def current(self):
        return Round.objects.get(pk=self.round.pk)

    def start(self):
        seat = self.round.seats.filter(used=False).first()
        student = Student(self.round, code=seat.code if seat else "")
        student.code = re.search(r"<code>(.*?)</code>", student.page.html)[1]
        student.send(choose="1", comments={student.page.questions[0]: f"Comment {self.finished}"})
        return student

    def finish(self, student, year):
        self.finished += 1
        own = {"year": year, "why": f"Reason {self.finished}"}
        student.finish(lambda code: own.get(code, str(1 + self.finished % 2 * 2)))
        self.codes.append(student.code)

    @precondition(lambda self: self.current.is_open and self.finished < 30)
    @rule(years=st.sampled_from(["1", "3", "111", "11111", "111112", "22222", "1111122222"]))
    def answer(self, years):
        for year in years:
            self.finish(self.start(), year)

    @precondition(lambda self: self.current.is_open)
    @rule()
    def begin(self):
        self.under_way.append(self.start())

    @precondition(lambda self: self.under_way and self.current.takes_answers)
    @rule()
    def come_back(self):
        self.finish(self.under_way.pop(), "2")

    @precondition(lambda self: self.codes)
    @rule(which=st.sampled_from([0, -1]))
    def delete(self, which):
        self.teacher.post(
            f"/rounds/{self.round.pk}/delete-attempt/", {"code": self.codes.pop(which), "confirmed": "yes"}
        )

    @rule(kind=st.sampled_from(["theory", "short form"]), name=st.sampled_from("AB"))
    def change_profiles(self, kind, name):
        model = self.short_form
        if kind == "theory":
            model = theory_model(self.questionnaire.definition.parts[0], [{"a1": "1"}, {"a1": "3"}])
        adopt_model(
            self.questionnaire, "a", model, action=FitAction.UPLOAD, words=[Words(name, ""), Words("Other", "")]
        )
        self.pages = None

    @rule(action=st.sampled_from(["close", "reopen", "reopen", "release", "release"]))
    def press(self, action):
        self.teacher.post(f"/rounds/{self.round.pk}/{action}/", {"confirmed": ""})

    @precondition(lambda self: self.finished >= 6)
    @rule()
    def seal(self):
        rounds.seal_round(self.round)

    def save_page(self, path):
        response = self.teacher.get(f"/rounds/{self.round.pk}/{path}")
        text = response.getvalue().decode()
        return " ".join(re.sub("|".join(LIVE), "", text, flags=re.DOTALL).split())

    @invariant()
    def nobody_stands_out(self):
        has_rows = self.teacher.get(f"/rounds/{self.round.pk}/wide.csv").status_code == 200
        rows = download(self.teacher, self.round, "wide") if has_rows else []
        fresh = [row for row in rows if row["attempt"] not in self.rows]
        alike = Counter(tuple(row.get(column) for column in KNOWN) for row in fresh)
        assert min(alike.values(), default=5) >= 5, "a new row stands out"
        now = {row["attempt"]: [row.get(code) for code in ("a1", "a9", "year", "why")] for row in rows}
        assert {label: now.get(label) for label in self.rows} == self.rows, "a shown row has changed"
        assert usable_attempts(self.questionnaire).count() == len(rows), "a fit reads other rows"

        pages = {path: self.save_page(path) for path in PAGES}
        for path in PAGES if self.pages and not fresh else ():
            assert pages[path] == self.pages[path], f"/{path} has changed without a release"
        self.rows, self.pages = now, pages


@pytest.fixture
def short_form(fitted):
    return factories.in_use(fitted).model


def test_no_row_can_be_tied_to_fewer_than_five(owner, short_form):
    run_state_machine_as_test(
        lambda: Watching(owner, short_form),
        settings=settings(max_examples=10, stateful_step_count=14, phases=["generate"]),
    )


@pytest.mark.parametrize(
    ("guard", "leak", "finding"),
    [
        ("questionnaires.anonymity.SMALLEST_GROUP", 1, "stands out"),
        ("questionnaires.anonymity.make_safe", lambda _definition, states: states, "stands out"),
        ("questionnaires.running.rounds.check_deletable", lambda _attempt: None, "shown row has changed"),
        ("eduform.reports.writings.rows_in_view", lambda round_: round_.attempts.all(), "without a release"),
        ("eduform.teaching.rounds.rows_in_view", lambda round_: round_.attempts.all(), "without a release"),
    ],
)
def test_the_watching_teacher_finds_a_planted_leak(owner, monkeypatch, guard, leak, finding):
    def watch():
        machine = Watching(owner, None)
        try:
            machine.open(has_background=True, access="link")
            for step, argument in steps:
                step(machine, argument)
                machine.nobody_stands_out()
        finally:
            machine.teardown()

    release = (Watching.press, "release")
    steps = [(Watching.answer, "1111211111"), release, (Watching.answer, "1"), release, (Watching.delete, 0)]
    monkeypatch.setattr(guard, leak)
    with pytest.raises(AssertionError, match=finding):
        watch()
