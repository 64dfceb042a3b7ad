"""Questions from a spreadsheet, added to a draft or replacing those with their codes."""

from dataclasses import replace

from django.utils.translation import gettext as _

from ..authoring.drafts import Draft, add_part, code_stem, editing
from ..errors import InputError
from ..models import Questionnaire
from ..reading.questions import QuestionRow, build_question, read_question_rows
from ..schema.checking import check_question
from ..schema.definition import Question, fold


def import_questions(questionnaire: Questionnaire, content: bytes) -> list[str]:
    """What was done, in words."""
    rows, notes = read_question_rows(content)
    # The rows are applied to a copy, so that students do not wait for the write lock meanwhile.
    copy = Questionnaire.objects.get(pk=questionnaire.pk)
    planned = Draft(copy, copy.draft)
    added = _apply_rows(planned, rows)
    with editing(questionnaire) as draft:
        if draft.questionnaire.draft_revision != copy.draft_revision:
            raise InputError(_("Someone else has just changed the questionnaire. Send the file again."))
        draft.definition, draft.questionnaire.codes_given = planned.definition, copy.codes_given
    counts = _("Questions added: %(added)d. Updated: %(updated)d.") % {"added": added, "updated": len(rows) - added}
    return [counts, *planned.notes, *draft.notes, *notes]


def _apply_rows(draft: Draft, rows: list[tuple[int, QuestionRow]]) -> int:
    """How many of them were new."""
    added, seen = 0, set[str]()
    for line, row in rows:
        try:
            old = _find_question(draft, row.get("code", ""))
            question = build_question(row, old) if old else _new_question(draft, row)
            if question.code in seen:
                raise InputError(_("The code “%(code)s” is used twice.") % {"code": row["code"]})
            check_question(question)
        except InputError as error:
            raise InputError(_("Line %(line)d: %(cause)s") % {"line": line, "cause": error}) from error
        _place(draft, question, row.get("part", ""))
        seen.add(question.code)
        added += old is None
    return added


def _find_question(draft: Draft, code: str) -> Question | None:
    """The one with this code or, where that has been retired, the one that took its place."""
    questions = draft.definition.questions
    found = [question for question in questions if fold(question.code) == fold(code)]
    if not found and fold(code) in draft.published_codes:
        found = [question for question in questions if fold(code_stem(question.code)) == fold(code)]
    return found[0] if len(found) == 1 else None


def _new_question(draft: Draft, row: QuestionRow) -> Question:
    question = build_question(row, Question(row.get("code") or draft.new_codes("q", 1)[0], ""))
    if not draft.reuses_code(question):
        return question
    code = draft.successor_code(question.code)
    message = _("“%(old)s” stays with the answers to an earlier question, so the new one is “%(new)s”.")
    draft.notes.append(message % {"old": question.code, "new": code})
    return replace(question, code=code)


def _place(draft: Draft, question: Question, title: str) -> None:
    """In the part with this title. Without a title, where it is or, if it is new, last."""
    parts = draft.definition.parts
    home = next((part for part in parts if question.code in part.by_code), None)
    wanted = {fold(part.title): part for part in parts}.get(fold(title))
    if home and (not title or wanted is home):
        draft.swap_question(question.code, question)
        return
    draft.swap_question(question.code)
    if parts and not title:
        wanted = parts[-1]
    draft.append(wanted.code if wanted else add_part(draft, title=title or draft.definition.title), [question])
