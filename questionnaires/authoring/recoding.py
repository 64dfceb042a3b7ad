"""Giving a question and its options other codes, so that its keys, translations and the conditions on it follow."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from ..schema.definition import Condition, Definition, Part, Question
from ..schema.kinds.ticks import join_ticks
from ..schema.overlaying import recode_phrases

Holder = TypeVar("Holder", Part, Question)


def recode_question(definition: Definition, code: str, new_code: str) -> Definition:
    """Its options are numbered from 1."""
    old = definition.by_code[code]
    codes = {option.code: str(number) for number, option in enumerate(old.options, 1)}
    new = replace(old, code=new_code, options=tuple(replace(each, code=codes[each.code]) for each in old.options))
    new = carry_keys(old, new, codes)
    parts = (
        replace(part, questions=tuple(new if each is old else each for each in part.questions))
        for part in definition.parts
    )
    return redirect_references(replace(definition, parts=tuple(parts)), code, new_code, codes)


def redirect_references(definition: Definition, code: str, new_code: str, codes: Mapping[str, str]) -> Definition:
    return recode_phrases(_redirect_conditions(definition, code, new_code, codes), code, new_code, codes)


def _redirect_conditions(definition: Definition, code: str, new_code: str, codes: Mapping[str, str]) -> Definition:
    """An option that is gone stays in the condition without a code, so that it is missed when the draft is saved."""

    def follow(holder: Holder) -> Holder:
        condition = holder.condition
        if condition is None or condition.question != code:
            return holder
        return replace(holder, condition=Condition(new_code, tuple(codes.get(each, "") for each in condition.options)))

    parts = (replace(follow(part), questions=tuple(map(follow, part.questions))) for part in definition.parts)
    return replace(definition, parts=tuple(parts))


def carry_keys(old: Question, new: Question, codes: Mapping[str, str]) -> Question:
    """The old question's keys, for the new one's options. `codes` has the new code of each that is left, and a key
    with an option that is gone goes too."""
    if not old.options:
        return replace(new, key=old.key, also_right=old.also_right)
    keys = [old.kind.chosen(key) for key in old.keys]
    left = [join_ticks(new, [codes[code] for code in key]) for key in keys if set(key) <= codes.keys()]
    return replace(new, key=left[0] if left else "", also_right=tuple(left[1:]))
