"""Handing a message to the mail server, and what each way of failing means."""

import re
import smtplib
import ssl
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend
from django.utils.translation import gettext as _

from .envelopes import Envelope

# A server may scan a message before it answers, and giving up at that point leaves the outcome unknown.
TIMEOUTS_FOR_CONTENT = 6
CLOSING, NOT_SIGNED_IN = 421, 530
# A refusal that is about the site's right to send, and says nothing of the address.
POLICY = re.compile(rb"^5\.7\.|^5\.4\.5|relay(ing)? (access )?(denied|not)|unable to relay", re.IGNORECASE)
# A spam filter may quote the link that it dislikes.
LINK_KEY = re.compile(r"(?<=/p/)\S+|[0-9a-f]{32}")
MOST_REPLY_LETTERS = 300


class Mishap(Enum):
    SERVER = auto()  # nothing can be sent for now, and the message is not at fault
    DEFERRED = auto()
    REFUSED = auto()  # the address, for good
    REJECTED = auto()  # the message
    UNSURE = auto()


@dataclass
class NotDelivered(Exception):
    mishap: Mishap
    reason: str


class MailConnection:
    """It is opened when needed and then kept. The commands are given one by one, since `sendmail` does not tell
    whether a connection broke before the message went or after."""

    def __init__(self) -> None:
        self.backend = EmailBackend()

    def open(self) -> smtplib.SMTP:
        try:
            self.backend.open()
            smtp = self.backend.connection
            assert smtp is not None
            smtp.ehlo_or_helo_if_needed()
        except (OSError, ValueError) as error:
            self.close()
            raise NotDelivered(Mishap.SERVER, _explain_no_connection(error)) from None
        return smtp

    def close(self) -> None:
        with suppress(OSError):
            self.backend.close()

    def send(self, envelope: Envelope) -> None:
        try:
            smtp = self._begin(envelope)
            _name_recipient(smtp, envelope)
            _send_content(smtp, envelope)
        except NotDelivered as failure:
            if failure.mishap in (Mishap.SERVER, Mishap.UNSURE) or not self._reset():
                self.close()
            raise

    def _begin(self, envelope: Envelope) -> smtplib.SMTP:
        """Servers end a connection that has been idle, or has carried many messages."""
        if self.backend.connection:
            with suppress(NotDelivered):
                return _name_sender(self.backend.connection, envelope)
            self.close()
        return _name_sender(self.open(), envelope)

    def _reset(self) -> bool:
        with suppress(OSError):
            return self.backend.connection is not None and self.backend.connection.rset()[0] == 250
        return False


def _name_sender(smtp: smtplib.SMTP, envelope: Envelope) -> smtplib.SMTP:
    try:
        code, reply = smtp.mail(envelope.sender, ["BODY=8BITMIME"] if smtp.has_extn("8bitmime") else [])
    except OSError:
        raise NotDelivered(Mishap.SERVER, _say_broken()) from None
    if code != 250:
        raise NotDelivered(Mishap.SERVER, _quote(_("The mail server takes no mail from this site."), code, reply))
    return smtp


def _name_recipient(smtp: smtplib.SMTP, envelope: Envelope) -> None:
    try:
        code, reply = smtp.rcpt(envelope.recipient)
    except OSError:
        raise NotDelivered(Mishap.SERVER, _say_broken()) from None
    if code in (250, 251):
        return
    if code >= 500 and code != NOT_SIGNED_IN and not POLICY.search(reply):
        is_full = code == 552 or reply.startswith(b"5.2.2")
        reason = _("Their mailbox is full.") if is_full else _("The mail server does not accept this address.")
        raise NotDelivered(Mishap.REJECTED if is_full else Mishap.REFUSED, _quote(reason, code, reply))
    raise _read_refusal(code, reply)


def _send_content(smtp: smtplib.SMTP, envelope: Envelope) -> None:
    _set_timeout(smtp, settings.EMAIL_TIMEOUT * TIMEOUTS_FOR_CONTENT)
    try:
        code, reply = smtp.data(envelope.content)
    except smtplib.SMTPDataError as error:
        raise _read_refusal(error.smtp_code, error.smtp_error) from None
    except OSError:
        code, reply = 0, b""
    finally:
        _set_timeout(smtp, settings.EMAIL_TIMEOUT)
    if code >= 400:
        raise _read_refusal(code, reply)
    if code != 250:
        raise NotDelivered(Mishap.UNSURE, _("The mail server was given a message, but never said that it took it."))


def _set_timeout(smtp: smtplib.SMTP, seconds: float) -> None:
    if smtp.sock:
        smtp.sock.settimeout(seconds)


def _read_refusal(code: int, reply: bytes | str) -> NotDelivered:
    """The server's words may name the recipient, so they are left out of what is said of the server."""
    if code == NOT_SIGNED_IN:
        return NotDelivered(Mishap.SERVER, _("The mail server wants the site to sign in."))
    if code == CLOSING or code < 400:
        return NotDelivered(Mishap.SERVER, _("The mail server is not taking mail at the moment."))
    if code < 500:
        return NotDelivered(Mishap.DEFERRED, _quote(_("The mail server asked to try later."), code, reply))
    return NotDelivered(Mishap.REJECTED, _quote(_("The mail server would not take the message."), code, reply))


def _explain_no_connection(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return _("The mail server’s certificate is not trusted (%(why)s).") % {"why": error.verify_message}
    if isinstance(error, ssl.SSLError | smtplib.SMTPNotSupportedError):
        return _("The mail server does not offer the encryption or sign-in that the site is set to use.")
    if isinstance(error, smtplib.SMTPAuthenticationError | UnicodeEncodeError):
        return _("The mail server did not accept the site’s user name and password.")
    if isinstance(error, smtplib.SMTPResponseException):
        return _quote(_("The mail server turned the site away."), error.smtp_code, error.smtp_error)
    if isinstance(error, smtplib.SMTPServerDisconnected | TimeoutError):
        return _say_broken()
    return _("The mail server cannot be reached.")


def _say_broken() -> str:
    return _("The mail server stopped answering.")


def _quote(reason: str, code: int, reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    words = LINK_KEY.sub("…", line)[:MOST_REPLY_LETTERS]
    return _("%(reason)s It said: “%(code)d %(words)s”") % {"reason": reason, "code": code, "words": words}
