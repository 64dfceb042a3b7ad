"""Everything in which two versions differ, in a teacher's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.utils.translation import gettext as _

from ..filters import plain_text, plain_wording
from ..schema.definition import LANGUAGES, Condition, Definition, Part, Question
from .languages.differences import EditedLanguage, compare_languages

# What an item's properties are called, and each one's value as a few texts, or as none where it has no value.
Properties = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Alteration:
    name: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    is_written: bool = False  # they are a question's own texts


@dataclass(frozen=True)
class EditedQuestion:
    old: Question
    new: Question
    differences: list[Alteration]
    is_marked_otherwise: bool


@dataclass(frozen=True)
class EditedPart:
    part: Part
    differences: list[Alteration]


@dataclass(frozen=True)
class Move:
    question: Question
    part: Part
    place: int  # in that part, from 1


@dataclass(frozen=True)
class Differences:
    details: list[Alteration]
    added_parts: list[Part]
    removed_parts: list[Part]
    moved_parts: list[tuple[Part, int]]
    edited_parts: list[EditedPart]
    added: list[Question]
    removed: list[Question]
    moved: list[Move]
    edited: list[EditedQuestion]
    languages: list[EditedLanguage]

    @property
    def of_parts(self) -> int:
        return len(self.added_parts) + len(self.removed_parts) + len(self.moved_parts) + len(self.edited_parts)


def compare_definitions(old: Definition, new: Definition) -> Differences:
    old_parts, new_parts = ({part.code: part for part in each.parts} for each in (old, new))
    shifted = _shifted(list(old_parts), list(new_parts))
    parts = (
        EditedPart(part, _compare(_of_part(old_parts[part.code], old), _of_part(part, new)))
        for part in new.parts
        if part.code in old_parts
    )
    questions = (
        _compare_questions(old, new, code)
        for code, question in new.by_code.items()
        if old.by_code.get(code, question) != question
    )
    return Differences(
        details=_compare(_of_definition(old), _of_definition(new)),
        added_parts=[part for part in new.parts if part.code not in old_parts],
        removed_parts=[part for part in old.parts if part.code not in new_parts],
        moved_parts=[(part, place) for place, part in enumerate(new.parts, 1) if part.code in shifted],
        edited_parts=[each for each in parts if each.differences],
        added=[question for question in new.questions if question.code not in old.by_code],
        removed=[question for question in old.questions if question.code not in new.by_code],
        moved=[move for part in new.parts for move in _moves(old, part)],
        edited=list(questions),
        languages=compare_languages(old, new),
    )


def _moves(old: Definition, part: Part) -> list[Move]:
    earlier = old.find_part(part.code)
    own = list(earlier.by_code) if earlier else []
    arrived = {code for code in part.by_code if code in old.by_code} - set(own)
    moved = arrived | _shifted(own, list(part.by_code))
    return [Move(question, part, place) for place, question in enumerate(part.questions, 1) if question.code in moved]


def _shifted(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """Those that were moved past the others. The others only made way."""
    common = set(old) & set(new)
    before, after = ([code for code in codes if code in common] for codes in (old, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return common - {code for block in blocks for code in after[block.b : block.b + block.size]}


def _compare_questions(old: Definition, new: Definition, code: str) -> EditedQuestion:
    before, after = old.by_code[code], new.by_code[code]
    asking = _compare(_asking(before), _asking(after), is_written=True)
    marking = _compare(_review(before), _review(after), is_written=True) + _compare(_marking(before), _marking(after))
    settings = _compare(_settings(before, old), _settings(after, new))
    if list(before.positions) != list(after.positions) and len(before.options) == len(after.options):
        settings.append(Alteration(_("Options’ codes in files"), tuple(before.positions), tuple(after.positions)))
    return EditedQuestion(before, after, asking + marking + settings, is_marked_otherwise=bool(marking))


def _compare(old: Properties, new: Properties, *, is_written: bool = False) -> list[Alteration]:
    return [Alteration(name, old[name], new[name], is_written) for name in new if old[name] != new[name]]


def _of_definition(definition: Definition) -> Properties:
    return {
        _("Title"): (definition.title,),
        _("Introduction"): _text(definition.introduction),
        _("Language"): (LANGUAGES[definition.language],),
    }


def _of_part(part: Part, definition: Definition) -> Properties:
    return {
        _("Title"): (part.title,),
        _("Introduction"): _text(part.introduction),
        _("Kind of part"): (_("Quiz") if part.is_quiz else _("Survey"),),
        _("Asked only if"): _condition(part.condition, definition),
    }


def _asking(question: Question) -> Properties:
    return {
        _("Stem"): _text(question.stem),
        _("Wording"): (question.text,),
        _("Options"): tuple(option.label for option in question.options),
    }


def _review(question: Question) -> Properties:
    keys = tuple(question.kind.display(question, key) for key in question.keys)
    return {
        _("Right answer"): keys[:1],
        _("Also right"): keys[1:],
        _("Right in other languages"): question.translated_keys,
        _("Explanation"): _text(question.explanation),
        _("Feedback"): tuple(f"{each.label}: {each.feedback}" for each in question.options if each.feedback),
    }


def _marking(question: Question) -> Properties:
    return {
        _("Points"): (_number(question.points) if question.points else _("left out of the marking"),),
        _("Tolerance"): (_number(question.tolerance),),
        _("Capital letters matter"): _flag(question.case_matters),
        _("Skills"): question.skills,
    }


def _settings(question: Question, definition: Definition) -> Properties:
    return {
        _("Answered with"): (question.kind.title,),
        _("Image’s description"): _text(question.image_alt),
        _("Subscale"): _text(question.subscale),
        _("Reverse-keyed"): _flag(question.reversed),
        _("Background"): _flag(question.background),
        _("Always asked"): _flag(question.always_ask),
        _("Required"): _flag(question.required),
        _("Offers “Does not apply”"): _flag(question.may_not_apply),
        _("Its last option takes a text"): _flag(question.has_other),
        _("Shuffled options"): _flag(question.shuffled),
        _("Shown as plain text"): _flag(question.is_plain),
        _("Lowest number"): () if question.least is None else (_number(question.least),),
        _("Highest number"): () if question.most is None else (_number(question.most),),
        _("Asked only if"): _condition(question.condition, definition),
    }


def _condition(condition: Condition | None, definition: Definition) -> tuple[str, ...]:
    if condition is None:
        return ()
    deciding = definition.by_code[condition.question]
    labels = (plain_text(option.label, deciding) for option in deciding.options if option.code in condition.options)
    answers = _(" or ").join(f"“{label}”" for label in labels)
    return (_("“%(question)s” is answered %(answers)s") % {"question": plain_wording(deciding), "answers": answers},)


def _text(text: str) -> tuple[str, ...]:
    return (text,) if text else ()


def _flag(is_set: bool) -> tuple[str, ...]:
    return (_("yes") if is_set else _("no"),)


def _number(value: float) -> str:
    return f"{value:.15g}"
