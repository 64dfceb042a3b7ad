"""Freezing a draft as a version, and marking earlier rounds by its keys."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from ..errors import InputError
from ..models import Questionnaire, Seat
from ..models.advice import ADVICE_FIELDS
from ..schema.checking import check_definition, reason_not_to_publish
from ..schema.correcting import correct_keys
from ..schema.definition import Definition, fold, merge_definitions
from ..schema.overlaying import with_translations
from ..schema.upgrades import write_definition
from .changes import Change, Changes, find_changes
from .drafts import Draft, editing
from .languages.following import follow_translations
from .recoding import recode_question
from .remarking import Correction, find_corrections


@dataclass(frozen=True)
class Decisions:
    """What only the teacher knows. Questions are named by their codes in the draft."""

    new_meanings: Collection[str] = ()
    were_marks: bool = False
    # Of the questions that get a new code, those whose earlier answers do not keep their marks.
    marked_again: Collection[str] = ()
    left_out: Collection[str] = ()


@dataclass(frozen=True)
class Publication:
    definition: Definition
    versions: list[Definition]  # to be added; none if nothing has changed
    corrections: list[Correction]
    changes_marking: bool  # of a round, a sample, or a round that is opened meanwhile


def create_questionnaire(definition: Definition, *, owner_id: int) -> Questionnaire:
    questionnaire = Questionnaire(owner_id=owner_id)
    define_questionnaire(questionnaire, definition)
    return questionnaire


def define_questionnaire(questionnaire: Questionnaire, definition: Definition) -> None:
    """Save one that has no questions yet. It is published at once, if it is ready for that."""
    check_definition(definition)
    is_ready = not reason_not_to_publish(definition)
    kept = definition.without_empty_parts() if is_ready else definition
    content = write_definition(follow_translations(definition, kept, []))
    questionnaire.title, questionnaire.draft_content = definition.title, content
    with transaction.atomic():
        questionnaire.save()
        if is_ready:
            questionnaire.versions.create(number=1, content=content)


def plan_publication(questionnaire: Questionnaire, changes: Changes, decisions: Decisions) -> Publication:
    latest = questionnaire.definition
    definition = _next_version(questionnaire, changes, decisions)
    # A key reaches earlier rounds by its question's code. So a question that is about to lose its code is first
    # corrected in a version of its own.
    parting = _correct_parting(latest, changes, decisions)
    versions = [each for each in (parting, definition) if each != latest]
    corrections = find_corrections(questionnaire, versions)
    gains_keys = any(latest.by_code.get(each.code, each).key == "" for each in definition.questions if each.key)
    accepts_others = any(
        latest.by_code.get(each.code, each).translated_keys != each.translated_keys for each in definition.questions
    )
    changes_marking = bool(corrections) or gains_keys or accepts_others or correct_keys(parting, definition) != latest
    return Publication(definition, versions, corrections, changes_marking)


def publish(questionnaire: Questionnaire, revision: int, decisions: Decisions | None = None) -> None:
    """The version is worked out on a copy, so that students do not wait for the write lock meanwhile."""
    copy = Questionnaire.objects.get(pk=questionnaire.pk)
    _check_unchanged(copy, revision)
    if reason := reason_not_to_publish(copy.draft):
        raise InputError(reason)
    publication = plan_publication(copy, find_changes(copy), decisions or Decisions())
    contents = [write_definition(each) for each in publication.versions]
    with editing(questionnaire) as draft:
        locked = draft.questionnaire
        _check_unchanged(locked, revision)
        _carry_advice(locked, draft.definition)
        draft.definition = publication.definition
        for content in contents:
            locked.versions.create(number=locked.versions.count() + 1, content=content)
        if publication.changes_marking:
            _mark_again(locked)
    questionnaire.downloads.expired().discard()


def _mark_again(questionnaire: Questionnaire) -> None:
    """Marks are derived, so there is nothing to rewrite but the files and grades that were made of them."""
    latest = questionnaire.versions.defer("content").latest("number")
    questionnaire.rounds.exclude(version=latest).update(keys_version=latest)
    questionnaire.downloads.all().expire()
    Seat.objects.filter(round__questionnaire=questionnaire, round__named=True, finished=True).note_change()


def _check_unchanged(questionnaire: Questionnaire, revision: int) -> None:
    if questionnaire.draft_revision != revision:
        raise InputError(_("The questionnaire has just been changed. Check the changes again."))


def _next_version(questionnaire: Questionnaire, changes: Changes, decisions: Decisions) -> Definition:
    """A question that means something new gets a new code, which parts it from earlier answers and models."""
    draft = Draft(questionnaire, questionnaire.draft)
    broken = [change.new.code for change in changes.broken]
    renewed = dict.fromkeys([*decisions.new_meanings, *broken, *_reused_codes(draft)])
    for change in changes.maybe_marks if decisions.were_marks else ():
        draft.definition = recode_question(draft.definition, change.new.code, change.new.code)
    for code in renewed:
        draft.definition = recode_question(draft.definition, code, draft.successor_code(code))
    return follow_translations(questionnaire.draft, draft.definition.without_empty_parts(), [])


def _reused_codes(draft: Draft) -> list[str]:
    """Of added questions, where an earlier version has that code for another."""
    latest, published = draft.questionnaire.definition, draft.published_codes
    added = [
        (question, part)
        for part in draft.definition.parts
        for question in part.questions
        if question.code not in latest.by_code and fold(question.code) in published
    ]
    if not added:
        return []
    versions = draft.questionnaire.versions.defer("content").order_by("-number")
    earlier = merge_definitions([version.definition for version in versions]).by_code
    changes = [Change(earlier[question.code], question, part) for question, part in added if question.code in earlier]
    returning = {change.new.code for change in changes if not (change.breaks or change.rewords)}
    return [question.code for question, _part in added if question.code not in returning]


def _correct_parting(latest: Definition, changes: Changes, decisions: Decisions) -> Definition:
    corrected = dict(latest.by_code)
    for change in changes.rekeyed:
        if change.old.code in decisions.left_out:
            corrected[change.old.code] = replace(change.old, points=0)
        elif change.old.code in decisions.marked_again and change.corrected:
            corrected[change.old.code] = change.corrected
    parts = (replace(part, questions=tuple(corrected[code] for code in part.by_code)) for part in latest.parts)
    return with_translations(replace(latest, parts=tuple(parts)), latest.translations)


def _carry_advice(questionnaire: Questionnaire, new: Definition) -> None:
    """To a subscale that was renamed or moved, which is known by keeping most of its questions. Above all, a score
    that was hidden stays so."""
    for advice in questionnaire.advice.all():
        parts = (part for part in questionnaire.definition.parts if part.code == advice.part)
        codes = {question.code for part in parts for question in part.subscales.get(advice.subscale, ())}
        words = {name: getattr(advice, name) for name in ADVICE_FIELDS}
        for part in new.parts:
            for name, questions in part.subscales.items():
                if 2 * len(codes & {question.code for question in questions}) > max(len(codes), len(questions)):
                    questionnaire.advice.get_or_create(part=part.code, subscale=name, defaults=words)
