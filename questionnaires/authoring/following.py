"""What follows from a change to a draft, whether it came from the editor or from a file."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from django.utils.translation import gettext as _

from ..errors import InputError
from ..schema.definition import Definition, Part, PartKind, Question
from .languages.following import follow_translations
from .naming import name_of

Dependent = TypeVar("Dependent", Part, Question)


def follow_edit(before: Definition, after: Definition, notes: list[str]) -> Definition:
    """What the teacher should know of it is added to `notes`."""
    after = _follow_title(before, after)
    after = _map_questions(after, lambda question: _follow_kind(before.by_code.get(question.code), question))
    after = replace(after, parts=tuple(_follow_keys(before.find_part(part.code), part, notes) for part in after.parts))
    after = _ask_deciding_questions(_follow_conditions(before, after, notes), notes)
    return follow_translations(before, after, notes)


def _map_questions(definition: Definition, change: Callable[[Question], Question]) -> Definition:
    parts = (replace(part, questions=tuple(map(change, part.questions))) for part in definition.parts)
    return replace(definition, parts=tuple(parts))


def _follow_title(before: Definition, after: Definition) -> Definition:
    """A first part is named after its questionnaire, and students see the part's title on every page."""
    namesakes = {(part.code, part.title) for part in before.parts if part.title == before.title}
    parts = (replace(part, title=after.title) if (part.code, part.title) in namesakes else part for part in after.parts)
    return replace(after, parts=tuple(parts))


def _follow_kind(old: Question | None, new: Question) -> Question:
    return replace(new, subscale="", reversed=False) if old and old.ordered and not new.ordered else new


def _follow_keys(old: Part | None, part: Part, notes: list[str]) -> Part:
    """A part's first key makes it a quiz, and taking the last one away undoes that."""
    if old and old.keyed and part.is_quiz and part.questions and not part.keyed:
        notes.append(_("“%(part)s” is a survey again: none of its questions is marked.") % {"part": part.title})
        return replace(part, kind=PartKind.SURVEY)
    if part.is_quiz or not part.keyed:
        return part
    if any(question.modelled and not question.key for question in part.questions):
        message = _(
            "“%(part)s” is now a quiz, since it has a question with a right answer. Its subscales are still "
            "scored, but it gets no profiles. To keep those, put that question in a part of its own."
        )
        notes.append(message % {"part": part.title})
    return replace(part, kind=PartKind.QUIZ)


def _follow_conditions(before: Definition, after: Definition, notes: list[str]) -> Definition:
    """A condition is never dropped for the teacher, since that would put its question to everyone."""
    earlier: dict[str, Question] = {}

    def follow(item: Dependent) -> Dependent:
        if item.condition is None:
            return item
        code = item.condition.question
        if code in earlier:
            return _follow_options(item, earlier[code], notes)
        if code in after.by_code:
            message = _("“%(deciding)s” decides whether “%(name)s” is asked, so it must stay before it.")
        else:
            message = _("“%(deciding)s” decides whether “%(name)s” is asked. Take that condition away first.")
        deciding = after.by_code.get(code) or before.by_code.get(code)
        raise InputError(message % {"deciding": name_of(deciding) if deciding else code, "name": name_of(item)})

    parts = []
    for part in after.parts:
        followed, questions = follow(part), []
        for question in part.questions:
            questions.append(follow(question))
            earlier[question.code] = question
        parts.append(replace(followed, questions=tuple(questions)))
    return replace(after, parts=tuple(parts))


def _follow_options(item: Dependent, deciding: Question, notes: list[str]) -> Dependent:
    assert item.condition
    left = tuple(code for code in item.condition.options if code in deciding.positions)
    names = {"deciding": name_of(deciding), "name": name_of(item)}
    if not left:
        message = _(
            "“%(name)s” is asked only after an answer that “%(deciding)s” would no longer have. "
            "Change that condition first."
        )
        raise InputError(message % names)
    if left == item.condition.options:
        return item
    notes.append(_("The condition of “%(name)s” has lost an option that “%(deciding)s” no longer has.") % names)
    return replace(item, condition=replace(item.condition, options=left))


def _ask_deciding_questions(definition: Definition, notes: list[str]) -> Definition:
    conditions = [part.condition for part in definition.parts] + [each.condition for each in definition.questions]
    deciding = {condition.question for condition in conditions if condition}

    def ask(question: Question) -> Question:
        may_be_left_out = (question.modelled or question.key) and not (question.always_ask or question.required)
        if question.code not in deciding or not may_be_left_out:
            return question
        notes.append(_("“%(name)s” is always asked, since a condition depends on it.") % {"name": name_of(question)})
        return replace(question, always_ask=True)

    return _map_questions(definition, ask)
