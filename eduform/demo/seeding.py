"""Builds the demo with the product's own actions, from simulated respondents."""

import numpy as np
from django.db import transaction
from django.utils.crypto import salted_hmac
from scipy.optimize import linear_sum_assignment

from eduform.accounts.models import User
from profiles.fitting import run_fit, start_fit
from profiles.model import FitOptions
from profiles.models import StoredModel
from profiles.naming import name_profiles
from questionnaires.authoring.publishing import create_questionnaire
from questionnaires.definition import Definition, Option, Part, Question
from questionnaires.models import Origin, Round, Sample
from questionnaires.responses import Matrix, Responses
from questionnaires.running.rounds import open_round

from . import content

USERNAME = "demo"
RESPONDENTS = 900
SEED = 2001
OPTIONS = tuple(Option(str(number), label) for number, label in enumerate(content.LABELS, 1))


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
    simulated = [_simulate(outline, rng) for outline in content.OUTLINES]
    responses = Responses(definition.questions, np.hstack([answers for answers, _truth in simulated]))
    rows = np.arange(1, RESPONDENTS + 1)
    Sample.pack(responses, rows, questionnaire=questionnaire, name="Simulated students", origin=Origin.SIMULATED).save()
    for outline, (answers, truth) in zip(content.OUTLINES, simulated, strict=True):
        # There are names for only so many profiles.
        options = FitOptions(profiles=tuple(range(1, len(outline.archetypes) + 1)))
        run_fit(start_fit(questionnaire, options, part=outline.code).pk)
        _name(questionnaire.stored_models.get(part=outline.code), outline, answers, truth)
    open_round(questionnaire, name="Try it yourself")
    return teacher


def _part(outline: content.Outline) -> Part:
    questions = tuple(
        Question(f"{theme.lower()}{number}", statement.removeprefix("-"), OPTIONS, subscale=theme)
        for theme, statements in outline.themes.items()
        for number, statement in enumerate(statements, 1)
    )
    return Part(outline.code, outline.title, questions, outline.introduction)


def _simulate(outline: content.Outline, rng: np.random.Generator) -> tuple[Matrix, np.ndarray]:
    """Answers, and each row's archetype. People vary around their archetype, as real ones would."""
    truth = rng.choice(len(outline.archetypes), RESPONDENTS, p=[each.share for each in outline.archetypes])
    levels = np.array([each.levels for each in outline.archetypes])[truth]
    levels += rng.normal(0, 0.4, levels.shape)
    columns = [
        (-1 if statement.startswith("-") else 1) * rng.uniform(0.55, 1) * levels[:, theme] + rng.normal(0, 0.25)
        for theme, statements in enumerate(outline.themes.values())
        for statement in statements
    ]
    leaning = np.column_stack(columns) + rng.normal(0, 0.8, (RESPONDENTS, len(columns)))
    return np.digitize(leaning, [-1.5, -0.5, 0.3, 1.4]).astype(np.int8), truth


def _name(stored: StoredModel, outline: content.Outline, answers: Matrix, truth: np.ndarray) -> None:
    """Each profile takes the name of the archetype that it shares most members with."""
    shared = stored.model.mixture.posterior(answers).T @ np.eye(len(outline.archetypes))[truth]
    matched = [outline.archetypes[index] for index in linear_sum_assignment(shared, maximize=True)[1]]
    name_profiles(stored, [{"name": each.name, "explanation": each.explanation} for each in matched])
