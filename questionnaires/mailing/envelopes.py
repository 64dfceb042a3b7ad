"""A text as the bytes of a message, with headers that no name or title can break."""

import unicodedata
from dataclasses import dataclass
from email.utils import format_datetime, formataddr, make_msgid, parseaddr

import idna
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext as _

from ..errors import InputError
from .wording import LetterText

# A name is encoded in one piece, and a header's line has a limit.
MOST_NAME_LETTERS = 70


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipient: str
    content: bytes


def spell_address(address: str) -> str:
    """In ASCII. Django's own spelling follows an older standard, and would send mail for "ß" to "ss"."""
    local, _at, domain = address.rpartition("@")
    try:
        spelt = f"{local}@{_spell_domain(domain)}"
        validate_email(spelt)
        if spelt.isascii() and spelt.isprintable():
            return spelt
    except (ValidationError, idna.IDNAError):
        pass
    raise InputError(_("Mail cannot be sent to “%(address)s”. Check its spelling.") % {"address": address})


def seal_envelope(text: LetterText, *, to: tuple[str, str], reply_to: tuple[str, str]) -> Envelope:
    """Each of the two is a name and an address."""
    site_name, site_address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    local, _at, domain = site_address.rpartition("@")
    domain = _spell_domain(domain)
    sender, recipient = f"{local}@{domain}", spell_address(to[1])
    headers = {
        "Date": format_datetime(timezone.now()),
        "Message-ID": make_msgid(domain=domain),
        "Content-Language": text.language,
        "Auto-Submitted": "auto-generated",  # or every absence notice would go to the teacher
    }
    message = EmailMessage(
        subject=_for_header(text.subject),
        body=text.body,
        from_email=_mailbox(site_name, sender),
        to=[_mailbox(to[0], recipient)],
        reply_to=[_mailbox(reply_to[0], spell_address(reply_to[1]))] if reply_to[1] else [],
        headers=headers,
    )
    content = message.message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
    return Envelope(sender, recipient, content)


def _spell_domain(domain: str) -> str:
    return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()


def _mailbox(name: str, address: str) -> str:
    return formataddr((_for_header(name)[:MOST_NAME_LETTERS], address))


def _for_header(text: str) -> str:
    """One line. A mail program would decode what follows "=?", and might find a line break in it."""
    spaced = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return " ".join(spaced.split()).replace("=?", "= ?")
