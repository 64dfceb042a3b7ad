"""Groups, languages, personal links, launches, reminders and completions tie no person to an anonymous row."""

import re
from collections import Counter
from dataclasses import dataclass

import pytest
from django.apps import apps
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from eduform.lti.models import Platform, ToolKey
from eduform.lti.scores import COMPLETED
from questionnaires.answering.saving import digest
from questionnaires.codes import read_code
from questionnaires.models import Attempt, Role, Round, Tabulation, Writing
from questionnaires.schema.definition import Question
from questionnaires.schema.kinds import CHOICE, TEXT
from tests import factories, launching, school
from tests.lms import Person, private_key, running_lms, signer
from tests.questionnaires.mailing.office import Office, let_pass
from tests.roster import Registrar
from tests.smtp import running_smtp
from tests.student import Student, download
from tests.translator import Translator

QUESTIONS = (
    *factories.part("q", 12).questions,
    Question("year", "Year", factories.OPTIONS, CHOICE, background=True),
    Question("why", "Why?", kind=TEXT),
)
SIZES = {"A": 12, "B": 6, "C": 2}
# What a teacher may know of a student without their answers.
KNOWN = ("status", "origin", "seconds", "group", "language", "year")
WAYS = st.sampled_from(["personal link", "code", "launch"])


@dataclass
class World:
    owner: object
    course_teacher: object  # of group A, with its students' links
    round: Round
    lms: object
    activity: object
    smtp: object


@pytest.fixture
def world(owner, django_user_model, tmp_path, settings, monkeypatch):
    questionnaire = factories.with_questions(owner.user, *QUESTIONS)
    translator = Translator(owner, questionnaire)
    translator.add("fi")
    translator.translate_all("fi")
    translator.publish()
    questionnaire = translator.questionnaire
    groups = school.add_groups(questionnaire, **SIZES)
    round_ = school.open_for_roster(questionnaire, named=False)
    teacher = school.add_course_teacher(django_user_model, questionnaire, role=Role.EDITOR, groups=[groups["A"]])
    ToolKey.objects.create(kid="tool", private=private_key("tool"))
    with running_lms("http://testserver", signer("tool").key.key.public_key()) as lms, running_smtp(tmp_path) as smtp:
        smtp.serve(settings, monkeypatch)
        Platform.objects.create(**lms.details)
        lms.add_course("bio", "Biology", launching.TEACHER)
        activity = launching.pick(lms, owner, round_, group=groups["A"].pk)
        yield World(owner, teacher, round_, lms, activity, smtp)


