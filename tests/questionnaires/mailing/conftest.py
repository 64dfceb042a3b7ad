import pytest

from tests import factories, school
from tests.questionnaires.mailing.office import Office
from tests.smtp import running_smtp


@pytest.fixture
def smtp(tmp_path, settings, monkeypatch):
    with running_smtp(tmp_path) as server:
        server.serve(settings, monkeypatch)
        yield server


@pytest.fixture
def questionnaire(owner):
    return factories.with_questions(owner.user, *factories.part("q", 2).questions)


@pytest.fixture
def groups(questionnaire):
    return school.add_groups(questionnaire, A=2, B=1)


@pytest.fixture
def office(owner, questionnaire, groups):
    return Office(owner, school.open_for_roster(questionnaire))
