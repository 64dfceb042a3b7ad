"""What the editor calls a question, a condition and a change."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from ..filters import plain_text
from ..schema.definition import Condition, Definition, Option, Part, Question
from ..schema.languages import ENGLISH_LANGUAGE_NAMES
from ..schema.overlaying import with_translations

LONGEST_NAME = 60


def shorten(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_NAME else Truncator(line).chars(LONGEST_NAME)


def name_of(item: Part | Question) -> str:
    return shorten(item.title if isinstance(item, Part) else plain_text(item.text, item))


def label_of(option: Option, question: Question) -> str:
    return shorten(plain_text(option.label, question))


def describe_condition(condition: Condition | None, definition: Definition) -> str:
    if condition is None or (deciding := definition.by_code.get(condition.question)) is None:
        return ""
    answers = [f"“{label_of(each, deciding)}”" for each in deciding.options if each.code in condition.options]
    return _("Only if “%(name)s” is answered %(answers)s") % {
        "name": name_of(deciding),
        "answers": _(" or ").join(answers),
    }


def describe_change(before: Definition, after: Definition) -> str:
    """By the weightiest thing in it. It is read from the two drafts, so that no way of editing can leave it out."""
    bare_before, bare_after = with_translations(before, ()), with_translations(after, ())
    if bare_before == bare_after:
        return _describe_translating(before, after)
    return _describe_writing(bare_before, bare_after)


def _describe_translating(before: Definition, after: Definition) -> str:
    languages = (*after.languages, *before.languages)
    code = next((each for each in languages if before.find_translation(each) != after.find_translation(each)), "")
    if not code:
        return _("Changed the translations")
    if code not in after.languages:
        message = _("Removed %(language)s")
    else:
        message = _("Changed the %(language)s translation") if code in before.languages else _("Added %(language)s")
    return message % {"language": ENGLISH_LANGUAGE_NAMES[code]}


def _describe_writing(before: Definition, after: Definition) -> str:
    if gone := [part for part in before.parts if not after.find_part(part.code)]:
        message = _("Deleted the part “%(name)s” and its questions (%(count)d)")
        return message % {"name": name_of(gone[0]), "count": len(gone[0].questions)}
    added = [question for question in after.questions if question.code not in before.by_code]
    removed = [question for question in before.questions if question.code not in after.by_code]
    changed = [question for question in after.questions if before.by_code.get(question.code) != question]
    if len(added) > len(removed):
        return _("Added %(what)s") % {"what": _name_all(added)}
    if len(removed) > len(added):
        return _("Deleted %(what)s") % {"what": _name_all(removed)}
    if replace(before, parts=()) != replace(after, parts=()):
        return _("Changed the title, introduction or language")
    if changed:
        return _("Changed %(what)s") % {"what": _name_all(changed)}
    return _describe_arrangement(before, after)


def _describe_arrangement(before: Definition, after: Definition) -> str:
    if [part.code for part in before.parts] == [part.code for part in after.parts]:
        pairs = list(zip(before.parts, after.parts, strict=True))
        if any(old.questions != new.questions for old, new in pairs):
            return _("Moved questions")
        return _("Changed the part “%(name)s”") % {"name": next(name_of(new) for old, new in pairs if old != new)}
    if added := [part for part in after.parts if not before.find_part(part.code)]:
        return _("Added the part “%(name)s”") % {"name": name_of(added[0])}
    return _("Moved a part")


def _name_all(questions: Sequence[Question]) -> str:
    if len(questions) == 1:
        return f"“{name_of(questions[0])}”"
    return _("%(count)d questions") % {"count": len(questions)}
