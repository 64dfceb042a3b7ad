"""Editing a questionnaire's draft.

Each edit is applied to the draft as it is now, under a lock, so colleagues who edit different things
both succeed. An edit of something that has changed since it was shown is refused with a Conflict.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from ..errors import InputError
from ..models import Questionnaire
from ..schema.checking import check_definition
from ..schema.definition import Definition, Part, PartKind, Question, fold
from ..schema.plain import to_data
from ..schema.upgrades import write_definition

Item = Definition | Part | Question


class Conflict(InputError):
    def __init__(self, current: Item | None) -> None:
        self.current = current
        super().__init__(
            _("Someone else has just changed this. Compare their version with yours, and save again to replace it.")
            if current
            else _("Someone else has just deleted this.")
        )


def fingerprint(item: Item, *, deep: bool = False) -> str:
    """Of the item's own fields or, `deep`, of what it holds too."""
    own = {name: value for name, value in to_data(item).items() if deep or name not in ("parts", "questions")}
    return hashlib.sha256(repr(own).encode()).hexdigest()[:16]


@dataclass
class Draft:
    questionnaire: Questionnaire
    definition: Definition
    notes: list[str] = field(default_factory=list)  # what followed from the edit, for the teacher

    @cached_property
    def published_codes(self) -> set[str]:
        """Every code that any version has, and so that answers or models may be bound to. They are folded."""
        versions = self.questionnaire.versions.defer("content")
        return {code for version in versions for code in version.definition.codes}

    def reuses_code(self, question: Question) -> bool:
        """Whether its code was last published for another question. One that comes back as it was is no other."""
        for version in self.questionnaire.versions.defer("content").order_by("-number"):
            if earlier := version.definition.by_code.get(question.code):
                return (earlier.text, earlier.options) != (question.text, question.options)
        return fold(question.code) in self.published_codes

    def successor_code(self, code: str) -> str:
        """For a question that takes the place of another: Q1.v2 for Q1."""
        taken = self.published_codes | self.definition.codes
        candidates = (f"{code_stem(code)}.v{number}" for number in count(2))
        return next(candidate for candidate in candidates if fold(candidate) not in taken)

    def new_codes(self, prefix: str, wanted: int) -> list[str]:
        taken, codes = self.published_codes | self.definition.codes, list[str]()
        while len(codes) < wanted:
            self.questionnaire.codes_given += 1
            codes += {f"{prefix}{self.questionnaire.codes_given}"} - taken
        return codes

    def part(self, code: str) -> Part:
        if found := self.definition.find_part(code):
            return found
        raise Conflict(None)

    def question(self, code: str) -> Question:
        if code in self.definition.by_code:
            return self.definition.by_code[code]
        raise Conflict(None)

    def set_parts(self, parts: Sequence[Part]) -> None:
        self.definition = replace(self.definition, parts=tuple(parts))

    def swap_part(self, code: str, *parts: Part) -> None:
        self.set_parts([new for old in self.definition.parts for new in (parts if old.code == code else [old])])

    def swap_question(self, code: str, *questions: Question) -> None:
        self.map_questions(lambda old: questions if old.code == code else [old])

    def map_questions(self, change: Callable[[Question], Sequence[Question]]) -> None:
        parts = self.definition.parts
        self.set_parts([replace(p, questions=tuple(new for old in p.questions for new in change(old))) for p in parts])

    def append(self, part_code: str, questions: Sequence[Question]) -> None:
        part = self.part(part_code)
        self.swap_part(part_code, replace(part, questions=(*part.questions, *questions)))


def code_stem(code: str) -> str:
    """What a question's code shares with those of its successors."""
    return re.sub(r"\.v\d+$", "", code)[:34].rstrip("_")


@contextmanager
def editing(questionnaire: Questionnaire) -> Iterator[Draft]:
    with transaction.atomic():
        locked = Questionnaire.objects.select_for_update().get(pk=questionnaire.pk)
        before = locked.draft
        yield (draft := Draft(locked, before))
        _follow_keys(draft, before)
        check_definition(draft.definition)
        locked.title, locked.draft_content = draft.definition.title, write_definition(draft.definition)
        locked.draft_revision += 1
        locked.save()


