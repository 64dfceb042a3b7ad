"""A teacher who saves every download after every event cannot tie a row to fewer than five students."""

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

from eduform.reports.respondents import load_respondents
from profiles.catalogue import adopt_model
from profiles.families.protocol import Words
from profiles.families.theory import theory_model
from profiles.models import FitAction
from profiles.training import usable_attempts
from questionnaires.models import Round, Writing
from questionnaires.running import rounds
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import CHOICE, TEXT
from tests import factories
from tests.student import Student, download

# What a teacher may know of a student without their answers: when they answered, and their background.
KNOWN = ("status", "origin", "seconds", "year", "a__model", "a__afterwards", "a__told_profile_name", "a__seconds")
QUESTIONS = factories.part("a").questions


@pytest.fixture
def short_form(fitted):
    return factories.in_use(fitted).model


def test_no_row_can_be_tied_to_fewer_than_five(owner, short_form):
    class Watching(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.transaction = transaction.atomic()
            self.transaction.__enter__()

        @initialize(has_background=st.booleans(), access=st.sampled_from(["link", "link", "codes"]))
        def open(self, has_background, access):
            extra = [Question("year", "Year", factories.OPTIONS, CHOICE, background=True)] * has_background
            part = factories.Part("a", "A", (*QUESTIONS, *extra, Question("why", "Why?", kind=TEXT)))
            self.questionnaire = factories.create_questionnaire(
                factories.Definition("Q", (part,)), owner_id=owner.user.pk
            )
            self.round = factories.open_round(
                self.questionnaire, named=False, access=access, names=list(map(str, range(90)))
            )
            self.seen, self.finished, self.under_way = {}, 0, []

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
            student.send(choose="1")
            return student

        def finish(self, student, year):
            student.finish(lambda code: year if code == "year" else "1")
            self.finished += 1

        @precondition(lambda self: self.current.is_open and self.finished < 30)
        @rule(years=st.sampled_from(["1", "3", "111", "11111", "111112", "22222"]))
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

        @rule(kind=st.sampled_from(["theory", "short form"]), name=st.sampled_from("AB"))
        def change_profiles(self, kind, name):
            model = short_form
            if kind == "theory":
                model = theory_model(self.questionnaire.definition.parts[0], [{"a1": "1"}, {"a1": "3"}])
            words = [Words(name, ""), Words("Other", "")]
            adopt_model(self.questionnaire, "a", model, action=FitAction.UPLOAD, words=words)

        @rule(action=st.sampled_from(["close", "reopen", "reopen", "release", "release"]))
        def press(self, action):
            owner.post(f"/rounds/{self.round.pk}/{action}/")

        @precondition(lambda self: self.finished >= 6)
        @rule()
        def seal(self):
            rounds.seal_round(self.round)

        @invariant()
        def nobody_stands_out(self):
            has_rows = owner.get(f"/rounds/{self.round.pk}/wide.csv").status_code == 200
            rows = download(owner, self.round, "wide") if has_rows else []
            fresh = [row for row in rows if row["attempt"] not in self.seen]
            alike = Counter(tuple(row.get(column) for column in KNOWN) for row in fresh)
            assert min(alike.values(), default=5) >= 5
            now = {row["attempt"]: [row.get(code) for code in ("a1", "a9", "year", "why")] for row in rows}
            assert {label: now.get(label) for label in self.seen} == self.seen
            self.seen = now
            read = len(load_respondents(self.current)), usable_attempts(self.questionnaire).count()
            comments = download(owner, self.round, "comments") if has_rows else []
            assert (*read, len(comments)) == (len(rows),) * 3
            assert Writing.objects.filter(round=self.round).count() == self.finished

    run_state_machine_as_test(Watching, settings=settings(max_examples=12, stateful_step_count=14))
