"""Simulated courses with answers: a survey with profiles, a written answer and a quiz."""

from functools import cache
from itertools import count

import numpy as np

from profiles.catalogue import adopt_model
from profiles.engine.api import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from profiles.models import FitAction
from questionnaires.answering.journey import Journey, Submission
from questionnaires.answering.saving import digest
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.models import Attempt, Sample
from questionnaires.schema.attempts import Action
from questionnaires.schema.definition import Definition, Part, PartKind, Question
from questionnaires.schema.kinds import TEXT
from questionnaires.schema.responses import Responses
from questionnaires.tabulating import catch_up
from tests import factories

HABITS = tuple(Question(f"h{n}", f"Habit {n}", factories.OPTIONS, subscale=("Plan", "Rest")[n % 2]) for n in range(8))
ABOUT = (Question("year", "Year", factories.OPTIONS, background=True), Question("why", "Why?", kind=TEXT))
PARTS = (
    Part("habits", "Habits", HABITS),
    Part("about", "About you", ABOUT),
    Part("quiz", "Quiz", factories.quiz_questions(3), kind=PartKind.QUIZ),
)
EARLIER = Responses(HABITS, factories.low_and_high(8).sample(317, np.random.default_rng(1))[0])


@cache
def habits_model():
    return MixtureModel.fit(HABITS, [EARLIER], FitOptions(profiles=(2,), starts=2), Stopping())


def make_questionnaire(owner):
    questionnaire = create_questionnaire(Definition("Study habits", PARTS), owner_id=owner.pk)
    add_earlier(questionnaire)
    words = [Words("Oak", "Steady and slow."), Words("Reed", "Supple and quick.")]
    adopt_model(questionnaire, "habits", habits_model(), action=FitAction.FIND, words=words)
    return questionnaire


def add_earlier(questionnaire, name="earlier.csv", rows=slice(None)):
    responses = EARLIER.taking(rows)
    Sample.pack(responses, np.arange(len(responses.answers)) + 2, name=name).attach(questionnaire)


def add_students(round_, group, number, *, choice="2", language="", in_full=False, skipping=()):
    """They finish. All that is theirs begins with their group's name. `choice` may be a function of the question."""
    mark = group.name if group else "Nobody"
    round_.groups.add(*[group] if group else [])
    attempts, numbers = [], count(round_.attempts.filter(group=group).count() + 1)
    for _ in range(number):
        own = f"{mark}{next(numbers)}"
        attempt = Attempt(id=digest(f"{round_.name} {own}"), round=round_, revision=1, group=group, language=language)
        attempt.name = f"{own} Name" if round_.named else ""
        if round_.has_class_list:
            seat = _seat(round_, group, own)
            attempt.participant = seat.participant if round_.named else None
        attempts.append(_answer(attempt, own, choice if callable(choice) else lambda code: choice, in_full, skipping))
    Attempt.objects.bulk_create(attempts)
    catch_up(round_)
    return attempts


def _seat(round_, group, own):
    facts = {"name": f"{own} Name", "email": f"{own}@school.example", "group": group}
    participant = round_.questionnaire.participants.get_or_create(student_id=f"{own}-id", defaults=facts)[0]
    return round_.seats.create(participant=participant, group=group, used=True, finished=True)


def _answer(attempt, own, choose, in_full, skipping):
    journey = Journey(attempt)
    journey.begin(in_full=in_full)
    while not attempt.finished_at:
        place = journey.place
        codes = [question.code for question in journey.questions(place)]
        choices = {
            code: "" if code in skipping else f"{own} wrote" if code == "why" else choose(code) for code in codes
        }
        comments = {"year": f"{own} commented"} if "year" in codes else {}
        action = Action.LEAVE if journey.is_offer(place) else Action.NEXT
        journey.submit(Submission(place, action, choices, comments, 5.0, {}))
    return attempt
