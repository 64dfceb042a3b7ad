"""All that is stored about one person, in words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from questionnaires.filters import percent, plain_text, plain_wording
from questionnaires.models import Attempt, Participant, Round, Sample, Seat, Tabulation, Writing
from questionnaires.participants.erasure import find_sample_rows
from questionnaires.schema.attempts import AttemptState, Event, Told
from questionnaires.schema.cells import NOT_APPLICABLE
from questionnaires.schema.definition import Definition, Question
from questionnaires.schema.texts import other_code

from ..reports.routing import answers_to

# Of a table that has no `personal_data()` to say what may be shown, fields with these words in their names are not.
SECRET = re.compile("key|token|secret|code|nonce|password|claim|digest|link|url|body")
Lines = list[tuple[str, str]]


@dataclass(frozen=True)
class Chapter:
    title: str
    lines: Lines


def describe_person(
    participant: Participant, seats: Sequence[Seat], attempts: Sequence[Attempt], *, is_whole: bool
) -> list[Chapter]:
    """Unless `is_whole`, only their name and id, these seats and attempts, and what hangs on those."""
    secrets = [
        each for seat in participant.seats.all() for each in (seat.key, seat.code, seat.printed_code, seat.way_back)
    ]
    chapters = [_roster_entry(participant, is_whole=is_whole), *map(_seat, seats)]
    for attempt in attempts:
        chapters += _attempt(attempt)
    owners: list[models.Model] = [*([participant] if is_whole else []), *seats, *attempts]
    for row in dict.fromkeys(row for owner in owners for row in _dependants(owner)):
        chapters.append(_describe_row(row, secrets))
    if is_whole:
        found = find_sample_rows(participant)
        chapters += [_sample_row(Sample.objects.get(pk=each.pk), row) for each, rows in found.items() for row in rows]
    return [each for each in chapters if each.lines]


def _roster_entry(participant: Participant, *, is_whole: bool) -> Chapter:
    fields = ["name", "student_id", "pseudonym"]
    if is_whole:
        fields = [each.name for each in Participant._meta.concrete_fields if each.name not in ("id", "questionnaire")]
    return Chapter(_("On the roster"), [(_label(name), _text(getattr(participant, name))) for name in fields])


def _seat(seat: Seat) -> Chapter:
    lines = [(_("Group"), seat.group), (_("Started"), seat.used), (_("Finished"), seat.finished)]
    lines.append((_("The round is anonymous"), not seat.round.named))
    return Chapter(_("On the class list of “%s”") % seat.round.name, [(name, _text(value)) for name, value in lines])


def _attempt(attempt: Attempt) -> Iterator[Chapter]:
    state, definition, name = attempt.state, attempt.round.definition, attempt.round.name
    facts = {
        _("Name at the start"): attempt.name,
        _("Group"): attempt.group,
        _("Language"): attempt.language or definition.language,
        _("Agreed to"): attempt.round.consent,
        _("Started"): attempt.started_at,
        _("Finished"): attempt.finished_at or False,
        _("Seconds on the pages"): round(state.seconds),
    }
    yield Chapter(_("Attempt in “%s”") % name, [(label, _text(value)) for label, value in facts.items() if value != ""])
    for part in definition.parts:
        lines = [line for question in part.questions for line in _answer(state, question)]
        yield Chapter(_("%(round)s: answers to “%(part)s”") % {"round": name, "part": part.title}, lines)
        route = state.routes.get(part.code)
        if told := route and (route.result or route.stop):
            yield Chapter(_("%(round)s: result of “%(part)s”") % {"round": name, "part": part.title}, _told(told))
    yield Chapter(_("%s: what they did") % name, [_event(each, definition) for each in state.log])


def _answer(state: AttemptState, question: Question) -> Lines:
    code, wording = question.code, plain_wording(question)
    if code in state.answers:
        answer, other, comment = state.answers[code], state.others.get(code), state.comments.get(code)
    elif shelved := state.shelved.get(code):
        answer, other, comment = shelved.answer, shelved.other, shelved.comment
    else:
        return [(_("Comment on: %s") % wording, state.comments[code])] if code in state.comments else []
    lines = [(wording, _in_words(question, answer) + (f": {other}" if other else ""))]
    return [*lines, (_("Comment on: %s") % wording, comment)] if comment else lines


def _in_words(question: Question, answer: str | None) -> str:
    if not answer:
        return _("Skipped")
    if question.picks_one and answer == NOT_APPLICABLE:
        return _("Does not apply")
    if not question.options:
        return question.kind.display(question, answer)
    chosen = question.kind.chosen(answer)
    return "; ".join(plain_text(option.label, question) for option in question.options if option.code in chosen)


def _told(told: Told) -> Lines:
    lines = [(_("The profile that they were told"), told.name), (_("Its explanation"), told.explanation)]
    lines.append((_("The number of their profile"), str(told.profile or "")))
    lines.append((_("The probability of each profile"), ", ".join(map(percent, told.probabilities))))
    if quiz := told.quiz:
        label = _("Points") if quiz.predicted is None else _("Predicted points")
        lines.append((label, f"{quiz.score} / {quiz.out_of}"))
        lines += [(skill.name, percent(skill.mastery)) for skill in quiz.skills]
    lines += [(_("The score that they were told: %s") % each.subscale, f"{each.value:.2f}") for each in told.scores]
    return [(label, value) for label, value in lines if value]


def _event(event: Event, definition: Definition) -> tuple[str, str]:
    when = _("After %d s") % event.at
    if question := definition.by_code.get(event.question or ""):
        old, new = _in_words(question, event.old), _in_words(question, event.new)
        words = {"question": plain_wording(question), "old": old, "new": new}
        return when, _("Changed the answer to “%(question)s” from “%(old)s” to “%(new)s”") % words
    what = {"look": _("Looked at their result"), "stop": _("Was offered the stop")}
    return when, what.get(event.kind) or _("Sent page %(page)d of %(part)s") % {"page": event.page, "part": event.part}


def _dependants(owner: models.Model) -> Iterator[models.Model]:
    """The rows that would be deleted with it, whichever app they are of. Seats and attempts have chapters of their own,
    and tabulations and writings only repeat an attempt."""
    for relation in owner._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE:
            table = relation.field.model
            if table not in (Seat, Attempt, Tabulation, Writing):
                for row in table._base_manager.filter(**{relation.field.name: owner}).order_by("pk"):
                    yield row
                    yield from _dependants(row)


def _describe_row(row: models.Model, secrets: Sequence[str]) -> Chapter:
    """A table's `personal_data()` gives a mapping from labels to values."""
    found: Mapping[str, object] = row.personal_data() if hasattr(row, "personal_data") else _plain_fields(row)
    lines = [(_label(str(name)), _without(secrets, _text(value))) for name, value in found.items()]
    return Chapter(_label(str(row._meta.verbose_name)), lines)