def _follow_keys(draft: Draft, before: Definition) -> None:
    """A part's first key makes it a quiz, and taking the last one away undoes that."""
    had_keys = {part.code for part in before.parts if part.keyed}
    for part in draft.definition.parts:
        if part.code in had_keys and part.questions and not part.keyed:
            draft.swap_part(part.code, replace(part, kind=PartKind.SURVEY))
            draft.notes.append(
                _("“%(part)s” is a survey again: no question has a right answer.") % {"part": part.title}
            )
        elif part.keyed and not part.is_quiz:
            draft.swap_part(part.code, replace(part, kind=PartKind.QUIZ))
            if any(question.modelled and not question.key for question in part.questions):
                message = _(
                    "“%(part)s” is now a quiz, since it has a question with a right answer. Its subscales are still "
                    "scored, but it gets no profiles. To keep those, put that question in a part of its own."
                )
                draft.notes.append(message % {"part": part.title})


def _expect(item: Item, seen: str, *, deep: bool = False) -> None:
    if fingerprint(item, deep=deep) != seen:
        raise Conflict(item)


def edit_details(draft: Draft, seen: str, *, title: str, introduction: str, language: str) -> None:
    _expect(draft.definition, seen)
    draft.definition = replace(draft.definition, title=title, introduction=introduction, language=language)


def add_part(draft: Draft, *, title: str, introduction: str = "", kind: PartKind = PartKind.SURVEY) -> str:
    (code,) = draft.new_codes("part", 1)
    draft.set_parts([*draft.definition.parts, Part(code, title, (), introduction, kind)])
    return code


def edit_part(draft: Draft, code: str, seen: str, *, title: str, introduction: str, kind: PartKind) -> None:
    _expect(part := draft.part(code), seen)
    draft.swap_part(code, replace(part, title=title, introduction=introduction, kind=kind))
    check_definition(draft.definition)


def delete_part(draft: Draft, code: str, seen: str) -> None:
    _expect(draft.part(code), seen, deep=True)
    draft.swap_part(code)


def shift_part(draft: Draft, code: str, step: int) -> None:
    parts = list(draft.definition.parts)
    index = parts.index(draft.part(code))
    parts.insert(max(0, index + step), parts.pop(index))
    draft.set_parts(parts)


def add_questions(draft: Draft, part_code: str, questions: Sequence[Question]) -> None:
    """They get their codes here."""
    codes = draft.new_codes("q", len(questions))
    draft.append(part_code, [replace(question, code=code) for question, code in zip(questions, codes, strict=True)])


def edit_question(draft: Draft, code: str, seen: str, question: Question) -> None:
    _expect(draft.question(code), seen)
    if question.code != code and {fold(code), fold(question.code)} & draft.published_codes:
        raise InputError(_("A code that has been published cannot be changed or used again."))
    draft.swap_question(code, question)


def delete_question(draft: Draft, code: str, seen: str) -> None:
    _expect(draft.question(code), seen)
    draft.swap_question(code)


def duplicate_question(draft: Draft, code: str) -> str:
    copy = replace(draft.question(code), code=draft.new_codes("q", 1)[0])
    draft.swap_question(code, draft.question(code), copy)
    return copy.code


def move_question(draft: Draft, code: str, part_code: str, before: str) -> None:
    """Into this part, before that question or, without one, last."""
    question = draft.question(code)
    if before == code:
        return
    draft.swap_question(code)
    if before in draft.part(part_code).by_code:
        draft.swap_question(before, question, draft.question(before))
    else:
        draft.append(part_code, [question])


def shift_question(draft: Draft, code: str, step: int) -> None:
    """One place up or down, passing into the next part at a part's end."""
    draft.question(code)
    # Each question's place, and each part's end, in order.
    places = [(part.code, before) for part in draft.definition.parts for before in (*part.by_code, "")]
    index = next(i for i, (_part, before) in enumerate(places) if before == code) + (2 if step > 0 else -1)
    if 0 <= index < len(places):
        move_question(draft, code, *places[index])
