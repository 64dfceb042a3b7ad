"""Freezing a draft as a version, and what that costs in earlier answers and models."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from ..errors import InputError
from ..guide import guides
from ..models import Questionnaire
from ..schema.checking import check_definition
from ..schema.definition import Definition, Part, Question, fold, number_options
from .drafts import Draft, editing, used_codes


@dataclass(frozen=True)
class Change:
    old: Question
    new: Question
    part: Part

    @property
    def only_names(self) -> bool:
        """Whether it only gives words to what an import left as bare codes."""
        bare = [self.old.code, *(option.code for option in self.old.options), ""]
        pairs = zip(_wording(self.old), _wording(self.new), bare, strict=False)
        return all(old in (new, fold(code)) for old, new, code in pairs)

    @property
    def breaks(self) -> bool:
        """Whether earlier answers cannot be read as answers to the new question, whatever it means."""
        old, new = ([fold(option.label) for option in question.options] for question in (self.old, self.new))
        moved = any(label in old and old[position : position + 1] != [label] for position, label in enumerate(new))
        gains_a_key = self.old.holds_marks and bool(self.new.key)
        return (self.old.positions != self.new.positions or moved) and not gains_a_key


@dataclass(frozen=True)
class Changes:
    reworded: list[Change]  # only the teacher knows whether these still mean the same
    broken: list[Change]
    added: list[Question]
    removed: list[Question]
    modelled_parts: list[Part]  # those that have a model now
    unmodelled_parts: list[Part]  # those of them that will lose it in any case


@transaction.atomic
def create_questionnaire(definition: Definition, *, owner_id: int) -> Questionnaire:
    """Published at once, if it has any questions."""
    check_definition(definition)
    questionnaire = Questionnaire.objects.create(
        owner_id=owner_id, title=definition.title, draft_content=asdict(definition)
    )
    if definition.questions:
        publish(questionnaire, questionnaire.draft_revision)
        questionnaire = Questionnaire.objects.get(pk=questionnaire.pk)
    return questionnaire


def without_empty_parts(definition: Definition) -> Definition:
    return replace(definition, parts=tuple(part for part in definition.parts if part.questions))


def find_changes(questionnaire: Questionnaire) -> Changes:
    old, new = questionnaire.definition, questionnaire.draft
    changed = [
        Change(old.by_code[question.code], question, part)
        for part in new.parts
        for question in part.questions
        if question.code in old.by_code and _wording(question) != _wording(old.by_code[question.code])
    ]
    broken = [change for change in changed if change.breaks]
    modelled = [part for part in old.parts if _has_model(questionnaire, part)]
    kept = [replace(p, questions=tuple(q for q in p.questions if q not in [c.new for c in broken])) for p in new.parts]
    keeping = {part.code for part in kept if _has_model(questionnaire, part)}
    return Changes(
        reworded=[change for change in changed if not (change.breaks or change.only_names)],
        broken=broken,
        added=[question for question in new.questions if question.code not in old.by_code],
        removed=[question for question in old.questions if question.code not in new.by_code],
        modelled_parts=modelled,
        unmodelled_parts=[part for part in modelled if part.code not in keeping],
    )


def _wording(question: Question) -> list[str]:
    return [fold(question.text), *(fold(option.label) for option in question.options), question.image]


def _has_model(questionnaire: Questionnaire, part: Part) -> bool:
    return bool(guides().pin(questionnaire.pk, Definition(questionnaire.title, (part,))))


def publish(questionnaire: Questionnaire, revision: int, *, new_meanings: Collection[str] = ()) -> None:
    """A question that means something new gets a new code, which parts it from earlier answers and models."""
    with editing(questionnaire) as draft:
        locked = draft.questionnaire
        if locked.draft_revision != revision:
            raise InputError(_("The questionnaire has just been changed. Check the changes again."))
        if not draft.definition.questions:
            raise InputError(_("Add a question first."))
        for code in {*new_meanings, *(change.new.code for change in find_changes(locked).broken)}:
            _recode(draft, draft.question(code))
        draft.definition = without_empty_parts(draft.definition)
        if draft.definition != locked.definition:
            locked.versions.create(number=locked.versions.count() + 1, content=asdict(draft.definition))


def _recode(draft: Draft, question: Question) -> None:
    taken = used_codes(draft.questionnaire) | set(map(fold, draft.definition.by_code))
    stem = question.code.partition(".v")[0][:34].rstrip("_")
    code = next(code for number in count(2) if fold(code := f"{stem}.v{number}") not in taken)
    options = number_options(option.label for option in question.options)
    key = question.key and options[question.positions[question.key]].code
    draft.swap_question(question.code, replace(question, code=code, options=options, key=key))
