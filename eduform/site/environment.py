"""Reading the operator's configuration. A value that makes no sense stops start-up."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

MAIL_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str


def read_flag(name: str) -> bool:
    value = os.environ.get(name, "0")
    if value not in ("0", "1"):
        raise ImproperlyConfigured(f"{name} is {value!r}; it must be 0 or 1.")
    return value == "1"


def read_count(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not (value.isdecimal() and int(value)):
        raise ImproperlyConfigured(f"{name} is {value!r}; it must be a whole number from 1.")
    return int(value)


def read_public_url() -> SplitResult | None:
    value = os.environ.get("EDUFORM_PUBLIC_URL", "").rstrip("/")
    if not value:
        return None
    url = urlsplit(value)
    if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query:
        raise ImproperlyConfigured(
            f"EDUFORM_PUBLIC_URL is {value!r}; it must look like https://forms.example.edu, with no path."
        )
    return url


def read_mail_server() -> MailServer | None:
    value = os.environ.get("EDUFORM_EMAIL_URL")
    if not value:
        return None
    url = _split_mail_url(value)
    if not read_public_url():
        raise ImproperlyConfigured("EDUFORM_EMAIL_URL needs EDUFORM_PUBLIC_URL too: mailed links are built on it.")
    username, password = unquote(url.username or ""), unquote(url.password or "")
    if bool(username) != bool(password):
        raise ImproperlyConfigured("EDUFORM_EMAIL_URL must have both a user and a password, or neither.")
    if password and url.scheme == "smtp":
        raise ImproperlyConfigured(
            "EDUFORM_EMAIL_URL would send its password unencrypted; it must begin with smtp+starttls:// or smtps://."
        )
    port = url.port or MAIL_PORTS[url.scheme]
    return MailServer(url.scheme, url.hostname or "", port, username, password, _read_mail_sender())


def _split_mail_url(value: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(value)
        extras = url.path.strip("/") or url.query or url.fragment
        if url.scheme in MAIL_PORTS and url.hostname and url.port != 0 and not extras:
            return url
    # The value is not repeated, because it may hold a password.
    raise ImproperlyConfigured(
        "EDUFORM_EMAIL_URL must look like smtp+starttls://user:password@mail.example.edu:587 (or smtps://, or "
        "smtp://), with any punctuation in the user and password percent-encoded."
    )


def _read_mail_sender() -> str:
    value = os.environ.get("EDUFORM_EMAIL_FROM", "")
    if not value.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(value)[1]):
        raise ImproperlyConfigured(f"EDUFORM_EMAIL_FROM is {value!r}; it must look like eduform@example.edu.")
    return value


def make_data_dir() -> Path:
    folder = Path(os.environ.get("EDUFORM_DATA_DIR") or "~/.local/share/eduform").expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {folder} as EDUFORM_DATA_DIR: {error.strerror}.") from error
    return folder


def read_secret_key(folder: Path) -> str:
    """The configured key, or one that is generated on first use."""
    if key := os.environ.get("EDUFORM_SECRET_KEY"):
        if len(key) < 50:
            raise ImproperlyConfigured("EDUFORM_SECRET_KEY must have at least 50 random characters.")
        return key
    path = folder / "secret-key"
    if not path.exists():
        # Linking is atomic and never replaces, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