class WatchingASchool(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world, self.round, self.path = world, world.round, f"/rounds/{world.round.pk}/"
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        world.activity.scores.clear()
        world.smtp.messages.clear()
        self.waiting = list(self.round.seats.select_related("participant", "group"))
        self.under_way, self.finished, self.secrets, self.rows = [], 0, [], {}

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    @property
    def is_open(self):
        return Round.objects.get(pk=self.round.pk).is_open

    def start(self, group, way, language):
        if (seat := next((each for each in self.waiting if each.group.name == group), None)) is None:
            return None
        self.waiting.remove(seat)
        seat.refresh_from_db()
        if way == "launch":
            person = Person(f"user {seat.pk}", student_id=seat.participant.student_id, locale=language)
            student = launching.Visitor(self.world.lms, person, self.world.activity)
            student.start()
        else:
            link = seat.personal_path if way == "personal link" else self.round.student_path
            student = Student(self.round, by=f"{link}?language={language}", code=seat.code)
        token = student.page.address.split("/")[2]
        self.secrets += [token, digest(token)[:12], read_code(re.search(r"<code>(.*?)</code>", student.page.html)[1])]
        assert f'lang="{language}"' in student.page.html
        student.send(choose="1")
        return student

    def finish(self, student, year):
        self.finished += 1
        student.finish(lambda code: {"year": year, "why": f"Reason {self.finished}"}.get(code, "2"))

    @precondition(lambda self: self.is_open)
    @rule(
        groups=st.sampled_from(["A", "C", "AAAAA", "AAAAAAC", "BBBBB", "AAAAAAABBBBBBCC"]),
        way=WAYS,
        finnish=st.sampled_from([0, 1, 5]),
        first_years=st.sampled_from([0, 1, 6]),
    )
    def answer(self, groups, way, finnish, first_years):
        for number, group in enumerate(groups):
            if student := self.start(group, way, "fi" if number < finnish else "en"):
                self.finish(student, "1" if number < first_years else "2")

    @precondition(lambda self: self.is_open)
    @rule(group=st.sampled_from("AB"), way=WAYS)
    def begin(self, group, way):
        self.under_way += filter(None, [self.start(group, way, "en")])

    @precondition(lambda self: self.under_way and self.is_open)
    @rule()
    def come_back(self):
        self.finish(self.under_way.pop(), "2")

    @rule(kind=st.sampled_from(["invitations", "reminders"]))
    def mail(self, kind):
        let_pass(days=2)
        Office(self.world.owner, self.round).send(kind)

    @rule()
    def send_completions(self):
        Platform.objects.update(batch_hour=None)
        launching.work()

    @rule(action=st.sampled_from(["move", "erase"]))
    def single_out(self, action):
        """Someone who has finished, to see what changes with them."""
        if (seat := self.round.seats.filter(finished=True).first()) is None:
            return
        if action == "erase":
            self.world.owner.post(f"/participants/{seat.participant_id}/erase/", {"confirmed": ""})
        else:
            other = self.round.groups.exclude(pk=seat.group_id).last()
            details = {"name": seat.participant.name, "group_id": other.pk}
            Registrar(self.world.owner, self.round.questionnaire).correct(seat.participant.name, **details)

    @precondition(lambda self: self.finished >= 5)
    @rule()
    def seal(self):
        self.world.owner.post(f"{self.path}seal/", {"confirmed": ""})

    def read(self, client, table):
        has_rows = client.get(f"{self.path}{table}.csv").status_code == 200
        return download(client, self.round, table) if has_rows else []

    @invariant()
    def nobody_stands_out(self):
        rows = self.read(self.world.owner, "wide")
        assert not (rows and self.is_open), "rows are shown while the teacher sees who answers"
        assert min(Counter(tuple(row[name] for name in KNOWN) for row in rows).values(), default=5) >= 5, "stands out"
        assert not any(row.get(name) for row in rows for name in ("name", "student_id", "participant"))
        now = {row["attempt"]: row for row in rows}
        assert {label: now.get(label) for label in self.rows} == self.rows, "a shown row has changed"
        self.rows = now

        own = self.read(self.world.course_teacher, "wide")
        assert [row["attempt"] for row in own] == [row["attempt"] for row in rows if row["group"] == "A"]
        texts = self.read(self.world.owner, "comments")
        assert min(Counter((row["group"], row.get("language")) for row in texts).values(), default=5) >= 5
        assert len(self.read(self.world.course_teacher, "comments")) == len(own)

    @invariant()
    def nothing_of_a_person_leads_to_an_attempt(self):
        for seat in self.round.seats.filter(used=True):
            assert not Student().get(seat.personal_path).questions, "a teacher's link opens answers"
        assert not self.round.seats.filter(finished=True).exclude(way_back="").exists(), "a link outlasts the finish"
        ties = set(self.round.attempts.finished().values_list("participant", "name", "receipt"))
        assert ties <= {(None, "", None)}, "a link outlasts the finish"

        scores = self.world.activity.scores
        assert all(score.keys() == {*COMPLETED, "userId", "timestamp"} for score in scores)
        assert all(COMPLETED.items() <= score.items() for score in scores)
        tables = [model for model in apps.get_models() if model not in (Attempt, Tabulation, Writing)]
        elsewhere = [scores, [message.text for message in self.world.smtp.messages]]
        elsewhere += [list(model._base_manager.values_list()) for model in tables]
        text = str(elsewhere)
        assert [secret for secret in self.secrets if secret in text] == []


def test_no_person_can_be_tied_to_a_row(world):
    run_state_machine_as_test(
        lambda: WatchingASchool(world), settings=settings(max_examples=8, stateful_step_count=12, phases=["generate"])
    )


def watch_a_whole_round(world):
    machine = WatchingASchool(world)
    steps = [
        lambda: machine.begin("A", "launch"),
        lambda: machine.answer("AAAAAAAAAAA", "launch", finnish=5, first_years=0),
        lambda: machine.mail("reminders"),
        lambda: machine.answer("BBBBBBC", "personal link", finnish=1, first_years=1),
        machine.send_completions,
        lambda: machine.single_out("move"),
        machine.seal,
        lambda: machine.single_out("erase"),
    ]
    try:
        for step in steps:
            step()
            machine.nobody_stands_out()
            machine.nothing_of_a_person_leads_to_an_attempt()
        return machine.rows.values()
    finally:
        machine.teardown()


def test_a_small_group_costs_the_others_only_a_few_rows(world):
    assert Counter(row["group"] for row in watch_a_whole_round(world)) == {"A": 7, "B": 6, "": 5}
    assert (len(world.activity.scores), len(world.smtp.messages)) == (11, 9)


def keep_the_link(attempt, _token):
    attempt.round.seats.filter(used=True).update(finished=True)


@pytest.mark.parametrize(
    ("guard", "leak", "finding"),
    [
        ("questionnaires.schema.dividing.SMALLEST_GROUP", 1, "stands out"),
        ("questionnaires.answering.starting.Arrival.leads_back", lambda self, _round: bool(self.seat), "opens answers"),
        ("questionnaires.answering.saving.finish_seat", keep_the_link, "outlasts the finish"),
    ],
)
def test_the_watching_school_finds_a_planted_leak(world, monkeypatch, guard, leak, finding):
    monkeypatch.setattr(guard, leak)
    with pytest.raises(AssertionError, match=finding):
        watch_a_whole_round(world)
