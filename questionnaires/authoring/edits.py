"""Changing what a draft's title page, a part, a question or a grid says."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from ..errors import InputError
from ..schema.definition import Definition, Part, PartKind, Question, fold, split_into_grids
from ..schema.numbers import numbers_in_codes
from .drafts import Conflict, Draft, Grid, expect
from .recoding import recode_question, redirect_references


def edit_details(draft: Draft, seen: str, *, title: str, introduction: str, language: str) -> None:
    expect(draft.definition, seen)
    draft.definition = replace(draft.definition, title=title, introduction=introduction, language=language)


def edit_part(draft: Draft, code: str, seen: str, **changes: Any) -> None:
    expect(part := draft.part(code), seen)
    if part.keyed and changes.get("kind") == PartKind.SURVEY:
        message = _("“%(part)s” has questions with a right answer, so it cannot be a survey. Move them first.")
        raise InputError(message % {"part": part.title})
    draft.swap_part(code, replace(part, **changes))


def delete_part(draft: Draft, code: str, seen: str) -> None:
    expect(draft.part(code), seen, deep=True)
    draft.swap_part(code)


def edit_question(draft: Draft, code: str, seen: str, question: Question) -> None:
    expect(old := draft.question(code), seen)
    if question.code != code and {fold(code), fold(question.code)} & draft.published_codes:
        raise InputError(_("A code that has been published cannot be changed or used again."))
    if fold(question.code) != fold(code) and fold(question.code) in map(fold, draft.definition.by_code):
        raise InputError(_("The code “%(code)s” is used twice.") % {"code": question.code})
    draft.swap_question(code, question)
    kept = {each: each for each in question.positions}
    draft.definition = redirect_references(draft.definition, code, question.code, kept)
    takes_over_marks = old.awaits_options and bool(question.key)
    if takes_over_marks or _is_new_scale_out_of_order(draft, [old], question):
        draft.definition = recode_question(draft.definition, question.code, question.code)


def reword_question(draft: Draft, code: str, *, was: str, text: str) -> None:
    question = draft.question(code)
    if question.text.split() not in (was.split(), text.split()):
        raise Conflict(question)
    draft.swap_question(code, replace(question, text=text))


def delete_question(draft: Draft, code: str, seen: str) -> None:
    expect(draft.question(code), seen)
    draft.swap_question(code)


def group_rows(part: Part) -> list[Grid]:
    """Its questions in order: each grid's rows together, and every other one alone."""
    return list(map(tuple, split_into_grids(part.questions)))


def find_grid(definition: Definition, code: str) -> Grid | None:
    """The one that has this question as a row."""
    grids = (rows for part in definition.parts if code in part.by_code for rows in group_rows(part) if rows[0].stem)
    return next((rows for rows in grids if any(row.code == code for row in rows)), None)


def edit_grid(draft: Draft, code: str, seen: str, rows: Sequence[Question]) -> None:
    """New rows come last, and have no codes yet."""
    if (old := find_grid(draft.definition, code)) is None:
        raise Conflict(None)
    expect(old, seen)
    codes = [*(row.code for row in old), *draft.new_codes("q", len(rows) - len(old))]
    coded = [replace(row, code=each) for row, each in zip(rows, codes, strict=True)]
    draft.map_questions(lambda each: coded if each.code == codes[0] else [] if each.code in codes else [each])
    if _is_new_scale_out_of_order(draft, old, coded[0]):
        for each in codes:
            draft.definition = recode_question(draft.definition, each, each)


def _is_new_scale_out_of_order(draft: Draft, old: Sequence[Question], new: Question) -> bool:
    """A scale's codes are its values in downloads, so they count up for as long as no answer can refer to them."""
    is_rearranged = (old[0].positions, old[0].ordered) != (new.positions, new.ordered)
    if not (new.ordered and is_rearranged) or numbers_in_codes(list(new.positions)):
        return False
    return not any(fold(question.code) in draft.published_codes for question in old)
