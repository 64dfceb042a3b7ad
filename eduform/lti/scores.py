"""What a gradebook is to show for a seat. Students read the comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.utils import translation
from django.utils.translation import gettext as _

from profiles.catalogue import Catalogue
from profiles.families.marking import tidy
from questionnaires.anonymity import released
from questionnaires.models import Round, Seat, Showing
from questionnaires.schema.attempts import QuizResult
from questionnaires.schema.definition import Part
from questionnaires.tabulating import load_tabulated

from ..reports.marks import MarkColumn
from ..reports.respondents import Respondents
from .claims import Claims
from .models import CourseLink, Passback

CLEARED = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
# Without a score, since a full one for completion would pass for the mark.
HELD = {"activityProgress": "Completed", "gradingProgress": "Pending"}
UNMARKED = {"activityProgress": "Completed", "gradingProgress": "PendingManual"}
GRADED = {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
COMPLETED = GRADED | {"scoreGiven": 1, "scoreMaximum": 1}


@dataclass(frozen=True)
class GradebookEntry:
    score: Claims
    finished_at: datetime | None = None


def work_out_entries(link: CourseLink, seats: Sequence[Seat]) -> dict[int, GradebookEntry]:
    """By the seat's id. Of an anonymous round, no attempt is read."""
    round_, entries = link.round, {seat.pk: GradebookEntry(CLEARED) for seat in seats}
    if link.sends == Passback.NOTHING:
        return entries
    if not round_.named:
        return entries | {seat.pk: GradebookEntry(COMPLETED) for seat in seats if seat.finished}
    seat_ids = {seat.participant_id: seat.pk for seat in seats}
    attempts = round_.attempts.finished().filter(participant__in=seat_ids)
    finished = list(attempts.values_list("pk", "participant", "language", "finished_at"))
    is_held = link.sends == Passback.MARKS and round_.show_profile == Showing.NEVER
    sends_marks = link.sends != Passback.COMPLETION and not is_held
    results = _mark(round_, [row[0] for row in finished]) if sends_marks else {}
    for attempt_id, participant_id, language, finished_at in finished:
        if not sends_marks:
            entries[seat_ids[participant_id]] = GradebookEntry(HELD if is_held else COMPLETED, finished_at)
        elif attempt_id in results:
            with translation.override(language or round_.definition.language):
                entries[seat_ids[participant_id]] = GradebookEntry(_add_up(results[attempt_id]), finished_at)
    return entries


def _mark(round_: Round, ids: list[str]) -> dict[str, list[tuple[Part, QuizResult | None]]]:
    """As the Marks tab has them."""
    tabulated = load_tabulated(round_, released(round_).filter(pk__in=ids))
    if not tabulated.ids:
        return {}
    catalogue = Catalogue(round_.questionnaire_id)
    respondents = Respondents(
        round_.definition, tabulated.responses, catalogue, round_.version_id, tabulated.records, tabulated.ids
    )
    quizzes = [part for part in round_.definition.parts if part.keyed]
    columns = [MarkColumn(respondents.of(part)).cells(np.arange(len(respondents))) for part in quizzes]
    return {
        attempt_id: [(part, cell.result if cell else None) for part, cell in zip(quizzes, cells, strict=True)]
        for attempt_id, *cells in zip(tabulated.ids, *columns, strict=True)
    }


def _add_up(results: list[tuple[Part, QuizResult | None]]) -> Claims:
    marked = [result for _part, result in results if result]
    if not (most := tidy(sum(result.out_of for result in marked))):
        return UNMARKED
    score: Claims = GRADED | {"scoreGiven": tidy(sum(result.score for result in marked)), "scoreMaximum": most}
    remarks = [
        f"{part.title}: {remark}" if len(results) > 1 else remark
        for part, result in results
        if (remark := _remark_on(result))
    ]
    return score | ({"comment": " ".join(remarks)} if remarks else {})


def _remark_on(result: QuizResult | None) -> str:
    if result is None:
        return _("Not answered, and not counted.")
    if result.predicted is None:
        return ""
    return _(
        "This is a predicted score: %(score)s of %(total)s, most likely %(low)s to %(high)s."
        " Questions asked: %(asked)s of %(questions)s."
    ) % {
        "score": result.score,
        "total": result.out_of,
        "low": result.low,
        "high": result.high,
        "asked": result.asked,
        "questions": result.total,
    }
