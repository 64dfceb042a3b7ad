"""Quiz questions' keys, and Moodle's Aiken format."""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..schema.definition import Option, Question, fold, number_options
from ..schema.kinds import CHOICE
from ..translating import gettext as _

OPTION = re.compile(r"([A-Za-z])[.)]\s+(.+)")
ANSWER = re.compile(r"answer\s*:\s*(.*)", re.IGNORECASE)


def find_key(text: str, options: Sequence[Option]) -> str:
    """The right option's code, from its label, its code or its letter."""
    # Options may differ only in case, as Co and CO do.
    if exact := next((option.code for option in options if option.label == text), None):
        return exact
    letters = {chr(ord("a") + position): option.code for position, option in enumerate(options)}
    names = letters | {fold(o.code): o.code for o in options} | {fold(o.label): o.code for o in options}
    if fold(text) not in names:
        raise InputError(_("The key “%(key)s” is none of the options.") % {"key": text})
    return names[fold(text)]


def is_aiken(lines: Sequence[str]) -> bool:
    return any(map(ANSWER.fullmatch, lines)) and any(map(OPTION.fullmatch, lines))


def read_aiken(lines: Sequence[str]) -> list[Question]:
    """The questions have no codes yet."""
    questions, text, labels = [], list[str](), list[str]()
    for line in lines:
        option, answer = OPTION.fullmatch(line), ANSWER.fullmatch(line)
        if option and text and option[1].lower() == chr(ord("a") + len(labels)):
            labels.append(option[2])
        elif answer and len(labels) > 1:
            questions.append(_question(text, labels, answer[1].strip(".) ").lower()))
            text, labels = [], []
        elif labels or answer:
            raise _unfinished(text or [line])
        else:
            text.append(line)
    if text:
        raise _unfinished(text)
    return questions


def _question(text: list[str], labels: list[str], letter: str) -> Question:
    if len(letter) != 1 or not 0 <= ord(letter) - ord("a") < len(labels):
        raise _unfinished(text)
    return Question("", "\n".join(text), number_options(labels), CHOICE, key=str(ord(letter) - ord("a") + 1))


def _unfinished(text: list[str]) -> InputError:
    message = _(
        "“%(text)s” needs options lettered A, B and so on, and then a line such as “ANSWER: A” with one of them."
    )
    return InputError(message % {"text": text[0][:60]})
