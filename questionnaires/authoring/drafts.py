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
from .following import follow_edit
from .history import record_step, store_draft

HELD = ("parts", "questions", "translations", "translated_keys")

Grid = tuple[Question, ...]
Item = Definition | Part | Question | Grid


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
    if isinstance(item, tuple):
        return hashlib.sha256(repr(to_data(item)).encode()).hexdigest()[:16]
    own = {name: value for name, value in to_data(item).items() if deep or name not in HELD}
    return hashlib.sha256(repr(own).encode()).hexdigest()[:16]


def expect(item: Item, seen: str, *, deep: bool = False) -> None:
    if fingerprint(item, deep=deep) != seen:
        raise Conflict(item)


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
    """Whatever is changed inside becomes one step that can be undone."""
    with transaction.atomic():
        locked = Questionnaire.objects.select_for_update().get(pk=questionnaire.pk)
        before, version = locked.draft, locked.versions.count()
        yield (draft := Draft(locked, before))
        draft.definition = follow_edit(before, draft.definition, draft.notes)
        check_definition(draft.definition)
        record_step(locked, before, draft.definition, version=version)
        store_draft(locked, draft.definition)


def add_part(draft: Draft, *, title: str, introduction: str = "", kind: PartKind = PartKind.SURVEY) -> str:
    (code,) = draft.new_codes("part", 1)
    draft.set_parts([*draft.definition.parts, Part(code, title, (), introduction, kind)])
    return code


def add_questions(draft: Draft, part_code: str, questions: Sequence[Question]) -> list[str]:
    """They get their codes here."""
    codes = draft.new_codes("q", len(questions))
    draft.append(part_code, [replace(question, code=code) for question, code in zip(questions, codes, strict=True)])
    return codes