def _plain_fields(row: models.Model) -> dict[str, object]:
    found = {}
    for field in row._meta.concrete_fields:
        is_secret = isinstance(field, models.BinaryField) or SECRET.search(field.name)
        if field.related_model is Seat:
            found[_("Round")] = (seat := getattr(row, field.name)) and seat.round
        elif field.related_model is Round:
            found[_("Round")] = getattr(row, field.name)
        elif not (field.is_relation or field.primary_key or is_secret):
            found[str(field.verbose_name)] = getattr(row, field.name)
    return found


def _without(secrets: Sequence[str], text: str) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, "…")
    return text


def _sample_row(sample: Sample, row: int) -> Chapter:
    given, lines = sample.cells.taking(slice(row, row + 1)), []
    for question in sample.definition.questions:
        own = given.questions[given.columns[question.code]] if question.code in given.columns else question
        column = answers_to(own, given)
        if (cell := column.cells[0]) >= 0:
            lines.append((plain_wording(question), _in_words(own, column.answers[cell])))
        if (other := given.texts.get(other_code(question.code))) and other.cells[0] >= 0:
            lines.append((plain_wording(question), other.answers[other.cells[0]]))
    title = _("Imported from “%(name)s”, line %(line)d, whose key is their student id")
    return Chapter(title % {"name": sample.name, "line": sample.lines[row]}, lines)


def _label(name: str) -> str:
    return str(capfirst(name.replace("_", " ")))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M %Z}"
    return "" if value is None else str(value)
