"""Builds the demo with the product's own actions, from simulated respondents."""

import numpy as np
from django.db import transaction
from django.utils.crypto import salted_hmac
from scipy.optimize import linear_sum_assignment

from eduform.accounts.models import User
from profiles.catalogue import adopt_model
from profiles.engine.mixture.stopping import Stopping
from profiles.families.mixture import MixtureModel
from profiles.families.protocol import FitOptions, Words
from profiles.models import FitAction
from questionnaires.authoring.presets import preset_labels
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.models import Attempt, Origin, Questionnaire, Round, Sample
from questionnaires.running.rounds import open_round
from questionnaires.schema.definition import Definition, Part, Question, number_options
from questionnaires.schema.responses import ORIGINS, Matrix, Responses

from . import content
from .attempts import simulate_attempt
from .lesson import seed_lesson
from .quiz import seed_quiz
from .school import seed_school

USERNAME = "demo"
RESPONDENTS, CLASS_SIZE = 900, 54
SEED = 2001
SCHOOL_TITLE = "A school year (simulated)"
RISE = 0.6  # standard deviations
OPTIONS = number_options(preset_labels("agreement", "en"))


def demo_password() -> str:
    """Derived from the site's secret key: different on every site, yet printable at each start."""
    return salted_hmac("demo password", USERNAME, algorithm="sha256").hexdigest()[:16]


def seed_demo() -> tuple[User, Round | None]:
    """The demo's teacher and its open round. They are made only if the teacher does not exist."""
    teacher = User.objects.filter(username=USERNAME).first() or _seed()
    rounds = Round.objects.filter(questionnaire__owner=teacher).order_by("pk")
    return teacher, next((round_ for round_ in rounds if round_.is_open), None)


@transaction.atomic
def _seed() -> User:
    teacher = User.objects.create_user(USERNAME, password=demo_password())
    definition = Definition(content.TITLE, tuple(map(_part, content.OUTLINES)), content.INTRODUCTION)
    questionnaire = create_questionnaire(definition, owner_id=teacher.pk)
    rng = np.random.default_rng(SEED)
    simulated = [(answers[:RESPONDENTS], truth[:RESPONDENTS]) for answers, truth in map(_simulate, content.OUTLINES)]
    responses = Responses(
        tuple(question for question in definition.questions if question.modelled),
        np.hstack([answers for answers, _truth in simulated]),
    )
    rows = np.arange(1, RESPONDENTS + 1)
    Sample.pack(responses, rows, name="Simulated students", origins=ORIGINS.index(Origin.SIMULATED)).attach(
        questionnaire
    )
    for outline, part, (answers, truth) in zip(content.OUTLINES, definition.parts, simulated, strict=True):
        # There are names for only so many profiles.
        options = FitOptions(profiles=tuple(range(1, len(outline.archetypes) + 1)))
        stopping = Stopping(aim="both" if outline is content.ADVISED else "profile")
        model = MixtureModel.fit(part.modelled, [responses], options, stopping)
        words = _name(model, outline, answers, truth)
        adopt_model(
            questionnaire, outline.code, model, action=FitAction.FIND, options=options, simulated=True, words=words
        )
    for subscale, (low, middle, high) in content.ADVICE.items():
        questionnaire.advice.create(part=content.ADVISED.code, subscale=subscale, low=low, middle=middle, high=high)
    _simulate_round(questionnaire, responses.questions, rng)
    open_round(questionnaire, name="Try it yourself", named=True)
    seed_quiz(teacher.pk)
    seed_lesson(teacher.pk)
    _simulate_school(questionnaire, rng)
    return teacher


def _simulate_school(original: Questionnaire, rng: np.random.Generator) -> None:
    """One part with its profiles, asked twice. By spring, everyone has risen a little on its first theme."""
    outline = content.OUTLINES[0]
    part, stored = _part(outline), original.stored_models.get(part=outline.code)
    questionnaire = create_questionnaire(Definition(SCHOOL_TITLE, (part,)), owner_id=original.owner_id)
    adopt_model(questionnaire, part.code, stored.model, action=FitAction.UPLOAD, simulated=True, words=stored.words)
    autumn, spring = (
        [_as_answers(part.questions, row) for row in _simulate(outline, rise=rise)[0][RESPONDENTS:]]
        for rise in (0, RISE)
    )
    seed_school(questionnaire, autumn, spring, rng)


def _as_answers(questions: tuple[Question, ...], row: Matrix) -> dict[str, str]:
    return {question.code: question.options[cell].code for question, cell in zip(questions, row, strict=True)}


def _simulate_round(questionnaire: Questionnaire, questions: tuple[Question, ...], rng: np.random.Generator) -> None:
    """A finished round of simulated students, so that the reports have something to show."""
    round_ = open_round(
        questionnaire,
        name="Simulated class",
        simulated=True,
        full_form_percent=20,
        group_size=CLASS_SIZE + 6,
        sealed=True,
    )
    rows = np.hstack([_simulate(outline)[0][RESPONDENTS:] for outline in content.OUTLINES])
    attempts = []
    for number, row in enumerate(rows):
        answers = _as_answers(questions, row)
        answers[content.YEAR.code] = content.YEAR.options[rng.integers(3)].code
        attempts.append(simulate_attempt(round_, number, answers, rng))
    Attempt.objects.bulk_create(attempts)


def _part(outline: content.Outline) -> Part:
    questions = tuple(
        Question(
            f"{theme.lower()}{number}",
            statement.removeprefix("-"),
            OPTIONS,
            subscale=theme,
            reversed=statement.startswith("-"),
        )
        for theme, statements in outline.themes.items()
        for number, statement in enumerate(statements, 1)
    )
    closing = (content.YEAR, content.WISH) if outline is content.OUTLINES[-1] else ()
    return Part(outline.code, outline.title, questions + closing, outline.introduction)


def _simulate(outline: content.Outline, *, rise: float = 0) -> tuple[Matrix, np.ndarray]:
    """Answers, and each row's archetype. People vary around their archetype, as real ones would."""
    rng, rows = np.random.default_rng([SEED, *outline.code.encode()]), RESPONDENTS + CLASS_SIZE
    truth = rng.choice(len(outline.archetypes), rows, p=[each.share for each in outline.archetypes])
    levels = np.array([each.levels for each in outline.archetypes])[truth]
    levels += rng.normal(0, 0.4, levels.shape)
    levels[:, 0] += rise
    columns = [
        (-1 if statement.startswith("-") else 1) * rng.uniform(0.55, 1) * levels[:, theme] + rng.normal(0, 0.25)
        for theme, statements in enumerate(outline.themes.values())
        for statement in statements
    ]
    noise = rng.normal(0, 0.8, (rows, len(columns)))
    leaning = np.column_stack(columns) + (rng.permutation(noise) if rise else noise)
    return np.digitize(leaning, [-1.5, -0.5, 0.3, 1.4]).astype(np.int8), truth


def _name(model: MixtureModel, outline: content.Outline, answers: Matrix, truth: np.ndarray) -> list[Words]:
    """Each profile takes the name of the archetype that it shares most members with."""
    shared = model.fitted.mixture.posterior(answers).T @ np.eye(len(outline.archetypes))[truth]
    matched = [outline.archetypes[index] for index in linear_sum_assignment(shared, maximize=True)[1]]
    return [Words(each.name, each.explanation) for each in matched]
