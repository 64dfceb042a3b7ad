"""How a round's version stands to those that were published after it."""

from dataclasses import dataclass

from ..models import Round, Version, load_definition
from ..models.questionnaires import load_corrected
from ..schema.correcting import list_corrected
from ..schema.definition import Question


@dataclass(frozen=True)
class RoundVersion:
    number: int
    later: int | None  # the latest version's number, if that is another
    can_take_later: bool
    corrected: list[Question]  # marked otherwise than its own version has it
    awaits_keys: bool  # later keys were published by a release that did not mark again


def describe_version(round_: Round) -> RoundVersion:
    numbers = dict(Version.objects.filter(questionnaire=round_.questionnaire_id).values_list("pk", "number"))
    latest = max(numbers, key=numbers.__getitem__)
    asked, marked = load_definition(round_.version_id), round_.definition
    may_differ = latest != round_.version_id and any(part.is_quiz for part in asked.parts)
    return RoundVersion(
        number=numbers[round_.version_id],
        later=None if latest == round_.version_id else numbers[latest],
        can_take_later=latest != round_.version_id and not (round_.is_closed or round_.attempts.exists()),
        corrected=list_corrected(asked, marked) if may_differ else [],
        awaits_keys=may_differ and bool(list_corrected(marked, load_corrected(round_.version_id, latest))),
    )
