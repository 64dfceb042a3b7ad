"""A key is not part of what was asked, so a later version's keys mark an earlier one's answers."""

from dataclasses import replace

from .definition import Definition, Question
from .overlaying import follow_marking

MARKING_FIELDS = ("key", "also_right", "tolerance", "case_matters", "points", "explanation", "skills")


def correct_keys(asked: Definition, later: Definition) -> Definition:
    parts = (
        replace(part, questions=tuple(correct_key(each, later.by_code.get(each.code)) for each in part.questions))
        for part in asked.parts
    )
    return follow_marking(replace(asked, parts=tuple(parts)), later)


def correct_key(asked: Question, later: Question | None) -> Question:
    """A question that was asked as an opinion is not marked afterwards. One that has lost its key is left out, and
    so is one whose right answer could not be given, as when it lies outside the range that was allowed."""
    if later is None or not asked.key or not answered_alike(asked, later):
        return asked
    keys = [key for key in later.keys if asked.kind.is_key(asked, key)]
    if not keys:
        return replace(asked, points=0)
    feedback = {option.code: option.feedback for option in later.options}
    options = tuple(replace(option, feedback=feedback.get(option.code, "")) for option in asked.options)
    marked = replace(asked, **{name: getattr(later, name) for name in MARKING_FIELDS})
    return replace(marked, options=options, key=keys[0], also_right=tuple(keys[1:]))


def answered_alike(one: Question, other: Question) -> bool:
    """A scale and a choice store their answers in the same way."""
    return one.kind == other.kind or (one.picks_one and other.picks_one)


def marked_alike(one: Question, other: Question) -> bool:
    """Whether every answer earns the same from both."""
    if not (one.is_marked or other.is_marked):
        return True
    accept_the_same = one.marking == other.marking and set(one.translated_keys) == set(other.translated_keys)
    return accept_the_same and one.points == other.points


def list_corrected(before: Definition, after: Definition) -> list[Question]:
    """Of the same questions under two sets of keys, those that earn other marks, as they are after."""
    return [new for old, new in zip(before.questions, after.questions, strict=True) if not marked_alike(old, new)]
