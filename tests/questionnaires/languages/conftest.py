import pytest

from questionnaires.schema.definition import Option, Question
from questionnaires.schema.kinds import CHOICE, SHORT
from tests import factories
from tests.translator import Translator


@pytest.fixture
def translator(owner):
    """Of two statements on one scale and in one subscale, with Finnish added and nothing translated."""
    questions = (Question(f"q{n}", f"Statement {n}", factories.OPTIONS, subscale="Drive") for n in (1, 2))
    translator = Translator(owner, factories.with_questions(owner.user, *questions))
    translator.add("fi")
    return translator


@pytest.fixture
def quizmaster(owner):
    """Of a quiz that is published in English and Finnish."""
    options = (Option("1", "Cat", "It purrs"), Option("2", "Dog"), Option("3", "Eel"))
    questions = (
        Question("pet", "Which barks?", options, CHOICE, key="2", shuffled=True, explanation="Woof", skills=("Pets",)),
        Question("city", "Capital of France?", kind=SHORT, key="Paris"),
    )
    translator = Translator(owner, factories.with_questions(owner.user, *questions))
    translator.add("fi")
    translator.translate("fi", {"Paris": "Pariisi\r\n\r\n Pariisin  kaupunki"})
    translator.translate_all("fi")
    translator.publish()
    return translator
