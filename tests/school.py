"""Simulated groups, rosters and colleagues."""

from questionnaires.models import Access, Role
from tests import factories
from tests.conftest import signed_in
from tests.student import Student


def add_groups(questionnaire, **sizes):
    """By each group's name. Its participants are called "A student 1" and so on."""
    groups = {name: questionnaire.groups.create(name=name) for name in sizes}
    for name, size in sizes.items():
        for number in range(1, size + 1):
            questionnaire.participants.create(
                name=f"{name} student {number}",
                student_id=f"{name}{number}",
                email=f"{name}{number}@school.example".lower(),
                group=groups[name],
            )
    return groups


def open_for_roster(questionnaire, **settings):
    round_ = factories.open_round(questionnaire, **{"access": Access.CODES} | settings)
    round_.groups.set(questionnaire.groups.all())
    for participant in questionnaire.participants.order_by("pk"):
        round_.seats.get_or_create(participant=participant, defaults={"group": participant.group})
    return round_


def arrive(seat):
    """A student who has pressed Start at their personal link."""
    return Student(seat.round, by=seat.personal_path)


def add_course_teacher(users, questionnaire, *, name="course teacher", role=Role.READER, groups=None, rounds=None):
    client = signed_in(users, name)
    share = questionnaire.shares.create(
        user=client.user, role=role, limits_groups=groups is not None, limits_rounds=rounds is not None
    )
    share.groups.set(groups or ())
    share.rounds.set(rounds or ())
    return client
