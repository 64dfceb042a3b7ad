import pytest

from questionnaires.schema.definition import Question
from tests import factories
from tests.roster import Registrar


@pytest.fixture
def questionnaire(owner):
    return factories.with_questions(owner.user, Question("x", "X", factories.OPTIONS))


@pytest.fixture
def office(owner, questionnaire):
    return Registrar(owner, questionnaire)


@pytest.fixture
def school(office):
    office.load("name,id,email,group\nAda,011,ada@x.example,Art\nBo,012,bo@x.example,Art\nCy,013,cy@x.example,Maths")
    return office
