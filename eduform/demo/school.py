"""A small simulated school: a roster in three groups, followed from autumn to spring."""

from collections.abc import Mapping, Sequence

import numpy as np

from questionnaires.models import Access, Attempt, Invited, Questionnaire
from questionnaires.running.rounds import open_round, seal_round

from .attempts import simulate_attempt

GROUPS = ("Biology", "History", "Mathematics")
Answers = Sequence[Mapping[str, str]]  # each student's


def seed_school(questionnaire: Questionnaire, autumn: Answers, spring: Answers, rng: np.random.Generator) -> None:
    groups = [questionnaire.groups.create(name=name) for name in GROUPS]
    for number in range(len(autumn)):
        name, group = f"Simulated student {number + 1}", groups[number % len(groups)]
        questionnaire.participants.create(name=name, student_id=str(1001 + number), group=group)
    for name, answers in (("Autumn", autumn), ("Spring", spring)):
        round_ = open_round(
            questionnaire, name=name, named=True, access=Access.CODES, invited=Invited.EVERYONE, simulated=True
        )
        attempts = []
        for number, seat in enumerate(round_.seats.all()):
            attempt = simulate_attempt(round_, number, answers[number], rng)
            attempt.participant_id, attempt.group_id = seat.participant_id, seat.group_id
            attempts.append(attempt)
        Attempt.objects.bulk_create(attempts)
        round_.seats.update(used=True, finished=True)
        seal_round(round_)
