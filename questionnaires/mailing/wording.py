"""What a student's mail says."""

from dataclasses import dataclass

from django.conf import settings
from django.utils import formats, timezone, translation
from django.utils.translation import gettext as _

from ..models import Mailing, Round
from ..schema.definition import LANGUAGES
from ..schema.languages import match_language


@dataclass(frozen=True)
class LetterText:
    language: str
    subject: str
    body: str


def choose_language(round_: Round, wanted: str) -> str:
    return match_language([wanted], list(LANGUAGES)) or round_.definition.language


def find_teacher(mailing: Mailing) -> tuple[str, str]:
    """The name that signs it, and the address for replies."""
    teacher = mailing.sender or mailing.round.questionnaire.owner
    return teacher.get_full_name() or teacher.get_username(), teacher.email


def write_letter(mailing: Mailing, *, name: str, wanted: str, link: str) -> LetterText:
    """The title is in the wanted language if the questionnaire has it, and the rest if we do."""
    round_, definition = mailing.round, mailing.round.definition
    language = choose_language(round_, wanted)
    title = {"title": " ".join(definition.translated(match_language([wanted], definition.languages)).title.split())}
    with translation.override(language):
        if mailing.is_reminder:
            subject = _("Reminder: %(title)s") % title
            opening = _("You have not finished “%(title)s” yet.") % title
        else:
            subject = _("Please answer: %(title)s") % title
            opening = _("You are invited to answer “%(title)s”.") % title
        paragraphs = [
            _("Hello %(name)s,") % {"name": " ".join(name.split())},
            opening,
            mailing.own_text("words", language),
            _("This link is only for you. Do not pass it on:") + f"\n{link}",
            _tell_closing(round_),
            _tell_who_sees(round_),
            find_teacher(mailing)[0],
        ]
    body = "\n\n".join(filter(None, paragraphs)) + "\n"
    return LetterText(language, mailing.own_text("subject", language) or subject, body)


def write_example(mailing: Mailing, language: str) -> LetterText:
    """To its own sender, with a link that is nobody's."""
    link = f"{settings.PUBLIC_URL}{mailing.round.student_path}p/example/"
    return write_letter(mailing, name=find_teacher(mailing)[0], wanted=language, link=link)


def _tell_closing(round_: Round) -> str:
    if round_.closes_at is None:
        return ""
    with timezone.override(round_.time_zone):
        when = formats.date_format(timezone.localtime(round_.closes_at), "DATETIME_FORMAT")
    return _("Closing time: %(when)s (%(zone)s)") % {"when": when, "zone": round_.time_zone}


def _tell_who_sees(round_: Round) -> str:
    """In the words of the first page."""
    if round_.named:
        return _("Your teacher, and any colleagues they share the results with, will see your name with your answers.")
    anonymous = _(
        "It is anonymous. Your teacher, and any colleagues they share the results with, will see the answers but not "
        "whose they are."
    )
    return anonymous + " " + _("They can see whether you have started and finished.")
