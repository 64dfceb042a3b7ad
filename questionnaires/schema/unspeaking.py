"""Keeping a row from showing a language that its release withholds."""

from msgspec.structs import replace

from .attempts import AttemptState
from .definition import Definition
from .passages import accepted_lines

WRONG_ANSWER = "(a wrong answer)"


def hide_language(definition: Definition, state: AttemptState) -> AttemptState:
    """A quiz's typed words are the only ones that stay in a row. They give way to others that earn the same."""
    if not definition.translations:
        return state
    neutral = {
        question.code: question.key if question.is_right(answer) else WRONG_ANSWER
        for question in definition.questions
        if accepted_lines(question) and (answer := state.answers.get(question.code))
    }
    return replace(state, answers=state.answers | neutral)
